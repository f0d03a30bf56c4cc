//! Lower bounds that rounding error cannot falsify.
//!
//! For any multipliers `y` and any feasible `x`, `c x = (c - y A) x + y (A x)`, and each term on the
//! right has a least value within its bounds. So the simplex method's multipliers are rounded to
//! fixed point, and that sum is taken in integers. Poor multipliers give a weak bound, never a wrong
//! one. It costs one pass over the rows.

use super::*;

/// One, in fixed point. Multipliers fit 64 bits and rows 32, so no sum comes near 128.
const ONE: i128 = 1 << 32;

pub struct Proof {
    bound: i128,
    /// Each variable's reduced cost.
    reduced: Vec<i128>,
}

impl Proof {
    /// The bound at the point where `simplex` stopped with `status`; none if no point is feasible.
    pub fn new(simplex: &Simplex, status: Status) -> Option<Self> {
        if status == Status::Infeasible {
            for sign in [1.0, -1.0] {
                let ray = simplex.ray().iter().map(|&(row, factor)| (row, sign * factor));
                if Self::combine(simplex, 0, ray).bound > 0 {
                    return None;
                }
            }
        }
        Some(Self::combine(simplex, ONE, simplex.duals().iter().copied().enumerate()))
    }

    fn combine(
        simplex: &Simplex,
        cost_scale: i128,
        multipliers: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        let mut reduced: Vec<i128> =
            simplex.costs.iter().map(|&cost| i128::from(cost) * cost_scale).collect();
        let mut bound = 0;
        for (row, dual) in multipliers {
            let (row, dual) = (&simplex.rows[row], i128::from((dual * ONE as f64) as i64));
            if dual != 0 {
                bound += dual * i128::from(if dual > 0 { row.lower } else { row.upper });
                for &(var, factor) in &row.terms {
                    reduced[var] -= dual * i128::from(factor);
                }
            }
        }
        for (&cost, bounds) in reduced.iter().zip(&simplex.bounds) {
            bound += if bounds[usize::from(cost < 0)] == 0.0 { 0 } else { cost };
        }
        Self { bound, reduced }
    }

    /// No integer solution costs less.
    pub fn lower(&self) -> usize {
        usize::try_from((self.bound.max(0) + ONE - 1) / ONE).unwrap_or(usize::MAX)
    }

    /// The value that a variable, so far unfixed, has in every solution that costs under `cutoff`.
    pub fn forced(&self, var: usize, cutoff: usize) -> Option<bool> {
        let cost = self.reduced[var];
        (self.bound + cost.abs() > (cutoff as i128 - 1) * ONE).then_some(cost < 0)
    }
}
