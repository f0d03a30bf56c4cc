//! A run as the terminal shows it: a line for each solution, and more where something is wrong.
//!
//! `run_view.rs` prints the parts in order, and each of the other files words one part.

mod cases;
mod comparison;
mod last_line;
mod ranking;
mod run_view;
mod score_changes;
mod solution;
mod subtasks;

pub use cases::ViewOptions;
pub use last_line::last_line;
pub use run_view::RunView;
