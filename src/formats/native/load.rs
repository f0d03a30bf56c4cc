//! Finds a problem's manifest and its cases, and applies the manifest's top-level keys.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::groups::add_groups;
use super::manifest::Manifest;
use super::recipes::add_recipes;
use super::solutions::{add_solutions, set_reference};
use super::task_type::{read_graders, read_judging};
use crate::formats::fields::stream_file_name;
use crate::formats::format::{Evidence, Format};
use crate::formats::glance::Glance;
use crate::formats::optimisation::OptimisationRules;
use crate::formats::plain;
use crate::formats::programs::{program_at, source_at};
use crate::formats::reader::Reader;
use crate::formats::test_files::{Contents, add_cases_below};
use crate::model::{Judging, LimitOverrides, Problem};
use crate::{files, text};

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

pub const MANIFEST: &str = "problem.toml";
/// In a workspace, the folder that has a folder for each problem.
pub const PROBLEMS_FOLDER: &str = "problems";
/// In a workspace, the folder that has a folder for each problem's cases.
pub const DATA_FOLDER: &str = "testdata";

fn detect(folder: &Path) -> Evidence {
    Evidence::package_if(files::find(folder, MANIFEST).is_some())
}

/// Loads the problem in `home`. If it has no manifest, everything has its default.
fn load(home: &Path, reader: &Reader) -> Result<Problem> {
    let manifest_path = files::find(home, MANIFEST);
    let manifest = match &manifest_path {
        Some(path) => reader.toml(path)?,
        None => Manifest::default(),
    };
    let mut problem = plain::empty_problem(home);
    problem.authoring.names_all_programs = true;
    add_cases(&mut problem, home, reader)?;
    configure(&mut problem, home, manifest)
        .with_context(|| text::path(manifest_path.as_deref().unwrap_or(home)))?;
    Ok(problem)
}

/// The cases of a workspace's problem are in `testdata/<id>`, unless only the problem's own folder
/// has any. Outside a workspace they are in the problem's own folder.
fn add_cases(problem: &mut Problem, home: &Path, reader: &Reader) -> Result<()> {
    let usual = usual_data_folder(home);
    if usual == home || (!usual.exists() && holds_cases(home, reader)) {
        return add_cases_below(problem, home, Contents::Mixed, reader);
    }
    if Glance::BRIEF.finds_cases(home) {
        problem.warnings.push(format!(
            "the cases in {} are not run; move them to {}",
            text::path(home),
            text::path(&usual)
        ));
    }
    add_cases_below(problem, &usual, Contents::OnlyTests, reader)
}

/// Where the cases of the problem in `home` belong.
pub fn usual_data_folder(home: &Path) -> PathBuf {
    let parent = files::folder_of(home);
    if !parent.ends_with(PROBLEMS_FOLDER) {
        return home.to_owned();
    }
    parent.with_file_name(DATA_FOLDER).join(home.file_name().unwrap_or_default())
}

fn holds_cases(folder: &Path, reader: &Reader) -> bool {
    plain::of_folder(folder, Contents::Mixed, reader).is_ok_and(|it| !it.cases.is_empty())
}

fn configure(problem: &mut Problem, home: &Path, manifest: Manifest) -> Result<()> {
    problem.limits.solution = problem.limits.solution.with(LimitOverrides {
        time: manifest.time_limit,
        memory_bytes: manifest.memory_limit,
        output_bytes: manifest.output_limit,
    });
    problem.judging = read_judging(&manifest, home)?;
    problem.interface.graders = read_graders(&manifest, home)?;
    read_optimisation(&manifest, home)?.apply(problem, manifest.checker.is_some())?;
    problem.answer_optional |= is_answer_optional(&problem.judging, manifest.needs_answer)?;
    problem.interface.input_file = stream_file_name(manifest.input_file.as_deref())?;
    problem.interface.output_file = stream_file_name(manifest.output_file.as_deref())?;
    if let Some(path) = &manifest.validator {
        problem.authoring.validators.push(program_at(&home.join(path), manifest.protocol)?);
    }
    if let Some(path) = &manifest.generator {
        problem.authoring.generator = Some(source_at(&home.join(path))?);
    }
    problem.title = manifest.title;
    problem.url = manifest.url;

    add_solutions(problem, manifest.solutions)?;
    leave_out_strays_of_solutions(problem);
    if let Some(name) = manifest.reference {
        set_reference(problem, name)?;
    }
    add_recipes(problem, manifest.generate)?;
    add_groups(problem, manifest.groups)?;
    problem.scoring.is_compared_by_total = manifest.compare_totals;
    Ok(())
}

/// The outputs that make up a solution of an output-only task look like answers with no inputs.
fn leave_out_strays_of_solutions(problem: &mut Problem) {
    let folder = problem.location.of_cases();
    let paths: Vec<&Path> = problem.solutions.iter().filter_map(|it| it.source.path()).collect();
    problem.strays.retain(|stray| !paths.iter().any(|it| folder.join(&stray.name).starts_with(it)));
}

fn read_optimisation(manifest: &Manifest, home: &Path) -> Result<OptimisationRules> {
    let Manifest { objective, scorer, tester, score_pattern, checker, interactor, .. } = manifest;
    ensure!(
        checker.is_none() || (scorer.is_none() && tester.is_none()),
        "a scorer or a tester takes the place of the checker; remove one of the keys"
    );
    ensure!(
        interactor.is_none() || tester.is_none(),
        "a tester takes the place of the interactor; remove one of the keys"
    );
    Ok(OptimisationRules {
        objective: *objective,
        scorer: scorer.as_ref().map(|path| home.join(path)),
        tester: tester.as_ref().map(|path| home.join(path)),
        score_pattern: score_pattern.as_deref().map(str::parse).transpose()?,
    })
}

/// Unless the manifest says otherwise, an interactor needs no answer and a checker needs one.
fn is_answer_optional(judging: &Judging, needs_answer: Option<bool>) -> Result<bool> {
    let is_builtin = judging.checker().is_builtin();
    let needs_answer = needs_answer.unwrap_or(is_builtin || !judging.is_interactive());
    ensure!(
        needs_answer || !is_builtin,
        "needs_answer = false needs a checker program or an interactor"
    );
    Ok(!needs_answer)
}
