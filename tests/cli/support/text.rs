//! Quoting and encoding the text that tests put in files and command lines.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::Value;

/// `word` as one argument of a command line.
pub fn quote(word: impl AsRef<Path>) -> String {
    shlex::try_quote(&with_slashes(word)).unwrap().into_owned()
}

/// `path` with `/` between its parts, which every system understands.
pub fn with_slashes(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().replace(MAIN_SEPARATOR, "/")
}

/// `path` as a string literal of Python or TOML, which both understand JSON's escapes.
pub fn literal(path: impl AsRef<Path>) -> String {
    Value::from(path.as_ref().to_str().unwrap()).to_string()
}

/// `text` without its leading line break and the indentation that all its lines share, so that a
/// test can indent an embedded file along with its own code.
pub fn unindent(text: &str) -> String {
    let text = text.trim_start_matches('\n').trim_end();
    let filled_lines = text.lines().filter(|line| !line.is_empty());
    let margin = filled_lines.map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let mut unindented = String::new();
    for line in text.lines() {
        unindented.push_str(line.get(margin..).unwrap_or_default());
        unindented.push('\n');
    }
    unindented
}

/// `text` as Windows saves "Unicode" files: in little-endian UTF-16, after a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
