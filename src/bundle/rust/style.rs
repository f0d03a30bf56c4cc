//! Writes tokens in each style. Only the space and comments between them change, and, when
//! minified, a few tokens go that mean nothing to the program.

use std::ops::Range;

use super::tokens::{Kind, Tokens};
use crate::bundle::fit::Style;

/// A minified line ends at the first chance after this many bytes.
const LINE_BYTES: usize = 360;
/// Marks that would become one token, or start a comment, if they touched.
const PAIRS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "..", ".=", "<-", "//", "/*", "##",
];

pub struct Writer<'a> {
    tokens: &'a Tokens,
    /// Set when the program can see how the arguments of a macro are spaced.
    quotes_itself: bool,
}

impl<'a> Writer<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        Self {
            tokens,
            quotes_itself: (0..tokens.list.len()).any(|it| tokens.at(it) == "stringify"),
        }
    }

    /// These tokens, each with what comes before it. The last token also has what comes after it.
    pub fn write(&self, range: Range<usize>, style: Style) -> String {
        let tokens = self.tokens;
        let mut text = String::new();
        if style == Style::Minified {
            text = self.minify(range.clone());
        } else {
            for index in range.clone() {
                text.extend([&self.gap(index, style), tokens.at(index)]);
            }
        }
        if range.end == tokens.list.len() {
            text.extend([self.gap(range.end, style).trim_end(), "\n"]);
        }
        if range.start == 0 { text.trim_start().to_owned() } else { text }
    }

    fn gap(&self, index: usize, style: Style) -> String {
        let gap = &self.tokens.text[self.tokens.gap(index)];
        match (style, gap.rsplit_once('\n')) {
            (Style::Readable, _) => {
                // Dropped items leave blank lines behind.
                let mut gap = gap.to_owned();
                while gap.contains("\n\n\n") {
                    gap = gap.replace("\n\n\n", "\n\n");
                }
                let is_at_edge =
                    self.tokens.at(index) == "}" || self.tokens.before(index, 1) == "{";
                if is_at_edge && gap.trim().is_empty() { gap.replace("\n\n", "\n") } else { gap }
            }
            (_, None) => if gap.is_empty() { "" } else { " " }.to_owned(),
            (Style::Uncommented, Some((_, last))) => {
                let has_blank = gap.contains("\n\n")
                    && self.tokens.at(index) != "}"
                    && self.tokens.before(index, 1) != "{";
                let indentation = &last[..last.len() - last.trim_start().len()];
                format!("{}{indentation}", if has_blank { "\n\n" } else { "\n" })
            }
            _ => "\n".to_owned(),
        }
    }

    fn minify(&self, range: Range<usize>) -> String {
        let tokens = self.tokens;
        let (mut text, mut line_start) = (String::new(), 0);
        let (mut index, mut previous) = (range.start, None);
        while index < range.end {
            if let Some(last) = self.needless(index) {
                index = last + 1;
                continue;
            }
            let was_apart =
                previous.is_none_or(|it| it + 1 != index) || !tokens.gap(index).is_empty();
            let is_quoted = self.quotes_itself && tokens.list[index].in_macro;
            let may_break =
                was_apart || (!is_quoted && [",", ";"].contains(&tokens.before(index, 1)));
            if previous.is_none() || (may_break && text.len() - line_start > LINE_BYTES) {
                text.push('\n');
                line_start = text.len();
            } else if was_apart
                && previous.is_some_and(|it| is_quoted || self.would_merge(it, index))
            {
                text.push(' ');
            }
            text += self.shortest(index);
            (previous, index) = (Some(index), index + 1);
        }
        text
    }

    /// A token's text, with `1.` for `1.0` where that is a number and no dot follows.
    fn shortest(&self, index: usize) -> &'a str {
        let (tokens, text) = (self.tokens, self.tokens.at(index));
        let is_free = !tokens.list[index].in_macro
            && tokens.before(index, 1) != "."
            && tokens.at(index + 1) != ".";
        if is_free && text.ends_with(".0") { &text[..text.len() - 1] } else { text }
    }

    fn would_merge(&self, left: usize, right: usize) -> bool {
        let (before, after) = (self.tokens.at(left), self.tokens.at(right));
        let is_wordy = |kind| matches!(kind, Kind::Word | Kind::Lifetime | Kind::Literal);
        match (self.tokens.list[left].kind, self.tokens.list[right].kind) {
            // This also keeps `match "x"` and `continue 'a` from becoming reserved prefixes.
            (left, right) if is_wordy(left) && is_wordy(right) => true,
            (left, _) if is_wordy(left) => {
                after == "#" || (after == "." && before.starts_with(|it: char| it.is_ascii_digit()))
            }
            (Kind::Punctuation, Kind::Punctuation) => PAIRS
                .iter()
                .any(|pair| before.ends_with(&pair[..1]) && after.starts_with(&pair[1..])),
            (_, right) => before == "#" && right == Kind::Literal,
        }
    }

    /// The last token of a needless stretch that starts here. In a macro, any token may matter.
    fn needless(&self, index: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.list[index].in_macro {
            return None;
        }
        if let Some(open) = tokens.attribute(index) {
            let is_for_tools = match tokens.at(open + 1) {
                "doc" | "must_use" | "rustfmt" | "warn" | "deny" | "forbid" => true,
                "allow" | "expect" if tokens.is(open + 2, Kind::Open) => {
                    let lints = tokens.arguments(open + 2);
                    lints.iter().all(|lint| {
                        ["clippy", "rustdoc", "reason"].contains(&tokens.at(lint.start))
                    })
                }
                _ => false,
            };
            return is_for_tools.then_some(tokens.list[open].partner);
        }
        let is_trailing_comma = tokens.at(index) == ","
            && match tokens.at(index + 1) {
                "]" | "}" => true,
                // Without a name before the brackets, they may be a tuple of one.
                ")" => tokens.is_name(tokens.list[index + 1].partner.wrapping_sub(1)),
                _ => false,
            };
        let ends_jump = tokens.at(index) == ";"
            && tokens.at(index + 1) == "}"
            && ["break", "continue", "return"].contains(&tokens.before(index, 1));
        (is_trailing_comma || ends_jump).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Spacing, TokenStream, TokenTree};

    use super::*;

    /// The tokens as the compiler sees them, with marks that touch joined where that makes an operator.
    fn meaning(text: &str) -> Vec<String> {
        const OPERATORS: &str = ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << >> .. <-";
        let trees: Vec<TokenTree> = text.parse::<TokenStream>().unwrap().into_iter().collect();
        let describe = |(index, tree): (usize, &TokenTree)| match (tree, trees.get(index + 1)) {
            (TokenTree::Group(group), _) => {
                format!("{:?}{:?}", group.delimiter(), meaning(&group.stream().to_string()))
            }
            (TokenTree::Punct(mark), Some(TokenTree::Punct(next)))
                if mark.spacing() == Spacing::Joint =>
            {
                let pair = format!("{mark}{next}");
                if OPERATORS.split(' ').any(|it| it == pair) { pair } else { mark.to_string() }
            }
            _ => tree.to_string(),
        };
        trees.iter().enumerate().map(describe).collect()
    }

    #[test]
    fn every_style_keeps_the_tokens() {
        let words: Vec<&str> =
            "a r b é match r#fn 'a 'x' b'x' 1 1. 1.5 1e3 0x1 \"s\" \"//\" r#\"/*\"# \
            + - * / % ^ ! & | = < > . .. : :: ; , # $ ? @ (x,) [1] {}"
                .split_whitespace()
                .collect();
        let gaps = ["", " ", " ", "\n", "\n\n\n    ", " /* a /* b */\n */ ", " // é\n"];
        let mut checked = 0;
        for seed in 0..3000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut pick = |from: &[&'static str]| from[rng.usize(..from.len())];
            let text: String = (0..12).flat_map(|_| [pick(&words), pick(&gaps)]).collect();
            let Ok(tokens) = Tokens::new(format!("m!{{{text}\n}}")) else { continue };
            // Marks that touch can make a documentation comment, which is meant to go.
            if ["///", "//!", "/**", "/*!"].iter().any(|mark| text.contains(mark)) {
                continue;
            }
            checked += 1;
            for style in Style::ALL {
                let written = Writer::new(&tokens).write(0..tokens.list.len(), style);
                assert_eq!(
                    meaning(&written),
                    meaning(&tokens.text),
                    "seed {seed}, {style:?}: {text}"
                );
            }
        }
        assert!(checked > 1000, "only {checked} texts were Rust");
    }
}
