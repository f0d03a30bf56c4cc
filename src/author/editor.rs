//! Lets the user write or change a case in their own editor.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::add::NewCase;
use crate::process::{self, Attached, End};
use crate::{files, os, text};

/// The variables that name the user's editor, in order.
const EDITOR_VARIABLES: [&str; 2] = ["VISUAL", "EDITOR"];

/// Opens `file` in the editor, and waits until that ends.
pub fn edit(file: &Path) -> Result<()> {
    let mut named = EDITOR_VARIABLES.iter().flat_map(env::var);
    let line =
        named.find(|line| !line.trim().is_empty()).unwrap_or_else(|| os::DEFAULT_EDITOR.to_owned());
    let words = os::shell::split(&line)
        .with_context(|| format!("a quote is not closed in the editor {line:?}"))?;
    let mut argv: Vec<OsString> = words.into_iter().map(OsString::from).collect();
    argv.push(file.into());
    let (end, _) = process::run_attached(Attached { argv, ..Attached::default() })
        .context("set EDITOR to an editor that is installed")?;
    ensure!(end == End::Exited(0), "{} {end}", text::visible(&line));
    Ok(())
}

/// Has the user write an input and then its answer. There is no case if the input is left empty.
pub fn write_case() -> Result<Option<NewCase>> {
    let Some(input) = write_text("input.txt")? else { return Ok(None) };
    // The input is not lost if the editor fails on the answer.
    Ok(Some(NewCase { input, answer: write_text("answer.txt").unwrap_or_default() }))
}

/// What the user writes in a new file, whose `name` tells them what it is for. It may be left empty.
pub fn write_text(name: &str) -> Result<Option<Vec<u8>>> {
    let folder = tempfile::Builder::new().prefix("judge-").tempdir()?;
    let file = folder.path().join(name);
    files::create(&file)?;
    edit(&file)?;
    let text = fs::read(&file).with_context(|| files::cannot_read(&file))?;
    Ok(if text.trim_ascii().is_empty() { None } else { Some(text) })
}
