//! A submission whose solution has been built, or has failed to be, and whose limits are known.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::case_judge::CaseJudge;
use super::case_run::CaseRun;
use super::given_outputs::GivenOutputs;
use super::judgement::Judgement;
use super::session::Session;
use crate::compile::{Built, Program};
use crate::digest::Digest;
use crate::model::{Case, LimitOverrides, Limits, Problem, Submission, TimeFactor, Verdict};
use crate::process::{self, Cancel};
use crate::results::{CaseResult, Summary};
use crate::text;
use crate::units::{KIB, MIB, to_ms};

// Sanitizers slow a program about threefold, and checked containers slow it more. They also hold
// back memory that has been freed.
const DEBUG_TIME_FACTOR: u32 = 10;
const DEBUG_MEMORY_FACTOR: u64 = 4;
const DEBUG_EXTRA_MEMORY_BYTES: u64 = 512 * MIB;

pub struct BuiltSubmission<'a> {
    pub submission: Submission<'a>,
    pub state: BuildState<'a>,
    /// The problem's limits, including its time limit once that has been derived.
    base_limits: Limits,
    overrides: LimitOverrides,
    is_debug_build: bool,
    /// The time factor of this machine.
    machine_factor: TimeFactor,
    /// The results that deriving the time limit has already given, by the indices of their cases.
    pub(super) known_results: HashMap<usize, CaseResult>,
}

pub enum BuildState<'a> {
    Ready(Box<Runnable<'a>>),
    /// The solution or the problem's checker cannot be built, so every case gets this verdict.
    Blocked {
        verdict: Verdict,
        message: String,
    },
    /// The solution is optional, and cannot be built on this machine for this reason.
    Skipped(String),
}

/// A solution's program, and the judge of its problem.
pub struct Runnable<'a> {
    pub program: Program,
    pub judge: Arc<CaseJudge<'a>>,
}

impl Runnable<'_> {
    /// A digest of the pattern for scores, and of the files of the problem's programs. Those that the
    /// solution uses too are left out, since an edit there is an edit of the solution.
    fn digest_of_scorer(&self) -> Digest {
        let shared: HashSet<&Path> = self.program.source_files().collect();
        let own = self.judge.source_files().filter(|file| !shared.contains(file));
        let contents: Vec<_> = own.map(|file| Digest::of_file(file).ok()).collect();
        Digest::of(&(contents, self.judge.problem.interface.score_pattern.custom_text()))
    }

    /// Whether a file of the solution, or of its problem's programs, has been saved since the build.
    pub fn is_outdated(&self) -> bool {
        self.program.is_outdated() || self.judge.is_outdated()
    }
}

/// The judge that all the submissions of a problem share, or else why it could not be built.
pub type SharedJudge<'a> = Result<Arc<CaseJudge<'a>>>;

impl<'a> BuiltSubmission<'a> {
    pub fn new(
        session: &Session,
        submission: Submission<'a>,
        overrides: LimitOverrides,
        state: BuildState<'a>,
    ) -> Self {
        Self {
            state,
            base_limits: submission.problem.limits.solution,
            submission,
            overrides,
            is_debug_build: session.settings.build.debug,
            machine_factor: session.time_factor,
            known_results: HashMap::new(),
        }
    }

    pub fn runnable(&self) -> Option<&Runnable<'a>> {
        match &self.state {
            BuildState::Ready(runnable) => Some(runnable),
            BuildState::Blocked { .. } | BuildState::Skipped(_) => None,
        }
    }

    /// Takes a limit that was measured on this machine, and so needs no factor for it.
    pub(super) fn set_derived_time_limit(&mut self, limit: Duration) {
        self.base_limits.time = limit;
        self.machine_factor = TimeFactor::default();
    }

    /// What its time limits are multiplied by, for this machine and for its language.
    pub fn time_factor(&self) -> f64 {
        let of_language = self.runnable().map(|runnable| runnable.program.time_factor);
        self.machine_factor.0 * of_language.unwrap_or_default().0
    }

    /// The problem's time limit, with the machine's factor but without a language's.
    pub(super) fn time_limit_on_this_machine(&self) -> Duration {
        self.problem_limits().time.mul_f64(self.machine_factor.0)
    }

    /// The limits of the problem in this run.
    pub fn problem_limits(&self) -> Limits {
        self.base_limits.with(self.overrides)
    }

    pub fn limits_on(&self, case: &Case) -> Limits {
        self.limits_with(case.settings.limits)
    }

    /// The solution's limits on a case that sets `of_case`. The command line goes before the
    /// solution, the solution before the case, and the case before the problem.
    pub fn limits_with(&self, of_case: LimitOverrides) -> Limits {
        let of_solution = self.submission.solution.limits;
        let mut limits = self.base_limits.with(of_case).with(of_solution).with(self.overrides);
        limits.time = limits.time.mul_f64(self.time_factor());
        if self.is_debug_build {
            limits.time *= DEBUG_TIME_FACTOR;
            limits.memory_bytes *= DEBUG_MEMORY_FACTOR;
            limits.memory_bytes += DEBUG_EXTRA_MEMORY_BYTES;
        }
        limits
    }

    /// A run of `program` on the problem's case at `index`, under this submission's limits. The
    /// program may be another version of the solution.
    pub fn case_run<'b>(
        &self,
        program: &'b Program,
        index: usize,
        cancel: &'b Cancel,
    ) -> CaseRun<'b>
    where
        'a: 'b,
    {
        let case = self.submission.case(index);
        CaseRun {
            program,
            case,
            limits: self.limits_on(case),
            explain: false,
            whole_texts: None,
            keeps_output: false,
            cancel,
        }
    }

    /// Adds the compiler's warnings, any factor that the time limits had, and what gave the scores.
    pub(super) fn add_facts_of_build(&self, summary: &mut Summary) {
        let Some(runnable @ Runnable { program, .. }) = self.runnable() else { return };
        if summary.objective.is_some() {
            summary.scorer = runnable.digest_of_scorer().hex();
        }
        summary.warnings.extend(program.toolchain_warning.clone());
        if let Some(files) = &program.outputs {
            let outputs = GivenOutputs { files, cases: &self.submission.problem.cases };
            summary.warnings.extend(outputs.warning_of_unused());
        }
        summary.compiler_warnings = program.warnings();
        if let Some(file) = &program.compiler_output
            && !summary.compiler_warnings.is_empty()
        {
            summary.compiler_output = text::path(file);
        }
        if self.time_factor() != 1.0 {
            summary.time_factor = Some(self.time_factor());
        }
    }

    /// What a report records of the `judgement` on the case at `index`.
    pub fn result(&self, index: usize, judgement: Judgement) -> CaseResult {
        let case = self.submission.case(index);
        let limits = self.limits_on(case);
        let details = judgement.details;
        CaseResult {
            problem: self.submission.problem.id.clone(),
            solution: self.submission.solution.name.clone(),
            case: case.name.clone(),
            verdict: judgement.verdict,
            cpu_ms: to_ms(judgement.usage.cpu),
            wall_ms: to_ms(judgement.usage.wall),
            memory_kib: judgement.usage.memory_bytes / KIB,
            message: judgement.message,
            time_limit_ms: to_ms(limits.time),
            memory_limit_kib: limits.memory_bytes / KIB,
            score: judgement.score,
            standing: None,
            position: index,
            case_digest: None,
            details: if details.is_empty() { None } else { Some(Box::new(details)) },
        }
    }
}

impl<'a> BuildState<'a> {
    /// Builds the solution of `submission`. It is an error if that cannot be run, through no fault of its code.
    pub fn of(session: &Session, submission: &Submission, judge: &SharedJudge<'a>) -> Result<Self> {
        let solution = submission.solution;
        let state = match (session.build_solution(&submission.source())?, judge) {
            (Built::Unavailable(reason), _) if solution.optional => BuildState::Skipped(reason),
            (Built::Unavailable(reason), _) => {
                bail!("cannot run {}: {reason}", solution.source.label())
            }
            (_, Err(error)) => Self::judge_error(error),
            (Built::Failed { message, .. }, Ok(_)) => {
                BuildState::Blocked { verdict: Verdict::CompileError, message }
            }
            (Built::Ready(program), Ok(judge)) => {
                if session.settings.sandboxed {
                    check_answers_are_hidden(submission.problem, &program)?;
                }
                BuildState::Ready(Box::new(Runnable { program, judge: judge.clone() }))
            }
        };
        Ok(state)
    }

    pub fn judge_error(error: &anyhow::Error) -> Self {
        Self::Blocked { verdict: Verdict::JudgeError, message: format!("{error:#}") }
    }
}

/// The sandbox cannot hide a file that lies inside a folder that it lets a program read.
fn check_answers_are_hidden(problem: &Problem, program: &Program) -> Result<()> {
    let answers: Vec<_> = problem.cases.iter().filter_map(|case| case.answer.as_ref()).collect();
    let mut folders: Vec<&Path> = answers.iter().filter_map(|answer| answer.parent()).collect();
    folders.dedup();
    for folder in folders {
        let mut readable = process::system_folders().iter().chain(&program.access.read);
        if let Some(open) = readable.find(|open| folder.starts_with(open)) {
            bail!(
                "the sandbox cannot hide the answers in {}, because programs must read {}; move them",
                text::path(folder),
                text::path(open)
            );
        }
    }
    if let Some(answer) = answers.iter().find(|answer| program.access.read.contains(answer)) {
        let answer = text::path(answer);
        bail!("the sandbox cannot hide {answer}, which is one of the solution's own files");
    }
    Ok(())
}
