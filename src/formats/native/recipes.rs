//! The `[[generate]]` tables of `problem.toml`.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::manifest::RecipeEntry;
use crate::formats::fields::stays_inside;
use crate::formats::programs::source_at;
use crate::formats::recipes::add_generated_cases;
use crate::model::{AnswerRecipe, Case, GeneratorCall, MAX_CASES, Problem, Recipe, Source};

pub fn add_recipes(problem: &mut Problem, entries: Vec<RecipeEntry>) -> Result<()> {
    let mut calls = Vec::new();
    let mut names = HashSet::new();
    for entry in entries {
        let name = &entry.name;
        ensure!(stays_inside(name), "the generated case {name:?} must lie inside the test folder");
        let count = entry.count.unwrap_or(1);
        ensure!(count <= MAX_CASES - names.len(), "more than {MAX_CASES} cases would be generated");
        let generator = generator_for(&entry, problem)?;
        for offset in 0..count {
            let case = case_name(&entry, offset);
            ensure!(names.insert(case.clone()), "the case {case:?} is generated twice");
            calls.push((case, call(&entry, &generator, offset)));
        }
    }
    let answer = answer_recipe(problem, &names);
    let folder = problem.location.of_cases();
    let mut cases = Vec::new();
    for (name, call) in calls {
        let [input, answer_place] = ["in", "ans"].map(|it| folder.join(format!("{name}.{it}")));
        let recipe = Recipe::new(call.into(), answer.clone());
        let recipe = Recipe { is_validated_at_once: true, ..recipe };
        cases.push(Case::generated(name, input, answer_place, recipe));
    }
    add_generated_cases(problem, cases);
    Ok(())
}

fn generator_for(entry: &RecipeEntry, problem: &Problem) -> Result<Source> {
    match &entry.generator {
        Some(path) => source_at(&problem.location.home.join(path)),
        None => problem.authoring.generator.clone().context("[[generate]] needs a `generator`"),
    }
}

/// The name of one of an entry's cases. The first has `offset` 0.
fn case_name(entry: &RecipeEntry, offset: usize) -> String {
    match entry.count {
        Some(_) => format!("{}-{}", entry.name, offset + 1),
        None => entry.name.clone(),
    }
}

/// Each of an entry's cases takes the next seed.
fn call(entry: &RecipeEntry, generator: &Source, offset: usize) -> GeneratorCall {
    let seed = entry.seed.unwrap_or(1).wrapping_add(offset as u64).to_string();
    let mut args = vec![seed.clone(), entry.size.to_string()];
    args.extend_from_slice(&entry.args);
    // A generator that is there for one special case gets a seed too, but need not heed it.
    let is_special = entry.generator.is_some() && entry.count.is_none() && entry.seed.is_none();
    let seed = if is_special { None } else { Some(seed) };
    GeneratorCall { seed, ..GeneratorCall::new(generator.clone(), args) }
}

/// Answers come from the most trusted solution that runs on all the generated `cases`.
fn answer_recipe(problem: &Problem, cases: &HashSet<String>) -> AnswerRecipe {
    // What an interactive solution prints is no answer.
    if problem.judging.is_interactive() || problem.judging.reads_no_answers() {
        return AnswerRecipe::None;
    }
    let mut trusted = problem.trusted_solutions().into_iter();
    match trusted.find(|solution| cases.iter().all(|case| solution.runs_on(case))) {
        Some(solution) => {
            let limits = problem.limits.solution.with(solution.limits);
            AnswerRecipe::Solved(Box::new(solution.clone()), limits)
        }
        None => AnswerRecipe::None,
    }
}
