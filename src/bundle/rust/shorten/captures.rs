//! Finds the names inside format strings that can be replaced, such as the `row` of `"{row}"`.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bundle::rust::syntax::{Kind, Tokens, in_custom_macros};

/// The standard macros that format, each with the place of the format string among its arguments.
const FORMATTING_MACROS: [(&str, usize); 7] = [
    ("eprint", 0),
    ("eprintln", 0),
    ("format", 0),
    ("print", 0),
    ("println", 0),
    ("write", 1),
    ("writeln", 1),
];

/// For each token that is certainly a simple format string, the bytes of the names that it captures.
pub fn captures_by_token(tokens: &Tokens) -> BTreeMap<usize, Vec<Range<usize>>> {
    let mut found = BTreeMap::new();
    if tokens.indices().any(|index| redefines_formatting_macro(tokens, index)) {
        return found;
    }
    let is_given_to_macro = in_custom_macros(tokens, tokens.indices());
    for call in tokens.indices().filter(|&index| tokens.is_macro_call(index)) {
        if !is_given_to_macro[call]
            && !tokens.is_in_macro_rules(call)
            && let Some(literal) = format_string(tokens, call)
            && let Some(names) = captures(tokens.at(literal), tokens.bytes(literal).start)
        {
            found.insert(literal, names);
        }
    }
    found
}

/// Whether the token gives the name of a formatting macro to some other macro.
fn redefines_formatting_macro(tokens: &Tokens, index: usize) -> bool {
    (tokens.before(index, 2) == "macro_rules" || tokens.before(index, 1) == "as")
        && FORMATTING_MACROS.iter().any(|&(name, _)| name == tokens.at(index))
}

/// The token that is the format string of the macro `call`, if that is one literal.
fn format_string(tokens: &Tokens, call: usize) -> Option<usize> {
    let &(_, place) = FORMATTING_MACROS.iter().find(|&&(name, _)| name == tokens.at(call))?;
    let argument = tokens.arguments(call + 2).into_iter().nth(place)?;
    (argument.len() == 1 && tokens.is(argument.start, Kind::Literal)).then_some(argument.start)
}

/// The bytes of the names in a `literal` that starts at the byte `start`. It is not simple if a
/// brace could be plain text or come from an escape, or if a name gives a width, as in `{:width$}`.
fn captures(literal: &str, start: usize) -> Option<Vec<Range<usize>>> {
    if ["{{", "\\u", "\\x", "\\\n", "\\\r", "$"].iter().any(|mark| literal.contains(mark)) {
        return None;
    }
    let mut names = Vec::new();
    for (brace, _) in literal.match_indices('{') {
        let name = literal[brace + 1..].split([':', '}']).next()?;
        if name.contains(char::is_whitespace) {
            return None;
        }
        names.push(start + brace + 1..start + brace + 1 + name.len());
    }
    Some(names)
}
