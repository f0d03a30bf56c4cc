//! Reports that are written to files.
//!
//! # Adding a kind of report
//!
//! 1. Write a file here with a function that renders a report, as `junit.rs` does.
//! 2. Add a row for it to `REPORT_FORMATS` in `table.rs`. The row also gives it its option.

mod html;
mod json;
mod junit;
pub mod signature;
mod table;

pub use html::{document, explanation_block, is_own_page};
pub use json::read_json;
pub use table::{REPORT_FORMATS, ReportFile};
