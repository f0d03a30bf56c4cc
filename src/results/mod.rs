//! What a run found, and what that adds up to. Nothing here runs a program or touches a file.
//!
//! | File | Its job |
//! |---|---|
//! | `report.rs`, `case_result.rs`, `summary.rs`, `comparison.rs`, `past_run.rs` | The report's types, which are also its JSON. |
//! | `grading.rs`, `cutoffs.rs` | Add up cases by a problem's groups, and tell which cases no longer count. |
//! | `summarise.rs` | Hold one solution's results against what was expected of it. |
//! | `ranking.rs` | Order an optimisation problem's solutions by their relative scores. |
//! | `score_change.rs` | Tell a change in scores from luck. |
//! | `merge.rs` | Put the reports of shards together. |
//! | `conclusion.rs` | Decide the outcome of the whole run. |
//!
//! Users keep reports, so a field may be added if it has a default, but none may be removed or
//! change its meaning. docs/reports.md describes each one.

mod case_result;
mod comparison;
mod conclusion;
mod cutoffs;
mod grading;
mod merge;
mod past_run;
mod ranking;
mod report;
mod score_change;
mod summarise;
mod summary;

#[cfg(test)]
mod examples;

pub use case_result::{CaseKey, CaseResult, Details, Measurement, Part, Standing, WrongTest};
pub use comparison::{CaseChange, ChangeKind, Likeness, RunComparison};
pub use conclusion::{Conclusion, Outcome, Status};
pub use cutoffs::Cutoffs;
pub use grading::{CustomGrader, Grades, grade};
pub use merge::{MAX_SHARDS, NamedReport, merge};
pub use past_run::PastRun;
pub use ranking::{Place, RankedCase, Ranking};
pub use report::{Machine, Report, Shard, SolutionResults};
pub use score_change::{
    GREATEST_RISE, GroupChange, Mean, ScoreBasis, ScoreChange, ScoreFinding, ScorePair,
    ScoreStatistics,
};
pub use summarise::{CLOSE_IN_TIME, Coverage, summarise, total_score};
pub use summary::{GroupResult, Summary};
