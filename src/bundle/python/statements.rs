//! Splits a file's tokens into statements, and works out when each of them runs.

use std::ops::Range;

use super::tokens::Token;

/// The words that always open a block. `match` and `case` may also be ordinary names.
const BLOCK_KEYWORDS: [&str; 12] = [
    "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class",
    "async",
];

/// When a statement runs, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    Always,
    /// Under a condition, in a loop, or where an error may be caught.
    Maybe,
    /// In the body of a function or a class.
    InDefinition,
    /// Under `if TYPE_CHECKING:`, or in the `__main__` block of a library.
    Never,
}

/// A simple statement, or the header of a block with its colon.
pub struct Statement {
    /// Indices into the file's tokens. The range is never empty.
    pub tokens: Range<usize>,
    /// How many blocks are around it.
    pub depth: usize,
    /// The index of the statement that opens the innermost of those blocks.
    pub header: Option<usize>,
    pub runs: Runs,
}

/// A block that later lines may still belong to.
struct OpenBlock {
    /// The index of the statement that opens it, and the indentation of that.
    header: usize,
    indentation: usize,
    is_match: bool,
}

/// The statements of a file. `is_main` says whether the file starts the program.
pub fn statements(tokens: &[Token], is_main: bool) -> Vec<Statement> {
    let mut statements = split(tokens);
    let is_type_checking_false = is_type_checking_false(tokens, &statements);
    for index in 0..statements.len() {
        let Some(header) = statements[index].header else { continue };
        let Statement { tokens: range, runs, .. } = &statements[header];
        let body_runs = when_body_runs(&tokens[range.clone()], is_main, is_type_checking_false);
        statements[index].runs = body_runs.max(*runs);
    }
    statements
}

/// The statements, each marked as if it always ran.
fn split(tokens: &[Token]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut blocks: Vec<OpenBlock> = Vec::new();
    let mut start = 0;
    for line in tokens.chunk_by(|_, next| next.indentation.is_none()) {
        let indentation = line[0].indentation.unwrap_or(0);
        blocks.truncate(blocks.partition_point(|block| block.indentation < indentation));
        let is_in_match = blocks.last().is_some_and(|block| block.is_match);
        let (header, body) = line.split_at(length_of_header(line, is_in_match));
        if !header.is_empty() {
            statements.push(statement_in(&blocks, start..start + header.len()));
            let is_match = header[0].is("match");
            blocks.push(OpenBlock { header: statements.len() - 1, indentation, is_match });
        }
        let mut at = start + header.len();
        for simple in body.split(|token| token.is(";")) {
            if !simple.is_empty() {
                statements.push(statement_in(&blocks, at..at + simple.len()));
            }
            at += simple.len() + 1;
        }
        start += line.len();
    }
    statements
}

fn statement_in(blocks: &[OpenBlock], tokens: Range<usize>) -> Statement {
    let header = blocks.last().map(|block| block.header);
    Statement { tokens, depth: blocks.len(), header, runs: Runs::Always }
}

/// How many tokens of a logical line open a block. That is 0 if the line opens none. A line that
/// lies directly in a `match` is a `case`, and so always opens one.
fn length_of_header(line: &[Token], is_in_match: bool) -> usize {
    if line[line.len() - 1].is(":") {
        return line.len();
    }
    if !is_in_match && !BLOCK_KEYWORDS.contains(&line[0].text.as_str()) {
        return 0;
    }
    let mut open_lambdas = 0;
    for (index, token) in line.iter().enumerate().filter(|(_, token)| token.nesting == 0) {
        if token.is("lambda") {
            open_lambdas += 1;
        } else if token.is(":") && !line[index + 1].is("=") {
            if open_lambdas == 0 {
                return index + 1;
            }
            open_lambdas -= 1;
        }
    }
    0
}

fn when_body_runs(header: &[Token], is_main: bool, is_type_checking_false: bool) -> Runs {
    if opens_main_block(header) {
        return if is_main { Runs::Always } else { Runs::Never };
    }
    match plain_words(header)[..] {
        ["if", "TYPE_CHECKING", ":"] | ["if", "typing", ".", "TYPE_CHECKING", ":"]
            if is_type_checking_false =>
        {
            Runs::Never
        }
        ["def" | "class", ..] | ["async", "def", ..] => Runs::InDefinition,
        _ => Runs::Maybe,
    }
}

/// Whether `header` is `if __name__ == "__main__":`.
pub fn opens_main_block(header: &[Token]) -> bool {
    matches!(
        plain_words(header)[..],
        ["if", "__name__", "=", "=", "__main__", ":"]
            | ["if", "__main__", "=", "=", "__name__", ":"]
    )
}

/// Whether the file takes `TYPE_CHECKING` from `typing` or sets it to `False`, and does nothing
/// else that could give it a value.
fn is_type_checking_false(tokens: &[Token], statements: &[Statement]) -> bool {
    let mut is_false = false;
    for statement in statements {
        let tokens = &tokens[statement.tokens.clone()];
        let is_mentioned = tokens.iter().any(|token| token.is("TYPE_CHECKING"));
        if !is_mentioned && !tokens[0].is("from") {
            continue;
        }
        match plain_words(tokens)[..] {
            ["from", "typing" | "typing_extensions", "import", "*"] => is_false = true,
            _ if !is_mentioned => {}
            ["from", "typing" | "typing_extensions", ..]
            | ["if", "typing", ".", ..]
            | ["TYPE_CHECKING", "=", "False"]
            | ["TYPE_CHECKING", ":", "bool", "=", "False"] => is_false = true,
            ["if" | "elif", ..] => {}
            _ => return false,
        }
    }
    is_false
}

/// The texts of `tokens`, without round brackets and without the quotes of strings.
fn plain_words(tokens: &[Token]) -> Vec<&str> {
    let words = tokens.iter().filter(|token| !token.is("(") && !token.is(")"));
    words.map(|token| token.content().unwrap_or(&token.text)).collect()
}

#[cfg(test)]
mod tests {
    use super::Runs::{Always, InDefinition, Maybe, Never};
    use super::*;
    use crate::bundle::python::tokens::tokens;

    fn when_each_runs(source: &str) -> Vec<Runs> {
        statements(&tokens(source.as_bytes()), false).iter().map(|it| it.runs).collect()
    }

    #[test]
    fn a_statement_runs_as_its_blocks_allow() {
        let cases: [(&str, &[Runs]); 7] = [
            ("a; b\nc = (1,\n2)", &[Always; 3]),
            ("try: a; b\nexcept E:\n\tc\nd", &[Always, Maybe, Maybe, Always, Maybe, Always]),
            ("def f(a: int):\n  if x := 1: b\nc", &[Always, InDefinition, InDefinition, Always]),
            ("if __name__ == '__main__':\n  a\nelse:\n  b", &[Always, Never, Always, Maybe]),
            ("if lambda: 0: a\nx: int = 1", &[Always, Maybe, Always]),
            ("match a:\n  case {1: b}: c; d", &[Always, Maybe, Maybe, Maybe]),
            ("case: int = 1; match[0]: int = 2", &[Always; 2]),
        ];
        for (source, expected) in cases {
            assert_eq!(when_each_runs(source), expected, "{source}");
        }
    }

    #[test]
    fn type_checking_is_false_only_if_the_file_shows_that() {
        let cases = [
            ("from typing import Any, TYPE_CHECKING\nif TYPE_CHECKING: a", Never),
            ("from typing import *\nif TYPE_CHECKING: a", Never),
            ("import typing\nif typing.TYPE_CHECKING: a", Never),
            ("TYPE_CHECKING = False\nif TYPE_CHECKING: a", Never),
            ("TYPE_CHECKING = True\nif TYPE_CHECKING: a", Maybe),
            ("from typing import *\nTYPE_CHECKING = 1\nif TYPE_CHECKING: a", Maybe),
            ("typing.TYPE_CHECKING = True\nif typing.TYPE_CHECKING: a", Maybe),
            ("from settings import TYPE_CHECKING\nif TYPE_CHECKING: a", Maybe),
            ("from settings import *\nif TYPE_CHECKING: a", Maybe),
        ];
        for (source, expected) in cases {
            assert_eq!(when_each_runs(source).last(), Some(&expected), "{source}");
        }
    }
}
