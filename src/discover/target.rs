//! A problem, and those of its solutions that the user means.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::model::{Expectation, Pattern, Problem, Solution, Source, Submission};
use crate::{files, formats, text};

#[derive(Clone)]
pub struct Target {
    /// Targets that have the same cases share it.
    pub problem: Arc<Problem>,
    pub solutions: Vec<Solution>,
    /// What the user typed to get it, which would get it again.
    pub spec: TargetSpec,
    /// Whether the problem is one of the workspace's, so that its id names it.
    pub is_in_workspace: bool,
    /// Whether its solution was chosen for having been saved last. The user should then be told which.
    pub was_saved_last: bool,
    /// Whether its cases were looked for near a source. The user should then be told where they are.
    pub was_searched_for: bool,
    /// What that search passed over, and why.
    pub notes: Vec<String>,
    /// Why some places that the search came upon could not be used.
    pub warnings: Vec<String>,
}

/// How a target is given on the command line.
#[derive(Clone, Default, PartialEq)]
pub enum TargetSpec {
    /// It is the problem or the workspace that the user is in.
    #[default]
    Nothing,
    /// It is a path or a name.
    Word(PathBuf),
    /// It is a command line to be judged.
    Command(String),
    /// It is a solution that has yet to be written in the current folder.
    Unwritten,
}

impl Target {
    /// A problem with all its own solutions.
    pub(super) fn whole(problem: Arc<Problem>) -> Self {
        Self::new(problem.solutions.clone(), problem)
    }

    fn new(solutions: Vec<Solution>, problem: Arc<Problem>) -> Self {
        Self {
            solutions,
            problem,
            spec: TargetSpec::Nothing,
            is_in_workspace: false,
            was_saved_last: false,
            was_searched_for: false,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// A problem with one source as its solution. If the problem lists that source, its name and
    /// its expectation are the listed ones.
    pub(super) fn of_source(problem: Arc<Problem>, name: String, source: Source) -> Self {
        let listed = problem.solutions.iter().find(|listed| listed.source.origin == source.origin);
        let mut solution = listed.cloned().unwrap_or_else(|| Solution::new(name, source));
        // Whoever names a file wants to know whether it is right, even if its problem does not care.
        if solution.expectation.is_empty() {
            solution.expectation = Expectation::accepted();
        }
        Self::new(vec![solution], problem)
    }

    /// What would stand for its problem alone, where its own `spec` may stand for several.
    pub fn own_spec(&self) -> TargetSpec {
        if self.is_in_workspace {
            return TargetSpec::Word(self.problem.id.as_str().into());
        }
        match &self.spec {
            TargetSpec::Word(word)
                if word.is_dir() && formats::is_package(&self.problem.location.home) =>
            {
                TargetSpec::Word(self.problem.location.home.clone())
            }
            other => other.clone(),
        }
    }

    /// Its solutions, each on the cases that any of `patterns` matches. No patterns mean all cases.
    pub fn submissions(&self, patterns: &[Pattern]) -> Vec<Submission<'_>> {
        let mut submissions = Vec::new();
        for solution in &self.solutions {
            let mut submission = Submission::new(&self.problem, solution);
            if !patterns.is_empty() {
                submission.retain_cases(|case| patterns.iter().any(|it| it.matches(&case.name)));
            }
            submissions.push(submission);
        }
        submissions
    }

    /// Fails if writing an export to `path` would destroy a test file, or a file of the problem.
    pub fn check_output_path(&self, path: &Path) -> Result<()> {
        // The cases need not be known, since an export can be made without them.
        let is_test_file = files::resolve(path).is_ok_and(|file| formats::is_part_of_a_case(&file));
        if is_test_file || self.has_file(path) {
            let path = text::path(path);
            bail!(
                "{path} is a test file or one of the problem's own sources; give -o another file"
            );
        }
        Ok(())
    }

    /// Whether `path` leads to one of its cases, settings files or programs, by whatever links.
    pub fn has_file(&self, path: &Path) -> bool {
        if !path.is_file() {
            return false;
        }
        let Problem { cases, location, judging, solutions, authoring, .. } = self.problem.as_ref();
        let test_files = cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let solutions = self.solutions.iter().chain(solutions).map(|solution| &solution.source);
        let generators = cases.iter().filter_map(|case| case.recipe()?.generator());
        let sources =
            solutions.chain(judging.sources()).chain(authoring.sources()).chain(generators);
        let mut own = test_files
            .map(|file| location.original_of(file))
            .chain(location.files_read.iter().map(PathBuf::as_path))
            .chain(sources.filter_map(Source::path));
        own.any(|file| files::is_same_file(file, path))
    }

    /// Fails if the problem has no cases, and says where they belong.
    pub fn require_cases(&self) -> Result<()> {
        if !self.problem.cases.is_empty() {
            return Ok(());
        }
        let omission = self.problem.omissions.first();
        let advice = omission.map_or("add files such as 1.in and 1.ans", |it| &it.reason);
        bail!("no cases found in {}; {advice}", text::path(self.problem.location.of_cases()))
    }
}

/// What a solution is called that the user has given as `path`.
pub(super) fn solution_name(path: &Path) -> String {
    let relative = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty());
    text::name(relative.unwrap_or(path))
}

/// Keeps only the solutions called `name`, alone or after their problem's id. There must be one.
pub(super) fn keep_solution(targets: &mut Vec<Target>, name: &str) -> Result<()> {
    let has_it = targets.iter().any(|Target { problem, solutions, .. }| {
        solutions.iter().any(|solution| problem.is_name_of(solution, name))
    });
    if !has_it {
        let advice = text::suggest(name, &names_of(targets));
        bail!("no problem or solution is called {name:?}; {advice}");
    }
    for Target { problem, solutions, .. } in targets.iter_mut() {
        solutions.retain(|solution| problem.is_name_of(solution, name));
    }
    targets.retain(|target| !target.solutions.is_empty());
    Ok(())
}

/// Every name that these problems and their solutions go by, each once.
fn names_of(targets: &[Target]) -> Vec<String> {
    let mut names = Vec::new();
    for Target { problem, solutions, .. } in targets {
        names.push(problem.id.clone());
        for solution in solutions {
            names.extend([problem.full_name(solution), solution.name.clone()]);
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

/// Gives each problem among `targets` an id of its own, and leaves no solution in twice.
pub(super) fn make_distinct(targets: &mut Vec<Target>) {
    // Reports tell results apart by name, so two problems must not share an id.
    let mut home_of_id = HashMap::new();
    let mut seen = HashSet::new();
    targets.retain_mut(|Target { problem, solutions, .. }| {
        let home = &problem.location.home;
        if home_of_id.entry(problem.id.clone()).or_insert_with(|| home.clone()) != home {
            let id = text::path(home);
            Arc::make_mut(problem).id = id;
        }
        let had_solutions = !solutions.is_empty();
        solutions.retain(|solution| seen.insert((problem.id.clone(), solution.name.clone())));
        !had_solutions || !solutions.is_empty()
    });
}
