//! The cuts that are set aside while they do not bind, since every row slows every pivot.

use super::row::Row;

/// A cut is forgotten after this many rounds.
const LIFETIME: usize = 30;
/// It comes back if it is violated by more than this.
const LEAST_VIOLATION: f64 = 0.05;

#[derive(Clone, Default)]
pub struct Pool {
    /// Each cut, with the number of rounds that it has been here.
    cuts: Vec<(Row, usize)>,
}

impl Pool {
    pub fn add(&mut self, cuts: Vec<Row>) {
        self.cuts.extend(cuts.into_iter().map(|cut| (cut, 0)));
    }

    /// Takes out the cuts that the point `values` violates. This is a *round*, and costs one pass
    /// over all the cuts.
    pub fn take_violated(&mut self, values: &[f64]) -> Vec<Row> {
        let mut violated = Vec::new();
        for (cut, rounds) in std::mem::take(&mut self.cuts) {
            if cut.slack(values) < -LEAST_VIOLATION {
                violated.push(cut);
            } else if rounds < LIFETIME {
                self.cuts.push((cut, rounds + 1));
            }
        }
        violated
    }
}
