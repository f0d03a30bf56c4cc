//! Looks on disk for the files that a source mentions.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::mentions::Mentions;
use super::script::Script;
use crate::language::definition::Language;
use crate::language::java::Outline;
use crate::{files, os};

/// The stems of files that stand for their folder, such as `__init__.py`.
const PACKAGE_STEMS: [&str; 3] = ["__init__", "mod", "index"];
/// How many levels of mentioned folders are entered.
const MAX_DEPTH: usize = 6;
/// The search stops once it has found this many files.
const MAX_FILES: usize = 2000;

/// The files of `language`, other than `main`, that `main` mentions, directly or through others.
pub fn used_by(main: &Path, language: &Language) -> Vec<PathBuf> {
    let root = if language.named_by_class {
        Outline::of_file(main).root(main)
    } else {
        files::folder_of(main)
    };
    let mut found = BTreeSet::new();
    let mut unread = vec![main.to_owned()];
    while found.len() < MAX_FILES
        && let Some(file) = unread.pop()
    {
        for candidate in candidates(&file, main, root, language) {
            let Some(real) = resolve_source(&candidate, language) else { continue };
            let is_main = candidate == main || real == main;
            if !is_main && found.insert(real.clone()) {
                unread.push(real);
            }
        }
    }
    found.into_iter().collect()
}

/// The paths that `file`, which is part of the program `main`, may mean. They need not exist.
/// The names of modules and packages start from `root`.
fn candidates(file: &Path, main: &Path, root: &Path, language: &Language) -> Vec<PathBuf> {
    let text = files::read_text(file).unwrap_or_default();
    let rules = language.dependency_finder().rules();
    let mentions = Mentions::of(&text, &rules);
    let folder = files::folder_of(file);

    let mut candidates = Vec::new();
    if let Some(loader) = rules.loader {
        candidates.extend(loader(&Script { file, text: &text, main, language }).read);
    }
    for quoted in &mentions.paths {
        let path = folder.join(quoted);
        for extension in &language.extensions {
            candidates.push(path.with_extension(extension));
        }
        candidates.push(path);
    }
    if !mentions.names.is_empty() {
        // The submodules of a Rust file `a.rs` lie in the folder `a`.
        let submodules = file.with_extension("");
        for base in BTreeSet::from([folder, root, &submodules]) {
            collect_named(base, &mentions.names, 0, &mut candidates);
        }
    }
    candidates
}

/// Adds to `found` the entries of `folder` that have one of `names`, and enters such folders.
fn collect_named(folder: &Path, names: &HashSet<&str>, depth: usize, found: &mut Vec<PathBuf>) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let path = entry.path();
        let stem = files::stem(&path);
        let is_named = names.contains(stem.as_str());
        let stands_for_named_folder = depth > 0 && PACKAGE_STEMS.contains(&stem.as_str());
        if is_named && depth < MAX_DEPTH && path.is_dir() {
            collect_named(&path, names, depth + 1, found);
        } else if is_named || stands_for_named_folder {
            found.push(path);
        }
    }
}

/// The real path of `candidate`, if it is a file that `language` reads.
fn resolve_source(candidate: &Path, language: &Language) -> Option<PathBuf> {
    if !language.reads(candidate) || !candidate.is_file() {
        return None;
    }
    // A link that looks like a source could lead a sandboxed compiler anywhere.
    os::real_path(candidate).ok().filter(|real| language.reads(real))
}
