//! Gaussian elimination on a sparse square matrix.
//!
//! Pivots are chosen so that few zeros become nonzeros, which is called *fill*. A simplex basis is
//! nearly triangular, so the time is usually close to linear in its entries.

use super::matrix::{add_multiple, Matrix};
use super::vector::{Entry, ZERO_TOLERANCE};

/// For stability, a pivot is at least this share of its column's largest entry.
const PIVOT_THRESHOLD: f64 = 0.1;
const SMALLEST_PIVOT: f64 = 1e-9;
/// All columns with at least this many entries count as equally long.
const LONG_COLUMN: usize = 31;

/// The submatrix that is still to be eliminated.
#[derive(Default)]
pub struct ActiveMatrix {
    rows: Vec<Vec<Entry>>,
    /// The rows in which each column has an entry.
    columns: Vec<Vec<usize>>,
    /// The columns by their number of entries. A column may also be listed under earlier numbers.
    columns_by_length: [Vec<usize>; LONG_COLUMN + 1],
    /// A dense row, which is all zeros between two steps.
    work: Vec<f64>,
}

impl ActiveMatrix {
    /// Starts anew with a square matrix that is given by columns.
    pub fn load(&mut self, matrix: &Matrix) {
        let size = matrix.count();
        self.rows.resize(size, Vec::new());
        self.columns.resize(size, Vec::new());
        self.work.resize(size, 0.0);
        self.rows.iter_mut().for_each(Vec::clear);
        self.columns_by_length.iter_mut().for_each(Vec::clear);
        for column in 0..size {
            self.columns[column].clear();
            for &(row, value) in &matrix[column] {
                self.rows[row].push((column, value));
                self.columns[column].push(row);
            }
            self.list_by_length(column);
        }
    }

    fn length_of(&self, column: usize) -> usize {
        self.columns[column].len().min(LONG_COLUMN)
    }

    fn list_by_length(&mut self, column: usize) {
        self.columns_by_length[self.length_of(column)].push(column);
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.rows[row].iter().find(|&&(index, _)| index == column).map_or(0.0, |&(_, value)| value)
    }

    /// A row and a column that cause little fill: the shortest stable row of a shortest column.
    /// There are none if the matrix is singular.
    pub fn choose_pivot(&mut self) -> Option<(usize, usize)> {
        for length in 1..=LONG_COLUMN {
            while let Some(column) = self.columns_by_length[length].pop() {
                if self.length_of(column) == length {
                    return Some((self.shortest_stable_row(column)?, column));
                }
            }
        }
        None
    }

    fn shortest_stable_row(&self, column: usize) -> Option<usize> {
        let rows = self.columns[column].iter().copied();
        let largest = rows.clone().map(|row| self.entry(row, column).abs()).fold(0.0, f64::max);
        let least = (PIVOT_THRESHOLD * largest).max(SMALLEST_PIVOT);
        let stable_rows = rows.filter(|&row| self.entry(row, column).abs() >= least);
        stable_rows.min_by_key(|&row| self.rows[row].len())
    }

    /// Eliminates `column` with `row`, and returns the pivot. The multipliers are appended to
    /// `lower` as a column, and the rest of the row is appended to `upper`.
    pub fn eliminate(
        &mut self,
        row: usize,
        column: usize,
        lower: &mut Matrix,
        upper: &mut Matrix,
    ) -> f64 {
        let pivot = self.entry(row, column);
        upper.push(self.rows[row].drain(..).filter(|&(index, _)| index != column));
        let pivot_row = &upper[upper.count() - 1];

        let mut targets = std::mem::take(&mut self.columns[column]);
        lower.push(targets.drain(..).filter(|&target| target != row).map(|target| {
            let multiplier = self.entry(target, column) / pivot;
            self.subtract_from_row(target, multiplier, pivot_row, column);
            (target, multiplier)
        }));
        // The list is empty now, and goes back only so that its allocation is reused.
        self.columns[column] = targets;

        for &(other_column, _) in pivot_row {
            self.columns[other_column].retain(|&member| member != row);
            self.list_by_length(other_column);
        }
        pivot
    }

    /// Subtracts a multiple of `pivot_row` from the row `target`, which loses its entry in
    /// `pivot_column`.
    #[inline]
    fn subtract_from_row(
        &mut self,
        target: usize,
        multiplier: f64,
        pivot_row: &[Entry],
        pivot_column: usize,
    ) {
        let entries = &mut self.rows[target];
        let work = &mut self.work[..];
        add_multiple(work, -multiplier, pivot_row);
        entries.retain_mut(|(column, value)| {
            *value += std::mem::take(&mut work[*column]);
            *column != pivot_column
        });
        for &(column, _) in pivot_row {
            let fill = std::mem::take(&mut work[column]);
            if fill.abs() > ZERO_TOLERANCE {
                entries.push((column, fill));
                self.columns[column].push(target);
            }
        }
    }
}
