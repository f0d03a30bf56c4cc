//! Finds the paths among tokens. It uses no syntax tree, so it also works inside macros.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::Tokens;

/// A path where code uses it, such as `a::b` or a lone `a`. `a::{b, c}` counts as two paths.
#[derive(Clone)]
pub struct PathUse {
    /// The token of each of its names. There is at least one.
    pub segments: Vec<usize>,
    /// Whether it starts with `::`.
    pub is_global: bool,
}

impl PathUse {
    /// The token of its first name.
    pub fn first(&self) -> usize {
        self.segments[0]
    }

    /// The token of its last name.
    pub fn last(&self) -> usize {
        self.segments[self.segments.len() - 1]
    }

    pub fn names<'a>(&self, tokens: &'a Tokens) -> Vec<&'a str> {
        self.segments.iter().map(|&segment| tokens.name(segment)).collect()
    }
}

/// Every path that starts in a range of tokens, in one pass.
///
/// A name that is being declared counts as a path too. Fields and methods after a dot do not.
pub fn paths_among(tokens: &Tokens, range: Range<usize>) -> Vec<PathUse> {
    let mut paths = Vec::new();
    let mut index = range.start;
    while index < range.end {
        if starts_path(tokens, index) {
            let prefix =
                PathUse { segments: Vec::new(), is_global: tokens.before(index, 1) == "::" };
            index = read_path(tokens, index, prefix, &mut paths);
        } else {
            index += 1;
        }
    }
    paths
}

/// The names that code could be using for crates: a longer path starts with each, or a `use` or an
/// `extern crate` has it alone.
pub fn crate_names(tokens: &Tokens) -> HashSet<&str> {
    let mut names = HashSet::new();
    for first in paths_among(tokens, tokens.indices()).iter().map(PathUse::first) {
        if matches!(tokens.at(first + 1), "::" | "as")
            || matches!(tokens.before(first, 1), "use" | "crate")
        {
            names.insert(tokens.name(first));
        }
    }
    names
}

/// The words between braces in a literal. A format string takes those from its scope, as
/// `"{ANSWER:WIDTH$}"` takes `ANSWER` and `WIDTH`.
pub fn format_captures(literal: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for after_brace in literal.split('{').skip(1) {
        if let Some((inside, _)) = after_brace.split_once('}') {
            words.extend(inside.split(|character: char| !is_word_character(character)));
        }
    }
    words
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn starts_path(tokens: &Tokens, index: usize) -> bool {
    // Two dots are a range, whose end may well be a path.
    let is_member = tokens.before(index, 1) == "." && tokens.before(index, 2) != ".";
    // This is the `new` of `Vec::<u8>::new`, as against the `std` of `a > ::std::u8::MAX`.
    let follows_generics = tokens.before(index, 1) == "::"
        && tokens.before(index, 2) == ">"
        && tokens.touches_next(index - 2);
    tokens.is_name(index) && !is_member && !follows_generics
}

/// Extends `path` with the names from `index` on, and adds the result to `paths`, once for each
/// branch if it ends in braces. Returns the index of the token after it.
fn read_path(
    tokens: &Tokens,
    mut index: usize,
    mut path: PathUse,
    paths: &mut Vec<PathUse>,
) -> usize {
    while tokens.is_name(index) {
        path.segments.push(index);
        index += 1;
        if tokens.at(index) != "::" {
            break;
        }
        index += 1;
    }
    if tokens.before(index, 1) != "::" || tokens.at(index) != "{" {
        paths.push(path);
        return index;
    }
    let branches = tokens.arguments(index);
    for branch in &branches {
        read_path(tokens, branch.start, path.clone(), paths);
    }
    if branches.is_empty() {
        paths.push(path);
    }
    tokens.partner(index) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_without_members() {
        let cases = [
            ("let a = b::c(d);", "a b::c d"),
            ("a.b.c(d..e)", "a d e"),
            ("Vec::<u8>::new()", "Vec u8"),
            ("a > ::std::MAX", "a ::std::MAX"),
            ("use a::{self, b::{c, d}, *};", "a::self a::b::c a::b::d a"),
            ("use a::{};", "a"),
            ("m!($crate::r#fn)", "m crate::fn"),
        ];
        for (text, expected) in cases {
            let tokens = Tokens::new(text.to_owned()).unwrap();
            let mut found = Vec::new();
            for path in paths_among(&tokens, tokens.indices()) {
                let start = if path.is_global { "::" } else { "" };
                found.push(format!("{start}{}", path.names(&tokens).join("::")));
            }
            assert_eq!(found.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_variable_or_an_inner_module_is_not_a_crate() {
        let cases = [
            ("algo::gcd()", true),
            ("use algo;", true),
            ("use {algo as lib};", true),
            ("extern crate algo;", true),
            ("let algo = 1;", false),
            ("other::algo::gcd()", false),
            ("// algo::gcd()", false),
        ];
        for (text, expected) in cases {
            let tokens = Tokens::new(text.to_owned()).unwrap();
            assert_eq!(crate_names(&tokens).contains("algo"), expected, "{text}");
        }
    }
}
