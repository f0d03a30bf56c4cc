//! Output and answer in, verdict out. Both are read as streams, in constant memory.

mod difference;
mod lines;
mod protocol;
mod stream;
mod testlib;
mod tokens;

#[cfg(test)]
mod tests;

use std::io::{self, Read};

pub use difference::{DiffLine, Difference};
pub use protocol::{Ruling, Score, is_valid_input};
pub use stream::common_prefix;

use crate::problem::{Comparison, TokenRules};
use stream::Pair;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Accepted,
    Rejected(Mismatch),
    /// The answer itself is not what the checker reads.
    BadAnswer(String),
}

/// Where the output first goes wrong.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub output_offset: u64,
    pub answer_offset: u64,
    /// Why, if the two places do not speak for themselves.
    pub reason: Option<String>,
}

pub fn compare(
    comparison: Comparison,
    output: impl Read,
    answer: impl Read,
) -> io::Result<Outcome> {
    let (mut output, mut answer) = (output, answer);
    let mut pair = Pair::new(&mut output, &mut answer);
    match comparison {
        Comparison::Exact => lines::exact(&mut pair),
        Comparison::Lines => lines::lenient(&mut pair),
        Comparison::Tokens(rules) => tokens::compare(&mut pair, rules),
        Comparison::Testlib(kind) => testlib::compare(&mut pair, kind),
    }
}

/// Whether `comparison` accepts any answer as its own output. testlib's typed checkers do not.
pub fn accepts_identical(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Testlib(_))
}

/// The checkers worth trying on a rejected output, strictest first: each with its name, and with
/// what it would show the difference to be.
pub fn looser_checkers() -> [(Comparison, &'static str, &'static str); 5] {
    [
        (Comparison::Lines, "lines", "only line ends or the spaces before them differ"),
        (Comparison::TOKENS, "tokens", "only whitespace differs"),
        (
            Comparison::Tokens(TokenRules::default()),
            "kattis",
            "only letter case or whitespace differs",
        ),
        (Comparison::within(Some(1e-6), true), "float:1e-6", "the numbers agree to within 1e-6"),
        (Comparison::within(Some(1e-4), true), "float:1e-4", "the numbers agree to within 1e-4"),
    ]
}
