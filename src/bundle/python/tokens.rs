//! Splits Python source into tokens. It reads bytes, since a source need not be in UTF-8.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number,
    /// A string literal, with its prefix and quotes.
    Text,
    /// One character of punctuation, so `==` is two tokens.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Its text, with any bytes that are not UTF-8 replaced.
    pub text: String,
    pub bytes: Range<usize>,
    /// The first line is 1.
    pub line_number: usize,
    /// How many brackets are around it. A bracket is not inside itself.
    pub nesting: usize,
    /// The width of the indentation, if the token starts a logical line.
    pub indentation: Option<usize>,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// What stands between the quotes of a string literal. Escapes are left as they are.
    pub fn content(&self) -> Option<&str> {
        if self.kind != Kind::Text {
            return None;
        }
        Some(self.text.trim_start_matches(char::is_alphabetic).trim_matches(['"', '\'']))
    }

    /// Whether it is a string literal with code in it, as `f"{x}"` is.
    pub fn is_formatted(&self) -> bool {
        let mut prefix = self.text.chars().take_while(char::is_ascii_alphabetic);
        self.kind == Kind::Text && prefix.any(|letter| "fFtT".contains(letter))
    }
}

/// The tokens of `source`, without its comments. Its lines must end in `\n` alone.
pub fn tokens(source: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut line_number, mut nesting) = (0, 1, 0usize);
    let mut start_of_logical_line = Some(0);
    while let Some(&byte) = source.get(at) {
        if byte == b'\n' {
            at += 1;
            line_number += 1;
            if nesting == 0 {
                start_of_logical_line = Some(at);
            }
        } else if source[at..].starts_with(b"\\\n") {
            at += 2;
            line_number += 1;
        } else if byte == b'#' {
            at = end_of_run(source, at, |byte| byte != b'\n');
        } else if byte.is_ascii_whitespace() {
            at += 1;
        } else {
            let (kind, end) = read_token(source, at);
            nesting = nesting.saturating_sub(usize::from(b")]}".contains(&byte)));
            let text = String::from_utf8_lossy(&source[at..end]).into_owned();
            let line_breaks = text.matches('\n').count();
            let indentation = start_of_logical_line.take().map(|start| width(&source[start..at]));
            tokens.push(Token { kind, text, bytes: at..end, line_number, nesting, indentation });
            nesting += usize::from(b"([{".contains(&byte));
            line_number += line_breaks;
            at = end;
        }
    }
    tokens
}

/// The column that some indentation reaches.
fn width(indentation: &[u8]) -> usize {
    indentation.iter().fold(0, |column, byte| match byte {
        b'\t' => column / 8 * 8 + 8,
        b'\x0c' => 0,
        _ => column + 1,
    })
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn end_of_run(source: &[u8], start: usize, belongs: fn(u8) -> bool) -> usize {
    start + source[start..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// The kind and the end of the token at `start`.
fn read_token(source: &[u8], start: usize) -> (Kind, usize) {
    if source[start].is_ascii_digit() {
        return (Kind::Number, end_of_run(source, start, |byte| is_in_name(byte) || byte == b'.'));
    }
    let end = end_of_run(source, start, is_in_name);
    let prefix = source[start..end].to_ascii_lowercase();
    let is_prefix = matches!(&prefix[..], [] | [b'r' | b'b' | b'u' | b'f' | b't'] | b"ur")
        || matches!(&prefix[..], [b'r', b'b' | b'f' | b't'] | [b'b' | b'f' | b't', b'r']);
    if is_prefix && matches!(source.get(end), Some(b'"' | b'\'')) {
        let is_formatted = prefix.contains(&b'f') || prefix.contains(&b't');
        return (Kind::Text, end_of_string(source, end, is_formatted));
    }
    if end > start { (Kind::Name, end) } else { (Kind::Mark, start + 1) }
}

/// The end of the string whose first quote is at `start`. Since Python 3.12, a field of a formatted
/// string may hold strings with the same quotes.
fn end_of_string(source: &[u8], start: usize, is_formatted: bool) -> usize {
    let is_triple = source[start..].starts_with(&[source[start]; 3]);
    let quotes = &source[start..start + if is_triple { 3 } else { 1 }];
    let mut open_fields = 0usize;
    let mut at = start + quotes.len();
    while at < source.len() {
        match source[at..] {
            [b'\\', b'{' | b'}', ..] => at += 1,
            [b'\\', ..] => at += 2,
            [b'{', b'{', ..] if open_fields == 0 => at += 2,
            [b'{', ..] if is_formatted => (open_fields, at) = (open_fields + 1, at + 1),
            [b'}', ..] => (open_fields, at) = (open_fields.saturating_sub(1), at + 1),
            // In a format such as `{x:'>5}`, a quote is only the filler.
            [b':', b'"' | b'\'', b'<' | b'>' | b'^', ..] if open_fields > 0 => at += 3,
            [b'"' | b'\'', ..] if open_fields > 0 => at = end_of_string(source, at, false),
            [b'\n', ..] if !is_triple && open_fields == 0 => return at,
            _ if source[at..].starts_with(quotes) => return at + quotes.len(),
            _ => at += 1,
        }
    }
    source.len()
}

/// The runs of letters, digits and underscores in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_one_token_whatever_it_holds() {
        let cases: [(&str, &[&str]); 7] = [
            ("a='#' # b", &["a", "=", "'#'"]),
            (r#"rb'\'' """a"b""" c"#, &[r"rb'\''", r#""""a"b""""#, "c"]),
            (r#"f"{d["k"]}" x"#, &[r#"f"{d["k"]}""#, "x"]),
            (r#"f'{{' f"{x:'>5}" y"#, &["f'{{'", r#"f"{x:'>5}""#, "y"]),
            ("'{' '}'", &["'{'", "'}'"]),
            ("if'a'in 1.5", &["if", "'a'", "in", "1.5"]),
            ("'open\nb", &["'open", "b"]),
        ];
        for (source, expected) in cases {
            let texts: Vec<_> = tokens(source.as_bytes()).into_iter().map(|it| it.text).collect();
            assert_eq!(texts, expected, "{source}");
        }
    }
}
