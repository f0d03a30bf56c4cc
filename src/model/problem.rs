//! A problem, in the one form that every format is loaded into.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, SelfTest};
use super::graders::Graders;
use super::judging::{Judging, ProblemProgram};
use super::limits::ProblemLimits;
use super::optimisation::ScorePattern;
use super::recipe::{CaseLister, Content};
use super::scoring::Scoring;
use super::solution::Solution;
use super::source::Source;
use super::stray::{Stray, warnings_of_strays};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The short name that commands and reports use.
    pub id: String,
    pub title: Option<String>,
    pub url: Option<String>,
    pub location: Location,
    pub limits: ProblemLimits,
    pub interface: Interface,
    pub judging: Judging,
    /// Whether the checker or the interactor can judge a case that has no answer.
    pub answer_optional: bool,
    pub scoring: Scoring,
    pub authoring: Authoring,
    pub solutions: Vec<Solution>,
    pub cases: Vec<Case>,
    /// What the user should know about it: anything that is ignored, unsupported or odd.
    pub warnings: Vec<String>,
    /// These are worth a warning too. They are kept apart, since each may concern only one of the
    /// tasks that share a folder.
    pub strays: Vec<Stray>,
    pub omissions: Vec<Omission>,
}

/// A part of a problem that cannot be judged. It might hide a failure, so a run that needs it judges
/// the rest, but does not pass.
#[derive(Clone, Debug)]
pub struct Omission {
    /// What is missing, and what to do about it.
    pub reason: String,
    /// The names of the cases that are missing. If none is known, it concerns every run.
    pub cases: Vec<String>,
}

impl Omission {
    pub fn of_problem(reason: String) -> Self {
        Self { reason, cases: Vec::new() }
    }
}

/// Where a problem's files are.
#[derive(Clone, Debug, Default)]
pub struct Location {
    /// The folder or file that the problem was loaded from.
    pub home: PathBuf,
    /// What its loader was given. That is `home`, or the unpacked copy of what is in an archive.
    pub root: PathBuf,
    /// Where new cases belong. Packages and archives have no such place.
    pub data_folder: Option<PathBuf>,
    /// What a new case's name must start with, if the folder holds other problems' cases too.
    pub case_prefix: String,
    /// Whether `home` is an archive or an editor's file, whose cases are copies in the cache.
    pub is_unpacked: bool,
    /// The settings files that its loader read. If one changes, the problem must be loaded again.
    pub files_read: Vec<PathBuf>,
    /// For each test file that is a copy in the cache, decompressed or with other line ends, the user's own file.
    pub compressed_originals: Arc<HashMap<PathBuf, PathBuf>>,
    /// A program among the test files whose name says that it is meant to judge the outputs.
    pub bundled_checker: Option<PathBuf>,
}

impl Location {
    /// The place to name when telling the user where the cases are.
    pub fn of_cases(&self) -> &Path {
        match &self.data_folder {
            Some(folder) if !self.is_unpacked => folder,
            _ => &self.home,
        }
    }

    /// The user's own file for an input or an answer, which is that very file unless it is a copy.
    pub fn original_of<'a>(&'a self, test_file: &'a Path) -> &'a Path {
        self.compressed_originals.get(test_file).map_or(test_file, PathBuf::as_path)
    }
}

/// How a solution is fitted to its problem. The default is the standard streams and nothing else.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// A file in the solution's folder that holds the input, as standard input also does.
    pub input_file: Option<String>,
    /// A file in the solution's folder that stands in for standard output.
    pub output_file: Option<String>,
    /// Whether standard error counts toward the output limit.
    pub stderr_is_output: bool,
    /// Whether the checker or the interactor finds the solution's files in the folder where it runs.
    pub checker_sees_solution: bool,
    /// How a scorer, a tester or the solution itself prints a score.
    pub score_pattern: ScorePattern,
    /// Folders of files that are built into every solution. See [`Source::includes`].
    pub includes: BTreeMap<String, PathBuf>,
    pub graders: Graders,
    /// Names that are defined when a solution is compiled.
    pub defines: Vec<String>,
}

/// What a problem's setter uses to make its cases and to check them.
#[derive(Clone, Debug, Default)]
pub struct Authoring {
    pub validators: Vec<ProblemProgram>,
    /// Validators in languages of their own, such as Checktestdata, which judge cannot run.
    pub validator_scripts: Vec<PathBuf>,
    /// Each is called with the input's path, and reads the answer.
    pub answer_validators: Vec<ProblemProgram>,
    /// The generator for stress tests. Each case's recipe names its own.
    pub generator: Option<Source>,
    /// This is set only for as long as it has yet to be run.
    pub case_lister: Option<CaseLister>,
    /// The files other than inputs and answers that `judge gen` writes, by their places.
    pub generated_files: Vec<(PathBuf, Content)>,
    /// The name of the solution that is trusted first for answers.
    pub reference: Option<String>,
    /// Whether its settings are meant to name every program in its folder.
    pub names_all_programs: bool,
    pub self_tests: Vec<SelfTest>,
    /// What the problem's format forbids, though solutions can still be judged.
    pub flaws: Vec<String>,
}

impl Authoring {
    /// The sources of the validators and the generator.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let validators = self.validators.iter().chain(&self.answer_validators);
        validators.map(|validator| &validator.source).chain(&self.generator)
    }
}

impl Problem {
    pub fn has_answers(&self) -> bool {
        self.cases.iter().any(|case| case.answer.is_some())
    }

    /// The cases whose files are there.
    pub fn ready_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.is_pending)
    }

    /// Its cases, and then those that test its own programs.
    pub fn cases_and_self_tests(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(self.authoring.self_tests.iter().map(SelfTest::case))
    }

    /// Its warnings, with those about its stray files.
    pub fn all_warnings(&self) -> Vec<String> {
        [warnings_of_strays(&self.strays), self.warnings.clone()].concat()
    }

    /// The solutions that are trusted for answers: the reference, and then the others that should
    /// be accepted everywhere.
    pub fn trusted_solutions(&self) -> Vec<&Solution> {
        let mut trusted = Vec::new();
        for solution in &self.solutions {
            if self.authoring.reference.as_ref() == Some(&solution.name) {
                trusted.insert(0, solution);
            } else if solution.is_correct_everywhere() {
                trusted.push(solution);
            }
        }
        trusted
    }

    /// The phrases that some solution expects the checker to say.
    pub fn expected_messages(&self) -> impl Iterator<Item = &str> {
        let requirements = self.solutions.iter().flat_map(|it| &it.expectation.requirements);
        requirements.filter_map(|requirement| requirement.message.as_deref())
    }

    /// The names of all its cases, with those that are yet to be generated or cannot be read.
    pub fn names_of_intended_cases(&self) -> Vec<&str> {
        let missing = self.omissions.iter().flat_map(|omission| &omission.cases);
        self.cases.iter().map(|case| &case.name).chain(missing).map(String::as_str).collect()
    }

    /// A message for each glob among the `cases` of `solution` that matches no case.
    pub fn idle_globs_of(&self, solution: &Solution) -> Vec<String> {
        let mut messages = Vec::new();
        for pattern in &solution.only_cases {
            let names = self.names_of_intended_cases();
            if !names.iter().any(|name| pattern.matches(name)) {
                messages.push(pattern.lack_of_matches(&solution.name, &names));
            }
        }
        messages
    }

    /// The name that tells one of its solutions from those of other problems.
    pub fn full_name(&self, solution: &Solution) -> String {
        format!("{}/{}", self.id, solution.name)
    }

    /// Whether `name` is the own name or the full name of one of its solutions.
    pub fn is_name_of(&self, solution: &Solution, name: &str) -> bool {
        solution.name == name || self.full_name(solution) == name
    }
}
