//! Records a trusted solution's output as the answer.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::case_writer::{CaseWriter, cannot_write_answers};
use crate::model::{Case, Location, Verdict};
use crate::run::{
    Activity, BuildState, BuiltSubmission, Event, Judgement, Runnable, Session, Worker,
};

/// Something that has happened to one case.
pub enum Step<'a> {
    /// It had no answer, and the output is now in this file.
    Recorded(&'a Path),
    /// The checker does not accept the output against the answer that is there. This comes before
    /// any [`Step::Replaced`], so that the user sees what is lost.
    Differs(&'a Judgement),
    Replaced(&'a Path),
    /// It lies in an editor's file, where its output cannot be written.
    Skipped,
    /// The solution did not end well, so its output is worth nothing.
    Failed(&'a Judgement),
}

/// How many cases came to each end.
#[derive(Default)]
pub struct Tally {
    pub recorded: usize,
    pub agreed: usize,
    pub replaced: usize,
    /// These have an answer that the output differs from, and that was kept.
    pub kept: usize,
    pub failed: usize,
    pub skipped: usize,
}

/// Runs the submission's cases in order, and tells `listener` of each step. An answer that is there
/// is replaced only if `replace` is set and the checker rejects the output against it.
pub fn accept(
    session: &Session,
    built: &BuiltSubmission,
    replace: bool,
    listener: &dyn Fn(&Case, Step),
) -> Result<Tally> {
    let submission = &built.submission;
    let runnable = match &built.state {
        BuildState::Ready(runnable) => runnable,
        BuildState::Blocked { message, .. } | BuildState::Skipped(message) => {
            bail!("cannot run {}:\n{message}", submission.solution.name)
        }
    };
    let problem = submission.problem;
    // The cases of an editor's file may have been joined by others, which are files.
    if problem.location.data_folder.is_none() && problem.location.is_unpacked {
        bail!(cannot_write_answers(problem));
    }
    ensure!(
        problem.judging.is_batch(),
        "an interactive or multi-pass problem has no output to record"
    );
    ensure!(
        !problem.judging.reads_no_answers(),
        "a scored problem has no use for answers; `judge run --keep-output DIR` saves the outputs"
    );
    let case_writer = CaseWriter::of(problem);
    let tally = Tally::default();
    let mut recorder = Recorder { session, built, runnable, case_writer, replace, listener, tally };
    session.begin(Activity::RecordingAnswers, Some(submission.cases.len()));
    for &index in &submission.cases {
        session.workers.with_one(|worker| recorder.run_case(worker, index))?;
    }
    Ok(recorder.tally)
}

struct Recorder<'a> {
    session: &'a Session<'a>,
    built: &'a BuiltSubmission<'a>,
    runnable: &'a Runnable<'a>,
    case_writer: CaseWriter<'a>,
    replace: bool,
    listener: &'a dyn Fn(&Case, Step),
    tally: Tally,
}

impl Recorder<'_> {
    fn location(&self) -> &Location {
        &self.built.submission.problem.location
    }

    fn run_case(&mut self, worker: &mut Worker, index: usize) -> Result<()> {
        let Runnable { program, judge } = self.runnable;
        let run = self.built.case_run(program, index, self.session.cancel).explained();
        let case = run.case;
        let output = worker.launcher.fresh_path("produced");
        let judgement = judge.produce_output(&mut worker.launcher, run, &output)?;
        let failed = judgement.verdict.is_failure();
        self.session.emit(Event::Stepped { failed });
        if failed {
            self.tally.failed += 1;
            (self.listener)(case, Step::Failed(&judgement));
            return Ok(());
        }
        let Some(answer) = &case.answer else { return self.record(case, &output) };
        let judgement = judge.judge_output(&mut worker.launcher, case, &output, run.cancel)?;
        self.reconcile(case, answer, &output, &judgement)
    }

    fn record(&mut self, case: &Case, output: &Path) -> Result<()> {
        if !self.case_writer.can_write(case) {
            self.tally.skipped += 1;
            (self.listener)(case, Step::Skipped);
            return Ok(());
        }
        let answer = self.case_writer.write_answer(case, output)?;
        self.tally.recorded += 1;
        (self.listener)(case, Step::Recorded(&answer));
        Ok(())
    }

    /// Deals with a case that has an `answer` already, given the `judgement` on the `output`.
    fn reconcile(
        &mut self,
        case: &Case,
        answer: &Path,
        output: &Path,
        judgement: &Judgement,
    ) -> Result<()> {
        if judgement.is_accepted() {
            self.tally.agreed += 1;
            return Ok(());
        }
        (self.listener)(case, Step::Differs(judgement));
        if self.replace
            && judgement.verdict == Verdict::WrongAnswer
            && self.case_writer.can_write(case)
        {
            self.case_writer.write_answer(case, output)?;
            self.tally.replaced += 1;
            (self.listener)(case, Step::Replaced(self.location().original_of(answer)));
        } else {
            self.tally.kept += 1;
        }
        Ok(())
    }
}
