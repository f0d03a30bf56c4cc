//! Works out which files a program reads while it runs, apart from those of its case.
//!
//! A program runs in an empty folder. So it can reach a file of the user's only through its loader,
//! by an absolute path, or by a path from its own source. Wherever its text leaves one of those ways
//! open, the result is *incomplete*, and the program counts as changed on every run.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use super::inputs::{Inputs, is_system_file};
use super::script::Script;
use super::writes::Writes;
use crate::language::definition::Language;
use crate::language::environment;
use crate::language::table::Languages;
use crate::{files, os};

/// The files below these are devices, which no edit changes.
const DEVICE_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];

/// What a program reads while it runs, or may read.
#[derive(Default)]
pub struct RunTimeInputs {
    pub inputs: Inputs,
    /// Files that the program may write as well as read. Watching them would never end a rerun.
    pub maybe_written: Vec<PathBuf>,
}

/// What the program that starts at the first of `sources` reads while it runs.
pub fn read_at_run_time(
    sources: &[PathBuf],
    language: &Language,
    languages: &Languages,
) -> RunTimeInputs {
    let mut found = RunTimeInputs::default();
    let mut seen = BTreeSet::new();
    let mut unread = sources.to_vec();
    while let Some(file) = unread.pop() {
        if !seen.insert(os::real_path(&file).unwrap_or_default()) {
            continue;
        }
        let text = files::read_text(&file).unwrap_or_default();
        let script = Script { file: &file, text: &text, main: &sources[0], language };
        let rules = language.dependency_finder().rules();
        let loaded = rules.loader.map(|loader| loader(&script)).unwrap_or_default();
        unread.extend_from_slice(&loaded.read);

        let mut named = absolute_paths(&text);
        named.retain(|path| !sources.contains(path));
        let looks_nearby = loaded.is_incomplete || has_any(&text, rules.own_folder_signs);
        found.inputs.is_incomplete |= looks_nearby
            || rules.is_open_ended(&text)
            || named.iter().any(|path| !is_data_file(path, languages));
        if looks_nearby {
            named.extend(paths_from_own_folder(&script));
        }
        found.add_data(named, &script);
        found.inputs.add(loaded);
    }
    found
}

impl RunTimeInputs {
    /// Adds those of the `paths` in `script` that are files.
    fn add_data(&mut self, mut paths: Vec<PathBuf>, script: &Script) {
        paths.retain(|path| path.is_file());
        let writes = Writes::of(script.text);
        self.maybe_written.extend(paths.extract_if(.., |path| writes.may_include(path)));
        self.inputs.consulted.extend(paths);
    }
}

fn has_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

/// Whether `path` is a file that, unlike a folder or a program, leads to no others.
fn is_data_file(path: &Path, languages: &Languages) -> bool {
    path.is_file() && languages.of_path(path).is_none() && !os::is_executable(path)
}

/// The parts of `line` that may be paths: those between quotes, and those between spaces.
fn parts(line: &str) -> impl Iterator<Item = &str> {
    let quoted = line.split(['"', '\'', '`']).skip(1).step_by(2);
    let unquoted = line.split(['"', '\'', '`']).step_by(2);
    quoted.chain(unquoted.flat_map(|code| code.split([' ', '\t', '<', '>', '=', ';', '(', ')'])))
}

/// The absolute paths that `source` names, in its own text or in a variable.
fn absolute_paths(source: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let lines = source.lines().filter(|line| line.contains(path::is_separator));
    for line in lines.filter(|line| !line.starts_with("#!")) {
        let names = parts(line).filter(|part| Path::new(part).is_absolute() && !is_comment(part));
        paths.extend(names.map(PathBuf::from));
    }
    paths.extend(environment::mentioned_in(source).values().map(PathBuf::from));
    paths.retain(|path| is_users_path(path));
    paths
}

/// Windows would ask the network about whatever follows the `//` of a comment.
fn is_comment(part: &str) -> bool {
    part.starts_with("//") || part.starts_with(r"\\")
}

/// Whether `path` leads into one of the machine's top folders, as a division such as `/2` does not.
fn is_users_path(path: &Path) -> bool {
    let top = path.ancestors().filter(|above| above.parent().is_some()).last().unwrap_or(path);
    let is_device = DEVICE_FOLDERS.iter().any(|folder| path.starts_with(folder));
    path.is_absolute()
        && top.file_name().is_some()
        && top.exists()
        && !is_device
        && !is_system_file(path)
}

/// Each part of `script` as a path from its folder, as in `dirname(__file__) + "/table.txt"`.
/// A module may be named without its extension.
fn paths_from_own_folder(script: &Script) -> Vec<PathBuf> {
    let mut names = BTreeSet::new();
    for line in script.text.lines() {
        for part in parts(line) {
            names.insert(part.trim_start_matches('/'));
            names.extend(part.split_once('/').map(|(_folder, name)| name));
        }
    }
    let mut paths = Vec::new();
    for name in names.into_iter().filter(|name| !name.is_empty() && !name.starts_with('/')) {
        let path = files::folder_of(script.file).join(name);
        paths.extend([path.with_added_extension(&script.language.extensions[0]), path]);
    }
    paths
}

// The examples are paths of Unix.
#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_paths_of_the_users_count() {
        let cases = [
            ("open('/tmp/my table').read()", Some("/tmp/my table")),
            ("cat </tmp/table; echo", Some("/tmp/table")),
            ("open('/tmp/log', 'a')", Some("/tmp/log")),
            ("echo . >/tmp/log", Some("/tmp/log")),
            ("open('/dev/stdin')", None),
            ("#!/bin/sh", None),
            ("x = a /2 if op == '/' else a //tmp", None),
        ];
        for (source, expected) in cases {
            assert_eq!(
                absolute_paths(source),
                Vec::from_iter(expected.map(PathBuf::from)),
                "{source}"
            );
        }
    }
}
