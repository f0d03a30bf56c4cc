//! Tells the files that an earlier grading has written from a teacher's and the students' own.

use std::path::Path;

use super::csv::BYTE_ORDER_MARK;
use super::words::STUDENT_HEADING;
use crate::files;
use crate::report::files::{is_own_page, signature};

/// Whether `path` is a spreadsheet or a page that judge has written.
pub fn is_own_file(path: &Path) -> bool {
    let expected = format!("{BYTE_ORDER_MARK}{STUDENT_HEADING},");
    signature::start_of(path).starts_with(&expected) || is_own_page(path)
}

pub fn is_feedback_folder(path: &Path) -> bool {
    let entries = files::list(path);
    !entries.is_empty() && entries.iter().all(|entry| is_own_file(entry))
}
