//! One Python file as tokens and statements, and the questions that can be asked of its text.

use std::collections::HashMap;
use std::ops::Range;

use super::statements::{Runs, Statement, statements};
use super::tokens::{Kind, Token, tokens};

pub struct Code {
    /// The source, with every line ended by `\n` alone.
    pub source: Vec<u8>,
    pub tokens: Vec<Token>,
    pub statements: Vec<Statement>,
    /// For each name in the code that may run, the index of its first token.
    first_uses: HashMap<String, usize>,
}

/// The size of what has to stay at the top of a file: the `#!` line, the encoding, the docstring and
/// the imports from `__future__`.
pub struct Opening {
    pub statements: usize,
    pub bytes: usize,
}

impl Code {
    /// Reads `source`, which need not be valid. `is_main` says whether it starts the program.
    pub fn new(source: &[u8], is_main: bool) -> Self {
        let source = with_plain_line_ends(source);
        let tokens = tokens(&source);
        let statements = statements(&tokens, is_main);
        let mut first_uses = HashMap::new();
        let live = statements.iter().filter(|statement| statement.runs != Runs::Never);
        for index in live.flat_map(|statement| statement.tokens.clone()) {
            if tokens[index].kind == Kind::Name && !first_uses.contains_key(&tokens[index].text) {
                first_uses.insert(tokens[index].text.clone(), index);
            }
        }
        Self { source, tokens, statements, first_uses }
    }

    pub fn tokens_of(&self, statement: &Statement) -> &[Token] {
        &self.tokens[statement.tokens.clone()]
    }

    pub fn bytes_of(&self, statement: &Statement) -> Range<usize> {
        let tokens = self.tokens_of(statement);
        tokens[0].bytes.start..tokens[tokens.len() - 1].bytes.end
    }

    /// The headers of the blocks around `statement`, from the innermost outwards.
    pub fn headers_around(&self, statement: &Statement) -> impl Iterator<Item = &Statement> {
        let indices = std::iter::successors(statement.header, |&it| self.statements[it].header);
        indices.map(|index| &self.statements[index])
    }

    /// Whether `statement` is a string alone, which does nothing when it runs.
    pub fn is_docstring(&self, statement: &Statement) -> bool {
        self.tokens_of(statement).iter().all(|it| it.kind == Kind::Text && !it.is_formatted())
    }

    /// The tokens of the statements that may run, apart from docstrings.
    pub fn live_statements(&self) -> impl Iterator<Item = &[Token]> {
        let live = self.statements.iter().filter(|it| it.runs != Runs::Never);
        live.filter(|it| !self.is_docstring(it)).map(|it| self.tokens_of(it))
    }

    /// The first of the tokens that may run and are one of `names`.
    pub fn find(&self, names: &[&str]) -> Option<&Token> {
        let first = names.iter().filter_map(|&name| self.first_uses.get(name)).min()?;
        Some(&self.tokens[*first])
    }

    pub fn mentions(&self, names: &[&str]) -> bool {
        self.find(names).is_some()
    }

    /// The contents of the string literals that may run.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.live_statements().flatten().filter_map(Token::content)
    }

    /// The `#!` line and the line that declares an encoding, if the source starts with such.
    pub fn magic_lines(&self) -> &[u8] {
        let (mut end, mut length) = (0, 0);
        for line in self.source.split_inclusive(|&byte| byte == b'\n').take(2) {
            if !matches!(line.trim_ascii_start(), [] | [b'#', ..]) {
                break;
            }
            end += line.len();
            if (end == line.len() && line.starts_with(b"#!")) || encoding_in(line).is_some() {
                length = end;
            }
        }
        &self.source[..length]
    }

    pub fn opening(&self) -> Opening {
        let has_docstring = self.statements.first().is_some_and(|it| self.is_docstring(it));
        let mut count = usize::from(has_docstring);
        count += self.statements[count..].iter().take_while(|it| self.is_future_import(it)).count();
        let bytes = match (self.statements[..count].last(), self.statements.get(count)) {
            (None, _) => self.magic_lines().len(),
            // The next statement is on the same line, after a semicolon.
            (_, Some(next)) if self.tokens_of(next)[0].indentation.is_none() => {
                self.bytes_of(next).start
            }
            (Some(last), _) => {
                let end = self.bytes_of(last).end;
                end + memchr::memchr(b'\n', &self.source[end..]).map_or(0, |offset| offset + 1)
            }
        };
        Opening { statements: count, bytes }
    }

    fn is_future_import(&self, statement: &Statement) -> bool {
        matches!(self.tokens_of(statement), [from, module, ..] if from.is("from") && module.is("__future__"))
    }

    /// Whether the source is valid UTF-8, and declares no other encoding.
    pub fn is_utf8(&self) -> bool {
        let declared = encoding_in(self.magic_lines());
        str::from_utf8(&self.source).is_ok() && declared.is_none_or(|name| name.starts_with("utf8"))
    }
}

/// The encoding that a comment declares, in lower case and without hyphens or underscores.
fn encoding_in(comment: &[u8]) -> Option<String> {
    let comment = String::from_utf8_lossy(comment);
    let (_, after) = comment.split_once("coding:").or_else(|| comment.split_once("coding="))?;
    Some(after.split_whitespace().next()?.to_lowercase().replace(['-', '_'], ""))
}

/// Python reads `\r\n` and `\r` as `\n`, even inside a string.
fn with_plain_line_ends(source: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(source.len() + 1);
    for (index, &byte) in source.iter().enumerate() {
        if byte != b'\r' {
            plain.push(byte);
        } else if source.get(index + 1) != Some(&b'\n') {
            plain.push(b'\n');
        }
    }
    if plain.last().is_some_and(|&last| last != b'\n') {
        plain.push(b'\n');
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_must_come_first_stays_first() {
        let cases = [
            ("", "# Notes.\n"),
            ("#!/bin/pypy\n# coding: utf-8\n", "# Notes.\n"),
            ("'Doc.'\n\nfrom __future__ import (\n  annotations)  # Why.\n", "'Text.'\n"),
            ("from __future__ import annotations; ", ""),
        ];
        for (first, rest) in cases {
            let code = Code::new(format!("{first}{rest}import a\n").as_bytes(), true);
            assert_eq!(code.opening().bytes, first.len(), "{first}");
        }
    }
}
