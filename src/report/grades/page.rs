//! The teacher's page: the table of grades, in which each loss can be looked into.

use maud::{Markup, html};

use super::words::{
    STUDENT_HEADING, TOTAL_HEADING, describe_loss, describe_obstacle, headline, show_cell,
    show_grade,
};
use crate::grade::{Cell, Column, Graded, Row, Sheet};
use crate::report::files::document;
use crate::results::Status;
use crate::text::{self, count_of};

/// A cell lists this many of its program's failures.
const FAILURES_LISTED: usize = 10;

pub fn render_page(sheet: &Sheet) -> String {
    let tone = if sheet.status() == Status::AsExpected { "good" } else { "bad" };
    let body = html! {
        h1 class=(tone) { (headline(sheet)) }
        p { "This page names secret cases, so it is not for the students." }
        @for error in &sheet.errors { p.bad { (text::visible_lines(error)) } }
        @for warning in &sheet.warnings { p.unsure { (text::visible_lines(warning)) } }
        table.grades {
            tr.heading {
                th { (STUDENT_HEADING) }
                @for column in &sheet.columns {
                    th {
                        (text::visible(&column.id))
                        @if let Some(full) = column.full_score { small { "of " (show_grade(full)) } }
                    }
                }
                th { (TOTAL_HEADING) }
            }
            @for row in &sheet.rows { (table_row(row, &sheet.columns)) }
        }
    };
    document("grades", body)
}

fn table_row(row: &Row, columns: &[Column]) -> Markup {
    let mut notes = row.notes.clone();
    notes.extend(row.other_files.iter().map(|name| format!("{name} is no program")));
    html! {
        tr {
            th {
                (text::visible(&row.student))
                @if !notes.is_empty() {
                    (folded(&format!("{} not judged", count_of(notes.len(), "file")), &notes))
                }
            }
            @for (cell, column) in row.cells.iter().zip(columns) { td { (table_cell(cell, column)) } }
            td { b { (show_grade(row.total())) } }
        }
    }
}

fn table_cell(cell: &Cell, column: &Column) -> Markup {
    html! {
        @match cell {
            Cell::Missing => {},
            Cell::Ungraded(obstacle) => {
                b.unsure { (show_cell(cell)) }
                pre { (text::visible_lines(describe_obstacle(obstacle, column))) }
            },
            Cell::Graded(graded) => {
                @if let Some(loss) = describe_loss(graded) {
                    b.bad { (show_cell(cell)) }
                    (folded(&format!("{}: {loss}", graded.file), &failures(graded)))
                } @else {
                    b.good title=(text::visible(&graded.file)) { (show_cell(cell)) }
                }
            },
        }
    }
}

fn failures(graded: &Graded) -> Vec<String> {
    if let Some(message) = graded.compile_error() {
        return vec![message.to_owned()];
    }
    let listed = graded.failures().take(FAILURES_LISTED);
    listed.map(|it| format!("{} {}: {}", it.verdict, it.case, it.first_line_of_message())).collect()
}

fn folded(summary: &str, lines: &[String]) -> Markup {
    html! {
        details {
            summary { (text::visible(summary)) }
            pre { (text::visible_lines(lines.join("\n"))) }
        }
    }
}
