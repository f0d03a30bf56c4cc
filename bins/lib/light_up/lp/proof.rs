//! Lower bounds that rounding error cannot falsify.
//!
//! For any multipliers `y` and any feasible `x`, `c x = (c - y A) x + y (A x)`, and each term on the
//! right has a least value within its bounds. So the simplex method's multipliers are rounded to
//! fixed point, and that sum is taken in integers. Poor multipliers give a weak bound, never a wrong
//! one. It costs one pass over the rows.

use super::simplex::{Simplex, Status};

/// One, in fixed point. Multipliers fit 64 bits and rows 32, so no sum comes near 128.
const ONE: i128 = 1 << 32;

/// A lower bound on the objective. Its numbers are in fixed point.
pub struct Proof {
    bound: i128,
    /// Each variable's reduced cost, which is its entry in `c - y A`.
    reduced_costs: Vec<i128>,
}

impl Proof {
    /// The bound where `simplex` has stopped with `status`. There is none if it is proven that no
    /// point meets the rows.
    pub fn new(simplex: &Simplex, status: Status) -> Option<Self> {
        if status == Status::Infeasible {
            // If all costs are zero and the bound is still positive, there is no feasible point.
            for sign in [1.0, -1.0] {
                let ray = simplex.ray().iter().map(|&(row, multiplier)| (row, sign * multiplier));
                if Self::combine(simplex, 0, ray).bound > 0 {
                    return None;
                }
            }
        }
        Some(Self::combine(simplex, ONE, simplex.duals().iter().copied().enumerate()))
    }

    /// The bound from these multipliers of rows, with the costs multiplied by `cost_scale`.
    fn combine(
        simplex: &Simplex,
        cost_scale: i128,
        multipliers: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        let mut reduced_costs: Vec<i128> =
            simplex.costs.iter().map(|&cost| i128::from(cost) * cost_scale).collect();
        let mut bound = 0;
        for (row, multiplier) in multipliers {
            let row = &simplex.rows[row];
            let multiplier = to_fixed_point(multiplier);
            if multiplier != 0 {
                bound +=
                    multiplier * i128::from(if multiplier > 0 { row.lower } else { row.upper });
                for &(variable, coefficient) in row.terms.iter() {
                    reduced_costs[variable] -= multiplier * i128::from(coefficient);
                }
            }
        }
        for (&cost, &[lower, upper]) in reduced_costs.iter().zip(&simplex.bounds) {
            let cheapest_value = if cost < 0 { upper } else { lower };
            if cheapest_value != 0.0 {
                bound += cost;
            }
        }
        Self { bound, reduced_costs }
    }

    /// No integer solution costs less.
    pub fn lower(&self) -> usize {
        usize::try_from((self.bound.max(0) + ONE - 1) / ONE).unwrap_or(usize::MAX)
    }

    /// The value that a free variable has in every solution that costs less than `cutoff`, if its
    /// reduced cost shows that there is one.
    pub fn forced_value(&self, variable: usize, cutoff: usize) -> Option<bool> {
        let cost = self.reduced_costs[variable];
        if self.reaches(cutoff, cost.abs()) {
            Some(cost < 0)
        } else {
            None
        }
    }

    /// Whether a row is at its lower limit in every solution that costs less than `cutoff`.
    /// `multiplier` must be that row's in the dual solution from which this proof was made.
    pub fn forces_lower_limit(&self, multiplier: f64, cutoff: usize) -> bool {
        multiplier > 0.0 && self.reaches(cutoff, to_fixed_point(multiplier))
    }

    /// Whether the bound would rule out all costs below `cutoff` if it were higher by `rise`.
    fn reaches(&self, cutoff: usize, rise: i128) -> bool {
        self.bound + rise > (cutoff as i128 - 1) * ONE
    }
}

fn to_fixed_point(multiplier: f64) -> i128 {
    i128::from((multiplier * ONE as f64) as i64)
}
