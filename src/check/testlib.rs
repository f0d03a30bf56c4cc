//! testlib's standard checkers, as its `checkers/` folder defines them. What testlib calls a
//! presentation error is a wrong answer here.

use std::hash::{BuildHasher, RandomState};
use std::io;

use super::stream::{Pair, Stream, is_space};
use super::{Mismatch, Outcome, tokens};
use crate::problem::Testlib;
use crate::text;

/// testlib adds this to every tolerance, and takes anything beyond `INFINITE` for infinity.
const SLACK: f64 = 1e-15;
const INFINITE: f64 = 1e300;

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Whether a token is an integer in its shortest spelling: no `+1`, `01` or `-0`.
fn is_plain_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    token == b"0"
        || (matches!(digits.first(), Some(b'1'..=b'9')) && digits.iter().all(u8::is_ascii_digit))
}

fn integer(token: &[u8], bits: u32) -> Option<i64> {
    let value: i64 =
        str::from_utf8(token).ok().filter(|_| is_plain_integer(token))?.parse().ok()?;
    (bits == 64 || i32::try_from(value).is_ok()).then_some(value)
}

fn real(token: &[u8]) -> Option<f64> {
    let is_numeral = token.iter().all(|byte| b"0123456789.eE+-".contains(byte));
    str::from_utf8(token).ok().filter(|_| is_numeral)?.parse().ok()
}

fn yes_or_no(token: &[u8]) -> Option<bool> {
    [false, true]
        .into_iter()
        .find(|&yes| token.eq_ignore_ascii_case(if yes { b"yes" } else { b"no" }))
}

fn is_close(found: f64, expected: f64, error: f64, relative: bool) -> bool {
    let allowed = error + SLACK;
    if !relative {
        return found == expected || (found - expected).abs() <= allowed;
    }
    if expected.abs() > INFINITE || found.abs() > INFINITE {
        return expected.abs().min(found.abs()) > INFINITE && expected.signum() == found.signum();
    }
    let (a, b) = (expected * (1.0 - allowed), expected * (1.0 + allowed));
    (found - expected).abs() <= allowed || (a.min(b)..=a.max(b)).contains(&found)
}

fn bad_answer(token: &[u8], kind: &str) -> Outcome {
    Outcome::BadAnswer(format!(
        "the answer has \"{}\" where the checker reads {kind}",
        text::clip(&text::visible(token), 40)
    ))
}

pub fn compare(pair: &mut Pair, kind: Testlib) -> io::Result<Outcome> {
    if pair.output.window(3)?.starts_with("\u{feff}".as_bytes()) {
        pair.output.consume(3);
    }
    fn equal<T: PartialEq>(found: T, expected: T) -> Result<(), Option<String>> {
        if found == expected { Ok(()) } else { Err(None) }
    }
    match kind {
        Testlib::Words => values(
            pair,
            false,
            "a word",
            |_| Some(()),
            |found, expected| equal(found.0, expected.0),
        ),
        Testlib::Integers { bits, single } => values(
            pair,
            single,
            "an integer",
            |token| integer(token, bits),
            |found, expected| equal(found.1, expected.1),
        ),
        Testlib::HugeInteger => {
            let parse = |token: &[u8]| is_plain_integer(token).then_some(());
            let outcome = values(pair, true, "an integer", parse, |found, expected| {
                equal(found.0, expected.0)
            })?;
            pair.answer.skip(|byte| !is_blank(byte))?;
            let surplus = pair.answer.skip(is_blank)?.map(|_| {
                Outcome::BadAnswer(
                    "the answer has more than the one integer that the checker reads".to_owned(),
                )
            });
            Ok(surplus.unwrap_or(outcome))
        }
        Testlib::YesNo { single } => {
            values(pair, single, "YES or NO", yes_or_no, |found, expected| {
                equal(found.1, expected.1)
            })
        }
        Testlib::Reals { error, relative, single } => {
            values(pair, single, "a number", real, |(_, found), (_, expected)| {
                if is_close(found, expected, error, relative) {
                    Ok(())
                } else {
                    Err(tokens::excess(found, expected))
                }
            })
        }
        Testlib::UnorderedIntegers => unordered(pair),
        Testlib::WordsInLines => lines(pair, words_of_line),
        Testlib::Lines => lines(pair, text_of_line),
    }
}

/// Compares a sequence of values, or just one. `agree` gets each token with what `parse` made of it.
fn values<T>(
    pair: &mut Pair,
    single: bool,
    kind: &str,
    parse: impl Fn(&[u8]) -> Option<T>,
    agree: impl Fn((&[u8], T), (&[u8], T)) -> Result<(), Option<String>>,
) -> io::Result<Outcome> {
    loop {
        let output_has_more = pair.output.skip(is_blank)?.is_some();
        match pair.answer.skip(is_blank)? {
            None if single => return Ok(bad_answer(b"", kind)),
            None => return Ok(pair.accept_if(!output_has_more)),
            Some(_) => {}
        }
        let mut is_answer_bad = false;
        let judge = |found: &[u8], expected: &[u8]| {
            let expected_value = parse(expected);
            is_answer_bad = expected_value.is_none();
            let expected_value = expected_value.ok_or(None)?;
            let found_value = parse(found)
                .ok_or_else(|| output_has_more.then(|| format!("that is not {kind}")))?;
            agree((found, found_value), (expected, expected_value))
        };
        match pair.next_tokens(is_blank, judge, |found, expected| found == expected)? {
            Some(_) if is_answer_bad => return Ok(bad_answer(&pair.expected, kind)),
            Some(mismatch) => return Ok(mismatch),
            None if single => return rest_is_blank(pair),
            None => {}
        }
    }
}

fn rest_is_blank(pair: &mut Pair) -> io::Result<Outcome> {
    let next = pair.output.skip(is_blank)?;
    Ok(pair.accept_if(next.is_none()))
}

/// Compares two multisets in constant memory, by sums of a random 128-bit hash. Unequal ones have
/// the same sum with a chance below 2^-90.
fn unordered(pair: &mut Pair) -> io::Result<Outcome> {
    let keys = [RandomState::new(), RandomState::new()];
    let sum = |stream: &mut Stream, token: &mut Vec<u8>| -> io::Result<Option<u128>> {
        let mut sum = 0u128;
        while stream.skip(is_blank)?.is_some() {
            stream.token(token, is_blank)?;
            let Some(value) = integer(token, 64) else { return Ok(None) };
            sum = sum.wrapping_add(
                u128::from(keys[0].hash_one(value)) << 64 | u128::from(keys[1].hash_one(value)),
            );
        }
        Ok(Some(sum))
    };
    let Some(expected) = sum(&mut pair.answer, &mut pair.expected)? else {
        return Ok(bad_answer(&pair.expected, "an integer"));
    };
    if sum(&mut pair.output, &mut pair.found)? == Some(expected) {
        return Ok(Outcome::Accepted);
    }
    let reason = Some("these are not the answer's integers, in any order".to_owned());
    Ok(Outcome::Rejected(Mismatch { output_offset: 0, answer_offset: 0, reason }))
}

/// The length of the line end that comes next, which is 0 at the end of the stream.
fn line_end(stream: &mut Stream) -> io::Result<Option<usize>> {
    Ok(match stream.window(2)? {
        [] => Some(0),
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    })
}

/// Compares each of the answer's lines, but for a last empty one, with the output's. `line` stops
/// at their ends, or at a mismatch.
fn lines(
    pair: &mut Pair,
    line: fn(&mut Pair) -> io::Result<Option<Outcome>>,
) -> io::Result<Outcome> {
    while !matches!(pair.answer.window(3)?, b"" | b"\n" | b"\r\n") {
        if let Some(mismatch) = line(pair)? {
            return Ok(mismatch);
        }
        let (Some(found), Some(expected)) =
            (line_end(&mut pair.output)?, line_end(&mut pair.answer)?)
        else {
            return Ok(pair.reject());
        };
        pair.output.consume(found);
        pair.answer.consume(expected);
    }
    rest_is_blank(pair)
}

fn words_of_line(pair: &mut Pair) -> io::Result<Option<Outcome>> {
    let is_gap = |byte| is_space(byte) && byte != b'\n';
    loop {
        if [pair.output.skip(is_gap)?, pair.answer.skip(is_gap)?]
            .iter()
            .any(|next| matches!(next, None | Some(b'\n')))
        {
            return Ok(None);
        }
        let same = |found: &[u8], expected: &[u8]| found == expected;
        if let Some(mismatch) =
            pair.next_tokens(is_space, |a, b| same(a, b).then_some(()).ok_or(None), same)?
        {
            return Ok(Some(mismatch));
        }
    }
}

fn text_of_line(pair: &mut Pair) -> io::Result<Option<Outcome>> {
    while line_end(&mut pair.output)?.is_none() && line_end(&mut pair.answer)?.is_none() {
        let (output, answer) = (pair.output.window(1)?, pair.answer.window(1)?);
        if output[0] != answer[0] {
            break;
        }
        let rest = output[1..].iter().zip(&answer[1..]);
        let equal = 1 + rest
            .take_while(|(found, expected)| found == expected && !b"\r\n".contains(found))
            .count();
        pair.consume(equal);
    }
    Ok(None)
}
