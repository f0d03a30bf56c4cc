//! One Python file as a list of statements, each with the kind of block that it lies in.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{Kind, Token, tokens};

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
    /// Indices into [`Code::tokens`]. The range is never empty.
    pub tokens: Range<usize>,
    /// How many blocks are around it.
    pub depth: usize,
    pub runs: Runs,
}

pub struct Code {
    /// The source, with every line ended by `\n` alone.
    pub source: Vec<u8>,
    pub tokens: Vec<Token>,
    pub statements: Vec<Statement>,
    /// For each name in the code that may run, the index of its first token.
    first_uses: HashMap<String, usize>,
}

impl Code {
    /// Reads `source`, which need not be valid. `is_main` says whether it starts the program.
    pub fn new(source: &[u8], is_main: bool) -> Self {
        let source = with_plain_line_ends(source);
        let tokens = tokens(&source);
        let mut statements = Vec::new();
        // The indentation of each open block's header, and when its body runs.
        let mut blocks: Vec<(usize, Runs)> = Vec::new();
        let mut start = 0;
        for line in tokens.chunk_by(|_, next| next.indentation.is_none()) {
            let indentation = line[0].indentation.unwrap_or(0);
            blocks.truncate(blocks.partition_point(|block| block.0 < indentation));
            let (header, body) = line.split_at(length_of_header(line));
            let mut runs = blocks.last().map_or(Runs::Always, |block| block.1);
            if !header.is_empty() {
                let tokens = start..start + header.len();
                statements.push(Statement { tokens, depth: blocks.len(), runs });
                runs = runs.max(when_body_runs(header, is_main));
                blocks.push((indentation, runs));
            }
            let mut at = start + header.len();
            for simple in body.split(|token| token.is(";")) {
                if !simple.is_empty() {
                    let tokens = at..at + simple.len();
                    statements.push(Statement { tokens, depth: blocks.len(), runs });
                }
                at += simple.len() + 1;
            }
            start += line.len();
        }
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

/// How many tokens of a logical line open a block. That is 0 if the line opens none.
fn length_of_header(line: &[Token]) -> usize {
    if line[line.len() - 1].is(":") {
        return line.len();
    }
    if !BLOCK_KEYWORDS.contains(&line[0].text.as_str()) {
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

fn when_body_runs(header: &[Token], is_main: bool) -> Runs {
    let words = header.iter().filter(|token| !token.is("(") && !token.is(")"));
    let words: Vec<&str> = words.map(|token| token.content().unwrap_or(&token.text)).collect();
    match words[..] {
        ["if", "__name__", "=", "=", "__main__", ":"]
        | ["if", "__main__", "=", "=", "__name__", ":"] => {
            if is_main {
                Runs::Always
            } else {
                Runs::Never
            }
        }
        ["if", "TYPE_CHECKING", ":"] | ["if", "typing", ".", "TYPE_CHECKING", ":"] => Runs::Never,
        ["def" | "class" | "async", ..] => Runs::InDefinition,
        _ => Runs::Maybe,
    }
}

#[cfg(test)]
mod tests {
    use super::Runs::{Always, InDefinition, Maybe, Never};
    use super::*;

    #[test]
    fn a_statement_runs_as_its_blocks_allow() {
        let cases: [(&str, &[Runs]); 5] = [
            ("a; b\nc = (1,\n2)", &[Always; 3]),
            ("try: a; b\nexcept E:\n\tc\nd", &[Always, Maybe, Maybe, Always, Maybe, Always]),
            (
                "def f(a: int):\r\n  if x := 1: b\r\nc",
                &[Always, InDefinition, InDefinition, Always],
            ),
            ("if __name__ == '__main__':\n  a\nelse:\n  b", &[Always, Never, Always, Maybe]),
            ("if lambda: 0: a\nx: int = 1", &[Always, Maybe, Always]),
        ];
        for (source, expected) in cases {
            let code = Code::new(source.as_bytes(), false);
            let found: Vec<Runs> = code.statements.iter().map(|it| it.runs).collect();
            assert_eq!(found, expected, "{source}");
        }
    }
}
