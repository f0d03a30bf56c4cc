//! Compares the scores of one solution with those of its earlier version.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;

use super::change::ComparedSolution;
use super::score_finding::{ScoreTrial, statistics_of};
use super::scored_case::{Scale, ScoredCase};
use crate::compile::Program;
use crate::model::{Group, Problem, Scoring};
use crate::results::{
    self, CaseChange, CaseResult, ChangeKind, Grades, GroupChange, RunComparison, ScoreChange,
    ScoreFinding, ScorePair,
};
use crate::run::{self, Session};

/// Adds the scores of `solution` to a `comparison` that has its cases. Some may be run again, until
/// the `deadline`, and with the `old` program too if there is one.
pub fn compare_scores(
    session: &Session,
    solution: &ComparedSolution,
    old: Option<&Program>,
    deadline: Instant,
    comparison: &mut RunComparison,
) -> Result<()> {
    let submission = &solution.built.submission;
    let (problem, name) = (&submission.problem.id, &submission.solution.name);
    let own =
        comparison.cases.iter_mut().filter(|it| it.problem == *problem && it.solution == *name);
    let mut changes: HashMap<String, &mut CaseChange> =
        own.map(|it| (it.case.clone(), it)).collect();
    let mut cases = scored_cases(solution, &changes);
    if cases.is_empty() {
        return Ok(());
    }

    let objective = solution.objective.unwrap_or_default();
    let (total, groups) = totals(session, submission.problem, &cases)?;
    let trial = ScoreTrial { session, built: solution.built, old, objective, deadline };
    let scoring = &submission.problem.scoring;
    let total_decides = solution.objective.is_none() || scoring.is_compared_by_total;
    let (finding, basis) =
        trial.decide(&mut cases, if total_decides { Some(total) } else { None })?;
    let is_luck = finding == ScoreFinding::Unclear && cases.iter().any(ScoredCase::has_varied);
    for case in &cases {
        if let Some(change) = changes.get_mut(&case.result.case) {
            change.score = Some(case.pair());
            // A partial score that wavers around the full one is no new failure.
            if is_luck && case.has_partial_score() {
                change.changes.retain(|kind| {
                    !matches!(kind, ChangeKind::NewlyFailing | ChangeKind::NewlyFixed)
                });
            }
        }
    }
    let statistics = statistics_of(&cases, objective);
    let (problem, solution) = (problem.clone(), name.clone());
    let change =
        ScoreChange { problem, solution, objective, finding, basis, total, statistics, groups };
    comparison.scores.push(change);
    Ok(())
}

/// The cases on which both versions have a score. There are none in a problem without scores.
fn scored_cases<'a>(
    solution: &ComparedSolution<'a>,
    changes: &HashMap<String, &mut CaseChange>,
) -> Vec<ScoredCase<'a>> {
    let scoring = &solution.built.submission.problem.scoring;
    let has_shares = solution.results.iter().any(|result| result.score.is_some());
    if solution.objective.is_none() && !scoring.has_scores && !has_shares {
        return Vec::new();
    }
    let subtask_scales = Scale::of_subtask_cases(scoring);
    let mut cases = Vec::new();
    for &result in &solution.results {
        let scale = match subtask_scales.get(&result.position) {
            _ if solution.objective.is_some() => Scale::Ranked,
            Some(&scale) => scale,
            None => Scale::Partial { worth: 1.0 },
        };
        if let Some(change) = changes.get(&result.case) {
            cases.extend(ScoredCase::new(result, change.before, scale));
        }
    }
    cases
}

/// The total of `cases` in each version's first run, and the subtasks whose scores have changed.
fn totals(
    session: &Session,
    problem: &Problem,
    cases: &[ScoredCase],
) -> Result<(ScorePair, Vec<GroupChange>)> {
    let Scoring { root: Some(root), has_scores: true, .. } = &problem.scoring else {
        let before = cases.iter().map(|case| case.before[0]).sum();
        let after = cases.iter().map(|case| case.after[0]).sum();
        return Ok((ScorePair { before, after }, Vec::new()));
    };
    let old_results: Vec<CaseResult> = cases.iter().map(old_result).collect();
    let before = grade(session, problem, root, &Vec::from_iter(&old_results))?;
    let after = grade(session, problem, root, &Vec::from_iter(cases.iter().map(|it| it.result)))?;

    let mut groups = Vec::new();
    for ((group, before), (_, after)) in before.of_groups.iter().zip(&after.of_groups) {
        let score = ScorePair { before: before.score, after: after.score };
        if !group.name.is_empty() && group.has_own_cases() && score.has_moved() {
            groups.push(GroupChange { name: group.name.clone(), score });
        }
    }
    let [before, after] = [before, after].map(|it| it.of_root.map_or(0.0, |grade| grade.score));
    Ok((ScorePair { before, after }, groups))
}

/// The old version's result, as far as grading looks at it.
fn old_result(case: &ScoredCase) -> CaseResult {
    let before = case.first_before;
    CaseResult { verdict: before.verdict, score: before.score, ..case.result.clone() }
}

fn grade<'a>(
    session: &Session,
    problem: &Problem,
    root: &'a Group,
    results: &[&CaseResult],
) -> Result<Grades<'a>> {
    session.workers.with_one(|worker| {
        Ok(results::grade(root, results, &mut |grader, grades| {
            run::run_custom_grader(session, worker, problem, grader, grades)
        }))
    })
}
