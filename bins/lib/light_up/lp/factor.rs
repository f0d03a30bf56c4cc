//! Sparse LU factors of a simplex basis, with Forrest-Tomlin updates.
//!
//! Basis columns are known by their *slot*, their index in pivot order. Replacing a column retires
//! its slot and opens a new one at the end. So updates only append, and can be taken back at no
//! cost.

use super::elimination::ActiveMatrix;
use super::matrix::{transpose, Matrix};
use super::vector::{Entry, Order, Vector, ZERO_TOLERANCE};

/// A basis as the product of a lower triangular matrix L and an upper triangular matrix U. A solve
/// takes time proportional to the entries of those that it meets, and to the updates so far.
#[derive(Default)]
pub struct Factors {
    slot_of_row: Vec<usize>,
    row_of_slot: Vec<usize>,
    /// L without its diagonal, by columns and by rows. It holds the multipliers of the elimination.
    lower_columns: Matrix,
    lower_rows: Matrix,
    /// U without its diagonal. Updates add columns; the rows are those of the first factorization.
    upper_columns: Matrix,
    upper_rows: Matrix,
    /// The reciprocals of U's diagonal, with a zero in each retired slot.
    reciprocals: Vec<f64>,
    /// For each update, the combination of rows that makes up its new row.
    new_rows: Matrix,
    /// For each update, the slot that it retired and that slot's reciprocal.
    retired: Vec<(usize, f64)>,
    /// Halfway results of the latest solves, which are what an update needs.
    next_row: Vec<Entry>,
    next_column: Vec<Entry>,
    row_work: Vector<1>,
    column_work: Vector<2>,
    /// This is kept only to reuse its allocations.
    active: ActiveMatrix,
}

impl Factors {
    /// Factors a square matrix given by columns. Returns the column in each slot, or none if the
    /// matrix is singular.
    pub fn factorize(&mut self, basis: &Matrix) -> Option<Vec<usize>> {
        let size = basis.count();
        self.active.load(basis);
        self.slot_of_row.resize(size, 0);
        self.row_of_slot.clear();
        self.reciprocals.clear();
        self.retired.clear();
        for matrix in [&mut self.new_rows, &mut self.lower_columns, &mut self.upper_rows] {
            matrix.truncate(0);
        }
        let mut column_of_slot = Vec::with_capacity(size);
        let mut slot_of_column = vec![0; size];
        for slot in 0..size {
            let (row, column) = self.active.choose_pivot()?;
            let pivot =
                self.active.eliminate(row, column, &mut self.lower_columns, &mut self.upper_rows);
            self.reciprocals.push(1.0 / pivot);
            self.slot_of_row[row] = slot;
            slot_of_column[column] = slot;
            self.row_of_slot.push(row);
            column_of_slot.push(column);
        }
        for (index, _) in self.lower_columns.items_mut() {
            *index = self.slot_of_row[*index];
        }
        for (index, _) in self.upper_rows.items_mut() {
            *index = slot_of_column[*index];
        }
        self.lower_rows = transpose(&self.lower_columns, size);
        self.upper_columns = transpose(&self.upper_rows, size);
        Some(column_of_slot)
    }

    /// How many columns have been replaced since the basis was factored.
    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    /// Solves `basis * x = column` for two columns at once, whose entries are indexed by row. It
    /// calls `found` for each slot where either solution has a nonzero.
    ///
    /// This also prepares for an `update` that brings the first column into the basis.
    #[inline]
    pub fn solve(&mut self, columns: [&[Entry]; 2], mut found: impl FnMut(usize, [f64; 2])) {
        let work = &mut self.column_work;
        work.reserve(self.reciprocals.len());
        for (column, lane) in columns.into_iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
            for &(row, value) in column {
                work.add_multiple(lane, &[(self.slot_of_row[row], value)]);
            }
        }

        // Solve with L, apply the rows that updates have added, and then solve with U.
        self.next_column.clear();
        work.sweep(Order::Rising, |work, slot, values| {
            work.add_multiple(values.map(|value| -value), &self.lower_columns[slot]);
            if values[0].abs() > ZERO_TOLERANCE && self.reciprocals[slot] != 0.0 {
                self.next_column.push((slot, values[0]));
            }
            Some(values)
        });
        for update in 0..self.retired.len() {
            let slot = self.slot_of_row.len() + update;
            let values = work.dot(&self.new_rows[update]);
            work.add_multiple(values, &[(slot, 1.0)]);
            if values[0].abs() > ZERO_TOLERANCE {
                self.next_column.push((slot, values[0]));
            }
        }
        work.sweep(Order::Falling, |work, slot, values| {
            if self.reciprocals[slot] != 0.0 {
                let values = values.map(|value| value * self.reciprocals[slot]);
                work.add_multiple(values.map(|value| -value), &self.upper_columns[slot]);
                found(slot, values);
            }
            None
        });
    }

    /// Solves `result * basis = row`, from entries by slot to entries by row. For a unit row, this
    /// prepares to take that slot's column out of the basis.
    pub fn solve_left(&mut self, row: &[Entry], result: &mut Vec<Entry>) {
        let size = self.slot_of_row.len();
        let work = &mut self.row_work;
        work.reserve(self.reciprocals.len());
        work.add_multiple([1.0], row);

        // Solve with U: by rows in its original slots, and by columns in those that updates added.
        self.next_row.clear();
        work.sweep(Order::Rising, |work, slot, [value]| {
            if slot >= size {
                return Some([value]);
            }
            let value = value * self.reciprocals[slot];
            if value == 0.0 {
                return None;
            }
            work.add_multiple([-value], &self.upper_rows[slot]);
            self.next_row.push((slot, value));
            Some([value])
        });
        for slot in (size..self.reciprocals.len()).filter(|&slot| self.reciprocals[slot] != 0.0) {
            let [old] = work.get(slot);
            let [sum] = work.dot(&self.upper_columns[slot]);
            let value = (old - sum) * self.reciprocals[slot];
            if value.abs() > ZERO_TOLERANCE {
                work.add_multiple([value - old], &[(slot, 1.0)]);
                self.next_row.push((slot, value));
            }
        }

        // Apply the rows that updates have added, and solve with L.
        result.clear();
        work.sweep(Order::Falling, |work, slot, [value]| {
            if slot >= size {
                work.add_multiple([value], &self.new_rows[slot - size]);
            } else {
                work.add_multiple([-value], &self.lower_rows[slot]);
                result.push((self.row_of_slot[slot], value));
            }
            None
        });
    }

    /// Replaces the column in `slot`. The last `solve_left` must have been for that slot's unit row,
    /// and the last `solve` for the entering column, whose solution had `pivot` in that slot.
    pub fn update(&mut self, slot: usize, pivot: f64) {
        self.new_rows.push(self.next_row.iter().copied());
        self.upper_columns.push(self.next_column.iter().copied());
        self.retired.push((slot, std::mem::take(&mut self.reciprocals[slot])));
        self.reciprocals.push(1.0 / pivot);
    }

    /// Takes back all but the first `updates` updates.
    pub fn rewind(&mut self, updates: usize) {
        for (slot, scale) in self.retired.drain(updates..) {
            self.reciprocals[slot] = scale;
        }
        self.reciprocals.truncate(self.slot_of_row.len() + updates);
        self.upper_columns.truncate(self.reciprocals.len());
        self.new_rows.truncate(updates);
    }
}
