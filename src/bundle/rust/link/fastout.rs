//! Does the work of proconio's `#[fastout]`, which as a procedural macro cannot be inlined.
//!
//! The attribute makes the `print!` and `println!` of one function write to a buffer, which is
//! flushed when the function ends. Merely leaving it out could cost a solution its time limit.

use crate::bundle::rust::syntax::{Edits, Tokens, item_at};

/// The package that defines the attribute, and the attribute's name.
pub const FASTOUT_PACKAGE: &str = "proconio-derive";
pub const FASTOUT: &str = "fastout";

/// What goes at the start of the function's body.
const BUFFERING: &str = r#"
    #[allow(unused)]
    let mut output_buffer = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused)]
    macro_rules! buffered_print {
        ($($text:tt)*) => {
            ::std::io::Write::write_fmt(&mut output_buffer, format_args!($($text)*)).unwrap()
        };
    }
    #[allow(unused)]
    macro_rules! buffered_println {
        () => { buffered_print!("\n") };
        ($($text:tt)*) => {{ buffered_print!($($text)*); buffered_print!("\n") }};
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
        buffer_prints(tokens, body, edits);
        has_found = true;
    }
    has_found
}

/// Redirects the prints in a function's body, but not those in the functions and macros inside it.
fn buffer_prints(tokens: &Tokens, body: usize, edits: &mut Edits) {
    let end = tokens.partner(body);
    let mut index = body;
    while index < end {
        if tokens.at(index) == "fn" && tokens.is_name(index + 1) {
            index = item_at(tokens, index..end).tokens.end;
            continue;
        }
        let is_print =
            matches!(tokens.at(index), "print" | "println") && tokens.is_macro_call(index);
        if is_print && !tokens.is_in_macro(index) && tokens.before(index, 1) != "::" {
            edits.insert(tokens.bytes(index).start, "buffered_");
        }
        index += 1;
    }
}
