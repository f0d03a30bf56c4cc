//! The line that ends a run, which puts its conclusion into words.

use std::time::Duration;

use crate::report::style::{SEPARATOR, Tone, nonzero_counts};
use crate::results::{Conclusion, Outcome, Status};
use crate::text::count_of;
use crate::units::show_time;

pub fn last_line(conclusion: &Conclusion, elapsed: Option<Duration>) -> String {
    let counts = conclusion.counts;
    let mut parts = vec![tone_of(conclusion).paint(headline(conclusion))];
    let left_out = nonzero_counts(&[
        (counts.cases_unchecked, "unchecked for want of an answer"),
        (counts.cases_unchanged, "skipped as unchanged"),
        (counts.solutions_skipped, "skipped for want of a compiler"),
    ]);
    parts.extend(left_out.iter().map(|part| Tone::Caution.paint(part)));
    parts.extend(elapsed.map(|elapsed| Tone::Quiet.paint(show_time(elapsed))));
    parts.join(SEPARATOR)
}

fn headline(Conclusion { outcome, counts }: &Conclusion) -> String {
    let cases = count_of(counts.cases_checked, "case");
    let solutions = count_of(counts.solutions_run, "solution");
    match outcome {
        Outcome::JudgeError => "Could not judge, through no fault of a solution".to_owned(),
        Outcome::Incomplete => "Could not judge everything".to_owned(),
        Outcome::NothingToRerun | Outcome::NothingChecked => "Nothing was checked".to_owned(),
        Outcome::EmptyShard => "This shard had nothing to check".to_owned(),
        Outcome::CasesFailed => format!("Failed {} of {cases}", counts.cases_failed),
        Outcome::NotAsExpected => {
            format!("Not as expected: {} of {solutions}", counts.solutions_not_as_expected)
        }
        Outcome::Regressed => describe_regressions(counts.cases_regressed, counts.scores_regressed),
        Outcome::Unchanged => "Nothing has changed".to_owned(),
        Outcome::Passed => format!("Passed {cases}"),
        Outcome::AsExpected => {
            format!("As expected: {solutions}, {}", count_of(counts.cases_checked, "run"))
        }
    }
}

fn describe_regressions(cases: usize, scores: usize) -> String {
    let on_cases = format!("Regressed on {}", count_of(cases, "case"));
    match (cases, scores) {
        (_, 0) => on_cases,
        (0, 1) => "The score is worse".to_owned(),
        (0, _) => format!("The scores of {scores} solutions are worse"),
        _ => format!("{on_cases}, and in score"),
    }
}

fn tone_of(conclusion: &Conclusion) -> Tone {
    if matches!(conclusion.outcome, Outcome::NothingChecked | Outcome::EmptyShard) {
        return Tone::Caution;
    }
    if conclusion.status() == Status::AsExpected { Tone::Good } else { Tone::Bad }
}
