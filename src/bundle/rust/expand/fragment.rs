//! Finds the end of what a macro's variable takes, such as the type for `$t:ty`.

use std::ops::Range;

use crate::bundle::rust::syntax::{Kind, Tokens, after_generics, item_at};

/// The operators that the compiler takes for one token, longest first.
const OPERATORS: [&str; 23] = [
    "<<=", ">>=", "...", "..=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..",
];

/// The end of the fragment of this kind that `input` starts with, if it starts with one.
pub fn end_of_fragment(tokens: &Tokens, specifier: &str, input: Range<usize>) -> Option<usize> {
    let start = input.start;
    if specifier == "vis" {
        return Some(end_of_visibility(tokens, input));
    }
    if input.is_empty() {
        return None;
    }
    let is_word = tokens.is(start, Kind::Word);
    let end = match specifier {
        "tt" => end_of_token_tree(tokens, start),
        "ident" if is_word && tokens.at(start) != "_" => start + 1,
        "lifetime" if tokens.is(start, Kind::Lifetime) => start + 1,
        "literal" => end_of_literal(tokens, start)?,
        "block" if tokens.at(start) == "{" => tokens.after_tree(start),
        "item" if is_word || tokens.at(start) == "#" => item_at(tokens, input.clone()).tokens.end,
        "ty" => end_of_type(tokens, start)?,
        "path" => end_of_path(tokens, start)?,
        "expr" | "expr_2021" | "stmt" | "meta" => end_before(tokens, input.clone(), &["=>"])?,
        "pat" | "pat_param" => end_before(tokens, input.clone(), &["=>", "=", "if", "in"])?,
        _ => return None,
    };
    (end <= input.end).then_some(end)
}

/// The end of the group, the operator or the single token at `start`.
pub fn end_of_token_tree(tokens: &Tokens, start: usize) -> usize {
    match operator_at(tokens, start) {
        Some(operator) => start + operator.len(),
        None => tokens.after_tree(start),
    }
}

/// The operator of several marks that starts at this token.
fn operator_at(tokens: &Tokens, start: usize) -> Option<&'static str> {
    if !tokens.is(start, Kind::Punctuation) || !tokens.touches_next(start) {
        return None;
    }
    OPERATORS.into_iter().find(|operator| is_spelt_at(tokens, operator, start))
}

fn is_spelt_at(tokens: &Tokens, operator: &str, start: usize) -> bool {
    (0..operator.len()).all(|offset| {
        tokens.at(start + offset) == &operator[offset..=offset]
            && (offset == 0 || tokens.touches_next(start + offset - 1))
    })
}

fn end_of_visibility(tokens: &Tokens, input: Range<usize>) -> usize {
    let start = input.start;
    if input.is_empty() || tokens.at(start) != "pub" {
        return start;
    }
    let is_restricted = tokens.at(start + 1) == "("
        && matches!(tokens.at(start + 2), "crate" | "super" | "self" | "in");
    if is_restricted { tokens.after_tree(start + 1) } else { start + 1 }
}

fn end_of_literal(tokens: &Tokens, start: usize) -> Option<usize> {
    let index = if tokens.at(start) == "-" { start + 1 } else { start };
    let is_literal =
        tokens.is(index, Kind::Literal) || matches!(tokens.at(index), "true" | "false");
    is_literal.then_some(index + 1)
}

fn end_of_type(tokens: &Tokens, mut index: usize) -> Option<usize> {
    while matches!(tokens.at(index), "&" | "*" | "mut" | "const" | "unsafe")
        || tokens.is(index, Kind::Lifetime)
    {
        index += 1;
    }
    match tokens.at(index) {
        "(" | "[" | "!" => Some(tokens.after_tree(index)),
        "fn" => end_of_signature(tokens, index + 1),
        "dyn" | "impl" => end_of_bounds(tokens, index + 1),
        "<" => end_of_path(tokens, after_generics(tokens, index)),
        _ => end_of_path(tokens, index),
    }
}

/// The end of `(A, B) -> C`, whose result is optional.
fn end_of_signature(tokens: &Tokens, open: usize) -> Option<usize> {
    let end = tokens.after_tree(open);
    if operator_at(tokens, end) == Some("->") { end_of_type(tokens, end + 2) } else { Some(end) }
}

/// The end of `A + B + 'c`.
fn end_of_bounds(tokens: &Tokens, mut index: usize) -> Option<usize> {
    loop {
        let is_lifetime = tokens.is(index, Kind::Lifetime);
        index = if is_lifetime { index + 1 } else { end_of_path(tokens, index)? };
        if tokens.at(index) != "+" {
            return Some(index);
        }
        index += 1;
    }
}

/// The end of a path with its generic arguments.
fn end_of_path(tokens: &Tokens, mut index: usize) -> Option<usize> {
    loop {
        if tokens.at(index) == "::" {
            index += 1;
        }
        if tokens.is_macro_call(index) {
            return Some(tokens.after_tree(index + 2));
        }
        if matches!(tokens.at(index), "Fn" | "FnMut" | "FnOnce") {
            return end_of_signature(tokens, index + 1);
        }
        if tokens.is_name(index) {
            index += 1;
        } else if tokens.at(index) != "<" || tokens.before(index, 1) != "::" {
            return None;
        }
        index = after_generics(tokens, index);
        if tokens.at(index) != "::" {
            return Some(index);
        }
    }
}

/// The end of an expression or the like, which reaches to a comma, a semicolon or one of `stops`.
fn end_before(tokens: &Tokens, input: Range<usize>, stops: &[&str]) -> Option<usize> {
    let mut index = input.start;
    // Macros mark their internal rules with a token that starts no expression.
    if matches!(tokens.at(index), "@" | "#" | ":" | "=" | "$") {
        return None;
    }
    // The commas between a closure's parameters do not end it.
    if tokens.at(index) == "|" {
        index = (index + 1..input.end).find(|&bar| tokens.at(bar) == "|")?;
    }
    while index < input.end {
        let text = operator_at(tokens, index).unwrap_or(tokens.at(index));
        if matches!(text, "," | ";") || stops.contains(&text) {
            break;
        }
        index = match text {
            "::" => after_generics(tokens, index + 1),
            _ => end_of_token_tree(tokens, index),
        };
    }
    (index > input.start).then_some(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_ends_where_the_compiler_ends_it() {
        let cases = [
            ("ty", "i32 i64", Some("i32")),
            ("ty", "&'a mut a::B<C<D>, E>::F G", Some("&'a mut a::B<C<D>, E>::F")),
            ("ty", "dyn Fn(u8) -> u8 + Send, A", Some("dyn Fn(u8) -> u8 + Send")),
            ("ty", "<A as B>::C = 1", Some("<A as B>::C")),
            ("ty", "1", None),
            ("tt", "+= 1", Some("+=")),
            ("tt", "+ = 1", Some("+")),
            ("tt", "(a, b) c", Some("(a, b)")),
            ("expr", "f::<A, B>(1) >= 2 => 3", Some("f::<A, B>(1) >= 2")),
            ("expr", "|a, b| a + b, 1", Some("|a, b| a + b")),
            ("expr", "@inner 1", None),
            ("pat", "1..=2 if a", Some("1..=2")),
            ("literal", "-1 2", Some("-1")),
            ("vis", "pub(crate) struct", Some("pub(crate)")),
            ("item", "fn f() {} fn g() {}", Some("fn f() {}")),
            ("ident", "_", None),
        ];
        for (specifier, text, expected) in cases {
            let tokens = Tokens::new(text.to_owned()).unwrap();
            let end = end_of_fragment(&tokens, specifier, tokens.indices());
            assert_eq!(end.map(|end| tokens.text_of(&(0..end))), expected, "{specifier}: {text}");
        }
    }
}
