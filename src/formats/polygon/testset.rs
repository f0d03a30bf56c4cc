//! A `<testset>`: its limits and its tests.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::generators::Generators;
use super::numbered_test::Test;
use super::programs::{checker_asks_for_group, files_beside_solutions};
use super::sources::Sources;
use super::xml::{Element, all, number_in, test_path};
use crate::formats::recipes::solved_by;
use crate::formats::test_files::UnreadableCases;
use crate::model::{AnswerRecipe, Case, MAX_CASES, Problem, Recipe, ValidatorArgs};
use crate::units::{self, MIB};
use crate::{files, text};

/// The name of the test set that decides a verdict. Others hold pretests and the like.
pub const MAIN_TESTSET: &str = "tests";
pub const INPUT_PATTERN: &str = "input-path-pattern";
pub const ANSWER_PATTERN: &str = "answer-path-pattern";

pub struct Testset<'a> {
    pub element: Element<'a>,
    pub name: &'a str,
    /// Each becomes the problem's case with the same index.
    pub tests: Vec<Test<'a>>,
}

impl<'a> Testset<'a> {
    pub fn read(home: &Path, element: Element<'a>) -> Result<Self> {
        let count = number_in(element, "test-count")? as usize;
        ensure!(count <= MAX_CASES, "it has more than {MAX_CASES} tests");
        let listed = all(element, "tests/test");
        let mut tests = Vec::new();
        for number in 1..=count {
            tests.push(Test {
                number,
                element: listed.get(number - 1).copied(),
                input: test_path(home, element, INPUT_PATTERN, number)?,
                answer: test_path(home, element, ANSWER_PATTERN, number)?,
            });
        }
        Ok(Self { element, name: element.attribute("name").unwrap_or(MAIN_TESTSET), tests })
    }

    /// The names of the tests whose group, or lack of one, `is_wanted`.
    pub fn names_of_tests(&self, is_wanted: impl Fn(Option<&str>) -> bool) -> HashSet<String> {
        self.tests
            .iter()
            .filter(|test| is_wanted(test.attribute("group")))
            .map(Test::name)
            .collect()
    }

    pub fn set_limits(&self, problem: &mut Problem) -> Result<()> {
        let limits = &mut problem.limits.solution;
        limits.time = units::seconds(number_in(self.element, "time-limit")? / 1000.0)?;
        limits.memory_bytes =
            units::mebibytes(number_in(self.element, "memory-limit")? / MIB as f64)?;
        Ok(())
    }

    /// Adds a case for each test. The problem must have its programs and its solutions already.
    pub fn add_cases(&self, problem: &mut Problem, root: Element, sources: &Sources) -> Result<()> {
        let generators = Generators::of(root, sources);
        let answer = answer_recipe(problem);
        let tells_checker = checker_asks_for_group(problem, sources)?;
        let files = files_beside_solutions(root, sources)?;
        let mut unreadable = UnreadableCases::default();
        for test in &self.tests {
            let mut case = match read_case(test, &generators, &answer) {
                Ok(case) => case,
                Err(fault) => {
                    unreadable.add(test.name(), format!("{fault:#}"));
                    Case { is_pending: true, ..Case::new(test.name(), test.input.clone(), None) }
                }
            };
            let args = group_args(self.name, test.attribute("group"));
            let settings = case.settings_mut();
            if tells_checker {
                settings.checker_args.clone_from(&args);
            }
            settings.validator_args = ValidatorArgs::ForAll(vec![args]);
            settings.files.clone_from(&files);
            settings.is_declared_sample = test.attribute("sample") == Some("true");
            problem.cases.push(case);
        }
        problem.omissions.extend(unreadable.into_omission());
        problem.warnings.extend(self.warning_of_further_tests(sources.home)?);
        Ok(())
    }

    fn warning_of_further_tests(&self, home: &Path) -> Result<Option<String>> {
        let count = self.tests.len();
        let next = test_path(home, self.element, INPUT_PATTERN, count + 1)?;
        if !next.exists() && all(self.element, "tests/test").len() <= count {
            return Ok(None);
        }
        Ok(Some(format!("<test-count> is {count}, so {} and later are not run", text::path(&next))))
    }
}

/// The main solution gives the answers.
fn answer_recipe(problem: &Problem) -> AnswerRecipe {
    let reference = problem.authoring.reference.as_ref();
    let main = problem.solutions.iter().find(|solution| Some(&solution.name) == reference);
    main.map_or(AnswerRecipe::None, solved_by)
}

fn read_case(test: &Test, generators: &Generators, answer: &AnswerRecipe) -> Result<Case> {
    for file in [&test.input, &test.answer].into_iter().filter(|file| file.is_file()) {
        files::check_is_fetched(file)?;
    }
    let mut recipe = Recipe::new(generators.input_recipe(test)?, answer.clone());
    // Subtasks rightly share inputs.
    recipe.may_repeat = test.attribute("group").is_some();
    Ok(Case::generated(test.name(), test.input.clone(), test.answer.clone(), recipe))
}

/// The arguments by which Polygon tells a program which test set and group an input belongs to.
pub fn group_args(testset: &str, group: Option<&str>) -> Vec<String> {
    let mut args = vec!["--testset", testset];
    if let Some(group) = group {
        args.extend(["--group", group]);
    }
    args.into_iter().map(str::to_owned).collect()
}
