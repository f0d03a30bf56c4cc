//! The bundler for Python 3, which puts the text of each local module in the export, together with
//! an import hook that runs it. Python itself then gives the modules their namespaces and their order.
//!
//! | File | Its job |
//! |---|---|
//! | `tokens.rs`, `statements.rs`, `code.rs` | Split a file into tokens and statements, and hold those. |
//! | `imports.rs`, `guards.rs` | Read what a file imports, and whether it is ready for that to fail. |
//! | `sys_path.rs`, `path_expression.rs` | Read which folders a file adds to `sys.path`. |
//! | `module.rs` | One module, and the ways in which it loads others. |
//! | `standard.rs`, `installed.rs` | Know the modules that come with Python, and those that are installed. |
//! | `finder.rs` | Finds the user's module that a name means. |
//! | `reach.rs`, `dynamic.rs` | Find the modules that the solution reaches, by imports and by computed names. |
//! | `effects.rs` | Guesses whether loading a module changes anything outside it. |
//! | `trim.rs` | Takes unused re-exports out of a package. |
//! | `tighten.rs`, `docstrings.rs` | Write code in each style, with the docstrings that are read. |
//! | `write.rs`, `loaders/` | Write the export, and the code in it that loads the modules. |
//! | `obstacles.rs` | Names what cannot be inlined. |
//! | `syntax.rs` | Compiles the modules that are inlined. |

mod code;
mod docstrings;
mod dynamic;
mod effects;
mod finder;
mod guards;
mod imports;
mod installed;
mod module;
mod obstacles;
mod path_expression;
mod reach;
mod standard;
mod statements;
mod syntax;
mod sys_path;
mod tighten;
mod tokens;
mod trim;
mod write;

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use super::candidate::Candidate;
use super::export::Export;
use super::job::Job;
use super::sources::read_source;
use super::stage;
use super::style::Style;
use crate::model::Source;
use crate::{files, os};
use finder::Finder;
use module::Module;
use reach::{ReExports, reach};
use write::Writer;

pub fn export(job: &Job) -> Result<Export> {
    let original = read_source(&job.path)?;
    let solution = Rc::new(Module::read("__main__", &job.path, false)?);
    let mut finder = Finder::new(&job.path, initial_folders(job)?, job.destination.judge);

    // Whether a module has effects is only a guess, so none is left out while there is room for all.
    let mut reached = reach(&solution, &mut finder, ReExports::Keep)?;
    let mut writer = Writer::write(&solution, &original, &reached, ReExports::Keep);
    if writer.readable_bytes > job.destination.limit() || job.minify {
        reached = reach(&solution, &mut finder, ReExports::Trim)?;
        writer = Writer::write(&solution, &original, &reached, ReExports::Trim);
    }

    let style = if job.minify { Style::Minified } else { Style::Readable };
    let inlined = writer.inlined(&writer.draft.fit(style, &job.destination));

    let provided = stage::library_folder(job.session.cache, &provided_packages(job, &finder))?;
    let source = Source { only_libraries: Some(Vec::from_iter(provided)), ..job.source.clone() };
    let job = Job { source: &source, path: job.path.clone(), ..*job };

    let mut inputs = vec![job.path.clone()];
    inputs.extend(reached.modules.values().map(|it| it.path.clone()).filter(|it| it.is_file()));
    let mut candidate = Candidate { draft: writer.draft, inputs, ..Candidate::default() };
    obstacles::report(&job, &solution, &reached, &mut candidate)?;
    candidate.warnings.extend(syntax::check(&job, &inlined, &reached)?);
    job.finish(candidate)
}

/// The folders that are on `sys.path` from the start. Python follows a link to the main file.
fn initial_folders(job: &Job) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    if job.source.sees_its_folder() {
        folders.push(files::folder_of(&os::real_path(&job.path)?).to_owned());
    }
    folders.extend(job.language.search_path("PYTHONPATH"));
    Ok(folders)
}

/// The user's copies of the packages that the online judge provides, each after its name in a folder.
fn provided_packages(job: &Job, finder: &Finder) -> Vec<(PathBuf, PathBuf)> {
    let mut copies = Vec::new();
    for package in job.destination.judge.iter().flat_map(|judge| &judge.python_packages) {
        for name in [package.clone(), format!("{package}.py")] {
            let mut places = finder.folders().into_iter().map(|folder| folder.join(&name));
            copies.extend(places.find(|place| place.exists()).map(|place| (name.into(), place)));
        }
    }
    copies
}
