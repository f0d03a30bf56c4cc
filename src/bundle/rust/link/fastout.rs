//! Does the work of proconio's `#[fastout]`, which as a procedural macro cannot be inlined.
//!
//! The attribute makes the `print!` and `println!` of one function write to a buffer, which is
//! flushed when the function ends. Merely leaving it out could cost a solution its time limit.

use crate::bundle::rust::syntax::{Edits, Tokens, item_at};

/// The package that defines the attribute, and the attribute's name.
pub const FASTOUT_PACKAGE: &str = "proconio-derive";
pub const FASTOUT: &str = "fastout";

/// What goes at the start of the function's body. These macros hide the standard ones, even from
/// other macros that the function calls.
const BUFFERING: &str = r#"
    #[allow(unused)]
    let mut output_buffer = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused)]
    macro_rules! print {
        ($($text:tt)*) => {
            ::std::io::Write::write_fmt(&mut output_buffer, format_args!($($text)*)).unwrap()
        };
    }
    #[allow(unused)]
    macro_rules! println {
        () => { print!("\n") };
        ($($text:tt)*) => {{ print!($($text)*); print!("\n") }};
    }
"#;

/// Replaces every `#[fastout]` with what it stands for, and returns whether there was one.
pub fn expand_fastout(tokens: &Tokens, edits: &mut Edits) -> bool {
    let mut has_found = false;
    for hash in tokens.indices() {
        let Some(bracket) = tokens.attribute_bracket(hash) else { continue };
        let close = tokens.partner(bracket);
        if tokens.before(close, 1) != FASTOUT {
            continue;
        }
        let Some(body) = item_at(tokens, hash..tokens.len()).body else { continue };
        edits.remove(tokens.bytes_between(hash, close));
        edits.insert(tokens.bytes(body).end, BUFFERING);
        unbuffer_inner_functions(tokens, body, edits);
        has_found = true;
    }
    has_found
}

/// Lets the functions inside a body go on using the standard macros, as they cannot reach its buffer.
fn unbuffer_inner_functions(tokens: &Tokens, body: usize, edits: &mut Edits) {
    let mut inner_function = 0..0;
    for index in tokens.inside(body) {
        if index >= inner_function.end && tokens.at(index) == "fn" && tokens.is_name(index + 1) {
            inner_function = item_at(tokens, index..tokens.partner(body)).tokens;
        }
        let is_print =
            matches!(tokens.at(index), "print" | "println") && tokens.is_macro_call(index);
        if is_print && inner_function.contains(&index) && tokens.before(index, 1) != "::" {
            edits.insert(tokens.bytes(index).start, "::std::");
        }
    }
}
