//! A competitive-programming judge.
//!
//! The product is the `judge` command. This library is its inside, and makes public only the
//! command itself and the built-in checkers. docs/architecture.md maps the modules.

#![deny(missing_docs)]

mod author;
mod bundle;
mod cache;
mod check;
mod cli;
mod compile;
mod config;
mod digest;
mod discover;
mod files;
mod formats;
mod generation;
mod grade;
mod language;
mod model;
mod online_judge;
mod os;
mod pack;
mod process;
mod regress;
mod report;
mod results;
mod run;
mod scores;
mod stress;
mod submit;
mod sync;
mod text;
mod units;
mod watch;

use std::io::{self, ErrorKind, Read};
use std::process::ExitCode;

use check::Compared;
use model::Comparison;

/// Runs the `judge` command with this process's arguments.
///
/// It must be all that `main` does, because judge starts its own executable again to supervise
/// the programs that it runs.
pub fn main() -> ExitCode {
    if process::supervise_if_asked() {
        return ExitCode::SUCCESS;
    }
    if let Some(status) = process::stand_in_if_asked() {
        return status;
    }
    os::prepare_process();
    process::clean_up_when_interrupted();
    cli::main()
}

/// Whether the built-in checker called `checker` accepts `output` for `answer`. Both are read as
/// streams, in constant memory.
///
/// # Errors
///
/// If no built-in checker has that name, a stream cannot be read, or the answer is not what the
/// checker reads.
///
/// ```
/// assert!(judge::accepts("float:1e-3", &b"0.3334"[..], &b"0.3333\n"[..])?);
/// assert!(!judge::accepts("lines", &b"1\n2\n"[..], &b"1 2\n"[..])?);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn accepts(checker: &str, output: impl Read, answer: impl Read) -> io::Result<bool> {
    match check::compare(builtin_checker(checker)?, output, answer)? {
        Compared::Accepted => Ok(true),
        Compared::Rejected(_) => Ok(false),
        Compared::BadAnswer(fault) => Err(io::Error::new(ErrorKind::InvalidData, fault)),
    }
}

fn builtin_checker(name: &str) -> io::Result<Comparison> {
    let fault = match Comparison::parse(name) {
        Ok(Some(comparison)) => return Ok(comparison),
        Ok(None) => format!("no built-in checker is called {name:?}"),
        Err(error) => error.to_string(),
    };
    Err(io::Error::new(ErrorKind::InvalidInput, fault))
}
