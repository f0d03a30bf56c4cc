//! Kattis's default validator, as its specification has it; `tokens` and `float` are settings of it.

use std::io;

use super::Outcome;
use super::stream::{Pair, is_space};
use crate::problem::TokenRules;

/// A decimal number with an optional sign and exponent. `inf`, `nan`, hexadecimal and numbers too
/// large for a double are text.
pub fn parse_real(token: &[u8]) -> Option<f64> {
    // Rust's grammar is the specification's, apart from the words for values that are not finite.
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn is_integer(token: &[u8]) -> bool {
    token.strip_prefix(b"-").unwrap_or(token).iter().all(u8::is_ascii_digit)
}

/// Why a number is not close enough.
pub fn excess(found: f64, expected: f64) -> Option<String> {
    let error = (found - expected).abs();
    let relative = (expected != 0.0).then(|| format!(", relative {:.1e}", error / expected.abs()));
    Some(format!("off by {error:.1e}{}", relative.unwrap_or_default()))
}

pub fn compare(pair: &mut Pair, rules: TokenRules) -> io::Result<Outcome> {
    let same_text = |found: &[u8], expected: &[u8]| {
        if rules.case_sensitive { found == expected } else { found.eq_ignore_ascii_case(expected) }
    };
    let has_tolerance = rules.absolute_error.or(rules.relative_error).is_some();
    let agree = |found: &[u8], expected: &[u8]| {
        if same_text(found, expected) {
            return Ok(());
        }
        let expected_value = has_tolerance.then(|| parse_real(expected)).flatten();
        let (Some(expected_value), Some(found_value)) = (expected_value, parse_real(found)) else {
            return Err(None);
        };
        let error = (found_value - expected_value).abs();
        let is_close = if rules.exact_integers && is_integer(expected) {
            // Distinct integers past 2^53 can be the same double.
            error == 0.0 && found_value.abs() < 2f64.powi(53)
        } else {
            rules.absolute_error.is_some_and(|allowed| error <= allowed)
                || rules
                    .relative_error
                    .is_some_and(|allowed| error <= allowed * expected_value.abs())
        };
        if is_close { Ok(()) } else { Err(excess(found_value, expected_value)) }
    };
    loop {
        pair.skip_equal_until(is_space)?;
        if rules.space_sensitive {
            loop {
                match [pair.output.peek()?, pair.answer.peek()?]
                    .map(|next| next.filter(|&byte| is_space(byte)))
                {
                    [None, None] => break,
                    [found, expected] if found == expected => pair.consume(1),
                    _ => return Ok(pair.reject()),
                }
            }
        }
        match (pair.output.skip(is_space)?, pair.answer.skip(is_space)?) {
            (Some(_), Some(_)) => {}
            ends => return Ok(pair.accept_if(ends == (None, None))),
        }
        if let Some(mismatch) = pair.next_tokens(is_space, agree, same_text)? {
            return Ok(mismatch);
        }
    }
}
