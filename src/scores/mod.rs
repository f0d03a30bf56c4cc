//! What judge remembers of optimisation problems: the best scores, their outputs, and each run.
//!
//! These are the user's data, and not part of the cache. docs/scores.md describes their formats.
//!
//! | File | Its job |
//! |---|---|
//! | `keeper.rs` | The way in for a run. It follows the run, and then completes its report. |
//! | `folder.rs` | Where the data are, and the name under which a problem has its own. |
//! | `input.rs` | What identifies an input, and its parameters. |
//! | `best_scores.rs`, `input_scores.rs` | The journal of one problem's best scores, and what it says of one input. |
//! | `best_tracker.rs` | One problem's best scores during a run. |
//! | `recorded_run.rs`, `history.rs`, `sources.rs` | One run's record, all the records, and their source files. |
//! | `baseline.rs` | Recorded runs as a report to compare with. |
//! | `output_folder.rs` | `--keep-output`. |

mod baseline;
mod best_scores;
mod best_tracker;
mod folder;
mod history;
mod input;
mod input_scores;
mod keeper;
mod output_folder;
mod recorded_run;
mod sources;

pub use baseline::baseline_from_history;
pub use history::{History, Listing, RunName};
pub use keeper::{Recording, ScoreKeeper};
pub use output_folder::OutputFolder;
pub use recorded_run::RecordedRun;
