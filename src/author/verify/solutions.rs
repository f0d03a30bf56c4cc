//! Checks that some solution is accepted, and that each gets what is expected of it.

use super::findings::Findings;
use crate::model::{Problem, Submission};
use crate::results::{Report, SolutionResults};

/// The problem's solutions that run on any case. A glob that matches no case is a fault.
pub fn submissions_with_cases<'a>(
    problem: &'a Problem,
    findings: &mut Findings,
) -> Vec<Submission<'a>> {
    let mut submissions = Vec::new();
    for submission in Submission::all_of(problem) {
        if !problem.cases.is_empty() {
            findings.faults.extend(problem.idle_globs_of(submission.solution));
        }
        if !submission.cases.is_empty() {
            submissions.push(submission);
        }
    }
    Submission::number(&mut submissions);
    submissions
}

pub fn check(report: &Report, findings: &mut Findings) {
    if !report.solutions.iter().any(|summary| !summary.may_fail && summary.skipped.is_none()) {
        findings.faults.push("no solution that should be accepted can be run; add one".to_owned());
    }
    for solution in report.by_solution() {
        let summary = solution.summary;
        if let Some(reason) = &summary.skipped {
            findings.warnings.push(format!("{} was skipped: {reason}", summary.solution));
        } else if !summary.as_expected {
            findings.faults.push(describe_surprise(&solution));
        }
    }
}

fn describe_surprise(SolutionResults { summary, results }: &SolutionResults) -> String {
    let mut failures = results.iter().filter(|result| result.verdict.is_failure());
    let what_happens = match failures.find(|result| Some(result.verdict) == summary.verdict) {
        Some(result) => format!("gets {} on {}", result.verdict, result.case),
        None => "is accepted".to_owned(),
    };
    let expected = if summary.faults.is_empty() {
        "expected AC".to_owned()
    } else {
        summary.faults.join("; ")
    };
    let name = &summary.solution;
    format!("correct {name}, the cases or the expectation: it {what_happens} ({expected})")
}
