//! What both ways of comparing have in common: what is compared, and what counts as a change.

use crate::model::{Objective, Verdict};
use crate::results::{CaseChange, CaseResult, ChangeKind, Measurement, Report, Summary};
use crate::run::BuiltSubmission;

/// Memory has grown when it is up by both this ratio and this amount.
const MEMORY_RATIO: f64 = 1.25;
const MEMORY_KIB: u64 = 4 << 10;
/// A time is taken to be at least this in a ratio, so that nothing is divided by zero.
const LEAST_MS: f64 = 0.01;
/// A ranked solution that takes this share of its limit is taken to use all the time that it is given.
const WHOLE_TIME_SHARE: f64 = 0.5;
/// So is one whose wall-clock times are this close together, and at least this long.
const SAME_WALL_RATIO: f64 = 1.05;
const LEAST_TIMER_MS: f64 = 50.0;

/// A solution of today's run, with its results.
pub struct ComparedSolution<'a> {
    pub built: &'a BuiltSubmission<'a>,
    pub results: Vec<&'a CaseResult>,
    /// It has one if it is ranked by its scores.
    pub objective: Option<Objective>,
}

impl ComparedSolution<'_> {
    /// Whether the solution seems to search until a timer runs out, on the case of `result`. Its CPU
    /// time then says nothing about its speed, which shows in its score.
    pub fn runs_to_a_timer(&self, result: &CaseResult, before: Measurement) -> bool {
        let shorter_ms = result.wall_ms.min(before.wall_ms);
        let longer_ms = result.wall_ms.max(before.wall_ms);
        let takes_as_long =
            shorter_ms >= LEAST_TIMER_MS && longer_ms < shorter_ms * SAME_WALL_RATIO;
        let takes_all = result.wall_ms >= result.time_limit_ms * WHOLE_TIME_SHARE;
        self.objective.is_some() && (takes_as_long || takes_all)
    }
}

/// The solutions that are worth comparing. One that is meant to fail is held to its expectation
/// instead, unless it is there for its score.
pub fn solutions_to_compare<'a>(
    submissions: &'a [BuiltSubmission],
    report: &'a Report,
) -> Vec<ComparedSolution<'a>> {
    let mut compared = Vec::new();
    for solution in report.by_solution() {
        let position = solution.summary.position;
        if let Ok(index) = submissions.binary_search_by_key(&position, |it| it.submission.position)
            && let built = &submissions[index]
            && (!solution.summary.may_fail || is_there_for_its_score(solution.summary, built))
            && !solution.results.is_empty()
        {
            let objective = solution.summary.objective;
            compared.push(ComparedSolution { built, results: solution.results, objective });
        }
    }
    compared
}

fn is_there_for_its_score(summary: &Summary, built: &BuiltSubmission) -> bool {
    let is_ranked = summary.objective.is_some() && summary.verdict == Some(Verdict::Accepted);
    is_ranked || built.submission.problem.scoring.has_scores
}

/// Two measurements of one case.
#[derive(Clone, Copy)]
pub struct BeforeAndAfter {
    pub before: Measurement,
    pub after: Measurement,
}

impl BeforeAndAfter {
    /// Whether both runs ended well, so that their times and their memory can be compared.
    pub fn are_comparable(self) -> bool {
        !self.before.verdict.is_failure() && !self.after.verdict.is_failure()
    }

    pub fn is_hungrier(self) -> bool {
        let before_kib = self.before.memory_kib;
        let after_kib = self.after.memory_kib;
        after_kib > before_kib.saturating_add(MEMORY_KIB)
            && after_kib as f64 > before_kib as f64 * MEMORY_RATIO
    }

    pub fn time_ratio(self) -> f64 {
        self.after.cpu_ms.max(LEAST_MS) / self.before.cpu_ms.max(LEAST_MS)
    }

    /// The record of this change to the case of `result`, as measured by a single run. `in_time` is
    /// what the times show, which each way of comparing decides for itself.
    pub fn record(self, result: &CaseResult, in_time: Option<ChangeKind>) -> CaseChange {
        CaseChange {
            problem: result.problem.clone(),
            solution: result.solution.clone(),
            case: result.case.clone(),
            before: self.before,
            after: self.after,
            ratio: self.time_ratio(),
            runs: 1,
            changes: self.kinds(in_time),
            score: None,
        }
    }

    fn kinds(self, in_time: Option<ChangeKind>) -> Vec<ChangeKind> {
        if !self.are_comparable() {
            return Vec::from_iter(change_of_verdict(self.before.verdict, self.after.verdict));
        }
        let mut kinds = Vec::from_iter(in_time);
        if self.is_hungrier() {
            kinds.push(ChangeKind::Hungrier);
        }
        kinds
    }
}

/// A judge error says nothing about a solution, and one failure is no better than another.
fn change_of_verdict(before: Verdict, after: Verdict) -> Option<ChangeKind> {
    if before == Verdict::JudgeError || after == Verdict::JudgeError {
        return None;
    }
    if !before.is_failure() && after.is_failure() {
        return Some(ChangeKind::NewlyFailing);
    }
    if before.is_failure() && after == Verdict::Accepted {
        return Some(ChangeKind::NewlyFixed);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::ChangeKind::{Hungrier, NewlyFailing, NewlyFixed, Slower};
    use super::Verdict::{Accepted, JudgeError, TimeLimit, Unchecked, WrongAnswer};
    use super::*;

    fn measured((verdict, memory_mib): (Verdict, u64)) -> Measurement {
        Measurement {
            verdict,
            cpu_ms: 1.0,
            wall_ms: 1.0,
            memory_kib: memory_mib << 10,
            score: None,
        }
    }

    #[test]
    fn time_and_memory_count_only_between_runs_that_ended_well() {
        let table: [(_, _, &[ChangeKind]); 8] = [
            ((Accepted, 20), (Accepted, 26), &[Slower, Hungrier]),
            ((Accepted, 20), (Accepted, 25), &[Slower]),
            ((Accepted, 1), (Accepted, 5), &[Slower]),
            ((Accepted, 1), (TimeLimit, 99), &[NewlyFailing]),
            ((WrongAnswer, 1), (Accepted, 99), &[NewlyFixed]),
            ((WrongAnswer, 1), (Unchecked, 1), &[]),
            ((WrongAnswer, 1), (TimeLimit, 1), &[]),
            ((Accepted, 1), (JudgeError, 1), &[]),
        ];
        for (before, after, expected) in table {
            let pair = BeforeAndAfter { before: measured(before), after: measured(after) };
            assert_eq!(pair.kinds(Some(Slower)), expected, "{before:?} to {after:?}");
        }
    }
}
