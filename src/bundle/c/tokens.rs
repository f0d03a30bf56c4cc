//! Splits a line of C or C++ into tokens.

use super::scan::{self, Line};

/// The operators that are read as one token. `>>` is not among them, as it may close two templates.
const LONG_OPERATORS: [&str; 14] =
    ["...", "<=>", "::", "->", "##", "<<", "<=", ">=", "==", "!=", "&&", "||", "++", "--"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number, a string or a character.
    Literal,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub bytes: &'a [u8],
    /// The same as text, or a question mark if it is no valid UTF-8.
    pub text: &'a str,
    /// Whether space, a comment or the start of the line comes just before it.
    pub follows_space: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }
}

/// The tokens of `line`, found in linear time.
pub fn tokens_of(line: &Line) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = line.code.as_slice();
    loop {
        let text = rest.trim_ascii_start();
        if text.is_empty() {
            return tokens;
        }
        let follows_space = text.len() < rest.len() || tokens.is_empty();
        let (kind, length) = first_token(text);
        let (bytes, after) = text.split_at(length);
        let text = str::from_utf8(bytes).unwrap_or("?");
        tokens.push(Token { kind, bytes, text, follows_space });
        rest = after;
    }
}

/// The kind and the length of the token that `text` starts with.
fn first_token(text: &[u8]) -> (Kind, usize) {
    if let [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] = text {
        return (Kind::Literal, number_length(text));
    }
    let length = scan::token_length(text);
    if text[..length].iter().all(|&byte| scan::is_word_byte(byte)) {
        return (Kind::Word, length);
    }
    if length > 1 {
        return (Kind::Literal, length);
    }
    let operator = LONG_OPERATORS.iter().find(|operator| text.starts_with(operator.as_bytes()));
    (Kind::Punctuation, operator.map_or(1, |operator| operator.len()))
}

/// The length of a number such as `1'000ULL` or `1.5e-9`.
fn number_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = text.get(length) {
        let is_exponent_sign = b"+-".contains(&byte) && b"eEpP".contains(&text[length - 1]);
        if !scan::is_word_byte(byte) && !b".'".contains(&byte) && !is_exponent_sign {
            break;
        }
        length += 1;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_into_tokens() {
        let cases = [
            ("a::b<c<d>>x", "a :: b < c < d > > x"),
            ("1e-9+.5-1'000u", "1e-9 + .5 - 1'000u"),
            ("f(a...)->b/**/c", "f ( a ... ) -> b c"),
            (r#"s="a;b"+';'+R"(")""#, r#"s = "a;b" + ';' + R"(")""#),
            ("größe<<=$1", "größe << = $1"),
        ];
        for (text, expected) in cases {
            let line = Line::new(text, 1);
            let texts: Vec<&str> = tokens_of(&line).iter().map(|token| token.text).collect();
            assert_eq!(texts.join(" "), expected);
        }
    }
}
