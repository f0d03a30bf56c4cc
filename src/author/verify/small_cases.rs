//! The few cases that a check alters, to see what the problem's programs make of that.

use std::path::Path;

use crate::model::{Case, Problem};
use crate::units::MIB;

/// No check reads a larger file into memory.
const MAX_BYTES: u64 = MIB;

/// The cases that are small enough to alter, from the smallest input to the largest.
pub fn small_cases(problem: &Problem) -> Vec<&Case> {
    let mut cases: Vec<&Case> = problem.ready_cases().collect();
    cases.retain(|case| case.answer.iter().chain([&case.input]).all(|it| size(it) <= MAX_BYTES));
    cases.sort_by_cached_key(|case| size(&case.input));
    cases
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(u64::MAX, |metadata| metadata.len())
}
