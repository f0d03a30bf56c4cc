//! The user's folders in which Python looks for modules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::script::Script;
use crate::{files, os};

/// How many of the folders above a script may be where it starts a path to its library.
const MAX_LEVELS_UP: usize = 4;

/// The folders that are on `sys.path` from the start. Python follows a link to the main file.
pub fn initial(script: &Script) -> Vec<PathBuf> {
    let real_main = os::real_path(script.main).unwrap_or_else(|_| script.main.to_owned());
    let mut folders = vec![files::folder_of(&real_main).to_owned()];
    folders.extend(script.language.search_path("PYTHONPATH"));
    folders
}

/// The folders that `script` or the main file may add to `sys.path`.
pub fn added(script: &Script) -> BTreeSet<PathBuf> {
    let mut folders = added_by(script.file, script.text);
    if script.file != script.main {
        folders.extend(added_by(script.main, &files::read_text(script.main).unwrap_or_default()));
    }
    folders
}

/// The code that computes a folder is not followed. Instead, the quoted texts of each line are tried
/// as a path, one by one and joined, from each of the folders around `file`.
fn added_by(file: &Path, text: &str) -> BTreeSet<PathBuf> {
    if !text.contains("sys.path") && !text.contains("sys import path") {
        return BTreeSet::new();
    }
    let mut names = BTreeSet::new();
    for line in text.lines() {
        let literals = line.split(['"', '\'']).skip(1).step_by(2);
        names.extend(literals.clone().map(PathBuf::from));
        names.insert(literals.map(|literal| literal.trim_start_matches('/')).collect());
    }
    let mut folders = BTreeSet::new();
    for start in file.ancestors().skip(1).take(MAX_LEVELS_UP) {
        folders.extend(names.iter().filter_map(|name| os::real_path(&start.join(name)).ok()));
    }
    folders.retain(|folder| folder.is_dir());
    folders
}
