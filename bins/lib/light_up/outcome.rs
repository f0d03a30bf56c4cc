//! What a search returns.
//!
//! Most searches are given a *cutoff*, and look only for solutions with fewer lamps than that.

use super::model::Variable;

/// More lamps than any board holds. It stands for the minimum of a board that has no solution.
pub const UNSOLVABLE: usize = 1 << 24;

/// What a search has established about some cells.
pub struct Outcome {
    /// No solution has fewer lamps.
    pub lower: usize,
    /// The best solution that was found below the cutoff.
    pub lamps: Option<Vec<Variable>>,
}

impl Outcome {
    pub fn optimal(lamps: Vec<Variable>) -> Self {
        Self { lower: lamps.len(), lamps: Some(lamps) }
    }

    pub fn at_least(lower: usize) -> Self {
        Self { lower, lamps: None }
    }

    /// Adds the outcome of an independent part.
    pub fn add(&mut self, part: Self) {
        self.lower += part.lower;
        match (&mut self.lamps, part.lamps) {
            (Some(lamps), Some(more)) => lamps.extend(more),
            _ => self.lamps = None,
        }
    }
}
