//! Warns of stray white space in the cases, which some ways of reading an input trip over.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::findings::Findings;
use super::lax_validator::Flaw;
use crate::model::Problem;
use crate::{files, text};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stray {
    ByteOrderMark,
    CarriageReturn,
    Tab,
    DoubledSpace,
    SpaceAtLineStart,
    SpaceAtLineEnd,
    BlankLineAtEnd,
    NoFinalNewline,
}

impl Stray {
    fn advice(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "remove the byte-order mark",
            Self::CarriageReturn => "change the CRLF line ends to LF",
            Self::Tab => "change the tabs to spaces",
            Self::DoubledSpace => "remove the doubled spaces",
            Self::SpaceAtLineStart => "remove the spaces at the starts of lines",
            Self::SpaceAtLineEnd => "remove the spaces at the ends of lines",
            Self::BlankLineAtEnd => "remove the blank lines at the end",
            Self::NoFinalNewline => "add a final newline",
        }
    }

    /// An answer may be a picture or a table, so it is held to less than an input.
    fn matters_in_answers(self) -> bool {
        matches!(self, Self::ByteOrderMark | Self::CarriageReturn | Self::NoFinalNewline)
    }

    /// If it may be part of the format, as in a maze or a line of text, this is the flaw that a validator
    /// rejects if it has given thought to that.
    fn related_flaw(self) -> Option<Flaw> {
        match self {
            Self::Tab | Self::DoubledSpace | Self::SpaceAtLineStart => Some(Flaw::DoubledSpaces),
            Self::SpaceAtLineEnd => Some(Flaw::SpacesAtLineEnds),
            Self::BlankLineAtEnd => Some(Flaw::BlankLineAtEnd),
            Self::ByteOrderMark | Self::CarriageReturn | Self::NoFinalNewline => None,
        }
    }
}

/// Warns of each kind of stray white space. The validators are known to reject the `rejected` flaws.
/// If they mind spaces, then those that they let pass in many inputs are meant.
pub fn check(problem: &Problem, rejected: &[Flaw], findings: &mut Findings) -> Result<()> {
    let mut files_by_stray: BTreeMap<Stray, Vec<String>> = BTreeMap::new();
    for case in problem.ready_cases() {
        for stray in strays_in_file(&case.input)? {
            files_by_stray.entry(stray).or_default().push(case.name.clone());
        }
        // A reference's own output is not the setter's to edit.
        let Some(answer) = case.answer.as_ref().filter(|_| case.generation.is_none()) else {
            continue;
        };
        for stray in strays_in_file(answer)?.into_iter().filter(|it| it.matters_in_answers()) {
            files_by_stray.entry(stray).or_default().push(format!("the answer of {}", case.name));
        }
    }
    for (stray, names) in files_by_stray {
        let is_common = names.len() * 4 > problem.cases.len();
        let is_minded = stray.related_flaw().is_some_and(|flaw| rejected.contains(&flaw));
        if !(is_minded && is_common) {
            findings.warn(format!("{}: {}", stray.advice(), text::some_of(&names)));
        }
    }
    Ok(())
}

fn strays_in_file(path: &Path) -> Result<BTreeSet<Stray>> {
    strays_in(files::open(path)?).with_context(|| files::cannot_read(path))
}

/// Reads `content` once, in constant memory. A file that is no text has no strays.
fn strays_in(content: impl Read) -> io::Result<BTreeSet<Stray>> {
    let mut reader = BufReader::new(content);
    let mut strays = BTreeSet::new();
    if reader.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        strays.insert(Stray::ByteOrderMark);
    }
    // These are the last two bytes, apart from carriage returns.
    let (mut second_last, mut last) = (None, None);
    while !reader.fill_buf()?.is_empty() {
        for &byte in reader.buffer() {
            if byte == 0 {
                return Ok(BTreeSet::new());
            }
            if byte <= b' ' {
                strays.extend(stray_at(byte, last));
            }
            if byte != b'\r' {
                (second_last, last) = (last, Some(byte));
            }
        }
        reader.consume(reader.buffer().len());
    }
    match (second_last, last) {
        (Some(b'\n'), Some(b'\n')) => _ = strays.insert(Stray::BlankLineAtEnd),
        (_, Some(b'\n') | None) => {}
        (_, Some(_)) => _ = strays.insert(Stray::NoFinalNewline),
    }
    Ok(strays)
}

fn stray_at(byte: u8, before: Option<u8>) -> Option<Stray> {
    match (before, byte) {
        (_, b'\r') => Some(Stray::CarriageReturn),
        (_, b'\t') => Some(Stray::Tab),
        (Some(b' '), b' ') => Some(Stray::DoubledSpace),
        (Some(b'\n') | None, b' ') => Some(Stray::SpaceAtLineStart),
        (Some(b' '), b'\n') => Some(Stray::SpaceAtLineEnd),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Stray::*;
    use super::*;

    #[test]
    fn each_kind_is_found_and_clean_text_has_none() {
        let table: [(&str, &[Stray]); 9] = [
            ("", &[]),
            ("1 2\n\n3\n", &[]),
            ("\u{feff}1\n", &[ByteOrderMark]),
            ("3 4\r\n1   2", &[CarriageReturn, DoubledSpace, NoFinalNewline]),
            ("1 \r\n\r\n", &[CarriageReturn, SpaceAtLineEnd, BlankLineAtEnd]),
            ("1\t2\n", &[Tab]),
            (" 1\n", &[SpaceAtLineStart]),
            ("1\n 2\n", &[SpaceAtLineStart]),
            ("\r  \0", &[]),
        ];
        for (text, expected) in table {
            assert_eq!(Vec::from_iter(strays_in(text.as_bytes()).unwrap()), expected, "{text:?}");
        }
    }
}
