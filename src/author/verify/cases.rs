//! Checks that there are cases, that they have answers, and that none is there twice.

use std::collections::HashMap;

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::digest::Digest;
use crate::files;
use crate::model::{Case, Problem};

pub fn check(problem: &Problem, findings: &mut Findings) -> Result<()> {
    if problem.cases.is_empty() {
        findings.faults.push("there are no cases; add some".to_owned());
    }
    if !problem.answer_optional {
        let mut unanswered = FaultyCases::default();
        for case in problem.ready_cases().filter(|case| case.answer.is_none()) {
            unanswered.add(&case.name, "");
        }
        findings.add_for_cases("record the missing answers, as `judge accept` does", unanswered);
    }
    findings.add_for_cases("remove the repeated cases", find_repeats(problem)?);
    Ok(())
}

fn find_repeats(problem: &Problem) -> Result<FaultyCases> {
    let mut first_by_content: HashMap<Digest, &Case> = HashMap::new();
    let mut repeats = FaultyCases::default();
    for case in problem.ready_cases() {
        if case.recipe().is_some_and(|recipe| recipe.may_repeat) {
            continue;
        }
        let first = *first_by_content.entry(digest_of_case(problem, case)?).or_insert(case);
        // A link to the first says that the repeat is meant.
        let is_link = case.generation.is_none()
            && files::resolve(&first.input)? == files::resolve(&case.input)?;
        if first.name != case.name && !is_link {
            repeats.add(&format!("{} = {}", case.name, first.name), "");
        }
    }
    Ok(repeats)
}

/// Two cases have the same digest if there is no point in having both.
fn digest_of_case(problem: &Problem, case: &Case) -> Result<Digest> {
    // Subtasks rightly share inputs, so with scores a repeat counts only within its own group.
    let mut group = None;
    if problem.scoring.has_scores {
        group = case.name.rsplit_once('/').map(|(group, _)| group);
    }
    let attached = case.settings.files.as_ref().map(|folder| folder.as_os_str());
    Ok(Digest::of(&(Digest::of_file(&case.input)?, group, &case.settings.solution_args, attached)))
}
