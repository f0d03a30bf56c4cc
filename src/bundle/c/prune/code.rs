//! The tokens of a unit that lie outside its directives.
//!
//! All the branches of a conditional are read one after the other. Where each of them opens the
//! same bracket, as two heads of one class do, every branch but the last gets its brackets closed.

use std::ops::Range;

use super::words;
use crate::bundle::c::tokens::{Kind, Token, tokens_of};
use crate::bundle::c::unit::Unit;

/// No longer list of template arguments is recognised. This keeps the time linear, since a `<`
/// that turns out to be a comparison has no end.
const MAX_TEMPLATE_TOKENS: usize = 400;

/// Where a token came from.
#[derive(Clone, Copy)]
pub struct Place {
    /// Indices into the unit's lines and files.
    pub line: usize,
    pub file: usize,
    /// The innermost conditional branch around it.
    pub branch: Option<usize>,
}

#[derive(Default)]
pub struct Code<'a> {
    tokens: Vec<Token<'a>>,
    pub places: Vec<Place>,
    /// For each opening bracket, the position after the bracket that closes it.
    ends: Vec<Option<usize>>,
    /// The positions of the brackets that are still open.
    open_brackets: Vec<usize>,
}

impl<'a> Code<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let mut code = Self::default();
        let mut depths_at_ifs = Vec::new();
        for (index, line) in unit.lines.iter().enumerate() {
            let place = Place { line: index, file: line.file, branch: line.branch };
            if !line.line.is_directive() {
                for token in tokens_of(&line.line) {
                    code.push(token, place);
                }
                continue;
            }
            match line.line.directive().map_or("", |directive| directive.name) {
                "if" | "ifdef" | "ifndef" => depths_at_ifs.push(code.open_brackets.len()),
                "elif" | "elifdef" | "elifndef" | "else" => {
                    code.close_brackets(depths_at_ifs.last().copied().unwrap_or(0), place);
                }
                "endif" => _ = depths_at_ifs.pop(),
                _ => {}
            }
        }
        code
    }

    fn push(&mut self, token: Token<'a>, place: Place) {
        let position = self.tokens.len();
        self.tokens.push(token);
        self.places.push(place);
        self.ends.push(None);
        if is_opening(token.text) {
            self.open_brackets.push(position);
        } else if is_closing(token.text)
            && let Some(opening) = self.open_brackets.pop()
        {
            self.ends[opening] = Some(position + 1);
        }
    }

    /// Closes brackets until only `depth` of them are open.
    fn close_brackets(&mut self, depth: usize, place: Place) {
        while self.open_brackets.len() > depth {
            for text in ["}", ";"] {
                let bytes = text.as_bytes();
                self.push(
                    Token { kind: Kind::Punctuation, bytes, text, follows_space: true },
                    place,
                );
            }
        }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The text of the token at `position`, which is empty beyond the end.
    pub fn text(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |token| token.text)
    }

    /// The text of the token `distance` before `position`, which is empty before the start.
    pub fn text_before(&self, position: usize, distance: usize) -> &'a str {
        position.checked_sub(distance).map_or("", |earlier| self.text(earlier))
    }

    pub fn is_word(&self, position: usize) -> bool {
        self.tokens.get(position).is_some_and(Token::is_word)
    }

    /// Whether the token at `position` is a word but no keyword.
    pub fn is_name(&self, position: usize) -> bool {
        self.is_word(position) && !words::is_keyword(self.text(position))
    }

    pub fn tokens(&self, range: Range<usize>) -> &[Token<'a>] {
        &self.tokens[range]
    }

    pub fn contains(&self, range: Range<usize>, text: &str) -> bool {
        self.tokens[range].iter().any(|token| token.text == text)
    }

    /// The position after the token at `position`. If that opens a bracket, it is the position after
    /// the closing one, or the end of the code if there is none.
    pub fn skip(&self, position: usize) -> usize {
        if !is_opening(self.text(position)) {
            return self.len().min(position + 1);
        }
        self.ends[position].unwrap_or(self.len())
    }

    /// The position after the `>` that closes the `<` at `opening`, if the two can enclose template
    /// arguments.
    pub fn skip_template_arguments(&self, opening: usize) -> Option<usize> {
        let mut depth = 1;
        let mut position = opening + 1;
        for _ in 0..MAX_TEMPLATE_TOKENS {
            match self.text(position) {
                "<" if self.is_word(position - 1) => depth += 1,
                ">" if depth == 1 => return Some(position + 1),
                ">" => depth -= 1,
                "" | ";" | ")" | "]" | "}" => return None,
                _ => {}
            }
            position = self.skip(position);
        }
        None
    }
}

pub fn is_opening(text: &str) -> bool {
    matches!(text, "(" | "[" | "{")
}

pub fn is_closing(text: &str) -> bool {
    matches!(text, ")" | "]" | "}")
}
