//! Sparse LU factors of a simplex basis, with Forrest-Tomlin updates.
//!
//! Basis columns are known by their *slot*, their index in pivot order. Replacing a column retires
//! its slot and opens a new one at the end. So updates only append, and can be taken back at no cost.

use super::*;

/// A pivot is at least this share of its column's largest entry, for stability.
const PIVOT_THRESHOLD: f64 = 0.1;

#[derive(Default)]
pub struct Factors {
    slot_of_row: Vec<usize>,
    row_of_slot: Vec<usize>,
    /// The multipliers of the elimination, by the slot of their pivot, and transposed.
    l_cols: Matrix,
    l_rows: Matrix,
    /// U without its diagonal. Updates add columns; the rows are those of the first factorization.
    u_cols: Matrix,
    u_rows: Matrix,
    /// The reciprocals of U's diagonal; zero in retired slots.
    scales: Vec<f64>,
    /// For each update, the combination of rows that makes up its new row.
    new_rows: Matrix,
    /// For each update, the slot that it retired and that slot's reciprocal.
    retired: Vec<(usize, f64)>,
    /// Halfway results of the latest solves, which are what an update needs.
    next_row: Vec<Entry>,
    next_col: Vec<Entry>,
    row_work: Vector<1>,
    col_work: Vector<2>,
    active: Active,
}

/// The submatrix that is still to be eliminated. It is kept only to reuse its allocations.
#[derive(Default)]
struct Active {
    rows: Vec<Vec<Entry>>,
    /// The rows in which each column has an entry.
    cols: Vec<Vec<usize>>,
    /// Columns by their number of entries, the last list for all long ones. May be out of date.
    by_count: [Vec<usize>; 32],
}

impl Active {
    fn load(&mut self, basis: &Matrix) {
        let size = basis.count();
        self.rows.resize(size, Vec::new());
        self.cols.resize(size, Vec::new());
        self.rows.iter_mut().for_each(Vec::clear);
        self.by_count.iter_mut().for_each(Vec::clear);
        for col in 0..size {
            self.cols[col].clear();
            for &(row, value) in &basis[col] {
                self.rows[row].push((col, value));
                self.cols[col].push(row);
            }
            self.file(col);
        }
    }

    fn file(&mut self, col: usize) {
        self.by_count[self.cols[col].len().min(31)].push(col);
    }

    fn entry(&self, row: usize, col: usize) -> f64 {
        self.rows[row].iter().find(|entry| entry.0 == col).map_or(0.0, |entry| entry.1)
    }

    /// A row and a column that cause little fill: the shortest stable row of a shortest column.
    /// None if the matrix is singular.
    fn choose_pivot(&mut self) -> Option<(usize, usize)> {
        for count in 1..32 {
            while let Some(col) = self.by_count[count].pop() {
                let rows = self.cols[col].iter().copied();
                if rows.len().min(31) == count {
                    let size = |row: usize| self.entry(row, col).abs();
                    let least =
                        (PIVOT_THRESHOLD * rows.clone().map(size).fold(0.0, f64::max)).max(1e-9);
                    let row = rows
                        .filter(|&row| size(row) >= least)
                        .min_by_key(|&row| self.rows[row].len())?;
                    return Some((row, col));
                }
            }
        }
        None
    }

    /// Eliminates `col` with `row`, appends the multipliers to `lower` and the rest of the row
    /// to `upper`, and returns the pivot. `work` is all zeros before and after.
    fn eliminate(
        &mut self,
        (row, col): (usize, usize),
        lower: &mut Matrix,
        upper: &mut Matrix,
        work: &mut [f64],
    ) -> f64 {
        let pivot = self.entry(row, col);
        upper.push(self.rows[row].drain(..).filter(|entry| entry.0 != col));
        let rest = &upper[upper.count() - 1];
        let mut targets = std::mem::take(&mut self.cols[col]);
        lower.push(targets.drain(..).filter(|&target| target != row).map(|target| {
            let factor = self.entry(target, col) / pivot;
            let entries = &mut self.rows[target];
            add_times(work, -factor, rest);
            entries.retain_mut(|(other, value)| {
                *value += std::mem::take(&mut work[*other]);
                *other != col
            });
            for &(other, _) in rest {
                let fill = std::mem::take(&mut work[other]);
                if fill.abs() > TINY {
                    entries.push((other, fill));
                    self.cols[other].push(target);
                }
            }
            (target, factor)
        }));
        self.cols[col] = targets;
        for &(other, _) in rest {
            self.cols[other].retain(|&member| member != row);
            self.file(other);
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
        self.scales.clear();
        self.retired.clear();
        for matrix in [&mut self.new_rows, &mut self.l_cols, &mut self.u_rows] {
            matrix.truncate(0);
        }
        let (mut order, mut slot_of_col) = (Vec::with_capacity(size), vec![0; size]);
        for slot in 0..size {
            let (row, col) = self.active.choose_pivot()?;
            let (lower, upper) = (&mut self.l_cols, &mut self.u_rows);
            self.scales.push(1.0 / self.active.eliminate((row, col), lower, upper, &mut work));
            (self.slot_of_row[row], slot_of_col[col]) = (slot, slot);
            self.row_of_slot.push(row);
            order.push(col);
        }
        for (matrix, slots) in
            [(&mut self.l_cols, &self.slot_of_row), (&mut self.u_rows, &slot_of_col)]
        {
            matrix.items_mut().iter_mut().for_each(|entry| entry.0 = slots[entry.0]);
        }
        self.l_rows = transpose(&self.l_cols, size);
        self.u_cols = transpose(&self.u_rows, size);
        Some(order)
    }

    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    /// Solves `basis * x = column` for two columns at once, given by row, and tells `found` each
    /// slot where either has a nonzero. Prepares to bring the first column into the basis.
    #[inline]
    pub fn solve(&mut self, cols: [&[Entry]; 2], mut found: impl FnMut(usize, [f64; 2])) {
        let work = &mut self.col_work;
        work.reserve(self.scales.len());
        for (col, lane) in cols.into_iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
            for &(row, value) in col {
                work.add_times(lane, &[(self.slot_of_row[row], value)]);
            }
        }
        self.next_col.clear();
        work.sweep(true, |work, slot, values| {
            work.add_times(values.map(|value| -value), &self.l_cols[slot]);
            if values[0].abs() > TINY && self.scales[slot] != 0.0 {
                self.next_col.push((slot, values[0]));
            }
            Some(values)
        });
        for update in 0..self.retired.len() {
            let (slot, values) =
                (self.slot_of_row.len() + update, work.dot(&self.new_rows[update]));
            work.add_times(values, &[(slot, 1.0)]);
            if values[0].abs() > TINY {
                self.next_col.push((slot, values[0]));
            }
        }
        work.sweep(false, |work, slot, values| {
            if self.scales[slot] != 0.0 {
                let values = values.map(|value| value * self.scales[slot]);
                work.add_times(values.map(|value| -value), &self.u_cols[slot]);
                found(slot, values);
            }
            None
        });
    }

    /// Solves `result * basis = row`, from entries by slot to entries by row. For a unit row, this
    /// prepares to take that slot's column out of the basis.
    pub fn solve_left(&mut self, row: &[Entry], result: &mut Vec<Entry>) {
        let (size, work) = (self.slot_of_row.len(), &mut self.row_work);
        work.reserve(self.scales.len());
        work.add_times([1.0], row);
        self.next_row.clear();
        work.sweep(true, |work, slot, [value]| {
            if slot >= size {
                return Some([value]);
            }
            let value = Some(value * self.scales[slot]).filter(|&value| value != 0.0)?;
            work.add_times([-value], &self.u_rows[slot]);
            self.next_row.push((slot, value));
            Some([value])
        });
        for slot in (size..self.scales.len()).filter(|&slot| self.scales[slot] != 0.0) {
            let ([old], [sum]) = (work.get(slot), work.dot(&self.u_cols[slot]));
            let value = (old - sum) * self.scales[slot];
            if value.abs() > TINY {
                work.add_times([value - old], &[(slot, 1.0)]);
                self.next_row.push((slot, value));
            }
        }
        result.clear();
        work.sweep(false, |work, slot, [value]| {
            if slot >= size {
                work.add_times([value], &self.new_rows[slot - size]);
            } else {
                work.add_times([-value], &self.l_rows[slot]);
                result.push((self.row_of_slot[slot], value));
            }
            None
        });
    }

    /// Carries out the prepared exchange. `pivot` is the entering column's solution in `slot`.
    pub fn update(&mut self, slot: usize, pivot: f64) {
        self.new_rows.push(self.next_row.iter().copied());
        self.u_cols.push(self.next_col.iter().copied());
        self.retired.push((slot, std::mem::take(&mut self.scales[slot])));
        self.scales.push(1.0 / pivot);
    }

    /// Takes back all but the first `updates` updates.
    pub fn rewind(&mut self, updates: usize) {
        for (slot, scale) in self.retired.drain(updates..) {
            self.scales[slot] = scale;
        }
        self.scales.truncate(self.slot_of_row.len() + updates);
        self.u_cols.truncate(self.scales.len());
        self.new_rows.truncate(updates);
    }
}
