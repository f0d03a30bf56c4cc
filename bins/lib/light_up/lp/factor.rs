//! Sparse LU factors of a simplex basis, with Forrest-Tomlin updates.
//!
//! Basis columns are known by their *slot*, their index in pivot order. Replacing a column retires
//! its slot and opens a new one at the end. So updates only append, and can be taken back at no cost.

use super::vector::{Entry, Vector, TINY};
use super::{add_multiple, transpose, Matrix};

/// A pivot is at least this share of its column's largest entry, for stability.
const PIVOT_THRESHOLD: f64 = 0.1;

#[derive(Default)]
pub struct Factors {
    slot_of_row: Vec<usize>,
    row_of_slot: Vec<u32>,
    /// The multipliers of the elimination, by the slot of their pivot, and transposed.
    lower_columns: Matrix,
    lower_rows: Matrix,
    /// U without its diagonal. Updates add columns; the rows are those of the first factorization.
    upper_columns: Matrix,
    upper_rows: Matrix,
    /// The reciprocals of U's diagonal; zero in retired slots.
    reciprocals: Vec<f64>,
    /// For each update, the combination of rows that makes up its new row.
    new_rows: Matrix,
    /// For each update, the slot that it retired and that slot's reciprocal.
    retired: Vec<(usize, f64)>,
    /// Halfway results of the latest solves, which are what an update needs.
    pending_row: Vec<Entry>,
    pending_column: Vec<Entry>,
    row_work: Vector<1>,
    column_work: Vector<2>,
    active: Active,
}

/// The submatrix that is still to be eliminated. It is kept only to reuse its allocations.
#[derive(Default)]
struct Active {
    rows: Vec<Vec<Entry>>,
    /// The rows in which each column has an entry.
    columns: Vec<Vec<usize>>,
    /// Columns by their number of entries, the last list for all long ones. May be out of date.
    by_count: [Vec<usize>; 32],
    /// Rows that had a single entry when they were last changed.
    short_rows: Vec<usize>,
}

impl Active {
    fn load(&mut self, basis: &Matrix) {
        let size = basis.count();
        self.rows.resize(size, Vec::new());
        self.columns.resize(size, Vec::new());
        self.rows.iter_mut().for_each(Vec::clear);
        self.by_count.iter_mut().for_each(Vec::clear);
        for column in 0..size {
            self.columns[column].clear();
            for &(row, value) in &basis[column] {
                self.rows[row as usize].push((column as u32, value));
                self.columns[column].push(row as usize);
            }
            self.file(column);
        }
        self.short_rows.clear();
        self.short_rows
            .extend((0..size).filter(|&row| self.rows[row].len() == 1));
    }

    fn file(&mut self, column: usize) {
        self.by_count[self.columns[column].len().min(31)].push(column);
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.rows[row]
            .iter()
            .find(|entry| entry.0 as usize == column)
            .map_or(0.0, |entry| entry.1)
    }

    /// A row and a column that cause little fill: a singleton, or else the shortest stable row of
    /// a shortest column. None if the matrix is singular.
    fn choose_pivot(&mut self) -> Option<(usize, usize)> {
        for count in 1..32 {
            while let Some(row) = (count == 2).then(|| self.short_rows.pop()).flatten() {
                match self.rows[row][..] {
                    [(column, value)] if value.abs() > 1e-3 => return Some((row, column as usize)),
                    _ => {}
                }
            }
            while let Some(column) = self.by_count[count].pop() {
                let rows = self.columns[column].iter().copied();
                if rows.len().min(31) == count {
                    let size = |row: usize| self.entry(row, column).abs();
                    let least =
                        (PIVOT_THRESHOLD * rows.clone().map(size).fold(0.0, f64::max)).max(1e-9);
                    let row = rows
                        .filter(|&row| size(row) >= least)
                        .min_by_key(|&row| self.rows[row].len())?;
                    return Some((row, column));
                }
            }
        }
        None
    }

    /// Eliminates `column` with `row`, appends the multipliers to `lower` and the rest of the row
    /// to `upper`, and returns the pivot. `work` is all zeros before and after.
    fn eliminate(
        &mut self,
        (row, column): (usize, usize),
        lower: &mut Matrix,
        upper: &mut Matrix,
        work: &mut [f64],
    ) -> f64 {
        let pivot = self.entry(row, column);
        upper.push(
            self.rows[row]
                .drain(..)
                .filter(|entry| entry.0 as usize != column),
        );
        let rest = &upper[upper.count() - 1];
        let mut targets = std::mem::take(&mut self.columns[column]);
        lower.push(
            targets
                .drain(..)
                .filter(|&target| target != row)
                .map(|target| {
                    let multiplier = self.entry(target, column) / pivot;
                    let entries = &mut self.rows[target];
                    add_multiple(work, -multiplier, rest);
                    entries.retain_mut(|(other, value)| {
                        *value += std::mem::take(&mut work[*other as usize]);
                        *other as usize != column
                    });
                    for &(other, _) in rest {
                        let fill = std::mem::take(&mut work[other as usize]);
                        if fill.abs() > TINY {
                            entries.push((other, fill));
                            self.columns[other as usize].push(target);
                        }
                    }
                    if entries.len() == 1 {
                        self.short_rows.push(target);
                    }
                    (target as u32, multiplier)
                }),
        );
        self.columns[column] = targets;
        for &(other, _) in rest {
            self.columns[other as usize].retain(|&member| member != row);
            self.file(other as usize);
        }
        pivot
    }
}

impl Factors {
    /// Factors a square matrix given by columns. Returns the column in each slot, or none if the
    /// matrix is singular.
    pub fn factorize(&mut self, basis: &Matrix) -> Option<Vec<usize>> {
        let size = basis.count();
        self.active.load(basis);
        let mut work = vec![0.0; size];
        self.slot_of_row.resize(size, 0);
        self.row_of_slot.clear();
        self.reciprocals.clear();
        self.retired.clear();
        for matrix in [
            &mut self.new_rows,
            &mut self.lower_columns,
            &mut self.upper_rows,
        ] {
            matrix.truncate(0);
        }
        let (mut order, mut slot_of_column) = (Vec::with_capacity(size), vec![0; size]);
        for slot in 0..size {
            let (row, column) = self.active.choose_pivot()?;
            let (lower, upper) = (&mut self.lower_columns, &mut self.upper_rows);
            self.reciprocals.push(
                1.0 / self
                    .active
                    .eliminate((row, column), lower, upper, &mut work),
            );
            (self.slot_of_row[row], slot_of_column[column]) = (slot, slot);
            self.row_of_slot.push(row as u32);
            order.push(column);
        }
        for (matrix, slots) in [
            (&mut self.lower_columns, &self.slot_of_row),
            (&mut self.upper_rows, &slot_of_column),
        ] {
            matrix
                .items_mut()
                .iter_mut()
                .for_each(|entry| entry.0 = slots[entry.0 as usize] as u32);
        }
        self.lower_rows = transpose(&self.lower_columns, size);
        self.upper_columns = transpose(&self.upper_rows, size);
        Some(order)
    }

    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    /// Solves `basis * x = column` for two columns at once, given by row, and tells `found` each
    /// slot where either has a nonzero. Prepares to bring the first column into the basis.
    #[inline]
    pub fn solve(&mut self, columns: [&[Entry]; 2], mut found: impl FnMut(usize, [f64; 2])) {
        let work = &mut self.column_work;
        work.reserve(self.reciprocals.len());
        for (column, lane) in columns.into_iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
            for &(row, value) in column {
                work.add_multiple(lane, &[(self.slot_of_row[row as usize] as u32, value)]);
            }
        }
        self.pending_column.clear();
        work.sweep_up(|work, slot, values| {
            work.add_multiple(values.map(|value| -value), &self.lower_columns[slot]);
            if values[0].abs() > TINY && self.reciprocals[slot] != 0.0 {
                self.pending_column.push((slot as u32, values[0]));
            }
            Some(values)
        });
        for update in 0..self.retired.len() {
            let (slot, values) = (
                self.slot_of_row.len() + update,
                work.dot(&self.new_rows[update]),
            );
            work.add_multiple(values, &[(slot as u32, 1.0)]);
            if values[0].abs() > TINY {
                self.pending_column.push((slot as u32, values[0]));
            }
        }
        work.sweep_down(|work, slot, values| {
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
    pub fn solve_transposed(&mut self, row: &[Entry], result: &mut Vec<Entry>) {
        let (size, work) = (self.slot_of_row.len(), &mut self.row_work);
        work.reserve(self.reciprocals.len());
        work.add_multiple([1.0], row);
        self.pending_row.clear();
        work.sweep_up(|work, slot, [value]| {
            if slot >= size {
                return Some([value]);
            }
            let value = Some(value * self.reciprocals[slot]).filter(|&value| value != 0.0)?;
            work.add_multiple([-value], &self.upper_rows[slot]);
            self.pending_row.push((slot as u32, value));
            Some([value])
        });
        for slot in (size..self.reciprocals.len()).filter(|&slot| self.reciprocals[slot] != 0.0) {
            let ([old], [sum]) = (work.get(slot), work.dot(&self.upper_columns[slot]));
            let value = (old - sum) * self.reciprocals[slot];
            if value.abs() > TINY {
                work.add_multiple([value - old], &[(slot as u32, 1.0)]);
                self.pending_row.push((slot as u32, value));
            }
        }
        result.clear();
        work.sweep_down(|work, slot, [value]| {
            if slot >= size {
                work.add_multiple([value], &self.new_rows[slot - size]);
            } else {
                work.add_multiple([-value], &self.lower_rows[slot]);
                result.push((self.row_of_slot[slot], value));
            }
            None
        });
    }

    /// Carries out the prepared exchange. `pivot` is the entering column's solution in `slot`.
    pub fn update(&mut self, slot: usize, pivot: f64) {
        self.new_rows.push(self.pending_row.iter().copied());
        self.upper_columns.push(self.pending_column.iter().copied());
        self.retired
            .push((slot, std::mem::take(&mut self.reciprocals[slot])));
        self.reciprocals.push(1.0 / pivot);
    }

    /// Takes back all but the first `updates` updates.
    pub fn rewind(&mut self, updates: usize) {
        for (slot, reciprocal) in self.retired.drain(updates..) {
            self.reciprocals[slot] = reciprocal;
        }
        self.reciprocals.truncate(self.slot_of_row.len() + updates);
        self.upper_columns.truncate(self.reciprocals.len());
        self.new_rows.truncate(updates);
    }
}
