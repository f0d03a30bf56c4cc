//! Checks that there are cases, that they have answers, and that none is there twice.

use std::collections::HashMap;

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::digest::Digest;
use crate::files;
use crate::model::{Case, Group, Member, Problem};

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
    let subtasks = subtasks_of_each_case(problem);
    for (case, subtasks) in problem.cases.iter().zip(&subtasks) {
        if case.is_pending || case.recipe().is_some_and(|recipe| recipe.may_repeat) {
            continue;
        }
        let digest = Digest::of(&(digest_of_case(problem, case)?, subtasks));
        let first = *first_by_content.entry(digest).or_insert(case);
        // A link to the first says that the repeat is meant.
        let is_link = case.generation.is_none()
            && files::resolve(&first.input)? == files::resolve(&case.input)?;
        if first.name != case.name && !is_link {
            repeats.add(&format!("{} = {}", case.name, first.name), "");
        }
    }
    Ok(repeats)
}

/// The names of the scored groups that list each case. A repeat may be there for another subtask's sake.
fn subtasks_of_each_case(problem: &Problem) -> Vec<Vec<&str>> {
    let mut subtasks = vec![Vec::new(); problem.cases.len()];
    if !problem.scoring.has_scores {
        return subtasks;
    }
    for group in problem.scoring.root.iter().flat_map(Group::with_descendants) {
        for member in &group.members {
            if let Member::Case { index, .. } = member {
                subtasks[*index].push(group.name.as_str());
            }
        }
    }
    subtasks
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
