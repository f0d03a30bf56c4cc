//! Sparse LU factors of a simplex basis, with Forrest-Tomlin updates.
//!
//! Basis columns are known by their *slot*, their index in pivot order. Replacing a column retires
//! its slot and opens a new one at the end. So updates only append, and can be taken back at no cost.

use super::{add_multiple, dot, gather, transpose, Matrix, TINY};

/// A pivot is at least this share of its column's largest entry, for stability.
const PIVOT_THRESHOLD: f64 = 0.1;

#[derive(Default)]
pub struct Factors {
    slot_of_row: Vec<usize>,
    row_of_slot: Vec<u32>,
    /// The multipliers of the elimination, by the slot of their pivot, and transposed.
    lower_columns: Matrix,
    lower_rows: Matrix,
    /// The slots whose lists in those two are not empty.
    lower_slots: [Vec<usize>; 2],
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
    pending_row: Vec<(u32, f64)>,
    pending_column: Vec<(u32, f64)>,
    work: Vec<f64>,
    active: Active,
}

/// The submatrix that is still to be eliminated. It is kept only to reuse its allocations.
#[derive(Default)]
struct Active {
    rows: Vec<Vec<(u32, f64)>>,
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
        self.work.clear();
        self.work.resize(size, 0.0);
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
                    .eliminate((row, column), lower, upper, &mut self.work),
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
        self.lower_slots = [&self.lower_columns, &self.lower_rows]
            .map(|matrix| (0..size).filter(|&slot| !matrix[slot].is_empty()).collect());
        Some(order)
    }

    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    /// Solves `basis * result = column`, from entries by row to values by slot. With `entering`,
    /// prepares to bring that column into the basis.
    pub fn solve(&mut self, column: &[(u32, f64)], entering: bool, result: &mut Vec<f64>) {
        result.clear();
        result.resize(self.reciprocals.len(), 0.0);
        let result = &mut result[..];
        for &(row, value) in column {
            result[self.slot_of_row[row as usize]] = value;
        }
        for &slot in &self.lower_slots[0] {
            let value = result[slot];
            if value.abs() > TINY {
                add_multiple(result, -value, &self.lower_columns[slot]);
            }
        }
        for (update, &(slot, _)) in self.retired.iter().enumerate() {
            result[self.slot_of_row.len() + update] = dot(&self.new_rows[update], result);
            result[slot] = 0.0;
        }
        if entering {
            gather(result, &mut self.pending_column);
        }
        for slot in (0..result.len()).rev() {
            let value = result[slot] * self.reciprocals[slot];
            result[slot] = value;
            if value.abs() > TINY {
                add_multiple(result, -value, &self.upper_columns[slot]);
            }
        }
    }

    /// Solves `result * basis = row`, from entries by slot to entries by row. For a unit row, this
    /// prepares to take that slot's column out of the basis.
    pub fn solve_transposed(&mut self, row: &[(u32, f64)], result: &mut Vec<(u32, f64)>) {
        let size = self.slot_of_row.len();
        self.work.clear();
        self.work.resize(self.reciprocals.len(), 0.0);
        let work = &mut self.work[..];
        add_multiple(work, 1.0, row);
        let first = row.first().map_or(0, |entry| entry.0 as usize);
        for slot in first..size {
            let value = work[slot] * self.reciprocals[slot];
            work[slot] = value;
            if value.abs() > TINY {
                add_multiple(work, -value, &self.upper_rows[slot]);
            }
        }
        for slot in size.max(first)..work.len() {
            work[slot] =
                (work[slot] - dot(&self.upper_columns[slot], work)) * self.reciprocals[slot];
        }
        gather(work, &mut self.pending_row);
        for update in (0..self.retired.len()).rev() {
            let value = work[size + update];
            if value.abs() > TINY {
                add_multiple(work, value, &self.new_rows[update]);
            }
        }
        for &slot in self.lower_slots[1].iter().rev() {
            let value = work[slot];
            if value.abs() > TINY {
                add_multiple(work, -value, &self.lower_rows[slot]);
            }
        }
        gather(&work[..size], result);
        result
            .iter_mut()
            .for_each(|entry| entry.0 = self.row_of_slot[entry.0 as usize]);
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
