//! Finds the tests that belong to a source file, when nobody has said where they are.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Problem, companion, folder, is_zip, load, load_described, naming, sidecar};
use crate::cache::Cache;
use crate::{files, text};

/// Words that mark a folder as one of tests, and say nothing about whose they are.
const TEST_WORDS: [&str; 14] = [
    "testcases",
    "testcase",
    "test-cases",
    "test_cases",
    "testdata",
    "test-data",
    "test_data",
    "tests",
    "test",
    "samples",
    "sample",
    "examples",
    "cases",
    "data",
];
/// How deep a folder with an unfamiliar name is searched, so that a home folder stays quick.
const UNFAMILIAR_DEPTH: usize = 2;
const MAX_UNFAMILIAR_FILES: usize = 20_000;

/// Tells which of the sources in one folder a name belongs to.
struct Owners {
    /// The stem of the source that we look for, and of all the sources, in lower case.
    ours: String,
    all: Vec<String>,
}

impl Owners {
    /// The longest stem that `name` starts with, as `a` does `a1`, `a-2.in` and `a_tests`.
    fn owner(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let after_word = TEST_WORDS
            .iter()
            .filter_map(|word| name.strip_prefix(word)?.strip_prefix(['-', '_', '.', ' ']));
        let names: Vec<&str> = after_word.chain([name.as_str()]).collect();
        let begins = |stem: &str, name: &str| {
            let Some(rest) = name.strip_prefix(stem) else { return false };
            let ends_in_digit = stem.ends_with(|last: char| last.is_ascii_digit());
            !rest.starts_with(|next: char| {
                next.is_alphabetic() || (ends_in_digit && next.is_ascii_digit())
            })
        };
        let owners = self.all.iter().filter(|stem| names.iter().any(|name| begins(stem, name)));
        owners.max_by_key(|stem| stem.len()).map(String::as_str)
    }

    /// The owner of the first part of a case's name that has one.
    fn owner_of_case(&self, name: &str) -> Option<&str> {
        name.split('/').find_map(|part| self.owner(part))
    }
}

/// How sure we are that some cases belong to the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// They are in some folder nearby.
    Nearby,
    /// They lie loose beside it, or in a folder called something like `tests`.
    Usual,
    /// They bear its name.
    Named,
}

/// The problem around `source`, or else the best set of cases beside it. `is_source` tells other
/// solutions in its folder, whose cases are left to them.
pub fn find_beside(
    source: &Path,
    is_source: &dyn Fn(&Path) -> bool,
    cache: &Cache,
) -> Result<Option<Problem>> {
    for folder in source.ancestors().skip(1).take(3) {
        if let Some(problem) = load_described(folder) {
            return problem.map(Some);
        }
        if [sidecar::CMS, sidecar::LIBRARY_CHECKER].iter().any(|name| folder.join(name).is_file()) {
            return folder::load(folder).map(Some);
        }
    }
    if let Some(saved) = companion::cph_file_for(source) {
        return companion::load_cph(&saved, cache).map(Some);
    }
    let folder = files::folder_of(source);
    let stem = |path: &Path| files::stem(path).to_lowercase();
    let siblings = files::list(folder).into_iter().filter(|path| is_source(path) && path.is_file());
    let owners = Owners {
        ours: stem(source),
        all: siblings.map(|path| stem(&path)).chain([stem(source)]).collect(),
    };
    // A Cargo project keeps its tests beside `src`.
    let project =
        source.ancestors().take(4).find(|folder| folder.ends_with("src")).and_then(Path::parent);
    for folder in std::iter::once(folder).chain(project) {
        let mut candidates = candidates(folder, &owners, cache)?;
        let best = candidates.iter().map(|(claim, _)| *claim).max();
        candidates.retain(|(claim, _)| Some(*claim) == best);
        // A stray `input.txt` does not compete with real tests.
        let has_answers =
            |problem: &Problem| problem.cases.iter().any(|case| case.answer.is_some());
        if candidates.iter().any(|(_, problem)| has_answers(problem)) {
            candidates.retain(|(_, problem)| has_answers(problem));
        }
        // Nor does an archive with the folder that it was unpacked to.
        let homes: Vec<PathBuf> =
            candidates.iter().map(|(_, problem)| problem.home.clone()).collect();
        candidates.retain(|(_, problem)| {
            !(is_zip(&problem.home) && homes.contains(&problem.home.with_extension("")))
        });
        if candidates.len() > 1 {
            let homes: Vec<String> =
                candidates.iter().map(|(_, problem)| text::path(&problem.home)).collect();
            bail!(
                "several places hold tests for {}: {}; choose one with --tests",
                text::path(source),
                homes.join(", ")
            );
        }
        if let Some((_, problem)) = candidates.pop() {
            return Ok(Some(problem));
        }
    }
    Ok(None)
}

fn candidates(folder: &Path, owners: &Owners, cache: &Cache) -> Result<Vec<(Claim, Problem)>> {
    let (mut found, mut loose, mut unfamiliar) = (Vec::new(), Vec::new(), Vec::new());
    for entry in files::list(folder) {
        let name = if is_zip(&entry) { files::stem(&entry) } else { files::file_name(&entry) };
        let is_usual = TEST_WORDS.contains(&name.to_lowercase().as_str());
        if entry.is_dir() && naming::is_role_folder(&name) {
            loose.extend(files::walk(&entry, UNFAMILIAR_DEPTH).flatten());
        } else if !entry.is_dir() && !is_zip(&entry) {
            loose.push(entry);
        } else if is_usual {
            let problems = load(&entry, cache)?.into_iter();
            found.extend(problems.filter_map(|problem| narrowed(problem, Claim::Usual, owners)));
        } else {
            match owners.owner(&name) {
                Some(owner) if owner == owners.ours => {
                    let problems = load(&entry, cache)?
                        .into_iter()
                        .filter(|problem| !problem.cases.is_empty());
                    found.extend(problems.map(|problem| (Claim::Named, problem)));
                }
                Some(_) => {}
                None => unfamiliar.push(entry),
            }
        }
    }
    let mut problem = Problem::at(folder);
    folder::add_files(&mut problem, folder, &loose);
    found.extend(narrowed(problem, Claim::Usual, owners));
    if found.iter().any(|(_, problem)| problem.cases.iter().any(|case| case.answer.is_some())) {
        return Ok(found);
    }
    let only_strays = !found.is_empty();
    for entry in unfamiliar.into_iter().filter(|entry| seems_to_hold_tests(entry)) {
        let problems = load(&entry, cache)?.into_iter();
        let claim = if only_strays { Claim::Usual } else { Claim::Nearby };
        found.extend(problems.filter_map(|problem| narrowed(problem, claim, owners)));
    }
    Ok(found)
}

/// Whether a quick look at a folder or archive finds an input with its answer.
fn seems_to_hold_tests(place: &Path) -> bool {
    let names: Vec<String> = if is_zip(place) {
        super::archive::names(place)
    } else {
        let found = files::walk(place, UNFAMILIAR_DEPTH).flatten().take(MAX_UNFAMILIAR_FILES);
        found.map(|file| text::name(file.strip_prefix(place).unwrap_or(&file))).collect()
    };
    naming::pair(&names).cases.iter().any(|(_, _, answer)| answer.is_some())
}

/// `problem` with only the cases that bear our source's name, or else those that bear nobody's.
fn narrowed(mut problem: Problem, claim: Claim, owners: &Owners) -> Option<(Claim, Problem)> {
    if problem.grading.is_some() || !problem.solutions.is_empty() {
        return Some((claim, problem));
    }
    let owner = |name: &str| owners.owner_of_case(name);
    let has_ours = problem.cases.iter().any(|case| owner(&case.name) == Some(&owners.ours));
    let has_theirs = problem
        .cases
        .iter()
        .any(|case| owner(&case.name).is_some_and(|owner| owner != owners.ours));
    let is_in_own_folder = |name: &str| {
        name.split_once('/').is_some_and(|(group, _)| owner(group) == Some(&owners.ours))
    };
    let is_split = has_theirs || problem.cases.iter().any(|case| is_in_own_folder(&case.name));
    let (total, ours) = (problem.cases.len(), owners.ours.as_str());
    problem.cases.retain(|case| match owner(&case.name) {
        Some(owner) => owner == ours,
        // `b1.in` is another task's even while `b.cpp` is unwritten.
        None => !(has_ours && (is_split || looks_like_task(&case.name, ours))),
    });
    if problem.cases.len() < total {
        // They may be about the other tasks' files.
        problem.warnings.clear();
    }
    if problem.cases.iter().all(|case| is_in_own_folder(&case.name))
        && let (Some(case), Some(data)) = (problem.cases.first(), &problem.data_folder)
        && let Some(own) =
            case.name.split('/').next().map(|group| data.join(group)).filter(|own| own.is_dir())
    {
        return Some((Claim::Named, folder::load(&own).ok()?));
    }
    (!problem.cases.is_empty()).then_some((if has_ours { Claim::Named } else { claim }, problem))
}

/// Whether `name` starts with a task letter, as our source's stem does.
fn looks_like_task(name: &str, stem: &str) -> bool {
    let is_lettered =
        |name: &str| name.chars().take_while(|next| next.is_alphabetic()).count() == 1;
    is_lettered(stem) && is_lettered(name)
}
