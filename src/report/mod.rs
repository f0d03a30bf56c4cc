//! Every line that a user reads, apart from `--help` and the messages that errors and warnings carry.
//!
//! | Place | Its job |
//! |---|---|
//! | `terminal/` | Shows a run or a saved report in the terminal. |
//! | `screen/` | The full screen of `--watch`. |
//! | `files/` | Writes a report as JSON, JUnit or HTML, and reads JSON back. |
//! | `grades/` | Shows a class's grades, in the terminal and in files. |
//! | `commands/` | What each of the other commands prints. |
//! | `console.rs`, `progress.rs` | Where text goes, and the progress bar. |
//! | `explanation.rs`, `changes.rs`, `score_words.rs`, `compiler_warnings.rs` | The wording that several of those share. |
//! | `style.rs`, `grid.rs` | Colours, and aligned columns. |
//!
//! Each kind of report renders the report's data, and never another's text. A report may come from
//! any file, so each of them also makes its text inert itself.

mod changes;
pub mod commands;
mod compiler_warnings;
mod console;
mod explanation;
mod files;
pub mod grades;
mod grid;
mod progress;
mod score_words;
pub mod screen;
mod style;
mod terminal;

pub use console::{Console, write_to_stdout};
pub use files::{REPORT_FORMATS, ReportFile, read_json};
pub use terminal::{RunView, ViewOptions};
