//! A solution of an output-only task that is no program, but a file, a folder or a zip of outputs.

use std::path::Path;

use anyhow::Result;

use super::builder::Builder;
use super::program::{Program, under_own_name};
use super::{prebuilt, staging};
use crate::digest::Digest;
use crate::{files, formats};

/// The outputs at `path`. There are none if a program is there.
pub fn at(builder: &Builder, path: &Path) -> Result<Option<Program>> {
    if builder.languages.of_program(path)?.is_some() || prebuilt::is_runnable(path) {
        return Ok(None);
    }
    let outputs = if formats::is_zip(path) {
        staging::named_files_below(&formats::unpack(path, builder.cache)?)?
    } else if path.is_dir() {
        staging::named_files_below(path)?
    } else {
        [(files::file_name(path).into(), path.to_owned())].into()
    };
    let names: Vec<_> = outputs.keys().map(|name| name.as_os_str()).collect();
    Ok(Some(Program {
        digest: Digest::of(&(names, staging::digest_of(&outputs)?)),
        files: outputs.values().map(|file| under_own_name(file)).collect(),
        consulted: vec![path.to_owned()],
        outputs: Some(outputs),
        ..Program::default()
    }))
}
