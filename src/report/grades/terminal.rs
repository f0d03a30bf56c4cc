//! The table of grades in the terminal, and the reasons for its gaps.

use super::words::{
    STUDENT_HEADING, TOTAL_HEADING, describe_loss, describe_obstacle, headline, show_cell,
    show_grade,
};
use crate::grade::{Cell, Column, Obstacle, Row, Sheet};
use crate::report::console::Console;
use crate::report::grid::{align_right, grid};
use crate::report::style::{SEPARATOR, Tone};
use crate::results::Status;
use crate::text;

pub fn show(console: &Console, sheet: &Sheet) {
    console.clear_progress();
    console.say(format!("{}\n", table(sheet)));
    let mut other_files = Vec::new();
    for Row { student, other_files: names, .. } in &sheet.rows {
        other_files.extend(names.iter().map(|name| format!("{student}/{name}")));
    }
    if !other_files.is_empty() {
        console.note(format!("These files are no programs: {}", text::some_of(&other_files)));
    }
    console.warn_of_all(&sheet.warnings);
    for row in &sheet.rows {
        explain(console, row, &sheet.columns);
    }
    for error in &sheet.errors {
        console.error(error);
    }
    let tone = if sheet.status() == Status::AsExpected { Tone::Good } else { Tone::Bad };
    console.say(tone.paint(headline(sheet)));
}

fn table(sheet: &Sheet) -> String {
    let ids = sheet.columns.iter().map(|column| column.id.as_str());
    let headings = [STUDENT_HEADING].into_iter().chain(ids).chain([TOTAL_HEADING]);
    let mut lines = vec![Vec::from_iter(headings.map(|it| Tone::Quiet.paint(text::visible(it))))];
    for row in &sheet.rows {
        let mut line = vec![text::visible(&row.student)];
        line.extend(row.cells.iter().map(show_cell));
        line.push(Tone::Strong.paint(show_grade(row.total())));
        let losses = losses(row, &sheet.columns);
        if !losses.is_empty() {
            line.push(Tone::Quiet.paint(text::visible(losses.join(SEPARATOR))));
        }
        lines.push(line);
    }
    align_right(&mut lines, &Vec::from_iter(1..=sheet.columns.len() + 1));
    grid(&lines)
}

fn losses(row: &Row, columns: &[Column]) -> Vec<String> {
    let mut losses = Vec::new();
    for (cell, column) in row.cells.iter().zip(columns) {
        if let Cell::Graded(graded) = cell {
            losses.extend(describe_loss(graded).map(|loss| format!("{}: {loss}", column.id)));
        }
    }
    losses
}

/// Says why any of a student's programs was not judged.
fn explain(console: &Console, row: &Row, columns: &[Column]) {
    let student = text::visible(&row.student);
    for note in &row.notes {
        console.warn(format!("{student}: {note}"));
    }
    for (cell, column) in row.cells.iter().zip(columns) {
        if let Cell::Ungraded(obstacle @ (Obstacle::Files(_) | Obstacle::Judging(_))) = cell {
            let reason = describe_obstacle(obstacle, column);
            console.error(format!("{student}, {}: {reason}", column.id));
        }
    }
}
