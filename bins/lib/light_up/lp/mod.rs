//! Linear programs over variables between 0 and 1, with integer rows.
//!
//! The simplex method works in floating point and only ever advises. Whatever decides an answer,
//! a bound or a cutting plane, is derived again in integers.

mod factor;
pub mod proof;
pub mod simplex;
mod vector;
pub mod zero_half;

use super::lists::Lists;
use crate::rng::Rng;
use factor::Factors;
use simplex::{Simplex, Status};
use vector::{Entry, Vector, TINY};

/// How many chosen cuts may already share the average variable of the next.
const MAX_OVERLAP: usize = 2;

/// The constraint `lower <= sum of coefficient * variable <= upper`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Row {
    pub terms: Vec<(usize, i32)>,
    pub lower: i32,
    pub upper: i32,
}

impl Row {
    /// The row with no upper limit but the one that its terms imply.
    pub fn at_least(terms: Vec<(usize, i32)>, lower: i32) -> Self {
        let upper = terms.iter().map(|term| term.1.max(0)).sum::<i32>().max(lower);
        Self { terms, lower, upper }
    }
}

/// The rows or the columns of a sparse matrix: lists of an index and a value.
type Matrix = Lists<Entry>;

/// The cuts that lie deepest, passing over those whose fractional variables are mostly taken.
pub fn deepest(cuts: Vec<Row>, values: &[f64], most: usize) -> Vec<Row> {
    let depth = |cut: &Row| {
        let activity: f64 =
            cut.terms.iter().map(|&(var, factor)| values[var] * f64::from(factor)).sum();
        let norm: i32 = cut.terms.iter().map(|term| term.1 * term.1).sum();
        (f64::from(cut.lower) - activity) / f64::from(norm + 1).sqrt()
    };
    let mut cuts: Vec<(f64, Row)> = cuts.into_iter().map(|cut| (depth(&cut), cut)).collect();
    cuts.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.terms.cmp(&b.1.terms)));
    cuts.dedup_by(|a, b| a.1 == b.1);
    let mut uses = vec![0; values.len()];
    let is_novel = |cut: &Row| {
        let taken: usize = cut.terms.iter().map(|term| uses[term.0]).sum();
        let is_novel = taken <= MAX_OVERLAP * cut.terms.len();
        cut.terms.iter().for_each(|term| uses[term.0] += usize::from(is_novel));
        is_novel
    };
    cuts.into_iter().map(|(_, cut)| cut).filter(is_novel).take(most).collect()
}

fn transpose(matrix: &Matrix, count: usize) -> Matrix {
    let entries = matrix.pairs().map(|(list, (index, value))| (index, (list, value)));
    Lists::grouped(count, entries)
}

fn add_times(dense: &mut [f64], factor: f64, sparse: &[Entry]) {
    for &(index, value) in sparse {
        dense[index] += factor * value;
    }
}
