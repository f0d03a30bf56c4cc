//! A work vector whose nonzeros can be visited in order without a look at the zeros.

/// Smaller numbers are taken for the rounding error of a zero.
pub const TINY: f64 = 1e-11;

/// An index and its value.
pub type Entry = (usize, f64);

/// `N` vectors side by side, so that one pass over a matrix serves them all.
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

    #[inline]
    pub fn add_times(&mut self, factors: [f64; N], entries: &[Entry]) {
        let (values, marks) = (&mut self.values[..], &mut self.marks[..]);
        for &(index, value) in entries {
            let old = values[index];
            values[index] = std::array::from_fn(|lane| old[lane] + factors[lane] * value);
            marks[index / 64] |= 1 << (index % 64);
        }
    }

    #[inline]
    pub fn dot(&self, entries: &[Entry]) -> [f64; N] {
        entries.iter().fold([0.0; N], |sums, &(index, value)| {
            let values = self.values[index];
            std::array::from_fn(|lane| sums[lane] + values[lane] * value)
        })
    }

    /// Replaces each nonzero, in rising or falling order, by what `visit` makes of it. `visit` may
    /// add to the indices still to come, as in a triangular solve.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        rising: bool,
        mut visit: impl FnMut(&mut Self, usize, [f64; N]) -> Option<[f64; N]>,
    ) {
        let words = self.marks.len();
        for step in 0..words {
            let (word, mut kept) = (if rising { step } else { words - 1 - step }, 0);
            while self.marks[word] != 0 {
                let marks = self.marks[word];
                let bit = if rising { marks.trailing_zeros() } else { marks.ilog2() };
                let index = 64 * word + bit as usize;
                self.marks[word] ^= 1 << bit;
                let old = self.values[index];
                let size: f64 = old.iter().map(|value| value.abs()).sum();
                let new = if size > TINY { visit(self, index, old) } else { None };
                self.values[index] = new.unwrap_or([0.0; N]);
                kept |= u64::from(new.is_some()) << bit;
            }
            self.marks[word] = kept;
        }
    }
}

impl Vector<1> {
    /// Moves the nonzeros to `entries`, in order.
    pub fn drain_into(&mut self, entries: &mut Vec<Entry>) {
        entries.clear();
        for (word, marks) in self.marks.iter_mut().enumerate() {
            while *marks != 0 {
                let index = 64 * word + marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let [value] = std::mem::take(&mut self.values[index]);
                entries.push((index, value));
                entries.truncate(entries.len() - usize::from(value.abs() <= TINY));
            }
        }
    }
}
