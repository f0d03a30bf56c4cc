//! A work vector whose nonzeros can be visited in order without a look at the zeros.

/// Smaller numbers are taken for the rounding error of a zero.
pub const ZERO_TOLERANCE: f64 = 1e-11;

/// An index and its value.
pub type Entry = (usize, f64);

/// The order in which a sweep visits the indices.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Rising,
    Falling,
}

/// `N` vectors side by side, so that one pass over a matrix serves them all. Each is a *lane*.
#[derive(Default)]
pub struct Vector<const N: usize> {
    values: Vec<[f64; N]>,
    /// A bit for each index that may hold a nonzero.
    marks: Vec<u64>,
}

impl<const N: usize> Vector<N> {
    /// Makes room for indices below `size`.
    pub fn reserve(&mut self, size: usize) {
        if size > self.values.len() {
            self.values.resize(size, [0.0; N]);
            self.marks.resize(size.div_ceil(64), 0);
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> [f64; N] {
        self.values[index]
    }

    /// Adds `entries` to each lane, multiplied by that lane's factor.
    #[inline]
    pub fn add_multiple(&mut self, factors: [f64; N], entries: &[Entry]) {
        let (values, marks) = (&mut self.values[..], &mut self.marks[..]);
        for &(index, value) in entries {
            let old = values[index];
            values[index] = std::array::from_fn(|lane| old[lane] + factors[lane] * value);
            marks[index / 64] |= 1 << (index % 64);
        }
    }

    /// The dot product of each lane with `entries`.
    #[inline]
    pub fn dot(&self, entries: &[Entry]) -> [f64; N] {
        entries.iter().fold([0.0; N], |sums, &(index, value)| {
            let values = self.values[index];
            std::array::from_fn(|lane| sums[lane] + values[lane] * value)
        })
    }

    /// Replaces each nonzero by what `visit` makes of it, or by zero if that is nothing. `visit` may
    /// add to the indices that are still to come, as a triangular solve does.
    ///
    /// It takes one step for each nonzero, and one for every 64 indices.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        order: Order,
        mut visit: impl FnMut(&mut Self, usize, [f64; N]) -> Option<[f64; N]>,
    ) {
        let is_rising = order == Order::Rising;
        let words = self.marks.len();
        for step in 0..words {
            let word = if is_rising { step } else { words - 1 - step };
            let mut kept = 0;
            while self.marks[word] != 0 {
                let marks = self.marks[word];
                let bit = if is_rising { marks.trailing_zeros() } else { marks.ilog2() };
                let index = 64 * word + bit as usize;
                self.marks[word] ^= 1 << bit;
                let old = self.values[index];
                let size: f64 = old.iter().map(|value| value.abs()).sum();
                let new = if size > ZERO_TOLERANCE { visit(self, index, old) } else { None };
                self.values[index] = new.unwrap_or([0.0; N]);
                kept |= u64::from(new.is_some()) << bit;
            }
            self.marks[word] = kept;
        }
    }
}

impl Vector<1> {
    /// Moves the nonzeros to `entries`, in order, and leaves the vector zero.
    pub fn drain_into(&mut self, entries: &mut Vec<Entry>) {
        entries.clear();
        for (word, marks) in self.marks.iter_mut().enumerate() {
            while *marks != 0 {
                let index = 64 * word + marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let [value] = std::mem::take(&mut self.values[index]);
                // Pushing and taking back avoids a branch that is hard to predict.
                entries.push((index, value));
                entries.truncate(entries.len() - usize::from(value.abs() <= ZERO_TOLERANCE));
            }
        }
    }
}
