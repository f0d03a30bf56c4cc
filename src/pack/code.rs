//! Reads a program's files in the form that the format demands.

use std::io::Read;
use std::path::Path;
use std::{fs, str};

use anyhow::{Context, Result};

use crate::files;
use crate::model::Constants;

/// A file of code with the `constants` filled in. It loses any byte-order mark and gets Unix's
/// line ends.
pub fn read_code(file: &Path, constants: &Constants) -> Result<Vec<u8>> {
    let mut code = Vec::new();
    files::without_bom(files::open(file)?)
        .read_to_end(&mut code)
        .with_context(|| files::cannot_read(file))?;
    if let Ok(text) = str::from_utf8(&code) {
        code = with_unix_line_ends(text).into_bytes();
    }
    Ok(constants.substitute(&code))
}

/// A file that may be data, in which only the `constants` are filled in.
pub fn read_data(file: &Path, constants: &Constants) -> Result<Vec<u8>> {
    Ok(constants.substitute(&fs::read(file).with_context(|| files::cannot_read(file))?))
}

/// `text` with a line feed alone at the end of each line, the last one included.
pub fn with_unix_line_ends(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

pub fn mentions(code: &[u8], word: &str) -> bool {
    memchr::memmem::find(code, word.as_bytes()).is_some()
}
