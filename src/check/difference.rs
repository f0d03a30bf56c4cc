//! Describes a mismatch for a reader: its line and column, and a few lines around it.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::compared::Mismatch;
use super::excerpt::Excerpt;
use super::line_diff::{Change, leading_change};
use crate::model::Comparison;
use crate::text;

/// How many lines are shown before the mismatch.
const CONTEXT_LINES: usize = 2;
/// The most lines that are shown as removed, and the most that are shown as added.
const MAX_CHANGED_LINES: usize = 3;
/// How many lines of each stream are searched for the point where the two agree again.
const COMPARED_LINES: usize = 4 * MAX_CHANGED_LINES;
const LINE_CHARACTERS: usize = 72;

/// A mismatch in words and as a diff. All its text is safe to print: see [`text::visible`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub summary: String,
    pub lines: Vec<DiffLine>,
}

/// One line of a diff.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    /// `-` for a line of the answer, `+` for one of the output, and a space for one of both.
    pub sign: char,
    /// The line's number, from 1. A line of both has its number in the output.
    pub number: u64,
    pub text: String,
}

impl Difference {
    /// Describes `mismatch` by reading both streams again, up to a little past it.
    pub fn describe(
        mismatch: &Mismatch,
        comparison: Comparison,
        output: impl Read,
        answer: impl Read,
    ) -> io::Result<Self> {
        let found = Excerpt::read(output, mismatch.output_offset)?;
        let expected = Excerpt::read(answer, mismatch.answer_offset)?;
        let mut lines = context_lines(&found);
        lines.extend(changed_lines(&found, &expected, comparison));
        Ok(Self { summary: summarize(mismatch, &found, &expected), lines })
    }
}

impl DiffLine {
    /// Shows `line` without its line feed, and with the spaces at its end made visible.
    fn new(sign: char, number: u64, line: &[u8]) -> Self {
        let visible = text::visible(line.strip_suffix(b"\n").unwrap_or(line));
        let trimmed = visible.trim_end_matches(' ');
        let dots = "·".repeat(visible.len() - trimmed.len());
        Self { sign, number, text: text::clip(&format!("{trimmed}{dots}"), LINE_CHARACTERS) }
    }
}

/// One line that says where the mismatch is, what was expected there, and what was found.
fn summarize(mismatch: &Mismatch, found: &Excerpt, expected: &Excerpt) -> String {
    // Where one stream has ended and the other has moved on to its next word, they share no word.
    let is_in_shared_word = (found.is_at_word() || expected.is_at_word())
        && found.previous_byte() == expected.previous_byte();
    let describe =
        if is_in_shared_word { Excerpt::describe_whole_word } else { Excerpt::describe_from_place };
    if mismatch.output_offset == 0 && found.is_at_end() {
        return format!("the output is empty; expected {}", describe(expected));
    }
    let place = format!("line {}, column {}", found.line, found.column);
    let summary = format!("{place}: expected {}, found {}", describe(expected), describe(found));
    match &mismatch.reason {
        Some(reason) => format!("{summary} ({reason})"),
        None => summary,
    }
}

/// The output's last lines before the one with the mismatch.
fn context_lines(found: &Excerpt) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    for (distance, line) in (1..).zip(found.earlier_lines().take(CONTEXT_LINES)) {
        lines.push(DiffLine::new(' ', found.line - distance, line.trim_ascii_end()));
    }
    lines.reverse();
    lines
}

/// The answer's lines at the mismatch, then the output's, then the line at which they agree again
/// if that comes next.
fn changed_lines(found: &Excerpt, expected: &Excerpt, comparison: Comparison) -> Vec<DiffLine> {
    let answer_lines = compared_lines(expected, comparison);
    let output_lines = compared_lines(found, comparison);
    // Only where lines are compared as text does a line that differs after the first mean anything.
    let change = match comparison {
        Comparison::Lines | Comparison::Exact => leading_change(&answer_lines, &output_lines),
        Comparison::WhiteDiff | Comparison::Tokens(_) | Comparison::Testlib(_) => None,
    };
    let Change { removed, added } = change.unwrap_or(Change { removed: 1, added: 1 });

    let mut lines = Vec::new();
    for (number, line) in (expected.line..).zip(&answer_lines).take(removed.min(MAX_CHANGED_LINES))
    {
        lines.push(DiffLine::new('-', number, line));
    }
    for (number, line) in (found.line..).zip(&output_lines).take(added.min(MAX_CHANGED_LINES)) {
        lines.push(DiffLine::new('+', number, line));
    }
    let is_change_shown_whole = removed.max(added) <= MAX_CHANGED_LINES;
    if is_change_shown_whole
        && let Some(next_line) = output_lines.get(added)
        && answer_lines.get(removed) == Some(next_line)
    {
        lines.push(DiffLine::new(' ', found.line + added as u64, next_line));
    }
    lines
}

/// The lines from the mismatch on. The checker `lines` ignores their ends, so for it they are cut.
fn compared_lines(excerpt: &Excerpt, comparison: Comparison) -> Vec<Vec<u8>> {
    let mut lines = excerpt.lines_from_place(COMPARED_LINES);
    if comparison == Comparison::Lines {
        for line in &mut lines {
            line.truncate(line.trim_ascii_end().len());
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_line_is_shown_between_its_neighbours() {
        let mismatch = Mismatch { output_offset: 6, answer_offset: 6, reason: None };
        let output = "a\nb\nc\ne\nf\n".as_bytes();
        let answer = "a\nb\nc\nd\ne\nf\n".as_bytes();
        let difference =
            Difference::describe(&mismatch, Comparison::Lines, output, answer).unwrap();
        assert_eq!(difference.summary, "line 4, column 1: expected \"d\", found \"e\"");
        let shown: Vec<String> = difference
            .lines
            .iter()
            .map(|line| format!("{}{} {}", line.sign, line.number, line.text))
            .collect();
        assert_eq!(shown, [" 2 b", " 3 c", "-4 d", " 4 e"]);
    }

    #[test]
    fn a_line_is_stored_in_reports_with_its_trailing_spaces_visible() {
        let json = serde_json::to_string(&DiffLine::new('+', 7, b"1 2  \n")).unwrap();
        assert_eq!(json, r#"{"sign":"+","number":7,"text":"1 2··"}"#);
    }
}
