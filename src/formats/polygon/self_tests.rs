//! The tests of a package's validators and of its checker, which `judge verify` runs.

use std::path::Path;

use anyhow::Result;

use super::testset::{ANSWER_PATTERN, INPUT_PATTERN, MAIN_TESTSET, group_args};
use super::xml::{Element, all, test_path};
use crate::model::{Case, Problem, SelfTest, ValidatorArgs};
use crate::text;

pub fn add_self_tests(problem: &mut Problem, root: Element) -> Result<()> {
    let home = problem.location.home.clone();
    let mut tests = Vec::new();
    for testset in all(root, "assets/validators/validator/testset") {
        tests.extend(validator_tests(&home, testset)?);
    }
    for testset in all(root, "assets/checker/testset") {
        tests.extend(checker_tests(&home, testset, problem)?);
    }
    let mut missing = Vec::new();
    for test in tests {
        if test.files().iter().all(|file| file.is_file()) {
            problem.authoring.self_tests.push(test);
        } else {
            missing.push(test.case().name.clone());
        }
    }
    if !missing.is_empty() {
        let names = text::some_of(&missing);
        problem.warnings.push(format!("files of {names} are missing, so those are not verified"));
    }
    Ok(())
}

fn validator_tests(home: &Path, testset: Element) -> Result<Vec<SelfTest>> {
    let mut tests = Vec::new();
    for (number, test) in (1..).zip(all(testset, "tests/test")) {
        let input = test_path(home, testset, INPUT_PATTERN, number)?;
        let mut case = Case::new(format!("validator-tests/{number:02}"), input, None);
        let judged_in = test.attribute("testset").filter(|name| !name.is_empty());
        let group = test.attribute("group").filter(|name| !name.is_empty());
        if judged_in.is_some() || group.is_some() {
            let args = group_args(judged_in.unwrap_or(MAIN_TESTSET), group);
            case.settings_mut().validator_args = ValidatorArgs::ForAll(vec![args]);
        }
        if test.attribute("verdict") == Some("invalid") {
            tests.push(SelfTest::InvalidInput(case));
        } else {
            tests.push(SelfTest::ValidInput(case));
        }
    }
    Ok(tests)
}

fn checker_tests(home: &Path, testset: Element, problem: &mut Problem) -> Result<Vec<SelfTest>> {
    let mut tests = Vec::new();
    for (number, test) in (1..).zip(all(testset, "tests/test")) {
        let name = format!("checker-tests/{number:02}");
        let valid = match test.attribute("verdict").unwrap_or_default() {
            "ok" => true,
            "wrong-answer" | "presentation-error" => false,
            other => {
                problem.warnings.push(format!("{name} expects {other:?}, and is not verified"));
                continue;
            }
        };
        let input = test_path(home, testset, INPUT_PATTERN, number)?;
        let answer = test_path(home, testset, ANSWER_PATTERN, number)?;
        let output = test_path(home, testset, "output-path-pattern", number)?;
        let mut case = Case::new(name, input, Some(answer));
        // Setters write only as much of the input as the checker reads.
        case.settings_mut().validator_args = ValidatorArgs::NOT_VALIDATED;
        tests.push(SelfTest::Output { case, output, valid });
    }
    Ok(tests)
}
