//! Tells a file that judge has written by a text near its start.

use std::fs::File;
use std::path::Path;

use crate::files;

/// A signature lies within this many bytes of the start of its file.
const SIGNATURE_BYTES: usize = 512;

/// The part of the plain file at `path` that would hold a signature. It is empty for anything else.
pub fn start_of(path: &Path) -> String {
    if !path.is_file() {
        return String::new();
    }
    let start = File::open(path).and_then(|file| files::read_start(file, SIGNATURE_BYTES));
    String::from_utf8_lossy(&start.unwrap_or_default()).into_owned()
}
