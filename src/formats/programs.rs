//! Turns the path of a program, as a manifest or a user gives it, into a source.

use std::path::Path;

use anyhow::{Result, bail};

use crate::model::{Checker, Comparison, Origin, ProblemProgram, Protocol, Source};
use crate::{files, os, text};

/// The program at `path`, which must exist.
pub fn source_at(path: &Path) -> Result<Source> {
    let path = &os::program_file(path);
    let resolved = files::resolve(path)?;
    // If the file itself is a link, it keeps its own name. That name tells its language, and some
    // programs behave according to the name that they are started by.
    let absolute = match path.file_name() {
        Some(name) => files::resolve(files::folder_of(path))?.join(name),
        None => resolved,
    };
    Ok(Source::new(Origin::Path(absolute)))
}

/// The checker, interactor or validator at `path`, which must exist.
pub fn program_at(path: &Path, protocol: Protocol) -> Result<ProblemProgram> {
    Ok(ProblemProgram { source: source_at(path)?, protocol })
}

/// Reads the name of a built-in checker, or else the path of a program from the folder `base`.
pub fn parse_checker(spec: &str, base: &Path, protocol: Protocol) -> Result<Checker> {
    if let Some(comparison) = Comparison::parse(spec)? {
        return Ok(Checker::Builtin(comparison));
    }
    let Ok(program) = program_at(&base.join(spec), protocol) else {
        let advice = text::suggest(spec, &Comparison::names());
        bail!("the checker {spec:?} is neither built in nor a file; {advice}");
    };
    Ok(Checker::Programs(vec![program]))
}
