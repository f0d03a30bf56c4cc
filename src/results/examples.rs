//! Small results and reports for this module's tests.

use super::case_result::CaseResult;
use super::comparison::{CaseChange, ChangeKind, RunComparison};
use super::report::{Report, Shard};
use super::summary::Summary;
use crate::model::Verdict;

/// The result of `sum/a` on the case at `position`, which is named after that number.
pub fn result(position: usize, verdict: Verdict) -> CaseResult {
    CaseResult {
        problem: "sum".to_owned(),
        solution: "a".to_owned(),
        case: position.to_string(),
        verdict,
        cpu_ms: 10.0,
        wall_ms: 11.0,
        memory_kib: 1024,
        message: String::new(),
        time_limit_ms: 1000.0,
        memory_limit_kib: 65_536,
        score: None,
        standing: None,
        position,
        case_digest: None,
        details: None,
    }
}

pub fn results(verdicts: &[Verdict]) -> Vec<CaseResult> {
    verdicts.iter().enumerate().map(|(position, &verdict)| result(position, verdict)).collect()
}

/// A run of `sum/a`, which is meant to be accepted, with these results.
pub fn report_of(results: Vec<CaseResult>) -> Report {
    let verdict = Verdict::overall(results.iter().map(|result| result.verdict));
    let summary = Summary {
        problem: "sum".to_owned(),
        solution: "a".to_owned(),
        verdict,
        as_expected: !verdict.is_some_and(Verdict::is_failure),
        ..Summary::default()
    };
    Report::new(vec![summary], results)
}

pub fn report(verdicts: &[Verdict]) -> Report {
    report_of(results(verdicts))
}

pub fn shard(index: usize, count: usize) -> Shard {
    Shard { index, count, plan: "plan".to_owned() }
}

/// A comparison in which the first case of `sum/a` has become slower.
pub fn regression() -> RunComparison {
    let now = result(0, Verdict::Accepted);
    let change = CaseChange {
        before: now.measurement(),
        after: now.measurement(),
        problem: now.problem,
        solution: now.solution,
        case: now.case,
        ratio: 2.0,
        runs: 8,
        score: None,
        changes: vec![ChangeKind::Slower],
    };
    RunComparison { against: "HEAD".to_owned(), cases: vec![change], ..RunComparison::default() }
}
