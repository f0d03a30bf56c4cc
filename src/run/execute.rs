//! The second step of a run: judges every case, and reports each solution in order as it completes.
//!
//! Each case of each submission is a *job*. Workers take the jobs in one fixed order, so whatever
//! depends on that order, such as where `--fail-fast` stops, is the same for any number of workers.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, RwLock};

use anyhow::Result;

use super::built_submission::{BuildState, BuiltSubmission, Runnable};
use super::case_run::CaseRun;
use super::custom_grader::run_custom_grader;
use super::event::{Activity, Event, JudgedSolution};
use super::fingerprint::fingerprint;
use super::judgement::Judgement;
use super::options::RunOptions;
use super::output_keeper::OutputKeeper;
use super::progress::{DoneJob, Progress};
use super::session::{Session, Verbosity};
use super::whole_texts::WholeTexts;
use super::workers::{Worker, continue_if};
use crate::results::{CaseResult, Report, Summary};
use crate::sync::lock;

pub fn execute(
    session: &Session,
    submissions: &[BuiltSubmission],
    options: &RunOptions,
) -> Result<Report> {
    execute_and_keep(session, submissions, options, &[])
}

/// Like [`execute`], and shows the outputs to the `keepers` that want them.
pub fn execute_and_keep(
    session: &Session,
    submissions: &[BuiltSubmission],
    options: &RunOptions,
    keepers: &[&dyn OutputKeeper],
) -> Result<Report> {
    let mut progress = Vec::new();
    for submission in submissions {
        progress.push(Progress::new(submission, options, session.cache)?);
    }
    if session.settings.verbosity == Verbosity::Browsing {
        for result in progress.iter().flat_map(Progress::results_so_far) {
            session.emit(Event::CaseJudged(Box::new(result.clone())));
        }
    }
    let jobs = list_jobs(&progress, options);
    let execution = Execution {
        session,
        submissions,
        options,
        keepers,
        progress: progress.into_iter().map(Mutex::new).collect(),
        whole_texts: submissions
            .iter()
            .map(|it| WholeTexts::new(session, &it.submission))
            .collect(),
        last_job: AtomicUsize::new(usize::MAX),
        machine: RwLock::default(),
        reported: Mutex::default(),
    };
    session.begin(Activity::Judging, Some(jobs.len()));
    session.workers.for_each(jobs.len(), &|worker, number| {
        execution.do_job(worker, jobs[number])?;
        Ok(continue_if(!execution.has_ended_before(number + 1)))
    })?;
    session.workers.with_one(|worker| Ok(execution.finish(worker)))
}

#[derive(Clone, Copy)]
struct Job {
    /// Its place in the order of all jobs.
    number: usize,
    /// An index into the run's submissions.
    submission: usize,
    /// An index into the cases of that submission's problem.
    case: usize,
}

fn list_jobs(progress: &[Progress], options: &RunOptions) -> Vec<Job> {
    let mut jobs = Vec::new();
    for (submission, progress) in progress.iter().enumerate() {
        for case in progress.cases_to_run() {
            jobs.push(Job { number: 0, submission, case });
        }
    }
    if options.failures_first {
        jobs.sort_by_cached_key(|job| !progress[job.submission].failed_last_time(job.case));
    }
    for (number, job) in jobs.iter_mut().enumerate() {
        job.number = number;
    }
    jobs
}

/// What the workers of one run share.
struct Execution<'a> {
    session: &'a Session<'a>,
    submissions: &'a [BuiltSubmission<'a>],
    options: &'a RunOptions,
    keepers: &'a [&'a dyn OutputKeeper],
    /// There is one of each of these two for each submission.
    progress: Vec<Mutex<Progress<'a>>>,
    whole_texts: Vec<WholeTexts<'a>>,
    /// The number of the last job that counts. With `fail_fast`, it is that of the first failure.
    last_job: AtomicUsize,
    /// Every running job holds this for reading, except one that needs the machine to itself.
    machine: RwLock<()>,
    reported: Mutex<Reported>,
}

/// The submissions that have been reported so far.
#[derive(Default)]
struct Reported {
    /// The index of the submission that is to be reported next.
    next: usize,
    summaries: Vec<Summary>,
    results: Vec<CaseResult>,
}

impl Execution<'_> {
    fn has_ended_before(&self, job_number: usize) -> bool {
        job_number > self.last_job.load(SeqCst) || self.session.is_cancelled()
    }

    fn is_needless(&self, job: Job) -> bool {
        self.has_ended_before(job.number)
            || lock(&self.progress[job.submission]).is_cut_off(job.case)
    }

    fn do_job(&self, worker: &mut Worker, job: Job) -> Result<()> {
        let failed = self.judge_and_record(worker, job)?;
        self.session.emit(Event::Stepped { failed });
        let mut progress = lock(&self.progress[job.submission]);
        progress.jobs_left -= 1;
        let is_complete = progress.jobs_left == 0;
        drop(progress);
        if is_complete {
            self.report_complete_submissions(worker);
        }
        Ok(())
    }

    /// Returns whether the job got a verdict that was not expected.
    fn judge_and_record(&self, worker: &mut Worker, job: Job) -> Result<bool> {
        if self.is_needless(job) {
            return Ok(false);
        }
        let built = &self.submissions[job.submission];
        // This is taken first, so that a file that is saved during the run counts as changed.
        let fingerprint = fingerprint(built, built.submission.case(job.case));
        let (result, output) = self.result_of(worker, job)?;
        if self.is_needless(job) {
            return Ok(false);
        }
        if let Some(output) = output {
            for keeper in self.keepers_of(built) {
                keeper.keep(built, &result, &output);
            }
        }
        let is_unexpected = built.submission.is_unexpected(&result.case, result.verdict);
        if is_unexpected && self.options.fail_fast {
            self.last_job.fetch_min(job.number, SeqCst);
        }
        if self.session.settings.verbosity == Verbosity::Browsing {
            self.session.emit(Event::CaseJudged(Box::new(result.clone())));
        }
        let done = DoneJob { number: job.number, fingerprint };
        lock(&self.progress[job.submission]).record(done, result);
        Ok(is_unexpected)
    }

    fn keepers_of(&self, built: &BuiltSubmission) -> impl Iterator<Item = &&dyn OutputKeeper> {
        self.keepers.iter().filter(|keeper| keeper.wants_outputs_of(built))
    }

    /// The result of a job, and the file with its output if there is one.
    fn result_of(&self, worker: &mut Worker, job: Job) -> Result<(CaseResult, Option<PathBuf>)> {
        let built = &self.submissions[job.submission];
        let keeps_output = self.keepers_of(built).next().is_some();
        if let Some(known) = built.known_results.get(&job.case)
            && !keeps_output
        {
            return Ok((known.clone(), None));
        }
        let mut judgement = match &built.state {
            BuildState::Ready(runnable) => {
                let cancel = &|| self.is_needless(job);
                let mut run = built.case_run(&runnable.program, job.case, cancel).explained();
                run.keeps_output = keeps_output;
                if self.has_cases_shown(built) {
                    run.whole_texts = Some(self.whole_texts[job.submission].of_case(job.case));
                }
                self.judge(worker, runnable, run)?
            }
            BuildState::Blocked { verdict, message } => {
                // A compiler's message may be long, so only the first case has all of it.
                let is_first = built.submission.cases.first() == Some(&job.case);
                let first_line = message.lines().next().unwrap_or_default();
                let message = if is_first { message } else { first_line };
                Judgement::without_run(*verdict, message.to_owned())
            }
            BuildState::Skipped(_) => unreachable!("a skipped submission has no jobs"),
        };
        let output = judgement.output_file.take();
        Ok((built.result(job.case, judgement), output))
    }

    /// Among several solutions, the failures of one that is meant to fail are not shown unasked.
    fn has_cases_shown(&self, built: &BuiltSubmission) -> bool {
        self.submissions.len() == 1
            || self.session.settings.verbosity != Verbosity::Brief
            || built.submission.solution.expectation.is_full_success()
    }

    /// Judges a run. If the other workers may have made it too slow, it is run again without them.
    fn judge(&self, worker: &mut Worker, runnable: &Runnable, run: CaseRun) -> Result<Judgement> {
        let shared_machine = self.machine.read();
        let judgement = runnable.judge.judge(worker, run)?;
        drop(shared_machine);
        if !judgement.is_borderline {
            return Ok(judgement);
        }
        let _whole_machine = self.machine.write();
        runnable.judge.judge(worker, run)
    }

    /// Reports the submissions that are next in order, as far as they are complete.
    fn report_complete_submissions(&self, worker: &mut Worker) {
        let mut reported = lock(&self.reported);
        while self.progress.get(reported.next).is_some_and(|next| lock(next).jobs_left == 0) {
            self.report_next(worker, &mut reported);
        }
    }

    /// Reports the submissions that are left, with whatever results they have.
    fn finish(&self, worker: &mut Worker) -> Report {
        let mut reported = std::mem::take(&mut *lock(&self.reported));
        while reported.next < self.submissions.len() {
            self.report_next(worker, &mut reported);
        }
        Report::new(reported.summaries, reported.results)
    }

    fn report_next(&self, worker: &mut Worker, reported: &mut Reported) {
        let built = &self.submissions[reported.next];
        let problem = built.submission.problem;
        let finished = lock(&self.progress[reported.next])
            .finish(self.last_job.load(SeqCst), &mut |grader, grades| {
                run_custom_grader(self.session, worker, problem, grader, grades)
            });
        let whole_texts = &self.whole_texts[reported.next];
        reported.next += 1;
        let Some((mut summary, mut results)) = finished else { return };
        whole_texts.trim(&mut results);
        built.add_facts_of_build(&mut summary);
        if !self.session.is_cancelled() {
            self.session.emit(Event::Judged(Box::new(JudgedSolution {
                problem_title: problem.title.clone(),
                case_count: problem.cases.len(),
                limits: built.problem_limits(),
                summary: summary.clone(),
                results: results.clone(),
            })));
        }
        reported.summaries.push(summary);
        reported.results.extend(results);
    }
}
