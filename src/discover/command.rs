//! Turns the line that `--command` gives into something that can run in a scratch folder.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::{Origin, Source};
use crate::os::{self, shell};

/// The word after one of these is a script, even if it has no extension.
const INTERPRETERS: [&str; 9] =
    ["sh", "bash", "py", "python", "python3", "pypy3", "node", "perl", "ruby"];
/// The word after one of these is Java's class path.
const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// These end a word in a line for the shell.
const WORD_ENDS: [char; 4] = [' ', ';', '|', '&'];

/// The source for a command line as the user typed it.
///
/// The command will not run in the current folder, so words that name files there are made absolute.
/// A line that needs a shell gets one, and any other is started directly.
pub fn source_of_command(line: &str) -> Result<Source> {
    let words = shell::split(line)
        .with_context(|| format!("a quote is not closed in the command {line:?}"))?;
    let sets_variable =
        words.first().is_some_and(|word| word.contains('=') && !word.contains(path::is_separator));
    let argv = if sets_variable || shell::has_operators(line) {
        shell_argv(line, &words)?
    } else {
        direct_argv(&words)
    };
    Ok(Source::new(Origin::Command(argv)))
}

fn direct_argv(words: &[String]) -> Vec<OsString> {
    let mut argv = Vec::new();
    let mut previous = "";
    for word in words {
        argv.push(match absolute_path(word, previous) {
            Some(path) => path.into(),
            None => word.into(),
        });
        previous = word;
    }
    argv
}

fn shell_argv(line: &str, words: &[String]) -> Result<Vec<OsString>> {
    let script = os::os_string_from_bytes(with_absolute_paths(line)?);
    let mut argv = shell::command(script);
    // As arguments of the script these do nothing, but they tell which files the command uses.
    for word in words {
        argv.extend(absolute_path(word.trim_end_matches(';'), "").map(OsString::from));
    }
    Ok(argv)
}

/// `line` with the unquoted words that name files made absolute, and all else as it was typed.
fn with_absolute_paths(line: &str) -> Result<Vec<u8>> {
    let mut script = Vec::new();
    let mut previous = "";
    for piece in line.split_inclusive(WORD_ENDS) {
        let (word, ending) = piece.split_at(piece.trim_end_matches(WORD_ENDS).len());
        match absolute_path(word, previous) {
            Some(path) => script.extend(shell::quote_path(&path)?),
            None => script.extend(word.as_bytes()),
        }
        script.extend(ending.as_bytes());
        previous = word;
    }
    Ok(script)
}

/// The absolute path that `word` stands for, if it is meant as a path from the current folder.
fn absolute_path(word: &str, previous: &str) -> Option<PathBuf> {
    let has_folder = word.contains(path::is_separator);
    let looks_like_a_file = has_folder || word.contains('.') || INTERPRETERS.contains(&previous);
    let file = os::program_file(Path::new(word));
    let is_written_to = previous.ends_with('>');
    let is_input_file = looks_like_a_file && !is_written_to && file.is_file();
    if is_input_file || CLASS_PATH_OPTIONS.contains(&previous) {
        return path::absolute(file).ok();
    }
    None
}
