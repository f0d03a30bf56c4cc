//! JUnit XML, with a suite for each solution and a test for each case.
//!
//! What fails here is what fails the run. So a failure that a solution was meant to have is a pass,
//! and a regression is a failure.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::model::Verdict;
use crate::report::changes;
use crate::report::explanation::Explanation;
use crate::report::score_words::describe_score_change;
use crate::results::{
    CaseChange, CaseKey, CaseResult, Conclusion, Outcome, Report, ScoreChange, ScoreFinding,
    SolutionResults, Status, Summary,
};
use crate::text::{self, count_of};

pub fn render(report: &Report, conclusion: &Conclusion) -> Result<String> {
    let changes = report.changes_by_key();
    let mut junit = quick_junit::Report::new("judge");
    for solution in report.by_solution() {
        let mut suite = suite_of_solution(&solution, &changes);
        let name = (&solution.summary.problem, &solution.summary.solution);
        if let Some(change) = report.score_changes().find(|it| (&it.problem, &it.solution) == name)
        {
            add_test(&mut suite, "(score)", status_of_scores(change), 0.0);
        }
        junit.add_test_suite(suite);
    }
    let mut errors = report.errors.clone();
    if conclusion.outcome == Outcome::NothingChecked {
        errors.push("nothing was checked".to_owned());
    }
    // A report that another tool has written may fail without saying where.
    let shows_failure = junit.failures + junit.errors + errors.len() > 0;
    if conclusion.status() != Status::AsExpected && !shows_failure {
        errors.push("the run did not go as expected".to_owned());
    }
    if !errors.is_empty() || !report.warnings.is_empty() {
        junit.add_test_suite(suite_of_run(&errors, &report.warnings));
    }
    Ok(junit.to_string()?)
}

fn suite_of_solution(
    SolutionResults { summary, results }: &SolutionResults,
    changes: &HashMap<CaseKey, &CaseChange>,
) -> TestSuite {
    let mut suite =
        TestSuite::new(text::visible(format!("{}/{}", summary.problem, summary.solution)));
    for result in results {
        let status = status_of_case(summary, result, changes.get(&result.key()).copied());
        add_test(&mut suite, &result.case, status, result.cpu_ms);
    }
    // What is true of the solution as a whole becomes a test with its name in brackets.
    if let Some(reason) = &summary.skipped {
        add_test(&mut suite, "(all cases)", skipped(reason), 0.0);
    }
    if summary.unchanged > 0 {
        let reason = format!("{} passed before", count_of(summary.unchanged, "case"));
        add_test(&mut suite, "(unchanged cases)", skipped(&reason), 0.0);
    }
    if !summary.faults.is_empty() {
        let status = failed(NonSuccessKind::Failure, "expectation", &summary.faults.join("; "));
        add_test(&mut suite, "(expectation)", status, 0.0);
    }
    suite.set_time(duration(results.iter().map(|result| result.cpu_ms).sum()));
    suite
}

/// A suite for the errors and warnings of the run itself, which belong to no solution.
fn suite_of_run(errors: &[String], warnings: &[String]) -> TestSuite {
    let mut suite = TestSuite::new("(run)");
    for (number, error) in (1..).zip(errors) {
        let status = failed(NonSuccessKind::Error, "incomplete", error);
        add_test(&mut suite, &format!("(error {number})"), status, 0.0);
    }
    for (number, warning) in (1..).zip(warnings) {
        add_test(&mut suite, &format!("(warning {number})"), skipped(warning), 0.0);
    }
    suite
}

fn add_test(suite: &mut TestSuite, name: &str, status: TestCaseStatus, cpu_ms: f64) {
    let mut test = TestCase::new(text::visible(name), status);
    test.set_classname(suite.name.clone()).set_time(duration(cpu_ms));
    suite.add_test_case(test);
}

fn status_of_case(
    summary: &Summary,
    result: &CaseResult,
    change: Option<&CaseChange>,
) -> TestCaseStatus {
    if result.verdict == Verdict::JudgeError {
        return failed_case(NonSuccessKind::Error, result);
    }
    if result.verdict.is_failure() && !summary.as_expected {
        return failed_case(NonSuccessKind::Failure, result);
    }
    if let Some(change) = change
        && let Some(kind) = change.regression()
    {
        return failed(NonSuccessKind::Failure, "regression", &changes::describe(change, kind));
    }
    if result.verdict == Verdict::Unchecked {
        return skipped(result.first_line_of_message());
    }
    TestCaseStatus::success()
}

fn status_of_scores(change: &ScoreChange) -> TestCaseStatus {
    if change.finding == ScoreFinding::Worse {
        return failed(NonSuccessKind::Failure, "regression", &describe_score_change(change));
    }
    TestCaseStatus::success()
}

fn failed_case(kind: NonSuccessKind, result: &CaseResult) -> TestCaseStatus {
    let code = result.verdict.code();
    let mut status = failed(kind, code, &format!("{code}: {}", result.first_line_of_message()));
    status.set_description(Explanation::of_result(result).plain());
    status
}

fn failed(kind: NonSuccessKind, type_name: &str, message: &str) -> TestCaseStatus {
    let message = text::visible(message);
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(type_name).set_message(message.as_str()).set_description(message);
    status
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(text::visible(reason));
    status
}

/// A report from elsewhere may hold a time that is negative or absurd, which becomes zero.
fn duration(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}
