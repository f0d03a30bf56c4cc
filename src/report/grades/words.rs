//! The wording that the terminal and the pages share.

use std::collections::BTreeMap;

use crate::grade::{Cell, Column, Graded, Obstacle, Sheet};
use crate::report::style::{SEPARATOR, nonzero_counts};
use crate::results::CaseResult;
use crate::text::count_of;
use crate::units::show_number;

pub const STUDENT_HEADING: &str = "student";
pub const TOTAL_HEADING: &str = "total";

pub fn show_grade(score: f64) -> String {
    show_number(score, 2)
}

/// A score with what a right solution gets, as in "30 of 100".
pub fn show_out_of(score: f64, full_score: Option<f64>) -> String {
    match full_score {
        Some(full_score) => format!("{} of {}", show_grade(score), show_grade(full_score)),
        None => show_grade(score),
    }
}

/// What a table for people has in a cell.
pub fn show_cell(cell: &Cell) -> String {
    match cell {
        Cell::Missing => String::new(),
        Cell::Ungraded(_) => "?".to_owned(),
        Cell::Graded(graded) => show_grade(graded.score),
    }
}

/// How many of `results` have each verdict, as in "3 AC, 1 TLE".
pub fn count_verdicts<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> String {
    let mut counts = BTreeMap::new();
    for result in results {
        *counts.entry(result.verdict).or_insert(0) += 1;
    }
    let counts = Vec::from_iter(counts.iter().map(|(verdict, count)| format!("{count} {verdict}")));
    counts.join(", ")
}

/// In a few words, where a program has lost points. There are none if it has passed every case.
pub fn describe_loss(graded: &Graded) -> Option<String> {
    if graded.compile_error().is_some() {
        return Some("CE".to_owned());
    }
    Some(count_verdicts(graded.failures())).filter(|counts| !counts.is_empty())
}

/// What the teacher is told of an obstacle, in a `column`.
pub fn describe_obstacle(obstacle: &Obstacle, column: &Column) -> String {
    match obstacle {
        Obstacle::Files(reason) | Obstacle::Judging(reason) => reason.clone(),
        Obstacle::Problem => format!("no program can be graded on {}", column.id),
    }
}

pub fn headline(sheet: &Sheet) -> String {
    let mut facts = vec![format!(
        "Graded {} of {} on {}",
        count_of(sheet.graded_count(), "program"),
        count_of(sheet.rows.len(), "student"),
        count_of(sheet.columns.len(), "problem")
    )];
    facts.extend(nonzero_counts(&[
        (sheet.unchanged_count, "unchanged"),
        (sheet.ungraded_count(), "could not be graded"),
    ]));
    facts.join(SEPARATOR)
}
