//! The way in: turns all the words of a command line into targets.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::SystemTime;

use anyhow::{Context, Error, Result, bail, ensure};

use super::lookup::Lookup;
use super::search::{Request, Search, package_around};
use super::shorthand;
use super::target::{Target, TargetSpec, keep_solution, make_distinct};
use super::verification::NamedProblems;
use super::workspace::Workspace;
use crate::cache::Cache;
use crate::model::Solution;
use crate::{formats, text};

/// Finds the targets of one command.
pub struct Finder<'a> {
    pub current_folder: &'a Path,
    pub workspace: Option<&'a Workspace>,
    /// Where the problems are that sources name by their URLs.
    pub problem_folders: &'a [PathBuf],
    pub cache: &'a Cache,
    /// Says whether a file is source code in a known language.
    pub is_source: Box<dyn Fn(&Path) -> bool + 'a>,
    pub request: Request,
}

/// What a command's words stand for. There is at least one target.
#[derive(Default)]
pub struct Found {
    pub targets: Vec<Target>,
    /// Why other words or problems gave no target. The command goes on, but it cannot succeed.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Finder<'_> {
    /// The targets that `spec` stands for.
    pub fn find(&self, spec: &TargetSpec) -> Result<Found> {
        self.find_each(slice::from_ref(spec), None)
    }

    /// The targets that all of `specs` stand for, with no solution twice. If `only_solution` is
    /// given, only the solutions of that name are kept.
    pub fn find_each(&self, specs: &[TargetSpec], only_solution: Option<&str>) -> Result<Found> {
        if specs == [TargetSpec::Nothing]
            && let Some(source) = self.sources_to_choose_from().first()
        {
            let word = source.strip_prefix(self.current_folder).unwrap_or(source).to_owned();
            let mut found = self
                .find_each(&[TargetSpec::Word(word)], only_solution)
                .with_context(|| format!("{} was saved last", text::path(source)))?;
            found.targets[0].was_saved_last = true;
            return Ok(found);
        }
        let mut search = Search {
            current_folder: self.current_folder,
            workspace: self.workspace,
            cache: self.cache,
            request: &self.request,
            is_source: &self.is_source,
            lookup: Lookup::new(self.cache, &self.is_source, named_files(specs)),
            named_problems: NamedProblems::new(
                self.problem_folders,
                self.current_folder,
                self.cache,
            ),
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        // Whatever is wrong with --tests is wrong for every target.
        search.given_tests()?;
        let mut targets = Vec::new();
        for spec in specs {
            match search.by_spec(spec) {
                Ok(found) => targets.extend(found),
                Err(error) => search.errors.push(error),
            }
        }
        let Search { mut errors, warnings, .. } = search;
        if let Some(name) = only_solution
            && let Err(unknown_name) = keep_solution(&mut targets, name)
        {
            errors.push(unknown_name);
            targets.clear();
        }
        if targets.is_empty() {
            return Err(errors.remove(0));
        }
        self.request.rules.apply_to_all(&mut targets)?;
        make_distinct(&mut targets);
        Ok(Found { targets, errors: distinct_messages(&errors), warnings })
    }

    /// The sources of which naming nothing takes the first. There are none inside a problem or a workspace.
    pub fn sources_to_choose_from(&self) -> Vec<PathBuf> {
        if !self.request.takes_last_saved || self.is_inside_problems() {
            return Vec::new();
        }
        shorthand::sources_by_age(self.current_folder, &self.is_source)
    }

    /// Whether the current folder lies in a workspace or in a problem.
    pub fn is_inside_problems(&self) -> bool {
        self.workspace.is_some() || package_around(self.current_folder).is_some()
    }

    /// The one problem that `spec` stands for. Of a whole workspace, it is the one with the solution that
    /// was saved last, and it then has only that solution.
    pub fn find_problem(&self, spec: &TargetSpec) -> Result<Target> {
        let Found { mut targets, errors, .. } = self.find(spec)?;
        if *spec == TargetSpec::Nothing && targets.len() > 1 {
            return last_saved(targets).context("no problem here has a solution; name one of them");
        }
        if let Some(error) = errors.into_iter().next() {
            bail!(error);
        }
        let ids: Vec<&String> = targets.iter().map(|target| &target.problem.id).collect();
        if let TargetSpec::Word(word) = spec {
            ensure!(
                ids.len() == 1,
                "{} stands for solutions of several problems: {}; name one as PROBLEM/SOLUTION",
                text::path(word),
                text::some_of(&ids)
            );
        }
        Ok(targets.remove(0))
    }

    /// The one solution that `word` stands for, or without a word, the one that was saved last.
    pub fn find_one(&self, word: Option<&Path>) -> Result<Target> {
        if let Some(word) = word {
            return self.find_solution(word);
        }
        let target = self.find_problem(&TargetSpec::Nothing)?;
        last_saved(vec![target]).context("the problem here has no solution; name a file")
    }

    /// The one solution that `word` stands for. A problem stands for the solution that has its own
    /// name, or else for the one that it trusts most.
    pub fn find_solution(&self, word: &Path) -> Result<Target> {
        let mut target = self.find_problem(&TargetSpec::Word(word.to_owned()))?;
        if target.solutions.len() != 1 {
            let id = &target.problem.id;
            let namesake = target.solutions.iter().find(|solution| solution.name == *id);
            let Some(chosen) = namesake.or(target.problem.trusted_solutions().first().copied())
            else {
                bail!("{id} has no solution that should be accepted; name one");
            };
            target.solutions = vec![chosen.clone()];
        }
        Ok(target)
    }
}

/// The one of `targets` that has the solution which was saved last, with only that solution.
fn last_saved(mut targets: Vec<Target>) -> Option<Target> {
    for target in &mut targets {
        target.solutions.sort_by_cached_key(|solution| Reverse(saved_at(solution)));
        target.solutions.truncate(1);
    }
    targets.retain(|target| !target.solutions.is_empty());
    let target = targets.into_iter().max_by_key(|target| saved_at(&target.solutions[0]))?;
    Some(Target { was_saved_last: true, ..target })
}

fn saved_at(solution: &Solution) -> Option<SystemTime> {
    shorthand::saved_at(solution.source.path()?)
}

/// The absolute paths of the files among `specs`.
fn named_files(specs: &[TargetSpec]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for spec in specs {
        if let TargetSpec::Word(word) = spec
            && word.is_file()
            && let Ok(source) = formats::source_at(word)
        {
            paths.extend(source.path().map(Path::to_owned));
        }
    }
    paths
}

fn distinct_messages(errors: &[Error]) -> Vec<String> {
    let mut messages: Vec<String> = errors.iter().map(|error| format!("{error:#}")).collect();
    let mut seen = HashSet::new();
    messages.retain(|message| seen.insert(message.clone()));
    messages
}
