//! Finds the tests that belong to a source file, when nobody has said where they are.
//!
//! This is guesswork, so whatever it passes over is named in the problem's notes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::owners::{Owners, is_test_word};
use super::{Problem, companion, folder, is_zip, load, load_described, naming, sidecar};
use crate::cache::Cache;
use crate::{files, text};

/// How deep a folder with an unfamiliar name is searched, so that a home folder stays quick.
const UNFAMILIAR_DEPTH: usize = 2;
const MAX_UNFAMILIAR_FILES: usize = 20_000;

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

#[derive(Default)]
struct Candidates {
    found: Vec<(Claim, Problem)>,
    /// Why some places could not be read.
    faults: Vec<anyhow::Error>,
}

fn has_answers(problem: &Problem) -> bool {
    problem.cases.iter().any(|case| case.answer.is_some())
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
        if sidecar::describes_task(folder) {
            return folder::load(folder).map(Some);
        }
    }
    if let Some(saved) = companion::cph_file_for(source) {
        return companion::load_cph(&saved, cache).map(Some);
    }
    let folder = files::folder_of(source);
    let siblings = files::list(folder).into_iter().filter(|path| is_source(path) && path.is_file());
    let owners = Owners::new(source, siblings);
    // A Cargo project keeps its tests beside `src`.
    let project =
        source.ancestors().take(4).find(|folder| folder.ends_with("src")).and_then(Path::parent);
    for folder in std::iter::once(folder).chain(project) {
        let own = Candidates::gather(folder, &owners, cache).choose(source)?;
        if own
            .as_ref()
            .is_none_or(|problem| !problem.notes.is_empty() && problem.case_prefix.is_empty())
            && let Some(other) = owners.stand_in()
            && let Some(problem) = Candidates::gather(folder, &other, cache).choose(source)?
            && (own.is_none() || !problem.case_prefix.is_empty())
        {
            return Ok(Some(problem));
        }
        if own.is_some() {
            return Ok(own);
        }
    }
    Ok(None)
}

impl Candidates {
    fn gather(folder: &Path, owners: &Owners, cache: &Cache) -> Self {
        let (mut all, mut loose, mut unfamiliar) = (Self::default(), Vec::new(), Vec::new());
        for entry in files::list(folder) {
            let name = if is_zip(&entry) { files::stem(&entry) } else { files::file_name(&entry) };
            if entry.is_dir() && naming::is_role_folder(&name) {
                loose.extend(files::walk(&entry, UNFAMILIAR_DEPTH).flatten());
            } else if !entry.is_dir() && !is_zip(&entry) {
                loose.push(entry);
            } else if is_test_word(&name) {
                all.add(&entry, cache, |problem| narrowed(problem, Claim::Usual, owners));
            } else if owners.is_ours(&format!("{name}/")) {
                all.add(&entry, cache, |problem| Some((Claim::Named, problem)));
            } else if !owners.is_anothers(&format!("{name}/")) {
                unfamiliar.push(entry);
            }
        }
        let mut problem = Problem::at(folder);
        folder::add_files(&mut problem, folder, &loose);
        // `a.in` alone is as likely to be scratch as to be the tests.
        let is_scratch = |problem: &Problem| matches!(&problem.cases[..], [only] if only.name.eq_ignore_ascii_case(&owners.ours));
        let loose = narrowed(problem, Claim::Usual, owners);
        all.found.extend(loose.map(|(claim, problem)| {
            (if is_scratch(&problem) { Claim::Usual } else { claim }, problem)
        }));
        if !all.found.iter().any(|(_, problem)| has_answers(problem)) {
            for entry in unfamiliar.iter().filter(|entry| seems_to_hold_tests(entry)) {
                all.add(entry, cache, |problem| narrowed(problem, Claim::Nearby, owners));
            }
        }
        all
    }

    fn add(
        &mut self,
        place: &Path,
        cache: &Cache,
        claim: impl Fn(Problem) -> Option<(Claim, Problem)>,
    ) {
        match load(place, cache) {
            Ok(problems) => self.found.extend(
                problems.into_iter().filter(|problem| !problem.cases.is_empty()).filter_map(claim),
            ),
            Err(fault) => self.faults.push(fault),
        }
    }

    fn choose(self, source: &Path) -> Result<Option<Problem>> {
        let Self { mut found, faults } = self;
        // A stray `input.txt` does not compete with real tests.
        if found.iter().any(|(_, problem)| has_answers(problem)) {
            found.retain(|(_, problem)| has_answers(problem));
        }
        // Nor does an archive with the folder that it was unpacked to.
        let homes: Vec<PathBuf> = found.iter().map(|(_, problem)| problem.home.clone()).collect();
        found.retain(|(_, problem)| {
            !(is_zip(&problem.home) && homes.contains(&problem.home.with_extension("")))
        });
        let best = found.iter().map(|(claim, _)| *claim).max();
        let (mut winners, losers): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(claim, _)| Some(*claim) == best);
        let places = |all: &[(Claim, Problem)]| {
            all.iter().map(|(_, problem)| text::path(&problem.home)).collect::<Vec<_>>().join(", ")
        };
        if winners.len() > 1 {
            bail!(
                "several places hold tests for {}: {}; choose one with --tests",
                text::path(source),
                places(&winners)
            );
        }
        let Some((_, mut problem)) = winners.pop() else {
            return faults.into_iter().next().map_or(Ok(None), Err);
        };
        problem.notes.extend(
            (!losers.is_empty()).then(|| format!("Not using those in {}", places(&losers))),
        );
        problem.warnings.extend(faults.iter().map(|fault| format!("{fault:#}")));
        Ok(Some(problem))
    }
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
    let has_ours = problem.cases.iter().any(|case| owners.is_ours(&case.name));
    let own_group = |name: &str| {
        Some(name.split_once('/')?.0.to_owned())
            .filter(|group| owners.is_ours(&format!("{group}/")))
    };
    let is_split = problem
        .cases
        .iter()
        .any(|case| owners.has_other_source(&case.name) || own_group(&case.name).is_some());
    let is_kept = |name: &str| match has_ours {
        true => owners.is_ours(name) || !(is_split || owners.is_anothers(name)),
        false => !owners.has_other_source(name),
    };
    let left_out: Vec<String> =
        problem.cases.extract_if(.., |case| !is_kept(&case.name)).map(|case| case.name).collect();
    let groups: Vec<_> = problem.cases.iter().map(|case| own_group(&case.name)).collect();
    if let (Some(Some(group)), Some(data)) = (groups.first(), &problem.data_folder)
        && groups.iter().all(|other| other.as_ref() == Some(group))
    {
        problem = folder::load(&data.join(group)).ok()?;
    } else if has_ours {
        problem.case_prefix = format!("{}-", owners.ours);
    }
    if !left_out.is_empty() {
        // They may be about the other tasks' files.
        problem.warnings.clear();
        problem.notes.push(format!(
            "Leaving {} to other tasks; --tests runs all of a folder",
            text::some_of(&left_out)
        ));
    }
    (!problem.cases.is_empty()).then_some((if has_ours { Claim::Named } else { claim }, problem))
}
