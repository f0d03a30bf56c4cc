//! Compares a run with a saved report.
//!
//! The report has one time for each case, taken on some other day, so the allowance for noise is
//! wide. A case that looks worse is run again, and its best figures count.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::{are_comparable, change, compared, is_hungrier, plain_ratio};
use crate::run::{Comparison, Entry, Kind, Machine, Measure, Player, Report, Session};
use crate::text::count_of;

/// A time has changed when it has moved by both of these.
const TIME_RATIO: f64 = 1.4;
const TIME_MS: f64 = 15.0;
const MAX_RUNS: usize = 5;

fn is_slower(before: Measure, after: Measure) -> bool {
    after.cpu_ms > before.cpu_ms * TIME_RATIO && after.cpu_ms > before.cpu_ms + TIME_MS
}

pub fn against_report(
    session: &Session,
    entries: &[Entry],
    report: &Report,
    baseline: &Report,
    name: &str,
) -> Result<Comparison> {
    // With one solution on each side, names do not matter: `old.cpp` may be set against `new.cpp`.
    let is_one_on_one = report.solutions.len() == 1 && baseline.solutions.len() == 1;
    let key = |(problem, solution, case)| {
        if is_one_on_one { ("", "", case) } else { (problem, solution, case) }
    };
    let earlier: HashMap<_, _> = baseline
        .results
        .iter()
        .chain(&baseline.unchecked)
        .map(|result| (key(result.key()), result.measure()))
        .collect();

    let mut comparison = Comparison { against: name.to_owned(), ..Comparison::default() };
    let mut new_cases = 0;
    for (entry, results) in compared(entries, report) {
        for result in results {
            let Some(&before) = earlier.get(&key(result.key())) else {
                new_cases += 1;
                continue;
            };
            let (mut after, mut runs) = (result.measure(), 1);
            while let Player::Ready(referee, program) = &entry.player
                && runs < MAX_RUNS
                && are_comparable(before, after)
                && (is_slower(before, after) || is_hungrier(before, after))
            {
                let attempt = entry.attempt(program, entry.case(result.position), session.cancel);
                let again =
                    Measure::of(&session.with_worker(|worker| referee.judge(worker, attempt))?);
                runs += 1;
                if again.verdict == after.verdict {
                    after = Measure {
                        cpu_ms: after.cpu_ms.min(again.cpu_ms),
                        memory_kib: after.memory_kib.min(again.memory_kib),
                        ..after
                    };
                }
            }
            let by_time = is_slower(before, after)
                .then_some(Kind::Slower)
                .or(is_slower(after, before).then_some(Kind::Faster));
            comparison.cases.push(change(
                result,
                before,
                after,
                plain_ratio(before, after),
                runs,
                by_time,
            ));
        }
    }
    ensure!(
        new_cases == 0 || !comparison.cases.is_empty(),
        "{name} has none of the cases that were run; is it a report of other solutions?"
    );
    if new_cases > 0 {
        comparison.warnings.push(format!(
            "{name} lacks {}, which could not be compared",
            count_of(new_cases, "case")
        ));
    }
    match &baseline.machine {
        Some(machine) if *machine == Machine::this() => {}
        Some(other) => comparison.warnings.push(format!(
            "{name} comes from another machine ({}: {}, {}), so its times may not be comparable",
            other.host,
            other.processor,
            count_of(other.cores, "core"),
        )),
        None => comparison.warnings.push(format!(
            "{name} does not say which machine it comes from, so its times may not be comparable"
        )),
    }
    Ok(comparison)
}
