//! JUnit XML: a suite for each solution, and a test for each case.
//!
//! What fails here is what fails the run: a failure that a solution was meant to have is a pass,
//! and a regression is a failure.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{case, changes};
use crate::run::{CaseResult, Change, Report, Summary};
use crate::text;
use crate::verdict::Verdict;

fn failure(kind: NonSuccessKind, name: &str, message: &str, description: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(text::visible(message)).set_description(description);
    status
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(text::visible(reason));
    status
}

fn status(summary: &Summary, result: &CaseResult, change: Option<&Change>) -> TestCaseStatus {
    let (code, first_line) =
        (result.verdict.code(), result.message.lines().next().unwrap_or_default());
    let regression = change.and_then(|change| {
        Some((change, *change.changes.iter().find(|kind| kind.is_regression())?))
    });
    match (result.verdict, regression) {
        (Verdict::Unchecked, _) => skipped(first_line),
        (Verdict::JudgeError, _) => failure(
            NonSuccessKind::Error,
            code,
            &format!("{code}: {first_line}"),
            &case::plain(result),
        ),
        (verdict, _) if verdict.is_failure() && !summary.as_expected => failure(
            NonSuccessKind::Failure,
            code,
            &format!("{code}: {first_line}"),
            &case::plain(result),
        ),
        (_, Some((change, kind))) => {
            let message = format!("{}: {}", kind.label(), changes::figures(change, kind));
            failure(NonSuccessKind::Failure, "regression", &message, &message)
        }
        _ => TestCaseStatus::success(),
    }
}

pub fn junit(report: &Report) -> Result<Vec<u8>> {
    let changes: HashMap<_, _> = report
        .comparison
        .iter()
        .flat_map(|comparison| &comparison.cases)
        .map(|change| (change.key(), change))
        .collect();
    let mut whole = quick_junit::Report::new("judge");
    for (summary, results) in report.by_solution() {
        let name = text::visible(format!("{}/{}", summary.problem, summary.solution));
        let mut suite = TestSuite::new(name.as_str());
        let mut add = |case: &str, status, ms: f64| {
            let mut test = TestCase::new(text::visible(case), status);
            test.set_classname(name.as_str())
                .set_time(Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default());
            suite.add_test_case(test);
        };
        for &result in &results {
            add(
                &result.case,
                status(summary, result, changes.get(&result.key()).copied()),
                result.cpu_ms,
            );
        }
        if let Some(reason) = &summary.skipped {
            add("(all cases)", skipped(reason), 0.0);
        }
        if summary.unchanged > 0 {
            add(
                "(unchanged cases)",
                skipped(&format!("{} passed before", text::count_of(summary.unchanged, "case"))),
                0.0,
            );
        }
        if !summary.faults.is_empty() {
            let faults = summary.faults.join("; ");
            add(
                "(expectation)",
                failure(NonSuccessKind::Failure, "expectation", &faults, &text::visible(&faults)),
                0.0,
            );
        }
        let total_ms: f64 = results.iter().map(|result| result.cpu_ms).sum();
        suite.set_time(Duration::try_from_secs_f64(total_ms / 1000.0).unwrap_or_default());
        whole.add_test_suite(suite);
    }
    Ok(whole.to_string()?.into_bytes())
}
