//! Lower bounds that rounding error cannot falsify.
//!
//! For any multipliers `y` and any feasible `x`, `c x = (c - y A) x + y (A x)`, and each term on the
//! right has a least value within its bounds. So the simplex method's multipliers are rounded to
//! fixed point, and that sum is taken in integers. Poor multipliers give a weak bound, never a wrong
//! one. It costs one pass over the rows.

use super::simplex::{Simplex, Status};

/// One, in fixed point. Multipliers fit 64 bits and rows 32, so no sum comes near 128.
const ONE: i128 = 1 << 32;

pub struct Certificate {
    bound: i128,
    reduced_costs: Vec<i128>,
}

impl Certificate {
    /// The bound at the point where `simplex` stopped with `status`; none if no point is feasible.
    pub fn new(simplex: &Simplex, status: Status) -> Option<Self> {
        if status == Status::Infeasible {
            for sign in [1.0, -1.0] {
                let ray = simplex
                    .ray()
                    .iter()
                    .map(|&(row, factor)| (row as usize, sign * factor));
                if Self::combine(simplex, 0, ray).bound > 0 {
                    return None;
                }
            }
        }
        Some(Self::combine(
            simplex,
            ONE,
            simplex.duals().iter().copied().enumerate(),
        ))
    }

    fn combine(
        simplex: &Simplex,
        cost_scale: i128,
        multipliers: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        let mut reduced_costs: Vec<i128> = simplex
            .costs
            .iter()
            .map(|&cost| i128::from(cost) * cost_scale)
            .collect();
        let mut bound = 0;
        for (row, multiplier) in multipliers {
            let (row, multiplier) = (
                &simplex.rows[row],
                i128::from((multiplier * ONE as f64) as i64),
            );
            if multiplier != 0 {
                bound +=
                    multiplier * i128::from(if multiplier > 0 { row.lower } else { row.upper });
                for &(variable, factor) in &row.terms {
                    reduced_costs[variable] -= multiplier * i128::from(factor);
                }
            }
        }
        for (&cost, bounds) in reduced_costs.iter().zip(&simplex.bounds) {
            bound += if bounds[usize::from(cost < 0)] == 0.0 {
                0
            } else {
                cost
            };
        }
        Self {
            bound,
            reduced_costs,
        }
    }

    /// No integer solution costs less.
    pub fn lower(&self) -> usize {
        usize::try_from((self.bound.max(0) + ONE - 1) / ONE).unwrap_or(usize::MAX)
    }

    /// The value that a variable, so far unfixed, has in every solution that costs under `cutoff`.
    pub fn forced(&self, variable: usize, cutoff: usize) -> Option<bool> {
        let cost = self.reduced_costs[variable];
        (self.bound + cost.abs() > (cutoff as i128 - 1) * ONE).then_some(cost < 0)
    }
}
