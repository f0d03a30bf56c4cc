//! Splits C and C++ into lines as the preprocessor sees them.
//!
//! The scanner knows just enough to tell code from comments and strings, so that an `#include` in
//! either is not taken for a directive. It works on bytes, since a string may be in any encoding.

use crate::bundle::style::Style;

/// The language allows no longer delimiter between the quote and the bracket of a raw string.
const MAX_RAW_DELIMITER_BYTES: usize = 16;

/// A logical line. Comments, raw strings and backslashes can carry it over several physical lines.
#[derive(Clone)]
pub struct Line {
    /// The number of its first physical line, counted from 1.
    pub number: usize,
    /// The line as it is written, with its line feed.
    pub raw: Vec<u8>,
    /// The line with a space in the place of each comment, and without its line feed.
    pub code: Vec<u8>,
}

/// A line such as `#include <vector>`.
#[derive(Clone, Copy)]
pub struct Directive<'a> {
    /// The word after the `#`.
    pub name: &'a str,
    /// The rest of the line, without comments or surrounding space.
    pub argument: &'a str,
}

impl Line {
    /// A line of the bundler's own, which takes the place of the line with this `number`.
    pub fn new(text: &str, number: usize) -> Self {
        first_line(text.as_bytes(), number)
    }

    /// Whether the line is for the preprocessor.
    pub fn is_directive(&self) -> bool {
        self.code.trim_ascii_start().starts_with(b"#")
    }

    /// The directive that this line is, if it is one. It ends where it is no valid UTF-8.
    pub fn directive(&self) -> Option<Directive<'_>> {
        let after_hash = self.code.trim_ascii().strip_prefix(b"#")?;
        let text = after_hash.utf8_chunks().next()?.valid().trim_start();
        let name_length = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
        let (name, argument) = text.split_at(name_length);
        Some(Directive { name, argument: argument.trim_start() })
    }

    pub fn is_pragma_once(&self) -> bool {
        matches!(self.directive(), Some(Directive { name: "pragma", argument: "once" }))
    }

    /// Whether the line holds nothing but space and comments.
    pub fn is_blank(&self) -> bool {
        self.code.trim_ascii().is_empty()
    }

    /// The line in a style, ending in a line feed unless nothing is left of it.
    pub fn write(&self, style: Style) -> Vec<u8> {
        if style != Style::Readable && self.is_blank() {
            return Vec::new();
        }
        let text = match style {
            Style::Readable => self.raw.strip_suffix(b"\n").unwrap_or(&self.raw),
            Style::Uncommented => self.code.trim_ascii_end(),
            Style::Unindented | Style::Minified => self.code.trim_ascii(),
        };
        [text, b"\n"].concat()
    }
}

/// The logical lines of `text`, found in linear time.
///
/// Any bytes will do, and the lines' `raw` texts add up to `text` exactly.
pub fn lines(text: &[u8]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut rest = text;
    let mut number = 1;
    while !rest.is_empty() {
        let line = first_line(rest, number);
        number += memchr::memchr_iter(b'\n', &line.raw).count();
        rest = &rest[line.raw.len()..];
        lines.push(line);
    }
    lines
}

/// The logical line that `text` starts with.
fn first_line(text: &[u8], number: usize) -> Line {
    let mut code = Vec::new();
    let mut length = 0;
    while length < text.len() {
        let rest = &text[length..];
        if rest[0] == b'\n' {
            length += 1;
            break;
        }
        if let Some(comment) = comment_length(rest) {
            code.push(b' ');
            length += comment;
        } else if let Some(splice) = splice_length(rest) {
            length += splice;
        } else {
            let token = &rest[..token_length(rest)];
            code.extend(token);
            length += token.len();
        }
    }
    Line { number, raw: text[..length].to_vec(), code }
}

/// Whether `byte` can be part of a name. Compilers also take `$` and letters beyond ASCII.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// The length of the splice that `text` starts with. A splice is a backslash and a line end, and
/// it joins two physical lines.
fn splice_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\\', b'\n', ..] => Some(2),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        _ => None,
    }
}

/// The length of the comment that `text` starts with.
fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => Some(line_comment_length(text)),
        [b'/', b'*', ..] => Some(length_through(text, 2, b"*/")),
        _ => None,
    }
}

/// The length of a `//` comment, up to the first line feed that no backslash escapes.
fn line_comment_length(text: &[u8]) -> usize {
    let mut length = 0;
    while length < text.len() && text[length] != b'\n' {
        length += splice_length(&text[length..]).unwrap_or(1);
    }
    length
}

/// The length of the literal, word or single other byte that `text` starts with.
pub fn token_length(text: &[u8]) -> usize {
    match text[0] {
        b'"' | b'\'' => quoted_length(text),
        byte if is_word_byte(byte) => {
            let word = word_length(text);
            raw_string_length(text, word).unwrap_or(word)
        }
        _ => 1,
    }
}

/// The length of a string or character literal with its quotes. One that is not closed ends with
/// its line, as does the apostrophe in `#error don't`.
fn quoted_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut length = 1;
    while length < text.len() {
        match text[length] {
            b'\n' => break,
            b'\\' => length += splice_length(&text[length..]).unwrap_or(2),
            byte if byte == quote => return length + 1,
            _ => length += 1,
        }
    }
    length.min(text.len())
}

/// The length of a name, or of a number such as `1'000`, whose apostrophe opens no literal.
fn word_length(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    text.iter().take_while(|&&byte| is_word_byte(byte) || (is_number && byte == b'\'')).count()
}

/// The length of a raw string such as `R"x(...)x"`, if the first word of `text` opens one.
fn raw_string_length(text: &[u8], word_length: usize) -> Option<usize> {
    let (prefix, after_prefix) = text.split_at(word_length);
    if !matches!(prefix, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
        return None;
    }
    let inside = after_prefix.strip_prefix(b"\"")?;
    let bracket = inside.iter().take(MAX_RAW_DELIMITER_BYTES + 1).position(|&byte| byte == b'(')?;
    let terminator = [b")", &inside[..bracket], b"\""].concat();
    Some(length_through(text, word_length, &terminator))
}

/// The length of `text` up to the end of the first `terminator` from `start` on, or all of it.
fn length_through(text: &[u8], start: usize, terminator: &[u8]) -> usize {
    match memchr::memmem::find(&text[start..], terminator) {
        Some(offset) => start + offset + terminator.len(),
        None => text.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_splices_are_taken_out_of_the_code() {
        let cases: [(&str, &[&str]); _] = [
            ("", &[]),
            ("a\n\nb", &["a", "", "b"]),
            ("a// x\nb", &["a ", "b"]),
            ("a// x\\\nstill x\nb", &["a ", "b"]),
            ("a/* x\ny */b\nc", &["a b", "c"]),
            ("a/*/ never closed\nb", &["a "]),
            ("a\\\nb\\\r\nc", &["abc"]),
            (r#""//\"/*" x"#, &[r#""//\"/*" x"#]),
            ("'\"'// x", &["'\"' "]),
            ("1'000// x", &["1'000 "]),
            ("don't\nb// x", &["don't", "b "]),
            ("R\"x(\n)\"// in\n)x\"// out", &["R\"x(\n)\"// in\n)x\" "]),
            ("FOR\"(\"// x", &["FOR\"(\" "]),
        ];
        for (text, expected) in cases {
            let lines = lines(text.as_bytes());
            let code: Vec<_> =
                lines.iter().map(|line| str::from_utf8(&line.code).unwrap()).collect();
            assert_eq!(code, expected, "{text:?}");
        }
    }

    #[test]
    fn a_directive_has_a_name_and_an_argument() {
        let cases = [
            ("#include <a.h>", Some(("include", "<a.h>"))),
            ("  #  include\"a.h\" // why\r\n", Some(("include", "\"a.h\""))),
            ("/* x */ #if\\\ndef A", Some(("ifdef", "A"))),
            ("#endif", Some(("endif", ""))),
            ("// #include <a.h>", None),
            ("R\"(\n#include <a.h>\n)\"", None),
        ];
        for (text, expected) in cases {
            let lines = lines(text.as_bytes());
            let found = lines.iter().find_map(Line::directive);
            assert_eq!(found.map(|found| (found.name, found.argument)), expected, "{text:?}");
        }
    }

    #[test]
    fn a_line_is_written_in_each_style() {
        let cases = [
            ("  f(); // x\n", ["  f(); // x\n", "  f();\n", "f();\n", "f();\n"]),
            ("  // x\n", ["  // x\n", "", "", ""]),
            ("f();\r\n", ["f();\r\n", "f();\n", "f();\n", "f();\n"]),
            ("f();", ["f();\n"; 4]),
        ];
        for (text, expected) in cases {
            let line = first_line(text.as_bytes(), 1);
            assert_eq!(Style::ALL.map(|style| line.write(style)), expected.map(str::as_bytes));
        }
    }

    #[test]
    fn any_text_is_split_without_loss() {
        let parts: Vec<&[u8]> =
            b"/ * // /* */ \" ' \\ \n \r\n R\"( R\"x( )\" )x\" # include 1 a \xff \t"
                .split(|&byte| byte == b' ')
                .collect();
        for seed in 0..5000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut text = Vec::new();
            for _ in 0..rng.usize(..24) {
                text.extend(parts[rng.usize(..parts.len())]);
            }
            let mut joined = Vec::new();
            for line in lines(&text) {
                let breaks = memchr::memchr_iter(b'\n', &joined).count();
                assert_eq!(line.number, breaks + 1, "seed {seed}");
                assert!(line.directive().is_none() || line.raw.contains(&b'#'), "seed {seed}");
                joined.extend(line.raw);
            }
            assert_eq!(joined, text, "seed {seed}");
        }
    }
}
