//! Finds the programs of a task that go by fixed names, in English or in Italian.

use std::path::{Path, PathBuf};

use anyhow::Result;
use regex_lite::Regex;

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
/// CMS's own tool runs a generator in the task's folder, and many read their samples from these.
const DATA_FOLDERS: [&str; 3] = ["gen", "statement", "testo"];
/// The statement `print`, or a call of a function that Python 3 has dropped.
const PYTHON2_ONLY: &str = r#"(?m)^\s*print +[\w"'>]|\b(?:xrange|raw_input)\("#;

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
    let text = text_of(path);
    // Some tasks have a link to a tool such as `/bin/echo` under the name of a script.
    if files::extension(path) == "sh" && path.is_symlink() && text.contains('\0') {
        return source_at(&files::resolve(path)?);
    }
    let mut source = source_at(path)?;
    if is_python2(&text) {
        source.language = Some("python2".to_owned());
    }
    Ok(source)
}

/// A generator or a validator of `task`, with the data that it may read where it runs.
pub fn tool_at(task: &Path, path: &Path) -> Result<Source> {
    let mut data_files = SHARED_DATA.map(|name| task.join("gen").join(name)).to_vec();
    let text = text_with_modules(path);
    for folder in DATA_FOLDERS.into_iter().filter(|folder| has_path_into(&text, folder)) {
        data_files.push(task.join(folder));
    }
    data_files.retain(|path| path.exists());
    Ok(Source { data_files, ..program_at(path)? })
}

/// A program that cannot be read says so when it is built.
fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&files::read_bytes(path).unwrap_or_default()).into_owned()
}

/// The text of a program, and of the Python modules beside it that it names.
fn text_with_modules(path: &Path) -> String {
    let own = text_of(path);
    let mut modules = files::list(files::folder_of(path));
    modules.retain(|file| files::extension(file) == "py" && own.contains(&files::stem(file)));
    own + &String::from_iter(modules.iter().map(|module| text_of(module)))
}

/// Whether `code` has a path that starts with `folder`, or that name alone in quotes.
fn has_path_into(code: &str, folder: &str) -> bool {
    let spellings = [format!("{folder}/"), format!("'{folder}'"), format!("\"{folder}\"")];
    spellings.iter().any(|spelling| code.contains(spelling))
}

/// In these tasks, a `#!` line that ends in plain `pypy` means Python 2. One that ends in plain `python`
/// may mean either version, so there the code decides.
fn is_python2(code: &str) -> bool {
    let first_line = code.lines().next().unwrap_or_default().trim_end();
    if !first_line.starts_with("#!") {
        return false;
    }
    if first_line.ends_with("python") {
        return Regex::new(PYTHON2_ONLY).expect("the pattern is valid").is_match(code);
    }
    first_line.ends_with("pypy") || first_line.ends_with("pypy2")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_told_by_the_first_line_or_else_by_the_code() {
        let table = [
            ("#!/usr/bin/env pypy\r\n", true),
            ("#!/usr/bin/env pypy3\n", false),
            ("#!/usr/bin/env python\nif n:\n  print n, m", true),
            ("#!/usr/bin/python\nfor i in xrange(3): pass", true),
            ("#!/usr/bin/env python\n# print n\nprint (n)", false),
        ];
        for (code, expected) in table {
            assert_eq!(is_python2(code), expected, "{code}");
        }
    }
}
