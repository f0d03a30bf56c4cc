//! Recognises a task or an export, and puts its parts together.

use std::path::Path;

use anyhow::{Context, Result};

use super::cases::{TESTS_FOLDER, add_listed_cases};
use super::judging::set_judging;
use super::settings::SETTINGS;
use super::solutions::{SOLUTIONS, add_solutions, list_solutions};
use super::subtask_files::{SUBTASKS, read_subtasks};
use super::task::Task;
use crate::formats::format::{Evidence, Format};
use crate::formats::plain;
use crate::formats::reader::Reader;
use crate::formats::recipes::solved_by;
use crate::formats::subtasks::{FULL_SCORE, Subtask, score_by_subtasks};
use crate::formats::test_files::{Contents, add_cases_below};
use crate::model::{AnswerRecipe, Problem, ScoreAggregation};
use crate::text;

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

/// Other tools have a `problem.json` too, but none of these beside it.
const TELLTALES: [&str; 6] = [SOLUTIONS, SUBTASKS, "subtasks", "gen/data", "grader", "graders"];

fn detect(folder: &Path) -> Evidence {
    let keys = ["\"time_limit\"", "\"task_type\"", "\"type\""];
    if Evidence::of_settings(folder, SETTINGS, &keys, None) == Evidence::None {
        return Evidence::None;
    }
    let is_export = Evidence::of_settings(folder, SETTINGS, &["\"task_type\""], Some(TESTS_FOLDER))
        == Evidence::SettingsAndInputs;
    Evidence::package_if(is_export || TELLTALES.iter().any(|name| folder.join(name).exists()))
}

fn load(folder: &Path, reader: &Reader) -> Result<Problem> {
    let path = folder.join(SETTINGS);
    let task = Task { folder, settings: reader.json(&path)?, reader };
    let mut problem = plain::empty_problem(folder);
    apply_settings(&mut problem, &task)
        .with_context(|| format!("cannot use {}", text::path(&path)))?;

    let solutions = list_solutions(&mut problem, &task)?;
    let answer = match solutions.first() {
        Some(first) if first.is_model() && !problem.answer_optional => solved_by(&first.solution),
        _ => AnswerRecipe::None,
    };
    add_cases_below(&mut problem, &folder.join(TESTS_FOLDER), Contents::Mixed, reader)?;
    let testsets = add_listed_cases(&mut problem, &task, &answer)?;
    if problem.authoring.case_lister.is_some() {
        // The rest is known once the cases are listed, and the problem is loaded again.
        problem.solutions.extend(solutions.into_iter().map(|listed| listed.solution));
        return Ok(problem);
    }

    let subtasks = read_subtasks(&mut problem, &task, testsets)?;
    if subtasks.is_empty() {
        let whole = Subtask::of_all_cases(&problem, FULL_SCORE);
        score_by_subtasks(&mut problem, &[whole], ScoreAggregation::Sum);
    } else {
        score_by_subtasks(&mut problem, &subtasks, ScoreAggregation::Least);
    }
    add_solutions(&mut problem, solutions, &subtasks);
    Ok(problem)
}

fn apply_settings(problem: &mut Problem, task: &Task) -> Result<()> {
    let settings = &task.settings;
    problem.title = settings.title.clone().or(settings.name.clone());
    problem.limits.solution = problem.limits.solution.with(settings.limits()?);
    set_judging(problem, task)
}
