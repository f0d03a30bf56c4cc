//! What the formats with generated cases share.

use std::collections::HashMap;
use std::time::Duration;

use crate::model::{AnswerRecipe, Case, Limits, Problem, Solution};
use crate::units::GIB;

/// A package's own tools give its reference all that it needs, whatever the limits of solutions are.
const REFERENCE_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory_bytes: 4 * GIB, output_bytes: GIB };

/// The recipe of an answer that is the output of a package's `reference`.
pub fn solved_by(reference: &Solution) -> AnswerRecipe {
    AnswerRecipe::Solved(Box::new(reference.clone()), REFERENCE_LIMITS)
}

/// Adds cases that have recipes to a problem that has no groups yet, and keeps all in natural order.
/// A case that the problem has already gets the recipe, and keeps the files that it has.
pub fn add_generated_cases(problem: &mut Problem, generated: Vec<Case>) {
    let mut index_by_name = HashMap::new();
    for (index, case) in problem.cases.iter().enumerate() {
        index_by_name.insert(case.name.clone(), index);
    }
    let old_count = problem.cases.len();
    for case in generated {
        let Some(&index) = index_by_name.get(&case.name) else {
            problem.cases.push(case);
            continue;
        };
        let known = &mut problem.cases[index];
        if known.answer.is_none() && case.answer.is_some() {
            known.answer = case.answer;
            known.is_pending = case.is_pending;
        }
        known.generation = case.generation;
    }
    if problem.cases.len() > old_count {
        problem.cases.sort_by(|first, second| natord::compare(&first.name, &second.name));
    }
}
