//! Tells the files that an earlier grading has written from a teacher's and the students' own.

use std::fs::File;
use std::path::Path;

use super::csv::BYTE_ORDER_MARK;
use super::words::STUDENT_HEADING;
use crate::files;
use crate::report::files::is_own_page;

/// Whether `path` is a spreadsheet or a page that judge has written.
pub fn is_own_file(path: &Path) -> bool {
    let expected = format!("{BYTE_ORDER_MARK}{STUDENT_HEADING},");
    let is_sheet = path.is_file()
        && File::open(path)
            .and_then(|file| files::read_start(file, expected.len()))
            .is_ok_and(|start| start == expected.as_bytes());
    is_sheet || is_own_page(path)
}

pub fn is_feedback_folder(path: &Path) -> bool {
    let entries = files::list(path);
    !entries.is_empty() && entries.iter().all(|entry| is_own_file(entry))
}
