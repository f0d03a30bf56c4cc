//! Rust text as a flat row of tokens that know their bytes. All between them is space and comments.

use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use syn::parse::Parse;
use syn::spanned::Spanned;

/// The parser recurses, so deeper brackets are refused.
const MAX_NESTING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    /// One character, or `::`.
    Punctuation,
    Open,
    Close,
}

pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
    /// For a bracket, the index of the other one.
    pub partner: usize,
    /// Set in the arguments of a macro, and in the rules of one.
    pub in_macro: bool,
    pub in_rules: bool,
}

/// A path, such as `a::b`. `a::{b, c}` is two.
pub struct PathUse {
    /// The tokens of its names.
    pub segments: Vec<usize>,
    /// Set when it starts with `::`.
    pub is_global: bool,
}

pub struct Tokens {
    pub text: String,
    pub list: Vec<Token>,
    stream: TokenStream,
}

/// Where a piece of syntax lies in its text, with its attributes and documentation.
pub fn bytes_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// A name without the `r#` that lets it be a keyword.
pub fn name_of(ident: &syn::Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}

pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "as async await become box break const continue do dyn else enum extern \
        false fn for if impl in let loop match mod move mut pub ref return static struct trait true \
        try type unsafe use where while yield";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

impl Tokens {
    pub fn new(text: String) -> syn::Result<Self> {
        let stream: TokenStream = text.parse().map_err(|fault: proc_macro2::LexError| {
            syn::Error::new(fault.span(), "a bracket, quote or comment is not closed")
        })?;
        let mut tokens = Self { text, list: Vec::new(), stream: stream.clone() };
        tokens.flatten(stream, 0, (false, false))?;
        Ok(tokens)
    }

    pub fn parse<T: Parse>(&self) -> syn::Result<T> {
        syn::parse2(self.stream.clone())
    }

    fn push(&mut self, kind: Kind, span: Span, (in_macro, in_rules): (bool, bool)) {
        self.list.push(Token { kind, bytes: span.byte_range(), partner: 0, in_macro, in_rules });
    }

    fn flatten(
        &mut self,
        stream: TokenStream,
        depth: usize,
        within: (bool, bool),
    ) -> syn::Result<()> {
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            let next = self.list.len();
            match tree {
                TokenTree::Ident(word) => self.push(Kind::Word, word.span(), within),
                TokenTree::Literal(literal) => self.push(Kind::Literal, literal.span(), within),
                // A documentation comment is presented as an attribute.
                TokenTree::Punct(mark)
                    if mark.as_char() == '#' && !self.text[bytes_of(&mark)].starts_with('#') =>
                {
                    trees.find(|tree| matches!(tree, TokenTree::Group(_)));
                }
                TokenTree::Punct(mark) => {
                    let is_lifetime = mark.as_char() == '\'';
                    let kind = if is_lifetime { Kind::Lifetime } else { Kind::Punctuation };
                    self.push(kind, mark.span(), within);
                    let may_pair = mark.as_char() == ':' && mark.spacing() == Spacing::Joint;
                    let rest = trees.next_if(|tree| match tree {
                        TokenTree::Punct(second) => may_pair && second.as_char() == ':',
                        _ => is_lifetime,
                    });
                    rest.inspect(|rest| self.list[next].bytes.end = rest.span().byte_range().end);
                }
                TokenTree::Group(group)
                    if depth == MAX_NESTING || group.delimiter() == Delimiter::None =>
                {
                    return Err(syn::Error::new(group.span(), "brackets are nested too deeply"));
                }
                TokenTree::Group(group) => {
                    let is_rules =
                        self.before(next, 3) == "macro_rules" && self.before(next, 2) == "!";
                    let is_call = self.before(next, 1) == "!" && self.is_name(next.wrapping_sub(2));
                    let inside = (within.0 || is_call || is_rules, within.1 || is_rules);
                    self.push(Kind::Open, group.span_open(), within);
                    self.flatten(group.stream(), depth + 1, inside)?;
                    let close = self.list.len();
                    self.push(Kind::Close, group.span_close(), within);
                    (self.list[next].partner, self.list[close].partner) = (close, next);
                }
            }
        }
        Ok(())
    }

    /// A token's text; nothing, past either end.
    pub fn at(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub fn before(&self, index: usize, distance: usize) -> &str {
        self.at(index.wrapping_sub(distance))
    }

    /// A word without any `r#`.
    pub fn name(&self, index: usize) -> &str {
        self.at(index).trim_start_matches("r#")
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == kind)
    }

    /// Whether the token could be part of a path.
    pub fn is_name(&self, index: usize) -> bool {
        self.is(index, Kind::Word) && !is_keyword(self.at(index))
    }

    /// Whether the token is the name in a call of a macro.
    pub fn is_call(&self, index: usize) -> bool {
        self.at(index + 1) == "!" && self.is(index + 2, Kind::Open) && self.is_name(index)
    }

    /// The bytes from the start of one token to the end of another.
    pub fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        self.list[first].bytes.start..self.list[last].bytes.end
    }

    /// The space and comments before a token, or at the end of the text.
    pub fn gap(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.list[previous].bytes.end);
        start..self.list.get(index).map_or(self.text.len(), |token| token.bytes.start)
    }

    /// The tokens in these bytes.
    pub fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        let index = |byte| self.list.partition_point(|token| token.bytes.start < byte);
        index(bytes.start)..index(bytes.end)
    }

    pub fn line(&self, byte: usize) -> usize {
        self.text[..byte].matches('\n').count() + 1
    }

    /// The `[` of the attribute that starts at this token, if one does.
    pub fn attribute(&self, index: usize) -> Option<usize> {
        let open = index + 1 + usize::from(self.at(index + 1) == "!");
        (self.at(index) == "#" && self.at(open) == "[").then_some(open)
    }

    /// What the commas separate in the brackets that open at this token.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let close = self.list[open].partner;
        let (mut found, mut start, mut index) = (Vec::new(), open + 1, open + 1);
        while index <= close {
            if index == close || self.at(index) == "," {
                found.extend((start < index).then_some(start..index));
                start = index + 1;
            }
            index = 1 + if self.is(index, Kind::Open) { self.list[index].partner } else { index };
        }
        found
    }

    /// The value of a string literal.
    pub fn string(&self, index: usize) -> Option<String> {
        syn::parse_str::<syn::LitStr>(self.at(index)).ok().map(|literal| literal.value())
    }

    /// Every path among these tokens, down to lone names, but not fields and methods.
    pub fn paths(&self, among: Range<usize>) -> Vec<PathUse> {
        let mut found = Vec::new();
        let mut index = among.start;
        while index < among.end {
            let previous = index.wrapping_sub(1);
            let is_member = self.at(previous) == "." && self.before(index, 2) != ".";
            // As in `Vec::<u8>::new`.
            let continues = self.at(previous) == "::"
                && self.before(index, 2) == ">"
                && self.gap(previous).is_empty();
            index = match self.is_name(index) && !is_member && !continues {
                true => self.follow(index, Vec::new(), self.at(previous) == "::", &mut found),
                false => index + 1,
            };
        }
        found
    }

    /// Reads on from the name at `index`, and gives the token after the path.
    fn follow(
        &self,
        mut index: usize,
        mut segments: Vec<usize>,
        is_global: bool,
        found: &mut Vec<PathUse>,
    ) -> usize {
        while self.is_name(index) {
            segments.push(index);
            index += 1;
            if self.at(index) != "::" {
                break;
            }
            index += 1;
        }
        if self.before(index, 1) != "::" || self.at(index) != "{" {
            found.push(PathUse { segments, is_global });
            return index;
        }
        for branch in self.arguments(index) {
            self.follow(branch.start, segments.clone(), is_global, found);
        }
        found.extend(self.arguments(index).is_empty().then_some(PathUse { segments, is_global }));
        self.list[index].partner + 1
    }
}
