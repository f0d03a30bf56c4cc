//! Works out what one word on the command line stands for: which problems, and which solutions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::command::source_of_command;
use super::lookup::Lookup;
use super::offer::ChosenTests;
use super::rules::RuleOverrides;
use super::shorthand;
use super::target::{Target, TargetSpec, keep_solution, solution_name};
use super::verification::{
    Attributes, NamedProblems, Subject, VerificationFolder, lack_of_problem,
};
use super::workspace::Workspace;
use crate::cache::Cache;
use crate::formats::Loaded;
use crate::model::{Origin, Problem, Scoring, Source};
use crate::{files, formats, os, text};

/// The word that stands for every problem of the workspace.
const ALL: &str = "all";
/// A contest's scorer lies at most this deep among its tools.
const TOOL_DEPTH: usize = 3;

/// What a command asks of the targets that are found for it.
#[derive(Default)]
pub struct Request {
    /// Where the cases are: a folder, an archive, a package, or the id of a workspace's problem.
    pub tests: Option<PathBuf>,
    /// The name of the solution's language, as the table of languages has it.
    pub language: Option<String>,
    pub rules: RuleOverrides,
    /// Whether the command can do without cases. A source that has none then gets an empty problem.
    pub cases_optional: bool,
    /// Whether naming nothing means the source that was saved last, outside any problem or workspace.
    pub takes_last_saved: bool,
}

/// One pass over the words of a command line.
pub struct Search<'a> {
    pub current_folder: &'a Path,
    pub workspace: Option<&'a Workspace>,
    pub cache: &'a Cache,
    pub request: &'a Request,
    pub is_source: &'a dyn Fn(&Path) -> bool,
    pub lookup: Lookup<'a>,
    pub named_problems: NamedProblems<'a>,
    /// Why some of the problems that a word stands for could not be loaded.
    pub errors: Vec<Error>,
    pub warnings: Vec<String>,
}

impl Search<'_> {
    pub fn by_spec(&mut self, spec: &TargetSpec) -> Result<Vec<Target>> {
        let mut targets = match spec {
            TargetSpec::Nothing => self.around_current_folder()?,
            TargetSpec::Word(word) => self.by_word(word)?,
            TargetSpec::Unwritten => {
                let path = self.current_folder.join("solution");
                vec![self.for_source(
                    String::new(),
                    Source::new(Origin::Path(path.clone())),
                    &path,
                )?]
            }
            TargetSpec::Command(line) => {
                // Its cases are looked for as if it were a file in the current folder.
                let place = self.current_folder.join("command");
                vec![self.for_source(line.clone(), source_of_command(line)?, &place)?]
            }
        };
        for target in &mut targets {
            // A source that was found in a folder already has its own path for that.
            if target.spec == TargetSpec::Nothing {
                target.spec = spec.clone();
            }
            self.adjust_solutions(target)?;
        }
        Ok(targets)
    }

    fn adjust_solutions(&self, target: &mut Target) -> Result<()> {
        if let Some(language) = &self.request.language {
            ensure!(target.solutions.len() == 1, "--language needs a single solution");
            target.solutions[0].source.language = Some(language.clone());
        }
        // A solution that was picked out from several must not be skipped for want of a compiler.
        if let [only] = target.solutions.as_mut_slice()
            && target.problem.solutions.len() != 1
        {
            only.optional = false;
        }
        Ok(())
    }

    fn around_current_folder(&mut self) -> Result<Vec<Target>> {
        match package_around(self.current_folder) {
            Some(package) => self.by_path(package),
            None if self.workspace.is_none() && self.request.takes_last_saved => bail!(
                "there is no source in this folder, and no workspace around it; name a file, as in \
                 `judge run a.cpp`, or start a workspace with `judge init`"
            ),
            None => self.by_word(Path::new(ALL)),
        }
    }

    /// A word is `all`, a problem's id, `PROBLEM/SOLUTION`, a path, or a solution's name. Where it
    /// could be several, it is the first of these, except that a path goes before a solution. Failing
    /// all that, it may be the start of a problem's id, or of a name in the current folder.
    fn by_word(&mut self, word: &Path) -> Result<Vec<Target>> {
        let workspace = self.workspace;
        let name = text::name(word);
        let trimmed = name.trim_end_matches('/');
        let id = trimmed.split('/').next().unwrap_or_default();
        let names_solution = id != trimmed;

        if let Some(listed) = workspace.and_then(|workspace| workspace.problem_called(id))
            && !(names_solution && word.exists())
        {
            let mut targets = self.of_workspace_problems(listed.load(self.cache))?;
            if names_solution {
                keep_solution(&mut targets, &name)?;
            }
            return Ok(targets);
        }
        if name == ALL && (workspace.is_some() || !word.exists()) {
            self.warnings.extend(workspace.and_then(warning_of_stray_cases));
            return self.whole_workspace();
        }
        if word.exists() {
            return self.by_path(word);
        }
        if self.is_program_without_extension(word) {
            let source = formats::source_at(word)?;
            let absolute = source.path().unwrap_or(word).to_owned();
            return Ok(vec![self.for_source(solution_name(word), source, &absolute)?]);
        }
        let looks_like_a_file = word.extension().is_some() && !names_solution;
        match workspace {
            Some(workspace) if !looks_like_a_file => {
                self.by_solution_or_start(workspace, &name, id)
            }
            None if !looks_like_a_file && !names_solution => {
                let found = shorthand::named_by_start(id, self.current_folder, self.is_source)?;
                let path = found.ok_or_else(|| no_such_file(word))?;
                self.by_path(path.strip_prefix(self.current_folder).unwrap_or(&path))
            }
            _ => Err(no_such_file(word)),
        }
    }

    /// Whether `word` is `a`, and means `a.exe`. It does not if a source such as `a.cpp` lies beside that.
    fn is_program_without_extension(&self, word: &Path) -> bool {
        if !os::program_file(word).exists() {
            return false;
        }
        let beside = files::list(files::folder_of(word));
        !beside.iter().any(|file| file.file_stem() == word.file_name() && (self.is_source)(file))
    }

    /// The solutions called `name`, or else what it would mean with its `start` completed to an id.
    fn by_solution_or_start(
        &mut self,
        workspace: &Workspace,
        name: &str,
        start: &str,
    ) -> Result<Vec<Target>> {
        let earlier_errors = self.errors.len();
        let mut targets = self.whole_workspace()?;
        let Err(unknown_name) = keep_solution(&mut targets, name) else { return Ok(targets) };
        // A broken problem matters only if it may hold the solution that is meant.
        let errors_of_problems = self.errors.split_off(earlier_errors);
        let Some(listed) = workspace.problem_starting_with(start)? else {
            self.errors.extend(errors_of_problems);
            return Err(unknown_name);
        };
        self.by_word(Path::new(&format!("{}{}", listed.id, &name[start.len()..])))
    }

    fn whole_workspace(&mut self) -> Result<Vec<Target>> {
        let workspace = self.workspace.context(
            "no folder here or above has problems/ in it; run `judge init` to start a workspace, \
             or name a file: `judge run a.cpp`",
        )?;
        self.of_workspace_problems(workspace.load_all(self.cache))
    }

    fn of_workspace_problems(&mut self, loaded: Loaded) -> Result<Vec<Target>> {
        ensure!(!loaded.is_empty(), "the workspace has no problems; start one with `judge new ID`");
        let mut targets = self.of_problems(loaded)?;
        for target in &mut targets {
            target.is_in_workspace = true;
        }
        Ok(targets)
    }

    fn by_path(&mut self, path: &Path) -> Result<Vec<Target>> {
        if path.is_dir() && self.request.tests.is_none() && !formats::is_package(path) {
            let problem_folders = self.named_problems.folders();
            if let Some(folder) = VerificationFolder::search(path, problem_folders, self.is_source)
            {
                return self.of_verification_folder(folder);
            }
        }
        // With `--tests`, a folder that describes no problem is a solution of several files.
        let may_hold_problems = path.is_dir() || formats::is_zip(path);
        if may_hold_problems && (self.request.tests.is_none() || formats::is_package(path)) {
            return self.of_problems(formats::load(path, self.cache));
        }
        ensure!(path.is_file() || path.is_dir(), "{} is a pipe or a device", text::path(path));
        let source = formats::source_at(path)?;
        let absolute = source.path().unwrap_or(path).to_owned();
        if path.is_file()
            && (self.is_source)(path)
            && let Some(attributes) = Attributes::of_file(path)?
        {
            return Ok(vec![self.for_verified_source(path, &attributes)?]);
        }
        Ok(vec![self.for_source(solution_name(path), source, &absolute)?])
    }

    /// The target for a source that the user has named, and that names its own problem. `--tests`, or
    /// a problem that the source belongs to, goes before that.
    fn for_verified_source(&mut self, path: &Path, attributes: &Attributes) -> Result<Target> {
        let source = self.named_problems.source_at(path)?;
        let absolute = source.path().unwrap_or(path).to_owned();
        if self.request.tests.is_some() || self.lookup.tests_of_problem(&absolute)?.is_some() {
            return self.for_source(solution_name(path), source, &absolute);
        }
        if let Some(target) = self.named_problems.target_for(path, attributes)? {
            return Ok(Target { was_searched_for: !self.request.cases_optional, ..target });
        }
        let Subject::Problem(url) = &attributes.subject else {
            return self.for_source(solution_name(path), source, &absolute);
        };
        // Someone who lists no folders of problems keeps the tests beside the source.
        let takes_any_tests =
            self.request.cases_optional || self.named_problems.folders().is_empty();
        let has_tests = match self.search_for_cases(&absolute) {
            Ok(Some(chosen)) => takes_any_tests || chosen.is_named,
            Ok(None) => false,
            Err(_) => takes_any_tests,
        };
        let advice = self.named_problems.advice();
        ensure!(has_tests, "{}; {advice}, or use --tests", lack_of_problem(path, url));
        let mut target = self.for_source(solution_name(path), source, &absolute)?;
        target.notes.push(format!("Its problem {} was not found; {advice}", text::visible(url)));
        Ok(target)
    }

    /// Each source in `folder` on the problem that it names, and then any packages that lie there.
    fn of_verification_folder(&mut self, mut folder: VerificationFolder) -> Result<Vec<Target>> {
        let mut targets = folder.take_targets(&mut self.named_problems);
        for package in &folder.packages {
            targets.extend(self.of_problems(formats::load(package, self.cache))?);
        }
        let warnings = folder.warnings();
        if targets.is_empty() {
            let errors = folder.errors.iter().map(|error| format!("{error:#}"));
            bail!(warnings.into_iter().chain(errors).collect::<Vec<_>>().join("\n"));
        }
        self.warnings.extend(warnings);
        self.errors.extend(folder.errors);
        Ok(targets)
    }

    /// Each problem with its own solutions, which run on other cases if `--tests` gives any.
    fn of_problems(&mut self, Loaded { problems, errors }: Loaded) -> Result<Vec<Target>> {
        self.errors.extend(errors);
        let mut targets = Vec::new();
        for mut problem in problems {
            if let Some(given) = self.given_tests()? {
                replace_cases(&mut problem, &given);
            }
            targets.push(Target::whole(Arc::new(problem)));
        }
        Ok(targets)
    }

    /// The problem that `--tests` names, if it is given.
    pub fn given_tests(&mut self) -> Result<Option<Arc<Problem>>> {
        let Some(place) = &self.request.tests else { return Ok(None) };
        self.lookup.given(place, self.workspace).map(Some)
    }

    /// The target for a single source, which lies at the absolute `path`.
    fn for_source(&mut self, name: String, source: Source, path: &Path) -> Result<Target> {
        if let Some(problem) = self.given_tests()? {
            return Ok(Target::of_source(problem, name, source));
        }
        let Some(chosen) = self.search_for_cases(path)? else {
            bail!(
                "no cases found for {}; put files such as 1.in and 1.ans in a folder tests/ beside \
                 it, or say where they are with --tests",
                source.label()
            );
        };
        let was_searched_for = !self.request.cases_optional;
        let notes = chosen.all_notes();
        let ChosenTests { problem, warnings, .. } = chosen;
        Ok(Target { was_searched_for, notes, warnings, ..Target::of_source(problem, name, source) })
    }

    fn search_for_cases(&mut self, path: &Path) -> Result<Option<ChosenTests>> {
        // A broken problem always matters, since it may change how the source is built.
        if let Some(chosen) = self.lookup.tests_of_problem(path)? {
            return Ok(Some(chosen));
        }
        if self.request.cases_optional {
            return Ok(Some(self.lookup.any_tests_near(path)));
        }
        match (self.lookup.tests_near(path)?, self.inputs_beside_tools()) {
            (None, Some(folder)) => Ok(Some(self.lookup.given(&folder, None)?.into())),
            (near, _) => Ok(near),
        }
    }

    /// The folder `in` that comes with a contest's scorer or tester, as `tools/in` does with
    /// `tools/src/bin/vis.rs`.
    fn inputs_beside_tools(&self) -> Option<PathBuf> {
        let rules = &self.request.rules.optimisation;
        let named = rules.scorer.as_ref().or(rules.tester.as_ref())?;
        let tool = files::resolve(&os::program_file(named)).ok()?;
        let folders = tool.ancestors().skip(1).take(TOOL_DEPTH);
        folders.map(|folder| folder.join("in")).find(|inputs| inputs.is_dir())
    }
}

/// The nearest folder, from `folder` upwards, that describes a problem.
pub fn package_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| formats::is_package(folder))
}

/// Gives `problem` the cases of another. Whatever spoke of its own cases no longer applies.
fn replace_cases(problem: &mut Problem, given: &Problem) {
    problem.cases.clone_from(&given.cases);
    problem.omissions.clone_from(&given.omissions);
    problem.warnings.extend_from_slice(&given.warnings);
    problem.strays.clone_from(&given.strays);
    problem.scoring = Scoring { objective: problem.scoring.objective, ..Scoring::default() };
    problem.authoring.flaws.clear();
    for solution in &mut problem.solutions {
        solution.only_cases.clear();
    }
    let location = &mut problem.location;
    location.data_folder.clone_from(&given.location.data_folder);
    location.compressed_originals.clone_from(&given.location.compressed_originals);
    location.files_read.extend_from_slice(&given.location.files_read);
}

fn warning_of_stray_cases(workspace: &Workspace) -> Option<String> {
    let strays: Vec<String> = workspace.stray_cases().iter().map(|it| text::path(it)).collect();
    if strays.is_empty() {
        return None;
    }
    Some(format!(
        "no problem runs the cases in {}; a problem ID has problems/ID/problem.toml and testdata/ID/",
        text::some_of(&strays)
    ))
}

fn no_such_file(word: &Path) -> Error {
    if word.is_symlink() {
        return anyhow!("{} is a link that leads nowhere", text::path(word));
    }
    let mut beside = Vec::new();
    for file in files::list(files::folder_of(word)) {
        beside.push(text::name(word.with_file_name(file.file_name().unwrap_or_default())));
    }
    let advice = text::suggest(&text::name(word), &beside);
    anyhow!("there is no file {}; {advice}", text::path(word))
}
