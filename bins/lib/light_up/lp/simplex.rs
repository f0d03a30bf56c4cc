//! The dual simplex method with steepest-edge pricing.
//!
//! Each row gets a *slack* variable that equals its sum, so the constraints are `A x - s = 0` with
//! bounds on everything. Any basis is then dual feasible once each nonbasic variable sits at the
//! bound that its reduced cost favours. So the method restarts from anywhere after bounds or rows
//! change, and may be stopped early: its objective only rises towards the optimum.

use super::*;

/// How far a value may be out of bounds, and a reduced cost on the wrong side of zero.
const PRIMAL_SLOP: f64 = 1e-6;
const DUAL_SLOP: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-6;
/// Costs are shifted by up to this much, since ties would stall the method.
pub const PERTURBATION: f64 = 1e-5;
/// The basis is factored anew after this many pivots.
const MAX_UPDATES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Optimal,
    /// `Simplex::ray` should show that the rows cannot be met.
    Infeasible,
    /// The objective has passed the limit.
    AboveLimit,
    Unfinished,
}

/// The basic variables, each with its pricing weight.
pub type Basis = Vec<(usize, f64)>;

/// The variable in a slot of the basis.
#[derive(Clone, Copy)]
struct Basic {
    var: usize,
    value: f64,
    bounds: [f64; 2],
    /// The squared norm of this slot's row of the inverse basis.
    weight: f64,
}

const RETIRED: Basic = Basic { var: usize::MAX, value: 0.0, bounds: [0.0; 2], weight: 1.0 };

impl Basic {
    /// How far out of bounds the variable is, squared, for its weight. Given as a float's bits,
    /// which order the same way and can be compared with vector instructions.
    #[inline]
    fn urgency(&self) -> i32 {
        let (below, above) = (self.bounds[0] - self.value, self.value - self.bounds[1]);
        let distance = if below > above { below } else { above };
        i32::from(distance > PRIMAL_SLOP)
            * ((distance * distance / self.weight) as f32).to_bits() as i32
    }
}

/// Everything that a pivot changes, apart from the factors.
#[derive(Clone, Default)]
struct Vertex {
    slots: Vec<Basic>,
    /// Each slot's `Basic::urgency`.
    urgencies: Vec<i32>,
    /// Each variable's reduced cost.
    reduced: Vec<f64>,
    /// The way that each variable can move: 1 from its lower bound, -1 from its upper bound, and 0
    /// if it is basic or fixed.
    ways: Vec<f64>,
    is_basic: Vec<bool>,
    objective: f64,
}

#[derive(Default)]
pub struct Simplex {
    pub rows: Vec<Row>,
    pub costs: Vec<i32>,
    /// The bounds of the variables, then of the slacks.
    pub bounds: Vec<[f64; 2]>,
    /// The costs that the method works with.
    perturbed: Vec<f64>,
    /// `[A, -I]`, both ways.
    by_row: Matrix,
    by_col: Matrix,
    factors: Factors,
    vertex: Vertex,
    /// The leaving variable's row of the inverse basis, and of the whole tableau.
    inverse_row: Vec<Entry>,
    tableau_row: Vec<Entry>,
    work: Vector<1>,
    /// The pivots made so far.
    pub pivots: usize,
}

impl Simplex {
    /// Sets out to minimize `costs` over variables between 0 and 1.
    pub fn new(costs: Vec<i32>, rows: Vec<Row>) -> Self {
        let mut rng = Rng::new(0);
        let perturb = |&cost| {
            f64::from(cost) + PERTURBATION * (rng.below(1 << 20) as f64 / f64::from(1 << 20))
        };
        let mut simplex = Self {
            bounds: vec![[0.0, 1.0]; costs.len()],
            perturbed: costs.iter().map(perturb).collect(),
            costs,
            ..Self::default()
        };
        simplex.change_rows(0, rows);
        simplex
    }

    /// Drops the rows from `first_optional` on that do not bind, and adds `new` ones.
    pub fn change_rows(&mut self, first_optional: usize, new: Vec<Row>) {
        let vars = self.costs.len();
        let mut renumbered: Vec<Option<usize>> = (0..vars).map(Some).collect();
        for (index, row) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            let stays = index < first_optional || !self.vertex.is_basic[vars + index];
            renumbered.push(stays.then_some(vars + self.rows.len()));
            self.rows.extend(stays.then_some(row));
        }
        let renumber = |(var, weight): (usize, f64)| Some((renumbered[var]?, weight));
        let mut basis: Basis = self.basis().into_iter().filter_map(renumber).collect();
        for row in new {
            basis.push(((vars + self.rows.len()), 1.0));
            self.rows.push(row);
        }

        self.bounds.truncate(vars);
        self.by_row.truncate(0);
        for row in &self.rows {
            let terms = row.terms.iter().map(|&(var, factor)| (var, f64::from(factor)));
            self.by_row.push(terms.chain([(self.bounds.len(), -1.0)]));
            self.bounds.push([row.lower, row.upper].map(f64::from));
        }
        self.by_col = transpose(&self.by_row, self.bounds.len());
        self.work.reserve(self.bounds.len());
        self.perturbed.resize(self.bounds.len(), 0.0);
        self.set_basis(&basis);
    }

    pub fn basis(&self) -> Basis {
        let mut basis = Vec::with_capacity(self.rows.len());
        let live = self.vertex.slots.iter().filter(|basic| basic.var != RETIRED.var);
        basis.extend(live.map(|basic| (basic.var, basic.weight)));
        basis
    }

    /// Moves to `basis`, or to that of all slacks if rounding has made it singular.
    pub fn set_basis(&mut self, basis: &[(usize, f64)]) {
        let mut matrix = Matrix::default();
        for &(var, _) in basis {
            matrix.push(self.by_col[var].iter().copied());
        }
        let Some(order) = self.factors.factorize(&matrix) else {
            let slacks = (self.costs.len()..self.bounds.len()).map(|slack| (slack, 1.0));
            return self.set_basis(&slacks.collect::<Basis>());
        };
        let vertex = &mut self.vertex;
        vertex.slots.clear();
        vertex.is_basic = vec![false; self.bounds.len()];
        vertex.ways.resize(self.bounds.len(), 1.0);
        let mut basic_costs = Vec::with_capacity(order.len());
        for (slot, index) in order.into_iter().enumerate() {
            let (var, weight) = basis[index];
            vertex.slots.push(Basic { var, weight, ..RETIRED });
            vertex.is_basic[var] = true;
            basic_costs.push((slot, self.perturbed[var]));
        }
        self.factors.solve_left(&basic_costs, &mut self.inverse_row);
        vertex.reduced.clone_from(&self.perturbed);
        for &(row, dual) in &self.inverse_row {
            add_times(&mut vertex.reduced, -dual, &self.by_row[row]);
        }
    }

    /// Puts the nonbasic variables at their favoured bounds, and computes the basic ones.
    fn place_vars(&mut self) {
        let vertex = &mut self.vertex;
        vertex.objective = 0.0;
        for (var, &[lower, upper]) in self.bounds.iter().enumerate() {
            let (way, cost) = (&mut vertex.ways[var], vertex.reduced[var]);
            if vertex.is_basic[var] || lower == upper {
                *way = 0.0;
            } else if *way == 0.0 || *way * cost < -100.0 * DUAL_SLOP {
                *way = if cost < -DUAL_SLOP { -1.0 } else { 1.0 };
            }
            let value = if *way < 0.0 { upper } else { lower };
            if !vertex.is_basic[var] && value != 0.0 {
                self.work.add_times([-value], &self.by_col[var]);
                vertex.objective += value * cost;
            }
        }
        for basic in &mut vertex.slots {
            basic.value = 0.0;
            basic.bounds = *self.bounds.get(basic.var).unwrap_or(&RETIRED.bounds);
        }
        self.work.drain_into(&mut self.tableau_row);
        self.factors
            .solve([&self.tableau_row, &[]], |slot, [value, _]| vertex.slots[slot].value = value);
        vertex.urgencies.clear();
        vertex.urgencies.extend(vertex.slots.iter().map(Basic::urgency));
    }

    /// Pivots until the optimum, an objective above `limit`, or the end of a run of `pivots`.
    fn run(&mut self, limit: f64, pivots: usize) -> Status {
        self.place_vars();
        for _ in 0..pivots {
            if self.vertex.objective > limit {
                return Status::AboveLimit;
            }
            let Some((slot, excess)) = self.choose_leaving() else {
                return Status::Optimal;
            };
            let Some((entering, entry)) = self.choose_entering(slot, excess) else {
                return Status::Infeasible;
            };
            self.pivot(slot, excess, entering, entry);
        }
        Status::Unfinished
    }

    /// Works towards the optimum under the present `bounds`; call again while it is unfinished.
    pub fn advance(&mut self, limit: f64) -> Status {
        if self.factors.updates() >= MAX_UPDATES {
            self.set_basis(&self.basis());
        }
        self.run(limit, MAX_UPDATES - self.factors.updates())
    }

    /// Makes a few pivots, lets `inspect` see the result, and takes the pivots back.
    pub fn preview<T>(
        &mut self,
        limit: f64,
        pivots: usize,
        inspect: impl FnOnce(&Self, Status) -> T,
    ) -> T {
        if self.factors.updates() >= MAX_UPDATES / 4 {
            self.set_basis(&self.basis());
        }
        let (vertex, updates) = (self.vertex.clone(), self.factors.updates());
        let status = self.run(limit, pivots);
        let result = inspect(self, status);
        self.vertex = vertex;
        self.factors.rewind(updates);
        result
    }

    /// The slot that is farthest out of bounds for its weight, and by how much: negative if below.
    fn choose_leaving(&self) -> Option<(usize, f64)> {
        let urgencies = &self.vertex.urgencies;
        let best = urgencies.iter().copied().max().filter(|&best| best > 0)?;
        let slot = urgencies.iter().position(|&urgency| urgency == best)?;
        let Basic { value, bounds, .. } = self.vertex.slots[slot];
        Some((slot, value - bounds[usize::from(value > bounds[0])]))
    }

    /// The variable whose reduced cost reaches zero first, and its entry in the tableau's row.
    /// Among near ties, the largest entry wins (Harris's ratio test).
    fn choose_entering(&mut self, slot: usize, excess: f64) -> Option<(usize, f64)> {
        self.factors.solve_left(&[(slot, 1.0)], &mut self.inverse_row);
        for &(row, factor) in &self.inverse_row {
            self.work.add_times([factor], &self.by_row[row]);
        }
        self.work.drain_into(&mut self.tableau_row);

        let vertex = &self.vertex;
        let (sign, mut longest_step, mut near) = (excess.signum(), f64::MAX, Vec::new());
        for &(var, entry) in &self.tableau_row {
            let way = vertex.ways[var];
            let (speed, room) = (entry * sign * way, vertex.reduced[var] * way);
            if (speed > SMALLEST_PIVOT) & (room <= longest_step * speed) {
                longest_step = longest_step.min((room.max(0.0) + DUAL_SLOP) / speed);
                near.push((var, entry, room / speed));
            }
        }
        let ties = near.into_iter().filter(|&(.., step)| step <= longest_step);
        let (var, entry, _) = ties.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        Some((var, entry))
    }

    fn pivot(&mut self, slot: usize, excess: f64, entering: usize, entry: f64) {
        let vertex = &mut self.vertex;
        let leaving = vertex.slots[slot];
        let way = vertex.ways[entering];
        let dual_step = (vertex.reduced[entering] * way).max(0.0) * way / entry;
        add_times(&mut vertex.reduced, -dual_step, &self.tableau_row);
        vertex.reduced[entering] = 0.0;
        vertex.objective += dual_step * excess;

        // Forrest and Goldfarb's update of the weights, in the same pass as that of the values.
        let norm: f64 = self.inverse_row.iter().map(|entry| entry.1 * entry.1).sum();
        let (step, scale) = (excess / entry, 1.0 / entry);
        self.factors.solve(
            [&self.by_col[entering], &self.inverse_row],
            |slot, [change, overlap]| {
                let basic = &mut vertex.slots[slot];
                let ratio = change * scale;
                let weight = basic.weight + ratio * (ratio * norm - 2.0 * overlap);
                basic.weight = if weight > 1e-2 { weight } else { 1e-2 };
                basic.value -= step * change;
                vertex.urgencies[slot] = basic.urgency();
            },
        );

        let bounds = self.bounds[entering];
        vertex.slots[slot] = RETIRED;
        vertex.urgencies[slot] = 0;
        let basic = Basic {
            var: entering,
            value: bounds[usize::from(way < 0.0)] + step,
            bounds,
            weight: norm * scale * scale,
        };
        vertex.slots.push(basic);
        vertex.urgencies.push(basic.urgency());
        let is_fixed = leaving.bounds[0] == leaving.bounds[1];
        vertex.ways[leaving.var] = if is_fixed { 0.0 } else { -excess.signum() };
        vertex.ways[entering] = 0.0;
        vertex.is_basic[leaving.var] = false;
        vertex.is_basic[entering] = true;
        self.factors.update(slot, entry);
        self.pivots += 1;
    }

    /// An estimate of the objective, for advice only.
    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The values of the variables, then of the slacks.
    pub fn values(&self) -> Vec<f64> {
        let nonbasic = self.bounds.iter().zip(&self.vertex.ways);
        let mut values: Vec<f64> =
            nonbasic.map(|(bounds, &way)| bounds[usize::from(way < 0.0)]).collect();
        for basic in self.vertex.slots.iter().filter(|basic| basic.var != RETIRED.var) {
            values[basic.var] = basic.value;
        }
        values
    }

    /// Each row's multiplier in the present dual solution.
    pub fn duals(&self) -> &[f64] {
        &self.vertex.reduced[self.costs.len()..]
    }

    /// After `Status::Infeasible`, the multipliers, up to sign, of a combination that cannot be met.
    pub fn ray(&self) -> &[Entry] {
        &self.inverse_row
    }
}
