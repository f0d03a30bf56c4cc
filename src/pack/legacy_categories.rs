//! Chooses a solution's folder where that has to name the verdict of its whole run.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::expectations::{
    ACCEPTED, FAILURE_FOLDERS, PARTIALLY_ACCEPTED, Placement, codes, expected_score,
    is_fully_correct,
};
use super::job::Job;
use super::layout::{Folder, Layout};
use super::subtasks::Kind;
use crate::model::{Credit, Requirement, Solution, Submission, Verdict};
use crate::results::CaseResult;
use crate::run::{self, RunOptions};

/// Fails with the reason if no folder suits the solution.
pub fn place(job: &Job, solution: &Solution, layout: &Layout) -> Result<Placement> {
    let mut placement = Placement { folder: ACCEPTED, ..Placement::default() };
    if is_fully_correct(solution, layout) {
        return Ok(placement);
    }
    let verdict = match declared_verdict(solution, layout) {
        Some(verdict) => verdict,
        None => measured_verdict(job, solution, layout)?,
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

/// Runs the solution on all cases, and adds the results up as the package will.
fn measured_verdict(job: &Job, solution: &Solution, layout: &Layout) -> Result<Verdict> {
    let solution = Solution { only_cases: Vec::new(), ..solution.clone() };
    let submissions = [Submission::new(job.problem(), &solution)];
    let options = RunOptions { exhaustive: true, ..RunOptions::default() };
    let built = run::prepare(job.session(), &submissions, &options)?;
    let report = run::execute(job.session(), &built, &options)?;
    let results: Results = report.all_results().map(|result| (result.position, result)).collect();
    if let Some(result) = results.values().find(|result| result.verdict >= Verdict::CompileError) {
        return Ok(result.verdict);
    }
    ensure!(
        results.len() == job.problem().cases.len(),
        "its folder depends on its verdict, and it cannot be run here"
    );
    let on_samples = verdict_of(&layout.sample, &results);
    if on_samples.is_failure() && layout.total().is_none() {
        return Ok(on_samples);
    }
    Ok(verdict_of(&layout.secret, &results))
}

/// The results by the indices of their cases.
type Results<'a> = HashMap<usize, &'a CaseResult>;

fn verdict_of(folder: &Folder, results: &Results) -> Verdict {
    let mut verdicts = Vec::from_iter(folder.folders.iter().map(|it| verdict_of(it, results)));
    for case in &folder.cases {
        let result = results[&case.index];
        let earns = case.takes_partial_score && result.score_number().is_some_and(|it| it > 0.0);
        verdicts.push(if earns { Verdict::Accepted } else { result.verdict });
    }
    if matches!(folder.score, Some((_, Kind::Sum))) && verdicts.contains(&Verdict::Accepted) {
        return Verdict::Accepted;
    }
    Verdict::overall(verdicts).unwrap_or(Verdict::Accepted)
}
