//! Chooses a solution's folder where that has to name the verdict of its whole run.

use anyhow::{Result, bail, ensure};

use super::expectations::{
    ACCEPTED, FAILURE_FOLDERS, PARTIALLY_ACCEPTED, Placement, codes, expected_score,
    is_fully_correct,
};
use super::job::Job;
use super::layout::{Folder, Layout};
use super::measuring::{FAILS_FOR_NO_POINTS, Results, measure};
use super::subtasks::Kind;
use crate::model::{Credit, Requirement, Solution, Verdict};

/// Fails with the reason if no folder suits the solution.
pub fn place(job: &Job, solution: &Solution, layout: &Layout) -> Result<Placement> {
    let mut placement = Placement { folder: ACCEPTED, ..Placement::default() };
    if is_fully_correct(solution, layout) {
        return Ok(placement);
    }
    let verdict = match declared_verdict(solution, layout) {
        Some(verdict) => verdict,
        None => {
            let results = measure(job, solution)?;
            if results.values().all(|result| result.verdict == Verdict::Accepted) {
                return Ok(Placement { is_weakened: true, ..placement });
            }
            verdict_of_run(&results, layout)?
        }
    };
    // problemtools has a verdict for too much output, but no folder.
    let row = FAILURE_FOLDERS.into_iter().find(|(_, failures)| *failures == codes(&[verdict]));
    placement.folder = match row {
        Some((folder, _)) if verdict != Verdict::OutputLimit => folder,
        None if verdict == Verdict::Accepted && layout.total().is_some() => PARTIALLY_ACCEPTED,
        _ => bail!("it gets {verdict}, and no folder is for such a solution"),
    };
    placement.is_weakened = solution.expectation.requirements.iter().any(says_more_than_verdict);
    Ok(placement)
}

fn says_more_than_verdict(requirement: &Requirement) -> bool {
    requirement.cases.is_some()
        || requirement.score.is_some()
        || requirement.message.is_some()
        || requirement.credit != Credit::Any
}

/// The verdict of the whole run, if the expectation leaves no doubt about it.
fn declared_verdict(solution: &Solution, layout: &Layout) -> Option<Verdict> {
    let expectation = &solution.expectation;
    if layout.total().is_some() {
        let earns_points = expected_score(solution).is_some_and(|score| score.least > 0.0);
        return (earns_points || expectation.partial).then_some(Verdict::Accepted);
    }
    if !solution.only_cases.is_empty() {
        return None;
    }
    if codes(&expectation.overall).len() == 1 {
        return expectation.overall.first().copied();
    }
    for rule in expectation.requirements.iter().filter(|rule| rule.cases.is_none()) {
        if let [failure] = codes(&rule.required)[..]
            && codes(&rule.permitted) == ["AC", failure]
        {
            return rule.required.iter().max().copied();
        }
    }
    None
}

/// Adds up a solution's `results`, of which some are failures, as the package will.
fn verdict_of_run(results: &Results, layout: &Layout) -> Result<Verdict> {
    if let Some(result) = results.values().find(|result| result.verdict >= Verdict::CompileError) {
        return Ok(result.verdict);
    }
    if layout.total().is_none() {
        let verdicts = [&layout.sample, &layout.secret].map(|folder| verdict_of(folder, results));
        return Ok(Verdict::overall(verdicts).unwrap_or(Verdict::Accepted));
    }
    ensure!(loses_points(&layout.secret, results), FAILS_FOR_NO_POINTS);
    Ok(verdict_of(&layout.secret, results))
}

fn loses_points(folder: &Folder, results: &Results) -> bool {
    let is_worth_points = folder.score.is_none_or(|(points, _)| points > 0.0);
    let has_failure = folder.cases.iter().any(|case| results[&case.index].verdict.is_failure());
    is_worth_points && (has_failure || folder.folders.iter().any(|it| loses_points(it, results)))
}

fn verdict_of(folder: &Folder, results: &Results) -> Verdict {
    let mut verdicts = Vec::from_iter(folder.folders.iter().map(|it| verdict_of(it, results)));
    for case in &folder.cases {
        let result = &results[&case.index];
        let earns = case.takes_partial_score && result.score_number().is_some_and(|it| it > 0.0);
        verdicts.push(if earns { Verdict::Accepted } else { result.verdict });
    }
    if matches!(folder.score, Some((_, Kind::Sum))) && verdicts.contains(&Verdict::Accepted) {
        return Verdict::Accepted;
    }
    Verdict::overall(verdicts).unwrap_or(Verdict::Accepted)
}
