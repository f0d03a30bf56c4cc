//! Writes C and C++ without needless spaces and line breaks.
//!
//! A program can see its own layout in two ways: `#` turns a macro's argument into a string, spaces
//! included, and `__LINE__` gives a line's number, of which macros make unique names. Wherever one
//! of those may be at work, the lines stay apart and keep their spaces.

use std::collections::HashSet;

use super::macros::{CallTracker, Macro, macros_leading_to};
use super::scan::{Line, is_word_byte};
use super::tokens::{Kind, Token, tokens_of};
use crate::bundle::style::Style;

/// No further line is joined to one of this length, since compilers quote whole lines in errors.
const FULL_LINE_BYTES: usize = 500;
/// The pairs of characters that mean something else without a space between them.
const FUSING_PAIRS: &str = "++ -- && || << >> <= >= == != += -= *= /= %= \
    &= |= ^= -> => :: // /* .. .* >* ## [[ <: :> <% %> %:";

pub struct Minifier<'a> {
    /// The macros whose results may depend on the layout of their calls.
    layout_macros: HashSet<&'a str>,
}

impl<'a> Minifier<'a> {
    /// A minifier for any part of the program that consists of `lines`.
    pub fn new(lines: impl Iterator<Item = &'a Line>) -> Self {
        let mut layout_macros = macros_leading_to(lines, reads_layout);
        layout_macros.insert("__LINE__");
        Self { layout_macros }
    }

    /// The shortest text for `lines`. It ends with a line feed, unless it is empty.
    pub fn write<'l>(&self, lines: impl Iterator<Item = &'l Line>) -> Vec<u8> {
        let mut output = Output::default();
        let mut layout_calls = CallTracker::new(&self.layout_macros);
        for line in lines.filter(|line| !line.is_blank()) {
            let tokens = tokens_of(line);
            if line.is_directive() {
                output.add_whole_line(&directive_text(line, &tokens));
            } else if layout_calls.read_line(&tokens) {
                output.add_whole_line(&line.write(Style::Unindented));
            } else {
                output.join(&tokens);
            }
        }
        output.end_line();
        output.text
    }
}

fn reads_layout(definition: &Macro) -> bool {
    definition.body.iter().any(|token| matches!(token.text, "#" | "__LINE__"))
}

/// A directive with its line feed. Spaces matter in a `#define`, so each run of them leaves one.
fn directive_text(line: &Line, tokens: &[Token]) -> Vec<u8> {
    if line.directive().is_none_or(|directive| directive.name != "define") {
        return line.write(Style::Unindented);
    }
    let mut text = Vec::new();
    for token in tokens {
        if token.follows_space && text.len() > "#".len() {
            text.push(b' ');
        }
        text.extend(token.bytes);
    }
    text.push(b'\n');
    text
}

#[derive(Default)]
struct Output<'a> {
    text: Vec<u8>,
    /// Where the current line starts in `text`.
    line_start: usize,
    /// The last token of the current line.
    last_token: Option<Token<'a>>,
}

impl<'a> Output<'a> {
    fn add_whole_line(&mut self, line: &[u8]) {
        self.end_line();
        self.text.extend(line);
        self.line_start = self.text.len();
    }

    /// Appends the tokens of one line of the source to the current line.
    fn join(&mut self, tokens: &[Token<'a>]) {
        for token in tokens {
            if token.follows_space && self.last_token.is_some_and(|last| would_fuse(&last, token)) {
                self.text.push(b' ');
            }
            self.text.extend(token.bytes);
            self.last_token = Some(*token);
        }
        // Prose under `#if 0` may have a quote that only the end of its line closes.
        if self.text.len() - self.line_start >= FULL_LINE_BYTES || tokens.iter().any(is_open_quote)
        {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if self.last_token.take().is_some() {
            self.text.push(b'\n');
        }
        self.line_start = self.text.len();
    }
}

fn is_open_quote(token: &Token) -> bool {
    match token.bytes {
        [b'"' | b'\''] => true,
        [first @ (b'"' | b'\''), .., last] => first != last,
        _ => false,
    }
}

/// Whether two tokens would be read differently without a space between them.
fn would_fuse(left: &Token, right: &Token) -> bool {
    let pair = [left.bytes[left.bytes.len() - 1], right.bytes[0]];
    match (left.kind, right.kind) {
        (Kind::Punctuation, Kind::Punctuation) => {
            FUSING_PAIRS.split(' ').any(|fusing| fusing.as_bytes() == pair)
        }
        (Kind::Punctuation, _) => pair[0] == b'.' && right.kind == Kind::Literal,
        // A number takes in a dot, and a sign after the letter of an exponent.
        (Kind::Literal, Kind::Punctuation) => {
            matches!(pair, [_, b'.'] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-'])
        }
        (Kind::Word, Kind::Punctuation) => pair[1] == b'\\',
        _ => pair.iter().any(|&byte| is_word_byte(byte)) || pair[1] == b'.',
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::c::scan;

    #[test]
    fn only_the_layout_that_matters_is_kept() {
        let cases = [
            ("", ""),
            ("int f ( int a ) {\n  return a ;\n}", "int f(int a){return a;}\n"),
            ("a + +b - -c & &d / *e ; x < ::y > = z", "a+ +b- -c& &d/ *e;x< ::y> =z\n"),
            ("v<v<int> > a; v<v<int>> b; c >>= 1", "v<v<int> >a;v<v<int>>b;c>>=1\n"),
            ("0xe + 1; case 1 ... 2: L \"a b\" s", "0xe +1;case 1 ... 2:L \"a b\" s\n"),
            ("a\n  # define  B  (1)\nc\nd", "a\n#define B (1)\nc d\n"),
            ("#if 0\nit's\nso\n#endif", "#if 0\nit's\nso\n#endif\n"),
            (
                "#define S(x) #x\n#define T(x) S(x)\na ;\nT(1 +\n2 * 3) ;\nb ;\nc",
                "#define S(x) #x\n#define T(x) S(x)\na;\nT(1 +\n2 * 3) ;\nb;c\n",
            ),
            ("#define U N(__LINE__)\nint U;\nint U;", "#define U N(__LINE__)\nint U;\nint U;\n"),
        ];
        for (text, expected) in cases {
            let lines = scan::lines(text.as_bytes());
            let written = Minifier::new(lines.iter()).write(lines.iter());
            assert_eq!(String::from_utf8(written).unwrap(), expected);
        }
    }
}
