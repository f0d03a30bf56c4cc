//! Renders events and reports: for the terminal, and as JSON, JUnit and HTML.
//!
//! A report may come from any file, so every renderer makes its text inert itself.

mod case;
mod changes;
mod console;
mod html;
mod json;
mod junit;
pub mod style;
pub mod tables;
mod terminal;

pub use case::describe;
pub use console::Console;
pub use html::html;
pub use json::{json, read_json};
pub use junit::junit;
pub use terminal::Terminal;
