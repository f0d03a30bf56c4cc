//! The outcome of a whole run. This is the only place where it is decided.
//!
//! It follows from the report alone, so it is the same for a run that has just ended, for a saved
//! report and for merged shards. The exit status and every kind of report only show it.

use super::report::Report;
use super::score_change::ScoreFinding;
use crate::model::Verdict;

#[derive(Clone, Copy, Debug)]
pub struct Conclusion {
    pub outcome: Outcome,
    pub counts: Counts,
}

/// How a run went. Where several of these apply, it is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A checker, a grader, a test file or the harness failed.
    JudgeError,
    /// Some of what was asked for could not be judged. The report's `errors` say why.
    Incomplete,
    /// Only the cases that failed last time were asked for, and there were none.
    NothingToRerun,
    /// No output was checked, because no case has an answer or no solution could be run.
    NothingChecked,
    /// The only solution, which should have been accepted, failed some cases.
    CasesFailed,
    /// Some solution did not get what was expected of it.
    NotAsExpected,
    /// Some case, or some solution's score, is worse than in the run that this one was compared with.
    Regressed,
    /// This shard was dealt nothing that could be checked, which other shards may make up for.
    EmptyShard,
    /// The only solution passed all its cases before, and nothing has changed since.
    Unchanged,
    /// The only solution passed its cases.
    Passed,
    /// Every solution got what was expected of it.
    AsExpected,
}

/// What the exit status of any command says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected = 0,
    /// There was an unexpected verdict, or a regression.
    Unexpected = 1,
    CouldNotJudge = 2,
}

/// The figures that sum up a run. A case counts once for each solution.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub solutions_run: usize,
    pub solutions_skipped: usize,
    pub solutions_not_as_expected: usize,
    pub cases_checked: usize,
    pub cases_failed: usize,
    pub cases_unchecked: usize,
    pub cases_unchanged: usize,
    pub cases_regressed: usize,
    pub scores_regressed: usize,
}

impl Conclusion {
    pub fn of(report: &Report) -> Self {
        let counts = Counts::of(report);
        let outcome = reason_for_no_verdict(report, &counts)
            .or_else(|| failure(report, &counts))
            .unwrap_or_else(|| success(report, &counts));
        Self { outcome, counts }
    }

    pub fn status(&self) -> Status {
        match self.outcome {
            Outcome::JudgeError | Outcome::Incomplete | Outcome::NothingChecked => {
                Status::CouldNotJudge
            }
            Outcome::CasesFailed | Outcome::NotAsExpected | Outcome::Regressed => {
                Status::Unexpected
            }
            Outcome::NothingToRerun
            | Outcome::EmptyShard
            | Outcome::Unchanged
            | Outcome::Passed
            | Outcome::AsExpected => Status::AsExpected,
        }
    }
}

/// Why the run says nothing sure about its solutions, if that is so.
fn reason_for_no_verdict(report: &Report, counts: &Counts) -> Option<Outcome> {
    let of_solutions = report.solutions.iter().filter_map(|summary| summary.verdict);
    let of_cases = report.results.iter().map(|result| result.verdict);
    if of_solutions.chain(of_cases).any(|verdict| verdict == Verdict::JudgeError) {
        return Some(Outcome::JudgeError);
    }
    if !report.errors.is_empty() {
        return Some(Outcome::Incomplete);
    }
    if report.nothing_to_rerun {
        return Some(Outcome::NothingToRerun);
    }
    if !counts.has_judged() && report.shard.is_none() {
        return Some(Outcome::NothingChecked);
    }
    None
}

fn failure(report: &Report, counts: &Counts) -> Option<Outcome> {
    if counts.solutions_not_as_expected > 0 {
        let is_plain_failure = is_one_correct_solution(report, counts) && counts.cases_failed > 0;
        return Some(if is_plain_failure { Outcome::CasesFailed } else { Outcome::NotAsExpected });
    }
    if counts.regressions() > 0 {
        return Some(Outcome::Regressed);
    }
    None
}

fn success(report: &Report, counts: &Counts) -> Outcome {
    if !counts.has_judged() {
        return Outcome::EmptyShard;
    }
    // With scores, a correct solution may be forgiven some cases, and then it has not "passed" them.
    if !is_one_correct_solution(report, counts) || counts.cases_failed > 0 {
        return Outcome::AsExpected;
    }
    if counts.cases_checked == 0 { Outcome::Unchanged } else { Outcome::Passed }
}

/// Whether this is a contestant's run: of one solution, which is meant to pass.
fn is_one_correct_solution(report: &Report, counts: &Counts) -> bool {
    counts.solutions_run == 1 && report.solutions.iter().all(|summary| !summary.may_fail)
}

impl Counts {
    fn of(report: &Report) -> Self {
        let mut counts = Self {
            cases_checked: report.results.len(),
            cases_failed: report.results.iter().filter(|it| it.verdict.is_failure()).count(),
            cases_unchecked: report.unchecked.len(),
            cases_regressed: report.changes().filter(|it| it.regression().is_some()).count(),
            scores_regressed: report
                .score_changes()
                .filter(|it| it.finding == ScoreFinding::Worse)
                .count(),
            ..Self::default()
        };
        for summary in &report.solutions {
            if summary.skipped.is_some() {
                counts.solutions_skipped += 1;
            } else {
                counts.solutions_run += 1;
            }
            if !summary.as_expected {
                counts.solutions_not_as_expected += 1;
            }
            counts.cases_unchanged += summary.unchanged;
        }
        counts
    }

    pub fn regressions(&self) -> usize {
        self.cases_regressed + self.scores_regressed
    }

    fn has_judged(&self) -> bool {
        self.cases_checked > 0 || self.cases_unchanged > 0
    }
}

impl Status {
    pub fn unexpected_if(condition: bool) -> Self {
        if condition { Self::Unexpected } else { Self::AsExpected }
    }

    /// This status, unless there are `errors` that kept a command from doing all that it was asked.
    pub fn unless_incomplete(self, errors: &[String]) -> Self {
        if errors.is_empty() { self } else { Self::CouldNotJudge }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, JudgeError, Unchecked, WrongAnswer};
    use super::*;
    use crate::results::examples::{regression, report, shard};

    fn outcome_and_status(report: &Report) -> (Outcome, u8) {
        let conclusion = Conclusion::of(report);
        (conclusion.outcome, conclusion.status() as u8)
    }

    #[test]
    fn the_verdicts_of_one_solution_decide() {
        let table: [(&[Verdict], Outcome, u8); 6] = [
            (&[Accepted, Accepted], Outcome::Passed, 0),
            (&[Accepted, Unchecked], Outcome::Passed, 0),
            (&[Accepted, WrongAnswer], Outcome::CasesFailed, 1),
            (&[WrongAnswer, JudgeError], Outcome::JudgeError, 2),
            (&[Unchecked], Outcome::NothingChecked, 2),
            (&[], Outcome::NothingChecked, 2),
        ];
        for (verdicts, outcome, status) in table {
            assert_eq!(outcome_and_status(&report(verdicts)), (outcome, status), "{verdicts:?}");
        }
    }

    #[test]
    fn a_failure_that_was_meant_is_no_failure_and_a_pass_that_was_not_meant_is() {
        let mut meant = report(&[WrongAnswer]);
        meant.solutions[0].may_fail = true;
        meant.solutions[0].as_expected = true;
        assert_eq!(outcome_and_status(&meant), (Outcome::AsExpected, 0));

        let mut not_meant = report(&[Accepted]);
        not_meant.solutions[0].may_fail = true;
        not_meant.solutions[0].as_expected = false;
        assert_eq!(outcome_and_status(&not_meant), (Outcome::NotAsExpected, 1));
    }

    #[test]
    fn a_regression_or_a_fault_of_the_run_spoils_a_pass() {
        let slower = Report { comparison: Some(regression()), ..report(&[Accepted]) };
        assert_eq!(outcome_and_status(&slower), (Outcome::Regressed, 1));
        let faulty = Report { errors: vec!["no cases".to_owned()], ..report(&[Accepted]) };
        assert_eq!(outcome_and_status(&faulty), (Outcome::Incomplete, 2));
    }

    #[test]
    fn a_run_of_nothing_succeeds_only_with_a_reason() {
        let empty_shard = Report { shard: Some(shard(1, 2)), ..report(&[]) };
        assert_eq!(outcome_and_status(&empty_shard), (Outcome::EmptyShard, 0));
        let no_failures = Report { nothing_to_rerun: true, ..report(&[]) };
        assert_eq!(outcome_and_status(&no_failures), (Outcome::NothingToRerun, 0));
        let mut unchanged = report(&[]);
        unchanged.solutions[0].unchanged = 3;
        assert_eq!(outcome_and_status(&unchanged), (Outcome::Unchanged, 0));
    }
}
