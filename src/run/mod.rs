//! Judges solutions on cases, on all cores. It emits events as it goes, and prints nothing.
//!
//! A run has two steps. [`prepare`] builds the submissions and settles their limits, and [`execute`]
//! judges their cases and returns the report. Both work within a [`Session`].
//!
//! The files fall into three layers. `case_judge.rs` is the place to see how a verdict comes about.

// Workers, builds and events.
mod background;
mod event;
mod session;
mod workers;

// One solution on one case.
mod batch;
mod blame;
mod capture;
mod case_files;
mod case_judge;
mod case_run;
mod checking;
mod communication;
mod crash;
mod explain;
mod garbage;
mod given_outputs;
mod interactive;
mod judgement;
mod problem_programs;
mod protection;
mod review;
mod run_twice;
mod test_file;
mod tester;
mod two_steps;
mod whole_texts;
mod wrong_test;

// Many solutions on many cases.
mod built_submission;
mod execute;
mod fingerprint;
mod history;
mod machine;
mod options;
mod output_keeper;
mod prepare;
mod progress;
mod shard;
mod shard_plan;
mod small_stack;
mod time_limit;

// A solution on the user's terminal.
mod exec;

// A problem's other programs.
mod custom_grader;
mod generator;
mod validators;

pub use background::{BACKGROUND_COMMAND, BackgroundWork};
pub use built_submission::{BuildState, BuiltSubmission, Runnable};
pub use case_judge::CaseJudge;
pub use case_run::CaseRun;
pub use custom_grader::run_custom_grader;
pub use event::{Activity, Event, JudgedSolution, TimeLimitNote};
pub use exec::Exec;
pub use execute::{execute, execute_and_keep};
pub use fingerprint::fingerprint_of_case;
pub use generator::generate;
pub use history::keep_failed_cases;
pub use judgement::Judgement;
pub use machine::{core_count, this_machine};
pub use options::RunOptions;
pub use output_keeper::OutputKeeper;
pub use prepare::{derived_time_limit, prepare};
pub use session::{Session, SessionSettings, Verbosity};
pub use shard::{ShardNumber, mark_as_shard};
pub use validators::Validators;
pub use whole_texts::{WholeTexts, is_cut_short};
pub use workers::{Worker, continue_if};
