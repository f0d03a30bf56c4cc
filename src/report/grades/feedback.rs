//! A page for each student.
//!
//! A program can copy a secret input into its output, its standard error, its exit status or even
//! its running time, and a checker may quote the answer. So of the secret cases, a page has nothing
//! but how many got each verdict.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use maud::{Markup, html};

use super::words::{count_verdicts, show_grade, show_out_of};
use crate::files;
use crate::grade::{Cell, Column, Graded, Obstacle, Row, Sheet};
use crate::model::Verdict;
use crate::report::explanation::Explanation;
use crate::report::files::{document, explanation_block, is_own_page};
use crate::results::CaseResult;
use crate::text::{self, count_of};

/// Characters that some system does not allow in a file's name.
const FORBIDDEN_IN_NAMES: &str = "/\\:*?\"<>|";
const MAX_NAME_BYTES: usize = 200;

/// Writes each student's page into `folder`. It replaces no file but a page that judge has written.
pub fn write_feedback(sheet: &Sheet, folder: &Path) -> Result<()> {
    let mut taken = HashSet::new();
    let mut in_the_way = Vec::new();
    for row in &sheet.rows {
        let path = folder.join(format!("{}.html", stem_for(&row.student, &mut taken)));
        if path.symlink_metadata().is_ok() && !is_own_page(&path) {
            in_the_way.push(text::path(&path));
        } else {
            files::replace_entry(&path, render(row, &sheet.columns).as_bytes())?;
        }
    }
    ensure!(
        in_the_way.is_empty(),
        "some feedback was not written, since other files are in its place: {}; move them",
        text::some_of(&in_the_way)
    );
    Ok(())
}

/// A file's stem for `student` that differs from all that are `taken`, in any letter case.
fn stem_for(student: &str, taken: &mut HashSet<String>) -> String {
    let kept = &student[..student.floor_char_boundary(MAX_NAME_BYTES)];
    let mut stem = kept.replace(|it: char| it.is_control() || FORBIDDEN_IN_NAMES.contains(it), "_");
    while !taken.insert(stem.to_lowercase()) {
        stem.push('+');
    }
    stem
}

fn render(row: &Row, columns: &[Column]) -> String {
    let student = text::visible(&row.student);
    let full_total = columns.iter().map(|column| column.full_score).sum();
    let body = html! {
        h1 { (student) ": " (show_out_of(row.total(), full_total)) }
        @for note in &row.notes { p.unsure { (text::visible(note)) } }
        @if !row.other_files.is_empty() {
            p { "These files are no programs: " (text::some_of(&row.other_files)) }
        }
        @for (cell, column) in row.cells.iter().zip(columns) { (problem_section(cell, column)) }
        p {
            br;
            "AC means accepted, WA a wrong answer, TLE too slow, MLE too much memory, OLE too much "
            "output, and RE a crash."
        }
    };
    document(&format!("feedback for {student}"), body)
}

fn problem_section(cell: &Cell, column: &Column) -> Markup {
    let name = text::visible(column.title.as_ref().unwrap_or(&column.id));
    html! {
        @match cell {
            Cell::Missing => {
                h2 { (name) }
                p { "No program is named after " code { (text::visible(&column.id)) } "." }
            },
            Cell::Ungraded(Obstacle::Files(reason)) => {
                h2 { (name) ": not graded" }
                p.unsure { (text::visible(reason)) }
            },
            Cell::Ungraded(Obstacle::Judging(_) | Obstacle::Problem) => {
                h2 { (name) ": not graded" }
                p.unsure { "Your program could not be judged. Your teacher has the reason." }
            },
            Cell::Graded(graded) => {
                h2 { (name) ": " (show_out_of(graded.score, column.full_score)) }
                (results_of(graded, column))
            },
        }
    }
}

fn results_of(graded: &Graded, column: &Column) -> Markup {
    let file = text::visible(&graded.file);
    if let Some(message) = graded.compile_error() {
        return html! {
            p { code { (file) } " does not compile:" }
            pre { (text::visible_lines(message)) }
        };
    }
    let (samples, secret): (Vec<&CaseResult>, Vec<&CaseResult>) =
        graded.results.iter().partition(|result| column.samples.contains(&result.case));
    html! {
        p { "The program is " code { (file) } "." }
        @if !graded.subtasks.is_empty() {
            table.ranking {
                tr { th { "subtask" } th { "points" } th { "of" } th { "verdict" } }
                @for subtask in &graded.subtasks {
                    tr {
                        td { (text::visible(&subtask.name)) }
                        td { (show_grade(subtask.score)) }
                        td { (subtask.best_score.map(show_grade).unwrap_or_default()) }
                        td { (verdict_mark(subtask.verdict)) }
                    }
                }
            }
        }
        @for result in samples {
            div { (verdict_mark(result.verdict)) " " (text::visible(&result.case)) }
            @if result.verdict.is_failure() { (explanation_block(&Explanation::of_result(result))) }
        }
        @if !secret.is_empty() {
            div { (count_of(secret.len(), "secret case")) ": " (count_verdicts(secret)) }
        }
    }
}

fn verdict_mark(verdict: Verdict) -> Markup {
    html! { b class=(if verdict.is_failure() { "bad" } else { "good" }) { (verdict.code()) } }
}
