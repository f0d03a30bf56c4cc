//! Tells the standard macros, whose arguments are ordinary code, from those that could do anything.

use std::ops::Range;

use super::tokens::Tokens;

/// The standard macros in whose arguments every word means what it would mean outside.
#[rustfmt::skip]
const TRANSPARENT_MACROS: [&str; 23] = [
    "addr_of", "addr_of_mut", "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq",
    "debug_assert_ne", "eprint", "eprintln", "format", "format_args", "matches", "panic", "print",
    "println", "thread_local", "todo", "unimplemented", "unreachable", "vec", "write", "writeln",
];

/// For each token of a range, whether it lies in the arguments of some other macro than those. Such
/// a macro may make a method, a macro or a string of any word that it is given.
pub fn in_custom_macros(tokens: &Tokens, range: Range<usize>) -> Vec<bool> {
    let mut flags = Vec::with_capacity(range.len());
    let mut arguments = 0..0;
    for index in range {
        if index >= arguments.end
            && tokens.is_macro_call(index)
            && !TRANSPARENT_MACROS.contains(&tokens.at(index))
        {
            arguments = tokens.inside(index + 2);
        }
        flags.push(arguments.contains(&index));
    }
    flags
}
