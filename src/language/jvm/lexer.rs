//! Splits Java or Kotlin into tokens that know their places, and pairs their brackets.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Java,
    Kotlin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier or a keyword.
    Name,
    /// A number, a character, a string, or the part of a Kotlin string between two templates.
    Literal,
    /// One character of punctuation, or one of [`LONG_MARKS`].
    Mark,
}

const LONG_MARKS: [&str; 6] = ["...", "..", "::", "->", "==", "!="];

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub starts_line: bool,
    /// The index of the opening bracket around it. A bracket is not inside itself.
    pub around: Option<usize>,
    /// The index of its closing bracket if it is an opening one, and otherwise its own.
    pub last: usize,
}

/// A source with its tokens. Tokens are named by their indices.
pub struct Code {
    pub dialect: Dialect,
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Code {
    /// Reads `text`, which need not be valid.
    pub fn new(text: String, dialect: Dialect) -> Self {
        let mut lexer = Lexer { text: &text, dialect, at: 0, tokens: Vec::new(), open: Vec::new() };
        lexer.read_all();
        let tokens = lexer.tokens;
        Self { dialect, text, tokens }
    }

    /// The text of a token. It is empty beyond the last one.
    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// The text of the token before this one.
    pub fn before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or("", |previous| self.word(previous))
    }

    /// If round brackets close just before `index`, the text of the token before they open.
    pub fn before_brackets(&self, index: usize) -> &str {
        if self.before(index) != ")" || index < 2 {
            return "";
        }
        // The last token in the brackets knows where they open, unless they are empty.
        let inside = index - 2;
        let open = if self.word(inside) == "(" { Some(inside) } else { self.tokens[inside].around };
        open.map_or("", |open| self.before(open))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == Kind::Name)
    }

    /// The tokens from `start` to the end of the brackets around it, without those in inner brackets.
    pub fn siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        let around = self.tokens.get(start).and_then(|token| token.around);
        let all = std::iter::successors(Some(start), |&at| Some(self.tokens.get(at)?.last + 1));
        all.take_while(move |&at| self.tokens.get(at).is_some_and(|token| token.around == around))
    }

    /// The opening brackets around a token, the innermost first.
    pub fn brackets_around(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.tokens[index].around, |&open| self.tokens[open].around)
    }

    /// The parts of the dotted name that begins at `start`. Each takes up two tokens, with its dot.
    pub fn dotted_name(&self, start: usize) -> Vec<&str> {
        let mut parts = Vec::new();
        let mut at = start;
        while self.is_name(at) && (at == start || self.before(at) == ".") {
            parts.push(self.word(at));
            at += 2;
        }
        parts
    }

    /// The line of a token, where the first is 1. It takes time linear in the text before the token.
    pub fn line_number(&self, index: usize) -> usize {
        self.text[..self.tokens[index].bytes.start].matches('\n').count() + 1
    }

    pub fn bytes_of(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }
}

struct Lexer<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    tokens: Vec<Token>,
    /// What is still open, the innermost last.
    open: Vec<Open>,
}

#[derive(Clone, Copy)]
struct Open {
    token: usize,
    /// If it is the `${` of a template, the quotes of the string that goes on after it.
    quotes: Option<&'static str>,
}

impl Lexer<'_> {
    fn read_all(&mut self) {
        while let Some(first) = self.text[self.at..].chars().next() {
            let rest = &self.text[self.at..];
            if first.is_whitespace() {
                self.at += first.len_utf8();
            } else if rest.starts_with("//") {
                self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if rest.starts_with("/*") {
                self.at += length_of_comment(rest, self.dialect);
            } else if let Some(quotes) =
                ["\"\"\"", "\"", "'"].iter().find(|it| rest.starts_with(*it))
            {
                self.read_string(quotes.len(), quotes);
            } else if first == '`' {
                self.push(Kind::Name, rest[1..].find('`').map_or(1, |length| length + 2));
            } else if first.is_ascii_digit() {
                self.push(Kind::Literal, length_of_number(rest));
            } else if is_in_name(first) || first == '$' {
                self.push(
                    Kind::Name,
                    rest.find(|it| !is_in_name(it) && it != '$').unwrap_or(rest.len()),
                );
            } else {
                self.read_mark(first);
            }
        }
    }

    fn read_mark(&mut self, mark: char) {
        let closed = if ")]}".contains(mark) { self.open.pop() } else { None };
        if let Some(closed) = closed {
            if let Some(quotes) = closed.quotes {
                // A template's code counts as being in brackets.
                self.tokens[closed.token].last = self.tokens.len() - 1;
                return self.read_string(1, quotes);
            }
            self.tokens[closed.token].last = self.tokens.len();
        }
        let long = LONG_MARKS.iter().find(|long| self.text[self.at..].starts_with(*long));
        self.push(Kind::Mark, long.map_or(mark.len_utf8(), |long| long.len()));
        if "([{".contains(mark) {
            self.open.push(Open { token: self.tokens.len() - 1, quotes: None });
        }
    }

    /// Reads to the end of a string or to its next `${`, after the first `length` bytes.
    fn read_string(&mut self, mut length: usize, quotes: &'static str) {
        let is_kotlin = self.dialect == Dialect::Kotlin;
        let is_block = quotes.len() == 3;
        while let Some(first) = self.text[self.at + length..].chars().next() {
            let rest = &self.text[self.at + length..];
            let after = &rest[first.len_utf8()..];
            if rest.starts_with(quotes) && !(is_kotlin && is_block && after.starts_with(quotes)) {
                length += quotes.len();
                break;
            }
            if first == '\n' && !is_block {
                break;
            }
            length += first.len_utf8();
            if first == '\\' && !(is_kotlin && is_block) {
                length += after.chars().next().map_or(0, char::len_utf8);
            } else if first == '$' && is_kotlin && after.starts_with('{') {
                self.push(Kind::Literal, length + 1);
                self.open.push(Open { token: self.tokens.len() - 1, quotes: Some(quotes) });
                return;
            } else if first == '$' && is_kotlin && after.starts_with(is_start_of_name) {
                let name_length = after.find(|it| !is_in_name(it)).unwrap_or(after.len());
                self.push(Kind::Literal, std::mem::take(&mut length));
                self.push(Kind::Name, name_length);
            }
        }
        self.push(Kind::Literal, length);
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let previous_end = self.tokens.last().map(|token| token.bytes.end);
        self.tokens.push(Token {
            kind,
            bytes: self.at..self.at + length,
            starts_line: previous_end
                .is_none_or(|end| self.text[end..self.at].contains(['\n', '\r'])),
            around: self.open.last().map(|open| open.token),
            last: self.tokens.len(),
        });
        self.at += length;
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_start_of_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn length_of_number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |at: &usize| match bytes[*at..] {
        [b'.', next, ..] => next.is_ascii_digit(),
        _ => bytes[*at].is_ascii_alphanumeric() || bytes[*at] == b'_',
    };
    (0..bytes.len()).take_while(belongs).count()
}

/// The length of the block comment that `text` starts with. Kotlin's can be nested.
fn length_of_comment(text: &str, dialect: Dialect) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if dialect == Dialect::Kotlin => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Java, Kotlin};
    use super::*;

    #[test]
    fn only_code_has_names() {
        let cases = [
            (Java, r#"a /* /* b */ c "d\"$e" '"' f // g"#, "a c f"),
            (Java, "a \"\"\"\n b \\\"\"\" \"\"\" c$1 1e5", "a c$1"),
            (Kotlin, "a /* /* b */ c */ `d e` 1..f", "a `d e` f"),
            (Kotlin, r#""$a.b \$c ${d("$e") { f }} g" h"#, "a d e f h"),
            (Kotlin, r#""""a\""" b """"$c"""" d '$'"#, "b c d"),
        ];
        for (dialect, text, expected) in cases {
            let code = Code::new(text.to_owned(), dialect);
            let names = (0..code.tokens.len()).filter(|&index| code.is_name(index));
            assert_eq!(names.map(|it| code.word(it)).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
