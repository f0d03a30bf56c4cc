//! Describes a mismatch for a reader: its line and column, and a few lines around it.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::Mismatch;
use super::stream::{Stream, is_space};
use crate::problem::Comparison;
use crate::text;

/// How much is kept on each side of the mismatch.
const KEPT_BYTES: usize = 4096;
const CONTEXT_LINES: usize = 2;
const CHANGED_LINES: usize = 3;
const LINE_WIDTH: usize = 72;
/// How much of a long line is shown before the mismatch.
const LEAD_BYTES: usize = 40;

/// All its text is inert.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub summary: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffLine {
    /// `-` for a line of the answer, `+` for one of the output, and a space for one of both.
    pub sign: char,
    pub number: u64,
    pub text: String,
}

/// The surroundings of one place in a stream.
struct Excerpt {
    /// The place's line and column, from 1.
    line: u64,
    column: u64,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Excerpt {
    fn read(mut reader: impl Read, offset: u64) -> io::Result<Self> {
        let (mut line, mut column, mut before) = (1, 1, Vec::new());
        let mut leading = reader.by_ref().take(offset);
        let mut stream = Stream::new(&mut leading);
        while let window @ [_, ..] = stream.window(1)? {
            line += memchr::memchr_iter(b'\n', window).count() as u64;
            let line_start = memchr::memrchr(b'\n', window).map(|end| end + 1);
            let characters = window[line_start.unwrap_or(0)..]
                .iter()
                .filter(|&&byte| byte & 0xc0 != 0x80)
                .count();
            column = characters as u64 + if line_start.is_some() { 1 } else { column };
            before.extend_from_slice(&window[window.len().saturating_sub(KEPT_BYTES)..]);
            before.drain(..before.len().saturating_sub(KEPT_BYTES));
            let count = window.len();
            stream.consume(count);
        }
        let mut after = Vec::new();
        reader.take(KEPT_BYTES as u64).read_to_end(&mut after)?;
        Ok(Self { line, column, before, after })
    }

    /// The part of the place's line that comes before it.
    fn lead(&self) -> &[u8] {
        &self.before[memchr::memrchr(b'\n', &self.before).map_or(0, |end| end + 1)..]
    }

    /// The word that the place is in, if the mismatch is in a word.
    fn word(&self, joins_lead: bool) -> Option<String> {
        let start =
            self.before.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
        let lead = if joins_lead { &self.before[start..] } else { &[] };
        let rest = self.after.split(|&byte| is_space(byte)).next().unwrap_or_default();
        let cut = lead.len().saturating_sub(24);
        let word = text::clip(&text::visible([&lead[cut..], rest].concat()), 48);
        (!word.is_empty()).then(|| format!("\"{}{word}\"", if cut > 0 { "…" } else { "" }))
    }

    /// What stands at the place. `in_word` says that the other stream has a word going on there.
    fn describe(&self, whole: &str, in_word: bool) -> String {
        self.word(in_word).unwrap_or_else(|| match self.after.first() {
            None => format!("the end of the {whole}"),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(&other) => format!("\"{}\"", text::visible([other])),
        })
    }

    /// The place's line and those after it, with their line ends.
    fn lines(&self) -> Vec<Vec<u8>> {
        let lead = self.lead();
        let cut =
            if lead.len() > LINE_WIDTH - LEAD_BYTES / 2 { lead.len() - LEAD_BYTES } else { 0 };
        let mark = if cut > 0 { "…" } else { "" };
        let text = [mark.as_bytes(), &lead[cut..], &self.after].concat();
        text.split_inclusive(|&byte| byte == b'\n')
            .take(4 * CHANGED_LINES)
            .map(<[u8]>::to_vec)
            .collect()
    }
}

/// A line without its line feed, with spaces at its end made visible.
fn show(line: &[u8]) -> String {
    let shown = text::visible(line.strip_suffix(b"\n").unwrap_or(line));
    let trimmed = shown.trim_end_matches(' ');
    text::clip(&(trimmed.to_owned() + &"·".repeat(shown.len() - trimmed.len())), LINE_WIDTH)
}

impl Difference {
    /// Reads both streams again, up to a little past the mismatch.
    pub fn describe(
        mismatch: &Mismatch,
        comparison: Comparison,
        output: impl Read,
        answer: impl Read,
    ) -> io::Result<Self> {
        let found = Excerpt::read(output, mismatch.output_offset)?;
        let expected = Excerpt::read(answer, mismatch.answer_offset)?;
        let in_word =
            [&found, &expected].map(|side| side.after.first().is_some_and(|&byte| !is_space(byte)));
        let has_ended = |side: &Excerpt| {
            side.after.is_empty() && side.before.last().is_none_or(|&byte| is_space(byte))
        };
        // Where one has ended and the other has moved on to its next word, they share no word.
        let shares_lead = in_word.contains(&true) && found.before.last() == expected.before.last();
        let (wanted, got) =
            (expected.describe("output", shares_lead), found.describe("output", shares_lead));
        let summary = if mismatch.output_offset == 0 && has_ended(&found) {
            format!("the output is empty; expected {wanted}")
        } else {
            let reason =
                mismatch.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
            format!(
                "line {}, column {}: expected {wanted}, found {got}{reason}",
                found.line, found.column
            )
        };
        Ok(Self { summary, lines: diff(&expected, &found, comparison) })
    }
}

fn diff(expected: &Excerpt, found: &Excerpt, comparison: Comparison) -> Vec<DiffLine> {
    let minds_spaces = !matches!(comparison, Comparison::Lines);
    let prepare = |side: &Excerpt| -> Vec<Vec<u8>> {
        let trim = |line: Vec<u8>| if minds_spaces { line } else { line.trim_ascii_end().to_vec() };
        side.lines().into_iter().map(trim).collect()
    };
    let (old, new) = (prepare(expected), prepare(found));

    let earlier = &found.before[..found.before.len() - found.lead().len()];
    let context = earlier.split_inclusive(|&byte| byte == b'\n').rev().take(CONTEXT_LINES).zip(1..);
    let line = |sign, number, text: &[u8]| DiffLine { sign, number, text: show(text) };
    let mut lines: Vec<_> =
        context.map(|(text, back)| line(' ', found.line - back, text.trim_ascii_end())).collect();
    lines.reverse();

    // Only where lines are compared as text does a line that differs after the first mean anything.
    let first_change = match comparison {
        Comparison::Lines | Comparison::Exact => {
            similar::capture_diff_slices(Algorithm::Myers, &old, &new)
                .first()
                .map(|change| change.as_tag_tuple())
        }
        _ => None,
    };
    let (removed, added) = match first_change {
        Some((tag, removed, added)) if tag != DiffTag::Equal => (removed.len(), added.len()),
        _ => (1, 1),
    };
    for (sign, side, texts, count) in [('-', expected, &old, removed), ('+', found, &new, added)] {
        let changed = (side.line..).zip(texts).take(count.min(CHANGED_LINES));
        lines.extend(changed.map(|(number, text)| line(sign, number, text)));
    }
    if let Some(next) = new
        .get(added)
        .filter(|&next| old.get(removed) == Some(next) && added.max(removed) <= CHANGED_LINES)
    {
        lines.push(line(' ', found.line + added as u64, next));
    }
    lines
}
