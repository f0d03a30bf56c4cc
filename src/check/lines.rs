//! The checkers `exact` and `lines`. Both pass over equal bytes in bulk, and think only where the
//! two streams differ.

use std::io;

use super::Outcome;
use super::stream::Pair;

pub fn exact(pair: &mut Pair) -> io::Result<Outcome> {
    pair.skip_equal()?;
    let ends = (pair.output.peek()?, pair.answer.peek()?);
    Ok(pair.accept_if(ends == (None, None)))
}

/// The same lines, apart from line ends, blanks at a line's end and blank lines at the end.
pub fn lenient(pair: &mut Pair) -> io::Result<Outcome> {
    let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
    loop {
        pair.skip_equal()?;
        let mismatch = pair.reject();
        match (pair.output.skip(is_blank)?, pair.answer.skip(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => pair.consume(1),
            (None | Some(b'\n'), None | Some(b'\n')) => {
                let is_filler = |byte| is_blank(byte) || byte == b'\n';
                let ends = (pair.output.skip(is_filler)?, pair.answer.skip(is_filler)?);
                return Ok(pair.accept_if(ends == (None, None)));
            }
            _ => return Ok(mismatch),
        }
    }
}
