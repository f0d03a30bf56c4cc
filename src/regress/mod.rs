//! Did an edit break a solution, slow it down or make it hungrier?

mod baseline;
mod paired;
mod revision;
mod statistics;

pub use baseline::against_report;
pub use paired::against_revision;
pub use revision::Revision;

use crate::run::{CaseResult, Change, Entry, Kind, Measure, Report};
use crate::verdict::Verdict;

/// Memory has grown when it is up by both of these.
const MEMORY_RATIO: f64 = 1.25;
const MEMORY_KIB: u64 = 4 << 10;

fn is_hungrier(before: Measure, after: Measure) -> bool {
    after.memory_kib > before.memory_kib.saturating_add(MEMORY_KIB)
        && after.memory_kib as f64 > before.memory_kib as f64 * MEMORY_RATIO
}

/// Whether both runs ended well, so that their times and memory can be compared.
fn are_comparable(before: Measure, after: Measure) -> bool {
    !before.verdict.is_failure() && !after.verdict.is_failure()
}

/// The change that verdicts and memory show. `by_time` is what the times show, if anything.
fn change(
    result: &CaseResult,
    before: Measure,
    after: Measure,
    ratio: f64,
    runs: usize,
    by_time: Option<Kind>,
) -> Change {
    let changes = match (before.verdict, after.verdict) {
        _ if are_comparable(before, after) => by_time
            .into_iter()
            .chain(is_hungrier(before, after).then_some(Kind::Hungrier))
            .collect(),
        (Verdict::JudgeError, _) | (_, Verdict::JudgeError) => Vec::new(),
        (old, _) if !old.is_failure() => vec![Kind::NewlyFailing],
        (_, Verdict::Accepted) => vec![Kind::NewlyFixed],
        _ => Vec::new(),
    };
    Change {
        problem: result.problem.clone(),
        solution: result.solution.clone(),
        case: result.case.clone(),
        before,
        after,
        ratio,
        runs,
        changes,
    }
}

fn plain_ratio(before: Measure, after: Measure) -> f64 {
    after.cpu_ms.max(0.01) / before.cpu_ms.max(0.01)
}

/// Each entry that is worth comparing, with its results. One that is meant to fail is held to its
/// expectation instead, unless it is there for its score.
fn compared<'a>(
    entries: &'a [Entry],
    report: &'a Report,
) -> Vec<(&'a Entry<'a>, Vec<&'a CaseResult>)> {
    let with_entry = |(summary, results): (&crate::run::Summary, Vec<&'a CaseResult>)| {
        let entry = entries.iter().find(|entry| entry.task.position == summary.position)?;
        (!summary.may_fail || entry.task.problem.scored).then_some((entry, results))
    };
    report.by_solution().into_iter().filter_map(with_entry).collect()
}
