//! The programs of a stress test, and how they try one input.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::reference::Reference;
use crate::compile::Program;
use crate::files;
use crate::model::{
    Case, CaseSettings, LimitOverrides, Limits, Problem, Submission, ValidatorArgs, Verdict,
};
use crate::process::{Cancel, Usage};
use crate::run::{
    BuildState, BuiltSubmission, CaseJudge, CaseRun, Judgement, Session, Validators, WholeTexts,
    Worker,
};
use crate::units::GIB;

/// A reference is often brute force, so it gets this many times the time limit, and plenty of memory.
const REFERENCE_TIME_FACTOR: u32 = 3;
const LEAST_REFERENCE_MEMORY_BYTES: u64 = 2 * GIB;

pub struct StressTest<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) validators: Validators<'a>,
    /// Without a reference, only a crash, a limit or a checker that needs no answer can fail a run.
    pub reference: Option<Reference>,
    pub limits: Limits,
    submission: Submission<'a>,
    judge: Arc<CaseJudge<'a>>,
    solution: Program,
    /// What a new case takes over from the problem's own, such as the checker's arguments.
    settings: Arc<CaseSettings>,
    /// Those of each subtask. An input is valid if it would do for any of them.
    validator_args: Vec<ValidatorArgs>,
}

/// An input on which a program fails.
#[derive(Clone)]
pub struct Failure {
    pub culprit: Culprit,
    pub input: Vec<u8>,
    /// The reference's output, if there is a reference and it has not failed.
    pub answer: Option<Vec<u8>>,
    pub judgement: Judgement,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Culprit {
    Solution,
    Reference,
}

pub(super) enum TestResult {
    /// `answer` is the file with the reference's output. The worker's next test replaces it.
    Passed {
        usage: Usage,
        answer: Option<PathBuf>,
    },
    Failed(Box<Failure>),
}

impl<'a> StressTest<'a> {
    /// Builds the solution and the problem's programs. The test has no reference yet.
    pub fn new(
        session: &'a Session,
        submission: &Submission<'a>,
        limits: LimitOverrides,
    ) -> Result<Self> {
        let (source, problem) = (submission.source(), submission.problem);
        let solution = session.build_solution(&source)?.required("solution", &source)?;
        let judge = Arc::new(CaseJudge::new(session, problem)?);
        let state = BuildState::of(session, submission, &Ok(judge.clone()))?;
        let built = BuiltSubmission::new(session, submission.clone(), limits, state);
        Ok(Self {
            session,
            validators: Validators::new(session, problem)?,
            reference: None,
            limits: built.limits_with(LimitOverrides::default()),
            submission: submission.clone(),
            judge,
            solution,
            settings: settings_of_largest_case(problem),
            validator_args: Validators::args_of_each_subtask(problem),
        })
    }

    /// Tries an input that the user has given. It is an error if that input cannot be judged.
    pub fn try_input(&self, input: &[u8]) -> Result<Option<Failure>> {
        self.session.workers.with_one(|worker| {
            let case = self.case_with_input(worker, input)?;
            if let Some(objection) = self.objection(worker, &case)? {
                bail!("that input is not valid: {objection}");
            }
            match self.test(worker, case)?.unless_misjudged(&"that input")? {
                TestResult::Passed { .. } => Ok(None),
                TestResult::Failed(failure) => Ok(Some(*failure)),
            }
        })
    }

    /// Runs the `culprit` on a case that has been saved, so that each text which is clipped in the
    /// judgement comes with the path of all of it.
    pub fn review(&self, culprit: Culprit, saved: &Case) -> Result<Judgement> {
        let case = Case { settings: self.settings.clone(), ..saved.clone() };
        let problem = Problem { cases: vec![case], ..self.submission.problem.clone() };
        let submission = Submission::new(&problem, self.submission.solution);
        let texts = WholeTexts::new(self.session, &submission);
        let run = match &self.reference {
            Some(reference) if culprit == Culprit::Reference => {
                self.case_run(&reference.program, &problem.cases[0], self.reference_limits())
            }
            _ => self.case_run(&self.solution, &problem.cases[0], self.limits),
        };
        let run = CaseRun { whole_texts: Some(texts.of_case(0)), ..run };
        self.session.workers.with_one(|worker| self.judge.judge(worker, run))
    }

    /// A case whose input is yet to be written.
    pub(super) fn new_case(&self, worker: &Worker) -> Case {
        let input = worker.launcher.fresh_path("generated");
        Case { settings: self.settings.clone(), ..Case::new("stress".to_owned(), input, None) }
    }

    pub(super) fn case_with_input(&self, worker: &Worker, input: &[u8]) -> Result<Case> {
        let case = self.new_case(worker);
        fs::write(&case.input, input).with_context(|| files::cannot_write(&case.input))?;
        Ok(case)
    }

    /// Why the validators reject the input of `case` for every subtask, if they do.
    pub(super) fn objection(&self, worker: &mut Worker, case: &Case) -> Result<Option<String>> {
        let mut case = case.clone();
        let mut objection = None;
        for args in &self.validator_args {
            case.settings_mut().validator_args = args.clone();
            objection =
                self.validators.objection(&mut worker.launcher, &case, self.session.cancel)?;
            if objection.is_none() {
                break;
            }
        }
        Ok(objection)
    }

    pub(super) fn test(&self, worker: &mut Worker, mut case: Case) -> Result<TestResult> {
        if let Some(reference) = &self.reference {
            let answer = worker.launcher.fresh_path("expected");
            let run = self.case_run(&reference.program, &case, self.reference_limits());
            let judgement = self.judge.produce_output(&mut worker.launcher, run, &answer)?;
            if judgement.verdict.is_failure() {
                return TestResult::failed(Culprit::Reference, case, judgement);
            }
            case.answer = Some(answer);
        }
        let run = self.case_run(&self.solution, &case, self.limits);
        let mut judgement = self.judge.judge(worker, run)?;
        if judgement.is_borderline {
            judgement = self.judge.judge(worker, run)?;
        }
        if judgement.verdict.is_failure() {
            return TestResult::failed(Culprit::Solution, case, judgement);
        }
        Ok(TestResult::Passed { usage: judgement.usage, answer: case.answer })
    }

    /// Runs only the solution, under other limits than its own.
    pub(super) fn run_solution(
        &self,
        worker: &mut Worker,
        case: &Case,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Judgement> {
        self.judge.judge(worker, CaseRun { cancel, ..self.case_run(&self.solution, case, limits) })
    }

    fn reference_limits(&self) -> Limits {
        Limits {
            time: self.limits.time * REFERENCE_TIME_FACTOR,
            memory_bytes: self.limits.memory_bytes.max(LEAST_REFERENCE_MEMORY_BYTES),
            ..self.limits
        }
    }

    fn case_run<'b>(&'b self, program: &'b Program, case: &'b Case, limits: Limits) -> CaseRun<'b> {
        CaseRun {
            program,
            case,
            limits,
            explain: true,
            whole_texts: None,
            keeps_output: false,
            cancel: self.session.cancel,
        }
    }
}

/// The largest case is the least likely to belong to a subtask with rules of its own.
fn settings_of_largest_case(problem: &Problem) -> Arc<CaseSettings> {
    let cases = problem.cases.iter();
    let largest = cases.max_by_key(|case| fs::metadata(&case.input).map_or(0, |it| it.len()));
    largest.map(|case| case.settings.clone()).unwrap_or_default()
}

impl Failure {
    /// Two crashes are the same failure only if they end in the same way at the same line.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.judgement, &other.judgement);
        if self.culprit != other.culprit || own.verdict != others.verdict {
            return false;
        }
        own.verdict != Verdict::RuntimeError
            || (own.end == others.end && own.details.crash == others.details.crash)
    }
}

impl TestResult {
    fn failed(culprit: Culprit, case: Case, judgement: Judgement) -> Result<Self> {
        let (input, answer) = (fs::read(&case.input)?, case.answer.map(fs::read).transpose()?);
        Ok(Self::Failed(Box::new(Failure { culprit, input, answer, judgement })))
    }

    /// Makes an error of a fault of the checker or the harness. `input` names the input in a sentence.
    pub fn unless_misjudged(self, input: &dyn Display) -> Result<Self> {
        if let Self::Failed(failure) = &self
            && failure.judgement.verdict == Verdict::JudgeError
        {
            bail!("could not judge {input}: {}", failure.judgement.message);
        }
        Ok(self)
    }
}
