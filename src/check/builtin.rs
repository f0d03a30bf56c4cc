//! The way in to the built-in comparisons.

use std::io::{self, Read};

use super::compared::Compared;
use super::pair::Pair;
use super::{lines, testlib, tokens, white_diff};
use crate::model::{Comparison, TokenRules};

/// Compares `output` with `answer` in one pass over each, in bounded memory.
pub fn compare(
    comparison: Comparison,
    mut output: impl Read,
    mut answer: impl Read,
) -> io::Result<Compared> {
    let mut pair = Pair::new(&mut output, &mut answer);
    match comparison {
        Comparison::Exact => lines::compare_exactly(&mut pair),
        Comparison::Lines => lines::compare_trimmed(&mut pair),
        Comparison::WhiteDiff => white_diff::compare(&mut pair),
        Comparison::Tokens(rules) => tokens::compare(&mut pair, rules),
        Comparison::Testlib(checker) => testlib::compare(&mut pair, checker),
    }
}

/// Whether `comparison` accepts any answer as its own output. testlib's typed checkers do not.
pub fn accepts_identical(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Testlib(_))
}

/// The checkers worth trying on a rejected output, strictest first. Each comes with its name, and
/// with what it shows about the output if it accepts.
pub fn looser_checkers() -> [(Comparison, &'static str, &'static str); 5] {
    let kattis = Comparison::Tokens(TokenRules::default());
    [
        (Comparison::Lines, "lines", "only line ends or the spaces before them differ"),
        (Comparison::TOKENS, "tokens", "only whitespace differs"),
        (kattis, "kattis", "only letter case or whitespace differs"),
        (Comparison::within(Some(1e-6), true), "float:1e-6", "the numbers agree to within 1e-6"),
        (Comparison::within(Some(1e-4), true), "float:1e-4", "the numbers agree to within 1e-4"),
    ]
}
