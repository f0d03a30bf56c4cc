//! Has Node load `node_preload.cjs`, which keeps its buffering and its garbage out of the verdict.
//!
//! The file is named in `NODE_OPTIONS`, so it also reaches a Node that a script or a command starts.

use std::{env, fs};

use anyhow::Result;

use super::builder::Builder;
use super::program::Program;
use super::wrapper;
use crate::{files, text};

const PRELOAD: &str = include_str!("node_preload.cjs");
const PRELOAD_NAME: &str = "preload.cjs";
const OPTIONS_VARIABLE: &str = "NODE_OPTIONS";

/// Whether the command line of `program` has the word `node`, or one of its scripts does.
pub fn may_be_started_by(program: &Program) -> bool {
    let mut texts = vec![files::file_name(program.executable.as_ref())];
    texts.extend(program.args.iter().map(|arg| arg.to_string_lossy().into_owned()));
    for file in program.source_files() {
        let is_for_shell = files::extension(file) == "sh" || file.ends_with("run");
        texts.extend(if is_for_shell {
            files::read_text(file).ok()
        } else {
            wrapper::script_text(file)
        });
    }
    let mut words = texts.iter().flat_map(|text| text.split(|it: char| !it.is_alphanumeric()));
    words.any(|word| word == "node" || word == "nodejs")
}

/// Adds the file to the options that `program` would give Node anyway.
pub fn add_preload(program: &mut Program, builder: &Builder) -> Result<()> {
    let folder = builder.cache.folder("preloads", &PRELOAD, |folder| {
        Ok(fs::write(folder.join(PRELOAD_NAME), PRELOAD)?)
    })?;
    let preload = folder.join(PRELOAD_NAME);

    let inherited =
        if builder.launcher.is_sandboxed() { None } else { env::var(OPTIONS_VARIABLE).ok() };
    let others = program.env.remove(OPTIONS_VARIABLE).or(inherited.map(Into::into));
    let mut options = others.unwrap_or_default();
    // Between the quotes, a backslash would be an escape.
    options.push(format!(" --require \"{}\"", text::name(&preload)));
    program.env.insert(OPTIONS_VARIABLE.to_owned(), options);
    program.access.read.push(preload);
    Ok(())
}
