//! Writes tokens as tightly as they can be, in one pass.
//!
//! A space is written only between tokens that would otherwise merge. Tokens that touch in the
//! source go on touching, since `>>` and the like are made of several. Names are never shortened.

use std::ops::Range;

use super::imports::join_imports;
use crate::bundle::rust::syntax::{Kind, Tokens};

/// A line ends at the first chance after this many bytes.
const LINE_BYTES: usize = 360;
/// The pairs of marks that would become one token, or start a comment, if they touched.
const MERGING_PAIRS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "..", ".=", "<-", "//", "/*", "##",
];

pub struct Minifier<'a> {
    tokens: &'a Tokens,
    /// Whether the program uses `stringify!`, through which it can see how the arguments of a macro
    /// are spaced.
    uses_stringify: bool,
}

impl<'a> Minifier<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        let uses_stringify = tokens.indices().any(|index| tokens.at(index) == "stringify");
        Self { tokens, uses_stringify }
    }

    /// The tokens in `range`. They start on a new line, so that any text can come before them.
    pub fn minify(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        let mut line_start = 0;
        let mut previous = None;
        // The tokens before this one are written already, as part of joined imports.
        let mut first_unwritten = 0;
        for index in self.needed_tokens(range.clone()) {
            if index < first_unwritten {
                continue;
            }
            let is_line_full = text.len() - line_start > LINE_BYTES;
            let separator = match previous {
                Some(previous) if is_line_full && self.may_break_line(previous, index) => "\n",
                Some(previous) if self.needs_space(previous, index) => " ",
                Some(_) => "",
                None => "\n",
            };
            text += separator;
            if separator == "\n" {
                line_start = text.len();
            }
            text += self.shortest_spelling(index);
            previous = Some(index);
            if let Some(joined) = join_imports(self.tokens, index..range.end) {
                let space = if joined.tree.starts_with('{') { "" } else { " " };
                text += &format!("{space}{};", joined.tree);
                previous = Some(joined.semicolon);
                first_unwritten = joined.semicolon + 1;
            }
        }
        text
    }

    /// The tokens in `range` that mean something to the program.
    fn needed_tokens(&self, range: Range<usize>) -> Vec<usize> {
        let tokens = self.tokens;
        let mut needed = Vec::new();
        let mut index = range.start;
        while index < range.end {
            if tokens.is_in_macro(index) {
                // A macro's rules may look for any token.
                needed.push(index);
            } else if let Some(open) = tokens.attribute_bracket(index)
                && self.is_attribute_for_tools(open)
            {
                index = tokens.partner(open);
            } else if !self.is_trailing_comma(index) && !self.is_semicolon_after_jump(index) {
                needed.push(index);
            }
            index += 1;
        }
        needed
    }

    /// Whether the attribute in the bracket at `open` only serves documentation, formatting or
    /// stricter lints. An `allow` of the compiler's own lints stays, as it prevents warnings.
    fn is_attribute_for_tools(&self, open: usize) -> bool {
        let tokens = self.tokens;
        match tokens.at(open + 1) {
            "doc" | "must_use" | "rustfmt" | "warn" | "deny" | "forbid" => true,
            "allow" | "expect" if tokens.is(open + 2, Kind::Open) => tokens
                .arguments(open + 2)
                .iter()
                .all(|lint| matches!(tokens.at(lint.start), "clippy" | "rustdoc" | "reason")),
            _ => false,
        }
    }

    /// Whether the token is a comma at the end of a list that means the same without it.
    fn is_trailing_comma(&self, index: usize) -> bool {
        let tokens = self.tokens;
        match (tokens.at(index), tokens.at(index + 1)) {
            (",", "]" | "}") => true,
            // Without a name before them, round brackets may be a tuple of one.
            (",", ")") => tokens.is_name(tokens.partner(index + 1).wrapping_sub(1)),
            _ => false,
        }
    }

    /// Whether the token is the `;` of a `break;`, `continue;` or `return;` that ends a block.
    fn is_semicolon_after_jump(&self, index: usize) -> bool {
        let tokens = self.tokens;
        tokens.at(index) == ";"
            && tokens.at(index + 1) == "}"
            && matches!(tokens.before(index, 1), "break" | "continue" | "return")
    }

    /// The token's text, with `1.` for `1.0` where that is a number and no dot follows.
    fn shortest_spelling(&self, index: usize) -> &'a str {
        let tokens = self.tokens;
        let text = tokens.at(index);
        // After a dot, as in `pairs.1.0`, the digits are the fields of tuples.
        let is_beside_dot = tokens.before(index, 1) == "." || tokens.at(index + 1) == ".";
        if text.ends_with(".0") && !is_beside_dot && !tokens.is_in_macro(index) {
            return &text[..text.len() - 1];
        }
        text
    }

    /// Whether anything lay between two tokens in the source.
    fn were_apart(&self, left: usize, right: usize) -> bool {
        left + 1 != right || !self.tokens.gap_before(right).is_empty()
    }

    /// Whether the program could see if there is a space before this token.
    fn is_spacing_visible(&self, index: usize) -> bool {
        self.uses_stringify && self.tokens.is_in_macro(index)
    }

    fn may_break_line(&self, left: usize, right: usize) -> bool {
        let follows_separator = matches!(self.tokens.at(left), "," | ";");
        self.were_apart(left, right) || (follows_separator && !self.is_spacing_visible(right))
    }

    fn needs_space(&self, left: usize, right: usize) -> bool {
        self.were_apart(left, right)
            && (self.is_spacing_visible(right) || self.would_merge(left, right))
    }

    /// Whether two tokens would be read differently if they touched.
    fn would_merge(&self, left: usize, right: usize) -> bool {
        let tokens = self.tokens;
        let left_text = tokens.at(left);
        let right_text = tokens.at(right);
        if self.is_wordlike(left) {
            // A word directly before a quote or a `#` is a reserved prefix, so `match "x"` and
            // `continue 'a` keep their spaces too. A number would take a dot for its own.
            let is_number = left_text.starts_with(|first: char| first.is_ascii_digit());
            return self.is_wordlike(right)
                || right_text == "#"
                || (is_number && right_text == ".");
        }
        if tokens.is(left, Kind::Punctuation) && tokens.is(right, Kind::Punctuation) {
            return MERGING_PAIRS
                .iter()
                .any(|pair| left_text.ends_with(&pair[..1]) && right_text.starts_with(&pair[1..]));
        }
        // `#"text"` is reserved syntax.
        left_text == "#" && tokens.is(right, Kind::Literal)
    }

    fn is_wordlike(&self, index: usize) -> bool {
        [Kind::Word, Kind::Lifetime, Kind::Literal].iter().any(|&kind| self.tokens.is(index, kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minified(text: &str) -> String {
        let tokens = Tokens::new(text.to_owned()).unwrap();
        Minifier::new(&tokens).minify(tokens.indices()).trim_start().to_owned()
    }

    #[test]
    fn spaces_stay_only_where_tokens_would_merge() {
        let cases = [
            ("let mut a : u8 = b + 1 ; // Why.", "let mut a:u8=b+1;"),
            ("a < -b && c / *d", "a< -b&&c/ *d"),
            ("a & &b >> c", "a& &b>>c"),
            ("let a: Vec<u8> = b", "let a:Vec<u8> =b"),
            ("a: ::b", "a: ::b"),
            ("match \"x\" { _ => continue 'a }", "match \"x\"{_=>continue 'a}"),
            ("1 .max(a . b)", "1 .max(a.b)"),
            ("m!(a # \"b\")", "m!(a # \"b\")"),
            ("f(a + b); stringify!(a + b,c)", "f(a+b);stringify!(a + b,c)"),
        ];
        for (text, expected) in cases {
            assert_eq!(minified(text), expected);
        }
    }

    #[test]
    fn needless_tokens_go_except_in_macros() {
        let cases = [
            ("f(a,); [a,]; S { a, }", "f(a);[a];S{a}"),
            ("let t = (a,);", "let t=(a,);"),
            ("{ break; } { f(); }", "{break}{f();}"),
            ("#[must_use] #[doc = \"x\"] #[inline] fn", "#[inline]fn"),
            ("#[allow(clippy::all, reason = \"x\")] fn", "fn"),
            ("#[allow(clippy::all, unused)] fn", "#[allow(clippy::all,unused)]fn"),
            ("f(1.0, 1.05, 1.0.max(a), t.1.0)", "f(1.,1.05,1.0.max(a),t.1.0)"),
            ("m![#[must_use] 1.0, { break; },]", "m![#[must_use]1.0,{break;},]"),
        ];
        for (text, expected) in cases {
            assert_eq!(minified(text), expected);
        }
    }

    #[test]
    fn plain_imports_in_a_row_are_joined() {
        let cases = [
            ("use a::b::C; use a::b::{D, E}; use a::F; fn", "use a::{F,b::{C,D,E}};fn"),
            ("use a::B; use c::D as _; use c::*;", "use{a::B,c::{D as _,*}};"),
            ("use a; use a::B;", "use{a,a::B};"),
            ("use a::{self}; use b::{self as c};", "use{a::{self},b::{self as c}};"),
            ("use super::super::A; use super::B;", "use super::{B,super::A};"),
            ("use ::a::{B, C}; use {d, e::{}};", "use{::a::{B,C},d,e::{}};"),
            ("fn f() { use a::B; use a::C; g() }", "fn f(){use a::{B,C};g()}"),
            ("pub use a::B; use a::C; pub use a::D;", "pub use a::B;use a::C;pub use a::D;"),
            ("#[cfg(x)] use a::B; use a::C; use a::D;", "#[cfg(x)]use a::B;use a::{C,D};"),
            ("m! { use a::B; use a::C; }", "m!{use a::B;use a::C;}"),
        ];
        for (text, expected) in cases {
            assert_eq!(minified(text), expected);
        }
    }

    #[test]
    fn a_full_line_ends_at_the_first_chance() {
        let text = minified(&"a>>=1;".repeat(130));
        let lengths: Vec<usize> = text.lines().map(str::len).collect();
        assert_eq!(lengths, [366, 366, 48]);
    }
}
