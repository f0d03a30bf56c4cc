//! Finds the problems at a path, which may hold one or several, zipped or not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};

use super::archive::{self, is_zip};
use super::glance::Glance;
use super::native::{self, DATA_FOLDER, PROBLEMS_FOLDER};
use super::table::{describes_problem, is_package, load_as, load_best_format};
use super::test_files::relative_name;
use crate::cache::Cache;
use crate::model::Problem;
use crate::{files, text};

/// Archives may be nested this deep, which is enough for a zip of zipped packages.
const MAX_ARCHIVE_DEPTH: usize = 2;
/// Packages are found this many levels down, as in `year/round/problem`.
const PACKAGE_DEPTH: usize = 3;

/// The problems at a place. One that is broken stops no other.
#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    /// Why some could not be loaded.
    pub errors: Vec<Error>,
}

impl Loaded {
    pub fn add(&mut self, more: Self) {
        self.problems.extend(more.problems);
        self.errors.extend(more.errors);
    }

    /// The problems, provided that all could be loaded.
    pub fn complete(self) -> Result<Vec<Problem>> {
        match self.errors.into_iter().next() {
            Some(error) => Err(error),
            None => Ok(self.problems),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty() && self.errors.is_empty()
    }

    fn failed(error: Error) -> Self {
        Self { problems: Vec::new(), errors: vec![error] }
    }
}

impl From<Result<Problem>> for Loaded {
    fn from(result: Result<Problem>) -> Self {
        match result {
            Ok(problem) => Self { problems: vec![problem], errors: Vec::new() },
            Err(error) => Self::failed(error),
        }
    }
}

/// Loads what is at `path`: a package, a folder of packages or a folder of tests, zipped or not.
/// There is always an error or a problem, though that may have no cases.
pub fn load(path: &Path, cache: &Cache) -> Loaded {
    match files::resolve(path) {
        Ok(path) => load_nested(&path, cache, 0),
        Err(error) => Loaded::failed(error),
    }
}

/// Loads an entry of a workspace's `problems/`. There, a folder is a problem even if it has no
/// manifest, and everything has its default.
pub fn load_workspace_problem(entry: &Path, cache: &Cache) -> Loaded {
    if entry.is_dir() && !is_package(entry) {
        return load_as(&native::FORMAT, entry, cache).into();
    }
    load(entry, cache)
}

/// Loads what is at `path`, which lies inside `depth` archives.
fn load_nested(path: &Path, cache: &Cache, depth: usize) -> Loaded {
    if is_zip(path) {
        return load_archive(path, cache, depth).unwrap_or_else(Loaded::failed);
    }
    if !path.is_dir() || is_package(path) {
        return load_best_format(path, cache).into();
    }
    let Contest { packages, mut others } = Contest::in_folder(path, PACKAGE_DEPTH);
    if !packages.is_empty() {
        let mut loaded = load_each(&packages, cache, depth);
        tell_namesakes_apart(&mut loaded.problems, path);
        if let Some(first) = loaded.problems.first_mut() {
            first.warnings.extend(warning_of_other_cases(others));
        }
        return loaded;
    }
    let tests = load_best_format(path, cache);
    if tests.as_ref().is_ok_and(|tests| tests.cases.is_empty()) {
        others.extend(files::list(&path.join(PROBLEMS_FOLDER)));
        others.retain(|entry| is_zip(entry));
        let archived = load_each(&others, cache, depth);
        if !archived.is_empty() {
            return archived;
        }
    }
    tests.into()
}

/// A folder that may hold packages, at its top or sorted into rounds.
#[derive(Default)]
struct Contest {
    packages: Vec<PathBuf>,
    /// The entries beside them that hold no package.
    others: Vec<PathBuf>,
}

impl Contest {
    fn in_folder(folder: &Path, levels: usize) -> Self {
        let mut contest = Self::default();
        if levels == 0 {
            return contest;
        }
        for entry in files::list(folder) {
            if !entry.is_dir() {
                contest.others.push(entry);
            } else if describes_problem(&entry) {
                contest.packages.push(entry);
            } else {
                let round = Self::in_folder(&entry, levels - 1);
                contest.others.extend(if round.packages.is_empty() {
                    vec![entry]
                } else {
                    round.others
                });
                contest.packages.extend(round.packages);
            }
        }
        contest
    }
}

/// Problems such as `day1/A` and `day2/A` go by their paths from the contest's `folder`.
fn tell_namesakes_apart(problems: &mut [Problem], folder: &Path) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for problem in problems.iter() {
        *counts.entry(problem.id.clone()).or_default() += 1;
    }
    for problem in problems.iter_mut().filter(|problem| counts[&problem.id] > 1) {
        problem.id = relative_name(&problem.location.home, folder);
    }
}

/// Names those of the `others` beside some packages that hold cases, and are not run.
fn warning_of_other_cases(mut others: Vec<PathBuf>) -> Option<String> {
    others.retain(|entry| {
        let is_unpacked_too = is_zip(entry) && entry.with_extension("").is_dir();
        !is_unpacked_too && !entry.ends_with(DATA_FOLDER) && Glance::BRIEF.finds_cases(entry)
    });
    if others.is_empty() {
        return None;
    }
    let names: Vec<String> = others.iter().map(|entry| text::path(entry)).collect();
    Some(format!("the cases beside it in {} are not run; name them too", text::some_of(&names)))
}

fn load_each(entries: &[PathBuf], cache: &Cache, depth: usize) -> Loaded {
    let mut loaded = Loaded::default();
    for entry in entries {
        loaded.add(load_nested(entry, cache, depth));
    }
    loaded
}

fn load_archive(path: &Path, cache: &Cache, depth: usize) -> Result<Loaded> {
    ensure!(depth < MAX_ARCHIVE_DEPTH, "archives are nested too deeply; unpack the outer one");
    let mut loaded = load_nested(&archive::unpack(path, cache)?, cache, depth + 1);
    if let [only] = loaded.problems.as_mut_slice()
        && loaded.errors.is_empty()
    {
        only.id = files::stem(path);
    }
    for problem in &mut loaded.problems {
        let location = &mut problem.location;
        location.home = path.to_owned();
        location.data_folder = None;
        location.is_unpacked = true;
        location.files_read = vec![path.to_owned()];
    }
    Ok(loaded)
}
