//! Works out what a name on the command line stands for: problems, and which of their solutions.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::context::Context;
use super::options::RuleArgs;
use crate::problem::{self, Pattern, Problem, Solution, Source, Workspace};
use crate::report::Console;
use crate::run::Task;
use crate::{files, text};

/// A problem, and the solutions of it that are meant.
pub struct Target {
    pub problem: Problem,
    pub solutions: Vec<Solution>,
    /// Set when the problem is one of the workspace's, and can be named by its id.
    pub is_listed: bool,
    /// Set when its cases were found beside a source, so that the user should be told where.
    pub was_found: bool,
}

impl Target {
    fn whole(problem: Problem, is_listed: bool) -> Self {
        Self { solutions: problem.solutions.clone(), problem, is_listed, was_found: false }
    }

    /// `problem` with one source for its solution: as the problem lists it, if it does.
    fn of_source(problem: Problem, name: String, source: Source) -> Self {
        let listed = problem
            .solutions
            .iter()
            .find(|solution| solution.source.origin == source.origin)
            .cloned();
        Self {
            solutions: vec![listed.unwrap_or_else(|| Solution::new(name, source))],
            problem,
            is_listed: false,
            was_found: false,
        }
    }

    /// Tells the user where the cases were found, and what is odd about the problem.
    pub fn announce(&self, console: &Console) {
        if self.was_found {
            let place = self.problem.data_folder.as_ref().unwrap_or(&self.problem.home);
            console.note(format!(
                "Using the tests in {}{}",
                text::path(place),
                if place.is_dir() { "/" } else { "" }
            ));
            self.problem.notes.iter().for_each(|note| console.note(note));
        }
        self.problem
            .warnings
            .iter()
            .for_each(|warning| console.warn(format!("{}: {warning}", self.problem.id)));
    }

    /// Its solutions on the cases that `patterns` match, or on all.
    pub fn tasks(&self, patterns: Option<&[Pattern]>) -> Vec<Task<'_>> {
        let mut tasks: Vec<Task> =
            self.solutions.iter().map(|solution| Task::new(&self.problem, solution)).collect();
        for task in &mut tasks {
            task.cases.retain(|&index| {
                patterns.is_none_or(|all| {
                    all.iter().any(|pattern| pattern.matches(&self.problem.cases[index].name))
                })
            });
        }
        tasks
    }

    /// Why there is nothing to run, if the problem has no cases.
    pub fn lack_of_cases(&self) -> Option<anyhow::Error> {
        let place = text::path(self.problem.data_folder.as_ref().unwrap_or(&self.problem.home));
        self.problem
            .cases
            .is_empty()
            .then(|| anyhow::anyhow!("no cases found in {place}; add files such as 1.in and 1.ans"))
    }
}

/// What `--case` means for these targets. A case's own name is never a pattern, and one that
/// matches nothing as it stands is tried inside groups.
pub fn case_patterns(wanted: &[String], targets: &[Target]) -> Result<Option<Vec<Pattern>>> {
    let names: Vec<&str> = targets
        .iter()
        .flat_map(|target| &target.problem.cases)
        .map(|case| case.name.as_str())
        .collect();
    let pattern = |text: &String| {
        let bare = text.strip_suffix(".in").unwrap_or(text);
        let readings = [
            Ok(Pattern::literal(text)),
            Pattern::new(text),
            Pattern::new(bare),
            Pattern::new(&format!("*/{bare}")),
        ];
        let fitting = readings
            .into_iter()
            .flatten()
            .find(|pattern| names.iter().any(|name| pattern.matches(name)));
        fitting
            .with_context(|| format!("no case matches {text:?}; {}", text::suggest(text, &names)))
    };
    (!wanted.is_empty()).then(|| wanted.iter().map(pattern).collect()).transpose()
}

/// Finds targets for one command.
pub struct Finder<'a> {
    pub context: &'a Context,
    pub rules: &'a RuleArgs,
    /// Whether a source is of no use without cases. If not, it gets an empty problem.
    pub needs_cases: bool,
}

impl Finder<'_> {
    /// What `word` stands for. With no word, that is the problem or workspace that we are in.
    pub fn find(&self, word: Option<&Path>) -> Result<Vec<Target>> {
        let mut targets = match word {
            Some(word) => self.named(word)?,
            None => self.current()?,
        };
        targets.iter_mut().try_for_each(|target| self.adapt(target))?;
        Ok(targets)
    }

    /// The one solution that `word` stands for. A problem stands for the solution that it trusts.
    pub fn find_solution(&self, word: &Path) -> Result<Target> {
        let mut targets = self.find(Some(word))?;
        let ids: Vec<&str> = targets.iter().map(|target| target.problem.id.as_str()).collect();
        ensure!(
            ids.len() == 1,
            "{} stands for solutions of several problems: {}; name one as PROBLEM/SOLUTION",
            text::path(word),
            text::some_of(&ids)
        );
        let mut target = targets.remove(0);
        if target.solutions.len() != 1 {
            let namesake =
                target.solutions.iter().find(|solution| solution.name == target.problem.id);
            let solution = namesake.or(target.problem.trusted_solutions().next()).cloned();
            target.solutions = vec![solution.with_context(|| {
                format!("{} has no solution that should be accepted; name one", target.problem.id)
            })?];
        }
        Ok(target)
    }

    pub fn find_command(&self, line: &str) -> Result<Vec<Target>> {
        let mut target = self.for_source(
            line.to_owned(),
            Source::command(line)?,
            &self.context.here.join("command"),
        )?;
        self.adapt(&mut target)?;
        Ok(vec![target])
    }

    fn adapt(&self, target: &mut Target) -> Result<()> {
        if let Some(name) = &self.rules.language {
            let language = &self.context.languages.named(name)?.name;
            ensure!(target.solutions.len() == 1, "--language needs a single solution");
            target.solutions[0].source.language = Some(language.clone());
        }
        // Asked for alone, a solution that cannot be built is an error.
        if let [only] = target.solutions.as_mut_slice() {
            only.optional &= target.problem.solutions.len() == 1;
        }
        self.rules.apply(&mut target.problem)
    }

    fn current(&self) -> Result<Vec<Target>> {
        match self.context.here.ancestors().find(|folder| problem::is_described(folder)) {
            Some(folder) => self.at_path(folder),
            None => self.named(Path::new("all")),
        }
    }

    /// The problem that `--tests` names, if it is given.
    fn given_tests(&self) -> Result<Option<Problem>> {
        let Some(place) = &self.rules.tests else { return Ok(None) };
        let listed =
            self.context.workspace.as_ref().filter(|_| !place.exists()).and_then(|workspace| {
                let (_, entry) =
                    workspace.entries().into_iter().find(|(id, _)| Path::new(id) == place)?;
                Some(workspace.load(&entry, &self.context.cache))
            });
        let mut problems = listed.unwrap_or_else(|| problem::load(place, &self.context.cache))?;
        let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
        ensure!(
            ids.len() == 1,
            "{} holds several problems: {}; give --tests one of them",
            text::path(place),
            text::some_of(&ids)
        );
        Ok(problems.pop())
    }

    fn for_source(&self, name: String, source: Source, path: &Path) -> Result<Target> {
        if let Some(problem) = self.given_tests()? {
            return Ok(Target::of_source(problem, name, source));
        }
        let Context { cache, languages, .. } = self.context;
        let owner = Workspace::around(files::folder_of(path))
            .map(|workspace| workspace.problem_of(path, cache))
            .transpose()?
            .flatten();
        let found = match owner.map_or_else(
            || problem::find_beside(path, &|file| languages.of_path(file).is_some(), cache),
            |owner| Ok(Some(owner)),
        ) {
            Ok(Some(problem)) => problem,
            _ if !self.needs_cases && !path.ancestors().take(4).any(problem::is_described) => {
                Problem {
                    data_folder: Some(path.with_file_name("tests")),
                    ..Problem::at(files::folder_of(path))
                }
            }
            Ok(None) => bail!(
                "no cases found for {}; put files such as 1.in and 1.ans in a folder tests/ beside it, or say where they are with --tests",
                source.label()
            ),
            Err(fault) => return Err(fault),
        };
        Ok(Target { was_found: self.needs_cases, ..Target::of_source(found, name, source) })
    }

    fn at_path(&self, path: &Path) -> Result<Vec<Target>> {
        let holds_problems = (path.is_dir() || problem::is_zip(path))
            && (self.rules.tests.is_none() || problem::is_described(path));
        if !holds_problems {
            let source = Source::existing(path)?;
            let (name, path) = (
                text::name(path.strip_prefix(".").unwrap_or(path)),
                source.path().unwrap_or(path).to_owned(),
            );
            return Ok(vec![self.for_source(name, source, &path)?]);
        }
        let problems = problem::load(path, &self.context.cache)?;
        problems
            .into_iter()
            .map(|problem| self.with_given_tests(Target::whole(problem, false)))
            .collect()
    }

    /// A problem's solutions, set to run on other cases if `--tests` says so.
    fn with_given_tests(&self, mut target: Target) -> Result<Target> {
        if let Some(given) = self.given_tests()? {
            let problem = &mut target.problem;
            (problem.cases, problem.data_folder, problem.grading, problem.scored) =
                (given.cases, given.data_folder, None, false);
            target.solutions.iter_mut().for_each(|solution| solution.only.clear());
        }
        Ok(target)
    }

    fn named(&self, word: &Path) -> Result<Vec<Target>> {
        let name = text::name(word);
        let entries =
            self.context.workspace.iter().flat_map(Workspace::entries).collect::<Vec<_>>();
        let (id, solution) = name
            .trim_end_matches('/')
            .split_once('/')
            .map_or((name.trim_end_matches('/'), None), |(id, rest)| (id, Some(rest)));
        let entry = entries
            .iter()
            .find(|(known, _)| known == id)
            .filter(|_| solution.is_none() || !word.exists());
        let problems = match entry {
            Some((_, entry)) => self.context.workspace()?.load(entry, &self.context.cache)?,
            None if word.exists() && (name != "all" || self.context.workspace.is_none()) => {
                return self.at_path(word);
            }
            None if name != "all"
                && (self.context.workspace.is_none()
                    || (word.extension().is_some() && solution.is_none())) =>
            {
                let beside: Vec<String> = files::list(files::folder_of(word))
                    .iter()
                    .map(|file| {
                        text::name(word.with_file_name(file.file_name().unwrap_or_default()))
                    })
                    .collect();
                bail!("there is no file {}; {}", text::path(word), text::suggest(&name, &beside));
            }
            None => self.context.workspace()?.load_all(&self.context.cache)?,
        };
        ensure!(
            !problems.is_empty(),
            "the workspace has no problems; start one with `judge new ID`"
        );
        let mut targets = problems
            .into_iter()
            .map(|problem| self.with_given_tests(Target::whole(problem, true)))
            .collect::<Result<Vec<_>>>()?;
        if name != "all" && (entry.is_none() || solution.is_some()) {
            choose_solution(&mut targets, &name)?;
        }
        Ok(targets)
    }
}

/// Leaves only the solutions called `name`, alone or after their problem's id.
pub fn choose_solution(targets: &mut Vec<Target>, name: &str) -> Result<()> {
    let mut known = Vec::new();
    for Target { problem, solutions, .. } in targets.iter_mut() {
        known.push(problem.id.clone());
        for solution in solutions.iter() {
            known.extend([format!("{}/{}", problem.id, solution.name), solution.name.clone()]);
        }
        solutions.retain(|solution| {
            solution.name == name || format!("{}/{}", problem.id, solution.name) == name
        });
    }
    targets.retain(|target| !target.solutions.is_empty());
    let mut seen = std::collections::HashSet::new();
    known.retain(|name| seen.insert(name.clone()));
    ensure!(
        !targets.is_empty(),
        "no problem or solution is called {name:?}; {}",
        text::suggest(name, &known)
    );
    Ok(())
}
