//! Linear programs over variables between 0 and 1, with integer rows.
//!
//! The simplex method works in floating point and only ever advises. Whatever decides an answer,
//! a bound or a cutting plane, is derived again in integers.

pub mod certificate;
mod factor;
pub mod simplex;
pub mod zero_half;

use super::lists::Lists;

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
        let upper = terms
            .iter()
            .map(|term| term.1.max(0))
            .sum::<i32>()
            .max(lower);
        Self {
            terms,
            lower,
            upper,
        }
    }
}

/// The rows or the columns of a sparse matrix: lists of an index and a value.
type Matrix = Lists<(u32, f64)>;

/// Smaller numbers are taken for the rounding error of a zero.
const TINY: f64 = 1e-11;

fn transpose(matrix: &Matrix, count: usize) -> Matrix {
    let entries = matrix
        .pairs()
        .map(|(list, (index, value))| (index as usize, (list as u32, value)));
    Lists::grouped(count, entries)
}

fn dot(sparse: &[(u32, f64)], dense: &[f64]) -> f64 {
    sparse
        .iter()
        .map(|&(index, value)| value * dense[index as usize])
        .sum()
}

fn add_multiple(dense: &mut [f64], factor: f64, sparse: &[(u32, f64)]) {
    for &(index, value) in sparse {
        dense[index as usize] += factor * value;
    }
}

/// Overwrites `sparse` with the nonzeros of `dense`, without a branch to mispredict.
fn gather(dense: &[f64], sparse: &mut Vec<(u32, f64)>) {
    sparse.resize(dense.len(), (0, 0.0));
    let mut count = 0;
    for (index, &value) in dense.iter().enumerate() {
        sparse[count] = (index as u32, value);
        count += usize::from(value.abs() > TINY);
    }
    sparse.truncate(count);
}
