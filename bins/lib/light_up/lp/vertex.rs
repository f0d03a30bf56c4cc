//! The point at which the dual simplex method stands, and the choice of its next pivot.

use super::vector::Entry;

/// How far a value may be out of bounds.
const PRIMAL_TOLERANCE: f64 = 1e-6;
/// How far a reduced cost may be on the wrong side of zero.
const DUAL_TOLERANCE: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-6;

/// The variable in a slot of the basis.
#[derive(Clone, Copy)]
pub struct BasicVariable {
    pub variable: usize,
    pub value: f64,
    pub bounds: [f64; 2],
    /// The squared norm of this slot's row of the inverse basis.
    pub weight: f64,
}

/// What a slot holds once its variable has left the basis.
pub const RETIRED: BasicVariable =
    BasicVariable { variable: usize::MAX, value: 0.0, bounds: [0.0; 2], weight: 1.0 };

impl BasicVariable {
    /// The square of the distance by which the variable is out of bounds, divided by its weight.
    ///
    /// It is given as a float's bits, which are ordered as the float is, and which the compiler can
    /// compare with vector instructions.
    #[inline]
    pub fn urgency(&self) -> i32 {
        let [lower, upper] = self.bounds;
        let (below, above) = (lower - self.value, self.value - upper);
        let distance = if below > above { below } else { above };
        let bits = ((distance * distance / self.weight) as f32).to_bits() as i32;
        i32::from(distance > PRIMAL_TOLERANCE) * bits
    }
}

/// Everything that a pivot changes, apart from the factors.
#[derive(Clone, Default)]
pub struct Vertex {
    pub slots: Vec<BasicVariable>,
    /// Each slot's `BasicVariable::urgency`.
    pub urgencies: Vec<i32>,
    pub reduced_costs: Vec<f64>,
    /// The direction in which each variable can move: 1 from its lower bound, -1 from its upper
    /// bound, and 0 if it is basic or fixed.
    pub directions: Vec<f64>,
    pub is_basic: Vec<bool>,
    pub objective: f64,
}

impl Vertex {
    pub fn basic_variables(&self) -> impl Iterator<Item = &BasicVariable> {
        self.slots.iter().filter(|basic| basic.variable != RETIRED.variable)
    }

    /// The one of its `bounds` at which a variable outside the basis sits.
    #[inline]
    pub fn nonbasic_value(&self, variable: usize, bounds: [f64; 2]) -> f64 {
        bounds[usize::from(self.directions[variable] < 0.0)]
    }

    /// Puts a variable at the bound that its reduced cost favours, and returns that bound. One whose
    /// reduced cost is only slightly wrong stays where it is.
    #[inline]
    pub fn move_to_favoured_bound(&mut self, variable: usize, lower: f64, upper: f64) -> f64 {
        let direction = &mut self.directions[variable];
        let cost = self.reduced_costs[variable];
        if self.is_basic[variable] || lower == upper {
            *direction = 0.0;
        } else if *direction == 0.0 || *direction * cost < -100.0 * DUAL_TOLERANCE {
            *direction = if cost < -DUAL_TOLERANCE { -1.0 } else { 1.0 };
        }
        self.nonbasic_value(variable, [lower, upper])
    }

    /// The most urgent slot, and the *excess* by which its value is out of bounds. That is negative
    /// if the value is too low. There is no such slot at the optimum.
    #[inline]
    pub fn choose_leaving(&self) -> Option<(usize, f64)> {
        let highest = self.urgencies.iter().copied().max().filter(|&highest| highest > 0)?;
        let slot = self.urgencies.iter().position(|&urgency| urgency == highest)?;
        let BasicVariable { value, bounds: [lower, upper], .. } = self.slots[slot];
        Some((slot, value - if value > lower { upper } else { lower }))
    }

    /// The variable whose reduced cost reaches zero first, and its entry in the leaving variable's
    /// `tableau_row`. Among near ties the largest entry wins, which is Harris's ratio test.
    #[inline]
    pub fn choose_entering(&self, tableau_row: &[Entry], excess: f64) -> Option<Entry> {
        let sign = excess.signum();
        let mut longest_step = f64::MAX;
        let mut candidates = Vec::new();
        for &(variable, entry) in tableau_row {
            let direction = self.directions[variable];
            let speed = entry * sign * direction;
            let room = self.reduced_costs[variable] * direction;
            // With `&`, there is one branch that is hard to predict instead of two.
            if (speed > SMALLEST_PIVOT) & (room <= longest_step * speed) {
                longest_step = longest_step.min((room.max(0.0) + DUAL_TOLERANCE) / speed);
                candidates.push(((variable, entry), room / speed));
            }
        }
        let ties =
            candidates.into_iter().filter(|&(_, step)| step <= longest_step).map(|(tie, _)| tie);
        ties.max_by(|(_, first), (_, second)| first.abs().total_cmp(&second.abs()))
    }

    /// Retires `slot`, whose variable goes to the bound that it missed by `excess`, and opens a slot
    /// for `entering`.
    #[inline]
    pub fn exchange(&mut self, slot: usize, excess: f64, entering: BasicVariable) {
        let leaving = std::mem::replace(&mut self.slots[slot], RETIRED);
        let [lower, upper] = leaving.bounds;
        self.urgencies[slot] = 0;
        self.directions[leaving.variable] = if lower == upper { 0.0 } else { -excess.signum() };
        self.is_basic[leaving.variable] = false;

        self.slots.push(entering);
        self.urgencies.push(entering.urgency());
        self.directions[entering.variable] = 0.0;
        self.is_basic[entering.variable] = true;
    }
}
