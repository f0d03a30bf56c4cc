//! Finds the documentation in a file. That inside macros is left alone, since a rule may look for it.

use std::ops::Range;

use crate::bundle::rust::syntax::{Kind, Tokens, first_piece};

/// The bytes of each `#[doc]`, also under `cfg_attr`. Unless `all` are wanted, those are only the
/// ones whose text a macro such as `include_str!` makes.
pub fn documentation_attributes(tokens: &Tokens, all: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for hash in tokens.indices() {
        if let Some(bracket) = tokens.attribute_bracket(hash)
            && !tokens.is_in_macro(hash)
            && is_documentation(tokens, bracket + 1)
            && (all || tokens.inside(bracket).any(|index| tokens.is_macro_call(index)))
        {
            found.push(tokens.bytes_between(hash, tokens.partner(bracket)));
        }
    }
    found
}

fn is_documentation(tokens: &Tokens, attribute: usize) -> bool {
    match tokens.arguments_of("cfg_attr", attribute) {
        Some(arguments) => arguments.iter().skip(1).all(|it| is_documentation(tokens, it.start)),
        None => tokens.at(attribute) == "doc",
    }
}

/// The bytes of each `///`, `//!`, `/**` and `/*!` comment.
pub fn documentation_comments(tokens: &Tokens) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for index in tokens.indices().filter(|&index| !tokens.is_in_macro(index)) {
        let Range { mut start, end } = tokens.gap_before(index);
        while let Some((kind, length)) = first_piece(&tokens.text[start..end]) {
            let piece = &tokens.text[start..start + length];
            if kind == Kind::Documentation || piece.starts_with("//!") || piece.starts_with("/*!") {
                found.push(start..start + length);
            }
            start += length;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documentation_is_found_outside_macros() {
        let text = "//! A.\n// B.\n/** C. */ #[doc(hidden)] #[cfg_attr(a, doc = env!(\"D\"))] \
                    #[cfg_attr(a, doc, inline)] m! { /** E. */ #[doc] f }";
        let tokens = Tokens::new(text.to_owned()).unwrap();
        let texts =
            |found: Vec<Range<usize>>| Vec::from_iter(found.into_iter().map(|it| &text[it]));
        let made_by_macro = "#[cfg_attr(a, doc = env!(\"D\"))]";
        assert_eq!(texts(documentation_comments(&tokens)), ["//! A.", "/** C. */"]);
        assert_eq!(texts(documentation_attributes(&tokens, false)), [made_by_macro]);
        assert_eq!(
            texts(documentation_attributes(&tokens, true)),
            ["#[doc(hidden)]", made_by_macro]
        );
    }
}
