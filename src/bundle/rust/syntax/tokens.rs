//! Rust text as a flat list of tokens, each of which knows its bytes.
//!
//! A syntax tree does not look inside macros, but a list of tokens does. All that lies between two
//! tokens is space and comments, including documentation comments, and is called a gap.
//!
//! The list can be extended with copies of its own tokens, which is how the expansions of macros
//! are held. A copy can be read like any token, but it has no gaps and no place in the text.

use std::fmt;
use std::ops::Range;

use super::lexer::{Kind, first_piece};

/// How deeply brackets may be nested. The parser recurses, so it must not be given more.
const MAX_NESTING: usize = 256;

/// Why a text is not Rust.
#[derive(Debug)]
pub struct SyntaxError {
    pub line_number: usize,
    message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// What surrounds a token.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Code,
    /// The brackets of a macro call.
    MacroArguments,
    /// The brackets of a `macro_rules!` definition, whatever else lies around or within them.
    MacroRules,
}

struct Token {
    kind: Kind,
    bytes: Range<usize>,
    /// Where the `///` or `/**` comments before it start, if it has any.
    documentation_byte: Option<usize>,
    /// For a bracket, the index of the bracket that matches it.
    partner: usize,
    context: Context,
    /// For an opening bracket, the context of the tokens inside it.
    inner_context: Context,
}

/// A text and its tokens.
///
/// The methods that look at a token's text or kind accept an index past either end, and find
/// nothing there. That lets a caller look ahead and behind without checking.
pub struct Tokens {
    pub text: String,
    list: Vec<Token>,
    /// How many tokens the text has. Any others in `list` are copies.
    count_in_text: usize,
}

impl Tokens {
    /// Splits `text` into tokens, in linear time. It need not be a valid program.
    pub fn new(text: String) -> Result<Self, SyntaxError> {
        const UNCLOSED: &str = "a bracket, quote or comment is not closed";
        let mut tokens = Self { text, list: Vec::new(), count_in_text: 0 };
        let mut open_brackets = Vec::new();
        let mut documentation_byte = None;
        let mut byte = 0;
        while byte < tokens.text.len() {
            let piece = first_piece(&tokens.text[byte..]);
            let (kind, length) = piece.ok_or_else(|| tokens.error_at(byte, UNCLOSED))?;
            let bytes = byte..byte + length;
            match kind {
                Kind::Gap => {}
                Kind::Documentation => _ = documentation_byte.get_or_insert(byte),
                Kind::Open if open_brackets.len() == MAX_NESTING => {
                    return Err(tokens.error_at(byte, "brackets are nested too deeply"));
                }
                Kind::Close if open_brackets.is_empty() => {
                    return Err(tokens.error_at(byte, UNCLOSED));
                }
                _ => tokens.push(kind, bytes, documentation_byte.take(), &mut open_brackets),
            }
            byte += length;
        }
        if let Some(&open) = open_brackets.last() {
            return Err(tokens.error_at(tokens.bytes(open).start, UNCLOSED));
        }
        tokens.count_in_text = tokens.list.len();
        Ok(tokens)
    }

    fn error_at(&self, byte: usize, message: &str) -> SyntaxError {
        SyntaxError { line_number: self.line_number(byte), message: message.to_owned() }
    }

    /// The syntax tree of the text, whose spans are positions in that text.
    pub fn parse_file(&self) -> Result<syn::File, SyntaxError> {
        syn::parse_str(&self.text).map_err(|fault| SyntaxError {
            line_number: fault.span().start().line,
            message: fault.to_string(),
        })
    }

    /// Appends a token that lies inside `open_brackets`, and keeps those up to date.
    fn push(
        &mut self,
        kind: Kind,
        bytes: Range<usize>,
        documentation_byte: Option<usize>,
        open_brackets: &mut Vec<usize>,
    ) {
        let index = self.list.len();
        let mut partner = 0;
        if kind == Kind::Close
            && let Some(open) = open_brackets.pop()
        {
            self.list[open].partner = index;
            partner = open;
        }
        let context =
            open_brackets.last().map_or(Context::Code, |&open| self.list[open].inner_context);
        self.list.push(Token {
            kind,
            bytes,
            documentation_byte,
            partner,
            context,
            inner_context: context,
        });
        if kind == Kind::Open {
            self.list[index].inner_context = self.context_inside(index);
            open_brackets.push(index);
        }
    }

    /// Appends a copy of each of these tokens, and returns the indices of the copies. The brackets
    /// among them must be balanced.
    pub fn append_copies(&mut self, originals: &[usize]) -> Range<usize> {
        let mut open_brackets = Vec::new();
        // An empty token keeps the copies apart from whatever comes before them.
        self.push(Kind::Punctuation, 0..0, None, &mut open_brackets);
        let start = self.list.len();
        for &original in originals {
            self.push(self.list[original].kind, self.bytes(original), None, &mut open_brackets);
        }
        start..self.list.len()
    }

    /// The context of the tokens inside the bracket at `open`.
    fn context_inside(&self, open: usize) -> Context {
        let outside = self.list[open].context;
        let is_definition = self.before(open, 3) == "macro_rules" && self.before(open, 2) == "!";
        let is_call = self.before(open, 1) == "!" && self.is_name(open.wrapping_sub(2));
        if is_definition {
            Context::MacroRules
        } else if is_call && outside == Context::Code {
            Context::MacroArguments
        } else {
            outside
        }
    }

    /// The number of tokens in the text.
    pub fn len(&self) -> usize {
        self.count_in_text
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.len()
    }

    /// The text of a token.
    pub fn at(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    /// The text of the token that comes `distance` tokens before `index`.
    pub fn before(&self, index: usize, distance: usize) -> &str {
        self.at(index.wrapping_sub(distance))
    }

    /// The text of a token without any `r#`.
    pub fn name(&self, index: usize) -> &str {
        self.at(index).trim_start_matches("r#")
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == kind)
    }

    /// Whether the token could be a segment of a path.
    pub fn is_name(&self, index: usize) -> bool {
        self.is(index, Kind::Word) && !is_keyword(self.at(index))
    }

    /// Whether nothing lies between this token and the next, as between the halves of `->`.
    pub fn touches_next(&self, index: usize) -> bool {
        self.list.get(index + 1).is_some_and(|next| next.bytes.start == self.list[index].bytes.end)
    }

    /// The token after this one, or after the matching bracket if this one opens a group.
    pub fn after_tree(&self, index: usize) -> usize {
        if self.is(index, Kind::Open) { self.partner(index) + 1 } else { index + 1 }
    }

    /// The tokens between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open)
    }

    /// Whether the token is the name in a macro call, whose bracket is then at `index + 2`.
    pub fn is_macro_call(&self, index: usize) -> bool {
        self.at(index + 1) == "!" && self.is(index + 2, Kind::Open) && self.is_name(index)
    }

    /// Whether the token lies in the arguments or in the rules of a macro.
    pub fn is_in_macro(&self, index: usize) -> bool {
        self.list[index].context != Context::Code
    }

    pub fn is_in_macro_rules(&self, index: usize) -> bool {
        self.list[index].context == Context::MacroRules
    }

    /// The index of the bracket that matches this one.
    pub fn partner(&self, bracket: usize) -> usize {
        self.list[bracket].partner
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.list[index].bytes.clone()
    }

    /// The bytes from the start of the token `first` to the end of the token `last`.
    pub fn bytes_between(&self, first: usize, last: usize) -> Range<usize> {
        self.list[first].bytes.start..self.list[last].bytes.end
    }

    /// The bytes of one or more tokens, with the gaps between them.
    pub fn bytes_of_all(&self, tokens: &Range<usize>) -> Range<usize> {
        self.bytes_between(tokens.start, tokens.end - 1)
    }

    /// The bytes of one or more tokens, with the documentation comments of the first.
    pub fn bytes_with_documentation(&self, tokens: &Range<usize>) -> Range<usize> {
        let bytes = self.bytes_of_all(tokens);
        self.list[tokens.start].documentation_byte.unwrap_or(bytes.start)..bytes.end
    }

    /// The text of one or more tokens, with the gaps between them.
    pub fn text_of(&self, tokens: &Range<usize>) -> &str {
        &self.text[self.bytes_of_all(tokens)]
    }

    /// The bytes of the gap before a token. For `len()`, that is the gap at the end of the text.
    pub fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.list[previous].bytes.end);
        let end = if index < self.len() { self.list[index].bytes.start } else { self.text.len() };
        start..end
    }

    /// The tokens that start in these bytes, found by binary search.
    pub fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        self.first_from(bytes.start)..self.first_from(bytes.end)
    }

    /// The first token that starts at or after this byte.
    pub fn first_from(&self, byte: usize) -> usize {
        self.list[..self.len()].partition_point(|token| token.bytes.start < byte)
    }

    /// The number of the line that a byte is on, counted from 1.
    pub fn line_number(&self, byte: usize) -> usize {
        self.text[..byte].matches('\n').count() + 1
    }

    /// The index of the `[`, if `#[` or `#![` starts at this token.
    pub fn attribute_bracket(&self, index: usize) -> Option<usize> {
        match (self.at(index), self.at(index + 1), self.at(index + 2)) {
            ("#", "[", _) => Some(index + 1),
            ("#", "!", "[") => Some(index + 2),
            _ => None,
        }
    }

    /// The ranges of tokens that commas separate inside the bracket at `open`. None is empty.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let close = self.partner(open);
        let mut arguments = Vec::new();
        let mut start = open + 1;
        let mut index = start;
        while index <= close {
            if self.is(index, Kind::Open) {
                index = self.partner(index);
            } else if index == close || self.at(index) == "," {
                if start < index {
                    arguments.push(start..index);
                }
                start = index + 1;
            }
            index += 1;
        }
        arguments
    }

    /// The arguments of `name(...)`, if that is what starts at this token.
    pub fn arguments_of(&self, name: &str, index: usize) -> Option<Vec<Range<usize>>> {
        if self.at(index) != name || self.at(index + 1) != "(" {
            return None;
        }
        Some(self.arguments(index + 1))
    }

    /// The value of the token, if it is a string literal.
    pub fn string_value(&self, index: usize) -> Option<String> {
        let literal: syn::LitStr = syn::parse_str(self.at(index)).ok()?;
        Some(literal.value())
    }
}

/// Whether a word is a keyword that cannot be part of a path, which `crate`, `self`, `Self` and
/// `super` can.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue" | "do" | "dyn"
            | "else" | "enum" | "extern" | "false" | "fn" | "for" | "if" | "impl" | "in" | "let"
            | "loop" | "match" | "mod" | "move" | "mut" | "pub" | "ref" | "return" | "static"
            | "struct" | "trait" | "true" | "try" | "type" | "unsafe" | "use" | "where" | "while"
            | "yield"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts of the tokens that pass a test, with spaces between them.
    fn tokens_that(test: fn(&Tokens, usize) -> bool, text: &str) -> String {
        let tokens = Tokens::new(text.to_owned()).unwrap();
        let passing = tokens.indices().filter(|&index| test(&tokens, index));
        passing.map(|index| tokens.at(index)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_text_is_split_into_tokens() {
        let cases = [
            ("a::b: :c", "a :: b : : c"),
            ("&'a T->'b'", "& 'a T - > 'b'"),
            ("//! Inner.\n/// Outer.\n#[a] /* b */ c", "# [ a ] c"),
        ];
        for (text, expected) in cases {
            assert_eq!(tokens_that(|_, _| true, text), expected);
        }
    }

    #[test]
    fn copies_have_their_own_brackets_and_context() {
        let mut tokens = Tokens::new("m!(f(a)) g".to_owned()).unwrap();
        let copies = tokens.append_copies(&[3, 4, 5, 6]);
        let texts: Vec<&str> = copies.clone().map(|index| tokens.at(index)).collect();
        assert_eq!(texts, ["f", "(", "a", ")"]);
        assert_eq!(tokens.partner(copies.start + 1), copies.end - 1);
        assert!(!tokens.is_in_macro(copies.start + 2));
        assert_eq!((tokens.len(), tokens.before(copies.start, 1)), (9, ""));
    }

    #[test]
    fn tokens_know_whether_they_are_in_a_macro() {
        let text = "if !(a) { m!(b, [c]) } macro_rules! n { d!(e) } f";
        assert_eq!(tokens_that(Tokens::is_in_macro, text), "b , [ c ] d ! ( e )");
        assert_eq!(tokens_that(Tokens::is_in_macro_rules, text), "d ! ( e )");
        assert_eq!(tokens_that(Tokens::is_macro_call, text), "m d");
    }
}
