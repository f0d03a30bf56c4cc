//! A task's subtasks, and how they add up. CMS calls that its score type.

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde_json::Value;

use super::plan::{Plan, case_name};
use super::settings::Settings;
use crate::formats::subtasks::{FULL_SCORE, Subtask, score_by_subtasks};
use crate::model::{MAX_CASES, Problem, ScoreAggregation};

/// Scores `problem`, and returns its subtasks.
pub fn set_scoring(
    problem: &mut Problem,
    settings: &Settings,
    plan: &Plan,
) -> Result<Vec<Subtask>> {
    let mut whole = Subtask::of_all_cases(problem, settings.total_value.unwrap_or(FULL_SCORE));
    if !plan.cases.is_empty() {
        whole.cases = (0..plan.cases.len()).map(case_name).collect();
    } else if let Some(count) = settings.n_input {
        whole.cases.truncate(count);
    }
    let stated = settings.score_type.as_deref().map(aggregation_of).transpose()?;
    let (subtasks, aggregation) = match (stated, &settings.score_type_parameters) {
        (Some(ScoreAggregation::Sum), Some(Value::Number(each))) => {
            whole.points = each.as_f64().unwrap_or_default() * whole.cases.len() as f64;
            (vec![whole], ScoreAggregation::Sum)
        }
        (Some(stated), Some(Value::Array(groups))) => {
            let mut subtasks = stated_subtasks(groups, &whole.cases)?;
            take_names(&mut subtasks, plan);
            (subtasks, stated)
        }
        _ if plan.subtasks.is_empty() => (vec![whole], stated.unwrap_or(ScoreAggregation::Sum)),
        _ => (planned_subtasks(plan)?, stated.unwrap_or(ScoreAggregation::Least)),
    };
    score_by_subtasks(problem, &subtasks, aggregation);
    Ok(subtasks)
}

/// Reads the name of a score type, as CMS or task-maker writes it.
fn aggregation_of(score_type: &str) -> Result<ScoreAggregation> {
    match score_type.to_lowercase().as_str() {
        "sum" => Ok(ScoreAggregation::Sum),
        "groupmin" | "min" => Ok(ScoreAggregation::Least),
        "groupmul" => Ok(ScoreAggregation::Product),
        _ => bail!("the score type {score_type:?} is not supported; use Sum, GroupMin or GroupMul"),
    }
}

fn usual_name(index: usize) -> String {
    format!("subtask{}", index + 1)
}

fn planned_subtasks(plan: &Plan) -> Result<Vec<Subtask>> {
    let mut subtasks = Vec::new();
    for (index, planned) in plan.subtasks.iter().enumerate() {
        subtasks.push(Subtask {
            name: planned.name.clone().unwrap_or_else(|| usual_name(index)),
            points: planned.points,
            cases: plan.all_cases_of(index)?.into_iter().map(case_name).collect(),
        });
    }
    Ok(subtasks)
}

/// task-maker writes the subtasks of its plan into `task.yaml`, but not their names.
fn take_names(subtasks: &mut [Subtask], plan: &Plan) {
    if subtasks.len() != plan.subtasks.len() {
        return;
    }
    for (subtask, planned) in subtasks.iter_mut().zip(&plan.subtasks) {
        if let Some(name) = &planned.name {
            subtask.name.clone_from(name);
        }
    }
}

/// Reads `score_type_parameters`. Each of the `groups` has its points and then its cases, which are a
/// number of the next ones, a regular expression, or a list.
fn stated_subtasks(groups: &[Value], cases: &[String]) -> Result<Vec<Subtask>> {
    let mut subtasks = Vec::new();
    let mut next_case = 0;
    for (index, group) in groups.iter().enumerate() {
        let (points, choice) = match group {
            Value::Object(_) => (&group["max_score"], &group["testcases"]),
            _ => (&group[0], &group[1]),
        };
        let fault = || format!("{group} in score_type_parameters is not like [points, cases]");
        let numbers = match choice {
            Value::Number(count) => {
                let count =
                    count.as_u64().filter(|it| *it <= MAX_CASES as u64).with_context(fault)?;
                let first = next_case;
                next_case += count as usize;
                (first..next_case).collect()
            }
            Value::String(pattern) => numbers_matching(pattern, cases.len())?,
            Value::Array(listed) => {
                listed.iter().map(listed_number).collect::<Option<_>>().with_context(fault)?
            }
            _ => bail!(fault()),
        };
        let names = numbers.into_iter().map(|it| cases.get(it).cloned().unwrap_or(case_name(it)));
        subtasks.push(Subtask {
            name: usual_name(index),
            points: points.as_f64().with_context(fault)?,
            cases: names.collect(),
        });
    }
    Ok(subtasks)
}

/// CMS calls a case by its number in three digits, and matches a `pattern` against the start of that.
fn numbers_matching(pattern: &str, case_count: usize) -> Result<Vec<usize>> {
    let regex = Regex::new(&format!("^(?:{pattern})")).with_context(|| {
        format!("{pattern:?} in score_type_parameters is not a regular expression")
    })?;
    Ok((0..case_count).filter(|number| regex.is_match(&format!("{number:03}"))).collect())
}

fn listed_number(case: &Value) -> Option<usize> {
    match case {
        Value::String(codename) => codename.parse().ok(),
        other => usize::try_from(other.as_u64()?).ok(),
    }
}
