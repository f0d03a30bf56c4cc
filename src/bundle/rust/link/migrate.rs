//! Rewrites the code of an earlier edition so that a later one takes it.
//!
//! Only the changes that need no knowledge of types are made. Nearly all the others show up as
//! errors when the export is compiled.

use crate::bundle::rust::edition::Edition;
use crate::bundle::rust::syntax::{Edits, Kind, Tokens};

/// The attributes that have to be wrapped in `unsafe(...)` from edition 2024 on.
const UNSAFE_ATTRIBUTES: [&str; 3] = ["no_mangle", "export_name", "link_section"];

/// Makes the changes that take `tokens` from one edition to another.
pub fn migrate(tokens: &Tokens, from: Edition, to: Edition, edits: &mut Edits) {
    type Step = fn(&Tokens, usize, &mut Edits);
    let steps: [(Edition, Step); 3] =
        [(Edition(2018), to_2018), (Edition(2021), to_2021), (Edition(2024), to_2024)];
    for (edition, step) in steps {
        if from < edition && edition <= to {
            for index in tokens.indices() {
                step(tokens, index, edits);
            }
        }
    }
}

/// Whether the code needs `#![allow(static_mut_refs)]`, as edition 2024 denies that lint.
pub fn needs_static_mut_refs(tokens: &Tokens, from: Edition, to: Edition) -> bool {
    from < Edition(2024)
        && to >= Edition(2024)
        && tokens
            .indices()
            .any(|index| tokens.at(index) == "static" && tokens.at(index + 1) == "mut")
}

fn to_2018(tokens: &Tokens, index: usize, edits: &mut Edits) {
    if matches!(tokens.at(index), "async" | "await" | "try") {
        edits.insert(tokens.bytes(index).start, "r#");
    }
}

fn to_2021(tokens: &Tokens, index: usize, edits: &mut Edits) {
    let previous = [3, 2, 1].map(|distance| tokens.before(index, distance));
    match (previous, tokens.at(index)) {
        (["$", _, ":"], "pat") => edits.replace(tokens.bytes(index), "pat_param"),
        // This used to borrow an array, and now takes it apart.
        ([_, "]", "."], "into_iter") if is_array(tokens, tokens.partner(index - 2)) => {
            edits.replace(tokens.bytes(index), "iter");
        }
        // `1...5` in a pattern.
        ([_, ".", "."], ".") if tokens.is(index.wrapping_sub(3), Kind::Literal) => {
            edits.replace(tokens.bytes(index), "=");
        }
        _ => {}
    }
}

/// Whether the square bracket at `open` starts an array, as against an index or a macro's arguments.
fn is_array(tokens: &Tokens, open: usize) -> bool {
    let previous = open.wrapping_sub(1);
    !tokens.is_name(previous)
        && !tokens.is(previous, Kind::Literal)
        && !matches!(tokens.at(previous), ")" | "]" | "!" | "?")
}

fn to_2024(tokens: &Tokens, index: usize, edits: &mut Edits) {
    let start = tokens.bytes(index).start;
    match tokens.at(index) {
        "gen" if tokens.before(index, 1) != "$" => edits.insert(start, "r#"),
        "extern" if tokens.before(index, 1) != "unsafe" => {
            let has_abi = tokens.is(index + 1, Kind::Literal);
            if tokens.at(index + 1 + usize::from(has_abi)) == "{" {
                edits.insert(start, "unsafe ");
            }
        }
        word if UNSAFE_ATTRIBUTES.contains(&word) && tokens.before(index, 2) == "#" => {
            edits.insert(start, "unsafe(");
            edits.insert(tokens.bytes(tokens.partner(index - 1)).start, ")");
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_changed_for_each_edition_that_it_passes() {
        let cases = [
            (2015, 2018, "try!(a.gen())", "r#try!(a.gen())"),
            (2018, 2024, "m!($p:pat | 1...2, a..=b)", "m!($p:pat_param | 1..=2, a..=b)"),
            (2021, 2024, "m!($p:pat, $gen, a.gen())", "m!($p:pat, $gen, a.r#gen())"),
            (
                2021,
                2024,
                "extern \"C\" {} extern \"C\" fn",
                "unsafe extern \"C\" {} extern \"C\" fn",
            ),
            (
                2021,
                2024,
                "#[no_mangle] #[unsafe(no_mangle)]",
                "#[unsafe(no_mangle)] #[unsafe(no_mangle)]",
            ),
            (2018, 2021, "[1].into_iter(), a[1].into_iter()", "[1].iter(), a[1].into_iter()"),
            (2024, 2021, "try gen", "try gen"),
        ];
        for (from, to, text, expected) in cases {
            let tokens = Tokens::new(text.to_owned()).unwrap();
            let mut edits = Edits::new(&tokens);
            migrate(&tokens, Edition(from), Edition(to), &mut edits);
            assert_eq!(edits.apply(), expected);
        }
    }
}
