//! What a session says about its work while it goes on. `report/` turns these into words.

use std::time::Duration;

use crate::model::{Limits, SuggestedLimit};
use crate::results::{CaseResult, Summary};

pub enum Event {
    /// A stretch of work begins. It has this many steps, if that is known.
    Began { activity: Activity, steps: Option<usize> },
    /// One step of that work is done.
    Stepped { failed: bool },
    /// A compiler starts on a source, or on a header that it precompiles for that source.
    Compiling { source: String, header: Option<String> },
    /// The time limit of a problem that states none has been settled.
    TimeLimitSettled { problem: String, note: TimeLimitNote },
    /// A case has its result, which may be that of an earlier run. Only a session for browsing says so.
    CaseJudged(Box<CaseResult>),
    /// A solution has been through its cases. These events come in the order of the submissions.
    Judged(Box<JudgedSolution>),
    /// A stress test's reference timed out at `size`, so no more inputs over `max_size` are made.
    ReferenceTooSlow { size: u64, max_size: u64 },
}

/// The kinds of work that take long enough to show progress.
#[derive(Clone, Copy)]
pub enum Activity {
    Building,
    TimingAcceptedSolutions,
    Judging,
    RunningOldVersion,
    TimingOldAgainstNew,
    RepeatingScores,
    ScoringBestOutputs,
    StressTesting,
    Sampling,
    Shrinking,
    MeasuringGrowth,
    Generating,
    RecordingAnswers,
    Validating,
    TryingChecker,
    TimingSlowSolution,
}

/// How a time limit was settled.
pub enum TimeLimitNote {
    /// It is the `slowest` accepted run times `factor`, rounded up.
    Derived { limit: Duration, slowest: Duration, factor: f64, too_tight: Option<SuggestedLimit> },
    /// No accepted solution could be run, so it is the default.
    Default(Duration),
}

/// One solution's results, with what is needed to introduce its problem.
pub struct JudgedSolution {
    pub problem_title: Option<String>,
    /// How many cases the problem has, whether they were run or not.
    pub case_count: usize,
    /// The problem's limits in this run.
    pub limits: Limits,
    pub summary: Summary,
    pub results: Vec<CaseResult>,
}
