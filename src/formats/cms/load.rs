//! Recognises a task, and puts its parts together.

use std::path::Path;

use anyhow::{Context, Result};

use super::cases::{INPUT_FOLDER, add_present_cases, add_recipes, add_validators};
use super::judging::set_judging;
use super::plan::Plan;
use super::scoring::set_scoring;
use super::settings::{Settings, TOML_PLAN, TOML_SETTINGS, settings_file};
use super::solutions::{add_checks, add_solutions};
use super::{cases_gen, gen_file, gen_toml};
use crate::formats::fields::{limit_overrides, stream_file_name};
use crate::formats::format::{Evidence, Format};
use crate::formats::plain;
use crate::formats::reader::{Reader, parse_yaml};
use crate::formats::recipes::solved_by;
use crate::formats::test_files::{Contents, warning_of_settings};
use crate::model::{AnswerRecipe, Omission, Problem};
use crate::{files, text};

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

const KEYS: [&str; 8] = [
    "time_limit",
    "timeout",
    "memory_limit",
    "memlimit",
    "infile",
    "outfile",
    "n_input",
    "output_only",
];

type PlanParser = fn(&str) -> Result<Plan>;
/// The older files that may list a task's cases. task-maker writes the second from the first.
const PLANS: [(&str, PlanParser); 2] =
    [("gen/cases.gen", cases_gen::parse), ("gen/GEN", gen_file::parse)];

fn detect(folder: &Path) -> Evidence {
    let Some(path) = settings_file(folder) else { return Evidence::None };
    if has_plan(folder) {
        return Evidence::Package;
    }
    let evidence =
        Evidence::of_settings(folder, &files::file_name(&path), &KEYS, Some(INPUT_FOLDER));
    if evidence == Evidence::SettingsAndInputs && folder.join("sol").is_dir() {
        return Evidence::Package;
    }
    evidence
}

fn has_plan(folder: &Path) -> bool {
    folder.join(TOML_PLAN).is_file() || PLANS.iter().any(|(name, _)| folder.join(name).is_file())
}

fn load(folder: &Path, reader: &Reader) -> Result<Problem> {
    let path = settings_file(folder).context("its task.yaml is gone")?;
    let mut settings: Settings = if path.ends_with(TOML_SETTINGS) {
        reader.toml(&path)?
    } else {
        let yaml = reader.text(&path)?;
        if is_of_another_tool(folder, &yaml) {
            return load_with_limits(folder, &path, &yaml, reader);
        }
        parse_yaml(&path, &yaml)?
    };
    settings.complete_as_in(&path);
    let plan = read_plan(folder, reader)?;
    load_task(folder, &settings, plan, reader)
        .with_context(|| format!("cannot use {}", text::path(&path)))
}

/// Other tools have a `task.yaml` with some of the same keys. They keep their inputs elsewhere, or
/// list them by subtask.
fn is_of_another_tool(folder: &Path, yaml: &str) -> bool {
    if has_plan(folder) {
        return false;
    }
    !folder.join(INPUT_FOLDER).is_dir() || yaml.lines().any(|line| line.starts_with("subtasks:"))
}

/// Loads a plain folder of tests, with any limits and file names that can be read from `yaml`.
fn load_with_limits(folder: &Path, path: &Path, yaml: &str, reader: &Reader) -> Result<Problem> {
    let mut problem = plain::of_folder(folder, Contents::Mixed, reader)?;
    let Ok(settings) = parse_yaml::<Settings>(path, yaml) else {
        problem.warnings.push(warning_of_settings(&files::file_name(path)));
        return Ok(problem);
    };
    set_limits_and_files(&mut problem, settings)
        .with_context(|| format!("cannot use {}", text::path(path)))?;
    Ok(problem)
}

fn set_limits_and_files(problem: &mut Problem, settings: Settings) -> Result<()> {
    set_limits(problem, &settings)?;
    note_missing_cases(problem, settings.n_input);
    problem.interface.input_file = stream_file_name(settings.infile.flatten().as_deref())?;
    problem.interface.output_file = stream_file_name(settings.outfile.flatten().as_deref())?;
    Ok(())
}

fn set_limits(problem: &mut Problem, settings: &Settings) -> Result<()> {
    let limits = limit_overrides(settings.time_limit, settings.memory_limit)?;
    problem.limits.solution = problem.limits.solution.with(limits);
    Ok(())
}

/// The plan is empty if the task has no list of cases.
fn read_plan(folder: &Path, reader: &Reader) -> Result<Plan> {
    let path = folder.join(TOML_PLAN);
    if path.is_file() {
        return gen_toml::parse(&reader.text(&path)?, &files::file_name(folder))
            .with_context(|| format!("cannot use {}", text::path(&path)));
    }
    for (name, parse) in PLANS {
        let path = folder.join(name);
        if path.is_file() {
            // Old lists have comments in Latin-1.
            let bytes = reader.bytes(&path)?;
            let text = String::from_utf8_lossy(&bytes);
            return parse(text.trim_start_matches('\u{feff}'))
                .with_context(|| format!("cannot use {}", text::path(&path)));
        }
    }
    Ok(Plan::default())
}

fn load_task(folder: &Path, settings: &Settings, plan: Plan, reader: &Reader) -> Result<Problem> {
    let mut problem = plain::empty_problem(folder);
    problem.title.clone_from(&settings.title);
    set_limits(&mut problem, settings)?;
    set_judging(&mut problem, folder, settings)?;
    add_solutions(&mut problem, folder)?;

    let answer = match problem.solutions.first() {
        Some(official) if problem.authoring.reference.is_some() && !problem.answer_optional => {
            solved_by(official)
        }
        _ => AnswerRecipe::None,
    };
    add_present_cases(&mut problem, folder, reader)?;
    add_recipes(&mut problem, folder, &plan, &answer);
    add_validators(&mut problem, folder, &plan)?;
    if plan.cases.is_empty() {
        note_missing_cases(&mut problem, settings.n_input);
    } else if let Some(count) = settings.n_input.filter(|count| *count != plan.cases.len()) {
        let listed = plan.cases.len();
        problem.warnings.push(format!("n_input is {count}, but the {listed} cases in gen/ count"));
    }

    let subtasks = set_scoring(&mut problem, settings, &plan)?;
    add_checks(&mut problem, &subtasks, reader);
    problem.authoring.flaws.extend(plan.flaws);
    Ok(problem)
}

/// Adds an omission if `problem` has fewer cases than its settings count.
fn note_missing_cases(problem: &mut Problem, count: Option<usize>) {
    let present = problem.names_of_intended_cases().len();
    let Some(count) = count.filter(|count| *count > present) else { return };
    let reason = format!("task.yaml counts {count} cases, and some are missing from input/");
    problem.omissions.push(Omission::of_problem(reason));
}
