//! A package's own programs: its checker, interactor, validators and graders.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::sources::{Sources, path_of};
use super::xml::{Element, all, first};
use crate::model::{Checker, Comparison, Judging, Problem, ProblemProgram, Protocol};
use crate::{files, os, text};

/// A grader in Python imports the solution under this name.
const SOLUTION_MODULE: &str = "solution";
/// A checker that has one of these in its text asks which test set or group it is run on.
const GROUP_QUESTIONS: [&str; 4] = ["checker.group", "checker.testset", "--group", "--testset"];

pub fn add_programs(problem: &mut Problem, root: Element, sources: &Sources) -> Result<()> {
    problem.judging = read_judging(root, sources)?;
    for validator in all(root, "assets/validators/validator") {
        problem.authoring.validators.push(read_program(validator, sources)?);
    }
    let mut graders = resources_of_solutions(root, sources.home, "compile")?;
    graders.sort_by_key(|file| !["main", "grader"].contains(&&*files::stem(file).to_lowercase()));
    if !graders.is_empty() {
        problem.interface.graders.files = graders;
        problem.interface.graders.module_names = vec![SOLUTION_MODULE.to_owned()];
    }
    if first(root, "assets/scorer").is_some() {
        let warning = "the scorer is not run, so a score is the sum of the tests' points";
        problem.warnings.push(warning.to_owned());
    }
    Ok(())
}

fn read_judging(root: Element, sources: &Sources) -> Result<Judging> {
    let interactor = match first(root, "assets/interactor") {
        Some(asset) => Some(read_program(asset, sources)?),
        None => None,
    };
    let checker = match first(root, "assets/checker") {
        Some(asset) => read_checker(asset, sources)?,
        None if interactor.is_some() => Checker::NONE,
        None => Checker::Builtin(Comparison::TOKENS),
    };
    match first(root, "judging").and_then(|judging| judging.attribute("run-count")) {
        None | Some("1") => Ok(Judging::new(checker, interactor, 1)),
        Some("2") => {
            let runs = all(root, "assets/interactor/runs/run");
            let interacts_again = runs.iter().any(|run| run.text().map(str::trim) == Some("2"));
            Ok(Judging::RunTwice { interactor, interacts_again, checker })
        }
        Some(count) => bail!("run-count is {count:?}, but Polygon runs a solution once or twice"),
    }
}

/// A standard checker, such as `std::wcmp.cpp`, is built in and need not be compiled.
fn read_checker(asset: Element, sources: &Sources) -> Result<Checker> {
    let name = asset.attribute("name").unwrap_or_default();
    if let Some(name) = name.strip_prefix("std::").and_then(|name| name.strip_suffix(".cpp"))
        && let Some(comparison) = Comparison::parse(name)?
    {
        return Ok(Checker::Builtin(comparison));
    }
    Ok(Checker::Programs(vec![read_program(asset, sources)?]))
}

fn read_program(asset: Element, sources: &Sources) -> Result<ProblemProgram> {
    Ok(ProblemProgram { source: sources.read(asset)?, protocol: Protocol::Testlib })
}

/// Whether the checker is to be told a test's group. It is told only if it asks, since one that was
/// built with an older `testlib.h` fails on any further argument.
pub fn checker_asks_for_group(problem: &Problem, sources: &Sources) -> Result<bool> {
    let Some(checker) = problem.judging.checker().programs().first() else { return Ok(false) };
    let Some(path) = checker.source.path() else { return Ok(false) };
    let mut code = String::from_utf8_lossy(&sources.reader.bytes(path)?).into_owned();
    for resource in &sources.resources {
        let name = files::file_name(resource);
        if name != "testlib.h" && code.contains(&name) {
            code += &String::from_utf8_lossy(&sources.reader.bytes(resource)?);
        }
    }
    Ok(GROUP_QUESTIONS.iter().any(|question| code.contains(question)))
}

/// A folder in the cache with the resources that a solution finds where it runs, if there are any.
pub fn files_beside_solutions(root: Element, sources: &Sources) -> Result<Option<PathBuf>> {
    let resources = resources_of_solutions(root, sources.home, "run")?;
    if resources.is_empty() {
        return Ok(None);
    }
    let key: Vec<_> = resources.iter().map(|it| (it.as_os_str(), os::file_identity(it))).collect();
    let folder = sources.reader.cache.folder("polygon-resources", &key, |folder| {
        for resource in &resources {
            fs::copy(resource, folder.join(files::file_name(resource)))
                .with_context(|| files::cannot_read(resource))?;
        }
        Ok(())
    })?;
    Ok(Some(folder))
}

/// The resources that are marked for solutions at this `stage`, which is `compile` or `run`.
fn resources_of_solutions(root: Element, home: &Path, stage: &str) -> Result<Vec<PathBuf>> {
    let mut resources = Vec::new();
    for file in all(root, "files/resources/file") {
        let mut stages = names_at(file, "stages/stage");
        if stages.is_empty() {
            stages.push("compile");
        }
        if names_at(file, "assets/asset").contains(&"solution") && stages.contains(&stage) {
            let path = path_of(home, file)?;
            ensure!(path.is_file(), "{} is missing, and solutions need it", text::path(&path));
            resources.push(path);
        }
    }
    Ok(resources)
}

fn names_at<'a>(parent: Element<'a>, path: &str) -> Vec<&'a str> {
    all(parent, path).into_iter().filter_map(|element| element.attribute("name")).collect()
}
