//! Sparse matrices.

use super::vector::Entry;
use crate::light_up::lists::Lists;

/// The rows or the columns of a sparse matrix, each as a list of its nonzero entries.
pub type Matrix = Lists<Entry>;

/// Turns rows into `count` columns, or columns into `count` rows, in linear time.
pub fn transpose(matrix: &Matrix, count: usize) -> Matrix {
    let entries = matrix.pairs().map(|(list, (index, value))| (index, (list, value)));
    Lists::grouped(count, entries)
}

/// Adds `factor` times a sparse vector to a dense one.
pub fn add_multiple(dense: &mut [f64], factor: f64, sparse: &[Entry]) {
    for &(index, value) in sparse {
        dense[index] += factor * value;
    }
}
