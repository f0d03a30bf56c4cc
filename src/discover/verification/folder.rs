//! The sources in a folder that name their problems, and what else lies there.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};
use walkdir::{DirEntry, WalkDir};

use super::attributes::{Attributes, Subject};
use super::named_problems::{NamedProblems, lack_of_problem};
use crate::discover::survey::IsSource;
use crate::discover::target::Target;
use crate::model::Problem;
use crate::{files, formats, text};

/// Sources are looked for this many levels down.
const SOURCE_DEPTH: usize = 10;
/// These folders hold what package managers have fetched or built.
const FOREIGN_FOLDERS: [&str; 2] = ["target", "node_modules"];

#[derive(Default)]
pub struct VerificationFolder {
    /// The sources that are to be judged, in order of their paths.
    sources: Vec<(PathBuf, Attributes)>,
    /// The problem packages among them. Their own sources are not listed.
    pub packages: Vec<PathBuf>,
    /// Why some sources that are meant to be judged cannot be.
    pub errors: Vec<Error>,
    ignored: Vec<String>,
    unit_tests: Vec<String>,
    /// The sources that are named like tests, but name no problem.
    lacking_problem: Vec<String>,
    /// The other sources that name none, such as the library's own.
    others: Vec<String>,
}

impl VerificationFolder {
    /// Searches `folder`, apart from any of the `problem_folders` in it. It is no folder of
    /// verifications unless some source there says what it is verified on.
    pub fn search(folder: &Path, problem_folders: &[PathBuf], is_source: IsSource) -> Option<Self> {
        let mut found = Self::default();
        let mut entries = WalkDir::new(folder)
            .follow_links(true)
            .max_depth(SOURCE_DEPTH)
            .into_iter()
            .filter_entry(|entry| is_worth_searching(entry, problem_folders));
        let (mut sources, mut unreadable) = (Vec::new(), Vec::new());
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() && formats::is_package(entry.path()) => {
                    entries.skip_current_dir();
                    found.packages.push(entry.into_path());
                }
                Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => {
                    sources.push(entry.into_path());
                }
                Err(error) if error.io_error().is_some() => unreadable.push(error.into()),
                _ => {}
            }
        }
        sources.sort_by(|first, second| natord::compare(&text::name(first), &text::name(second)));
        let count = sources.len();
        for source in sources {
            found.add(source);
        }
        found.packages.sort();
        found.errors.extend(unreadable);
        (found.lacking_problem.len() + found.others.len() < count).then_some(found)
    }

    fn add(&mut self, source: PathBuf) {
        let name = text::path(&source);
        match Attributes::of_file(&source) {
            Ok(Some(attributes)) if attributes.is_ignored => self.ignored.push(name),
            Ok(Some(Attributes { subject: Subject::UnitTest, .. })) => self.unit_tests.push(name),
            Ok(Some(attributes)) => self.sources.push((source, attributes)),
            Ok(None) if is_named_like_a_test(&source) => self.lacking_problem.push(name),
            Ok(None) => self.others.push(name),
            Err(error) => self.errors.push(error),
        }
    }

    /// The targets of its sources, with those of one problem together. Each source that gets none adds
    /// to the errors.
    pub fn take_targets(&mut self, problems: &mut NamedProblems) -> Vec<Target> {
        for name in &self.lacking_problem {
            let advice = "add a comment `competitive-verifier: PROBLEM URL` to it";
            self.errors.push(anyhow!("{name} names no problem; {advice}"));
        }
        let mut targets = Vec::new();
        let mut missing = Vec::new();
        for (path, attributes) in self.sources.drain(..) {
            match (problems.target_for(&path, &attributes), &attributes.subject) {
                (Ok(None), Subject::Problem(url)) => missing.push(lack_of_problem(&path, url)),
                (Ok(target), _) => targets.extend(target),
                (Err(error), _) => self.errors.push(error),
            }
        }
        if let Some(last) = missing.last_mut() {
            *last += &format!("; {}", problems.advice());
        }
        self.errors.extend(missing.into_iter().map(Error::msg));
        targets.sort_by(|first, second| compare_problems(&first.problem, &second.problem));
        targets
    }

    /// What is passed over with good reason.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (names, reason) in [
            (&self.ignored, "as IGNORE asks"),
            (&self.unit_tests, "since UNITTEST leaves that to another tool"),
            (&self.others, "since no problem is named there"),
        ] {
            if !names.is_empty() {
                warnings.push(format!("not judging {}, {reason}", text::some_of(names)));
            }
        }
        warnings
    }
}

/// Orders problems by name, since the order of their folders differs from one machine to the next.
fn compare_problems(first: &Problem, second: &Problem) -> Ordering {
    natord::compare(&first.id, &second.id).then(first.location.home.cmp(&second.location.home))
}

fn is_worth_searching(entry: &DirEntry, problem_folders: &[PathBuf]) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return files::is_worth_walking(entry);
    }
    files::is_worth_walking(entry)
        && !FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name)
        && !problem_folders.iter().any(|listed| files::is_same_file(listed, entry.path()))
}

/// Whether verification-helper would take this file for a test by its name.
fn is_named_like_a_test(source: &Path) -> bool {
    let name = files::file_name(source).to_lowercase();
    name.contains(".test.") || name.ends_with("_test.java")
}
