//! Finds the programs of a task that go by fixed names, in English or in Italian.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::formats::naming::is_source_name;
use crate::formats::programs::source_at;
use crate::model::Source;

pub const CHECKER: &[&str] = &["check/checker", "cor/correttore"];
pub const MANAGER: &[&str] = &["check/manager", "cor/manager"];
pub const CONTROLLER: &[&str] = &["check/controller", "cor/controller"];
pub const GENERATOR: &[&str] = &["gen/generator", "gen/generatore"];
pub const VALIDATOR: &[&str] = &["gen/validator", "gen/valida"];
pub const OFFICIAL_SOLUTION: &[&str] = &["sol/solution", "sol/soluzione"];

/// Of a program that comes in several languages, the first of these is taken.
const PREFERRED_EXTENSIONS: [&str; 5] = ["cpp", "cc", "c", "py", "java"];
/// task-maker puts these files of `gen/` where a generator or a validator runs.
const SHARED_DATA: [&str; 3] = ["limiti.yaml", "constraints.yaml", "gen.toml"];

/// Whether the file at `path` is a source or a shell script, by its name.
pub fn is_program_text(path: &Path) -> bool {
    is_source_name(&files::file_name(path)) || files::extension(path) == "sh"
}

/// The files that have one of these `names` with any extension, from the best. An executable comes last,
/// as it may be out of date or built for another machine.
pub fn files_called(task: &Path, names: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for name in names {
        let bare = task.join(name);
        let mut neighbours = files::list(files::folder_of(&bare));
        neighbours
            .retain(|it| *it == bare || (is_program_text(it) && it.with_extension("") == bare));
        found.extend(neighbours.into_iter().filter(|path| !path.is_dir()));
    }
    found.sort_by_key(|path| {
        let extension = files::extension(path);
        let preference = PREFERRED_EXTENSIONS.iter().position(|it| *it == extension);
        (preference.unwrap_or(usize::MAX), extension.is_empty())
    });
    found
}

/// The program that has one of these `names`, if there is one.
pub fn find(task: &Path, names: &[&str]) -> Result<Option<Source>> {
    files_called(task, names).first().map(|path| program_at(path)).transpose()
}

/// The file at `path` in `task`, where a list of cases may have left out its extension.
pub fn file_at(task: &Path, path: &str) -> PathBuf {
    files_called(task, &[path]).into_iter().next().unwrap_or_else(|| task.join(path))
}

pub fn program_at(path: &Path) -> Result<Source> {
    let mut source = source_at(path)?;
    if asks_for_pypy2(path) {
        source.language = Some("python2".to_owned());
    }
    Ok(source)
}

/// A generator or a validator of `task`.
pub fn tool_at(task: &Path, path: &Path) -> Result<Source> {
    let mut data_files = SHARED_DATA.map(|name| task.join("gen").join(name)).to_vec();
    data_files.retain(|file| file.is_file());
    Ok(Source { data_files, ..program_at(path)? })
}

/// In these tasks, a `#!` line that ends in plain `pypy` means Python 2. Newer ones ask for `pypy3`.
fn asks_for_pypy2(path: &Path) -> bool {
    let start = files::open(path).ok().and_then(|file| files::read_start(file, 64).ok());
    let start = String::from_utf8_lossy(&start.unwrap_or_default()).into_owned();
    let line = start.lines().next().unwrap_or_default().trim_end();
    line.starts_with("#!") && (line.ends_with("pypy") || line.ends_with("pypy2"))
}
