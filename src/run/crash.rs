//! Reads the report that a runtime or a sanitizer prints when a program crashes.

use std::path::Path;

use memchr::memmem;

use crate::compile::Program;
use crate::{files, os, text};

/// The line that says what went wrong has one of these in it.
const DIAGNOSIS_MARKS: [&str; 6] = [
    "panicked at",
    "runtime error:",
    "ERROR: AddressSanitizer",
    "Error: attempt",
    "Assertion",
    "Exception in thread",
];
/// A file below one of these belongs to a standard library, even if it has the name of the user's.
const LIBRARY_FOLDERS: [&str; 3] = ["/rustc/", "/usr/include/", "/usr/lib/"];
const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
/// Python and Java print one of these when a thread dies, and may then exit with status 0.
const DEAD_THREAD_MARKS: [&str; 2] = ["Exception in thread", "Exception ignored in thread"];

pub fn shows_dead_thread(stderr: &[u8]) -> bool {
    DEAD_THREAD_MARKS.iter().any(|mark| memmem::find(stderr, mark.as_bytes()).is_some())
}

pub fn is_diagnosis(line: &str) -> bool {
    DIAGNOSIS_MARKS.iter().any(|mark| line.contains(mark))
}

/// The innermost place in the user's own files that `stderr` names, as `FILE:LINE: CODE`. The code
/// is cut to `width` characters.
pub fn quote_line(stderr: &str, program: &Program, width: usize) -> Option<String> {
    let stderr = os::with_slashes(stderr);
    let mut lines: Vec<&str> = stderr.lines().collect();
    // Python lists the innermost call last, and every other runtime lists it first.
    if stderr.contains(PYTHON_TRACEBACK) {
        lines.reverse();
    }
    let place = lines.into_iter().find_map(|line| best_place_in(line, program))?;
    let source = files::read_text(place.file).ok()?;
    let code = source.lines().nth(place.line_number.checked_sub(1)?)?;
    let code = text::clip(&text::visible(code.trim()), width);
    Some(format!("{}:{}: {code}", text::path(place.file), place.line_number))
}

/// A line of one of the user's files that a crash report may mean. The likeliest is the least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    /// Of several files with one name, such as `mod.rs`, the folder before it tells which is meant.
    is_in_other_folder: bool,
    line_number: usize,
    file: &'a Path,
}

fn best_place_in<'a>(line: &str, program: &'a Program) -> Option<Place<'a>> {
    let mut places = Vec::new();
    for file in &program.files {
        for (start, name) in line.match_indices(&file.name) {
            places.extend(read_place(&line[..start], &line[start + name.len()..], &file.path));
        }
    }
    places.into_iter().min()
}

/// Reads what comes `before` and `after` the name of `file` in a line of a crash report.
fn read_place<'a>(before: &str, after: &str, file: &'a Path) -> Option<Place<'a>> {
    let is_in_longer_name =
        before.ends_with(|last: char| last.is_alphanumeric() || last == '_' || last == '-');
    let folders = before.rsplit(' ').next().unwrap_or_default();
    if is_in_longer_name || LIBRARY_FOLDERS.iter().any(|library| folders.contains(library)) {
        return None;
    }
    let number = after.strip_prefix(':').or(after.strip_prefix("\", line "))?;
    let line_number = number.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()?;
    let own_folder = format!("{}/", files::file_name(files::folder_of(file)));
    Some(Place { is_in_other_folder: !before.ends_with(&own_folder), line_number, file })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_number_is_read_only_where_the_users_own_file_is_meant() {
        let table = [
            ("thread 'main' panicked at src/", ":12:5:", Some(12)),
            ("  File \"", "\", line 7, in <module>", Some(7)),
            ("panicked at data_", ":12:5:", None),
            ("at /rustc/1234/library/", ":3:1", None),
            ("compiling ", " failed", None),
        ];
        for (before, after, expected) in table {
            let place = read_place(before, after, Path::new("/project/src/main.rs"));
            assert_eq!(place.map(|place| place.line_number), expected, "{before}");
        }
    }
}
