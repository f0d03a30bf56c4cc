//! The dual simplex method with steepest-edge pricing.
//!
//! Each row gets a *slack* variable that equals its sum, so the constraints are `A x - s = 0` with
//! bounds on everything. Any basis is then dual feasible once each nonbasic variable sits at the
//! bound that its reduced cost favours. So the method restarts from anywhere after bounds or rows
//! change, and may be stopped early: its objective only rises towards the optimum.

use super::factor::Factors;
use super::vector::{Entry, Vector};
use super::{add_multiple, transpose, Matrix, Row};
use crate::rng::Rng;

const FEASIBILITY_TOLERANCE: f64 = 1e-6;
const DUAL_TOLERANCE: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-6;
/// Costs are shifted by up to this much, since ties would stall the method.
pub const PERTURBATION: f64 = 1e-5;
const UPDATES_PER_FACTORIZATION: usize = 100;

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
pub type Basis = Vec<(u32, f32)>;

/// The variable in a slot of the basis.
#[derive(Clone, Copy)]
struct Basic {
    variable: usize,
    value: f64,
    bounds: [f64; 2],
    /// The squared norm of this slot's row of the inverse basis.
    weight: f64,
}

const RETIRED: Basic = Basic {
    variable: usize::MAX,
    value: 0.0,
    bounds: [0.0; 2],
    weight: 1.0,
};

impl Basic {
    /// How far out of bounds the variable is, squared, for its weight.
    #[inline]
    fn urgency(&self) -> f32 {
        let (below, above) = (self.bounds[0] - self.value, self.value - self.bounds[1]);
        let distance = if below > above { below } else { above };
        let is_out = f32::from(u8::from(distance > FEASIBILITY_TOLERANCE));
        is_out * (distance * distance) as f32 / self.weight as f32
    }
}

/// Everything that a pivot changes, apart from the factors.
#[derive(Clone, Default)]
struct Vertex {
    slots: Vec<Basic>,
    /// Each slot's `Basic::urgency`.
    urgencies: Vec<f32>,
    reduced_costs: Vec<f64>,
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
    perturbed_costs: Vec<f64>,
    /// `[A, -I]`, both ways.
    by_row: Matrix,
    by_column: Matrix,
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
            perturbed_costs: costs.iter().map(perturb).collect(),
            costs,
            ..Self::default()
        };
        simplex.change_rows(0, rows);
        simplex
    }

    /// Drops the rows from `first_optional` on that do not bind, and adds `new` ones. While there
    /// are new ones, rows that are merely tight stay too, since they would soon be back.
    pub fn change_rows(&mut self, first_optional: usize, new: Vec<Row>) {
        let variables = self.costs.len();
        let values = self.values();
        let mut renumbered: Vec<Option<usize>> = (0..variables).map(Some).collect();
        for (index, row) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            let stays = index < first_optional
                || !self.vertex.is_basic[variables + index]
                || !new.is_empty() && values[variables + index] < f64::from(row.lower) + 0.01;
            renumbered.push(stays.then_some(variables + self.rows.len()));
            self.rows.extend(stays.then_some(row));
        }
        let renumber =
            |(variable, weight): (u32, f32)| Some((renumbered[variable as usize]? as u32, weight));
        let mut basis: Basis = self.basis().into_iter().filter_map(renumber).collect();
        for row in new {
            basis.push(((variables + self.rows.len()) as u32, 1.0));
            self.rows.push(row);
        }

        self.bounds.truncate(variables);
        self.by_row.truncate(0);
        for row in &self.rows {
            let terms = row
                .terms
                .iter()
                .map(|&(variable, factor)| (variable as u32, f64::from(factor)));
            self.by_row
                .push(terms.chain([(self.bounds.len() as u32, -1.0)]));
            self.bounds.push([row.lower, row.upper].map(f64::from));
        }
        self.by_column = transpose(&self.by_row, self.bounds.len());
        self.work.reserve(self.bounds.len());
        self.perturbed_costs.resize(self.bounds.len(), 0.0);
        self.set_basis(&basis);
    }

    pub fn basis(&self) -> Basis {
        let mut basis = Vec::with_capacity(self.rows.len());
        let live = self
            .vertex
            .slots
            .iter()
            .filter(|basic| basic.variable != RETIRED.variable);
        basis.extend(live.map(|basic| (basic.variable as u32, basic.weight as f32)));
        basis
    }

    /// Moves to `basis`, or to that of all slacks if rounding has made it singular.
    pub fn set_basis(&mut self, basis: &[(u32, f32)]) {
        let mut matrix = Matrix::default();
        for &(variable, _) in basis {
            matrix.push(self.by_column[variable as usize].iter().copied());
        }
        let Some(order) = self.factors.factorize(&matrix) else {
            let slacks = (self.costs.len()..self.bounds.len()).map(|slack| (slack as u32, 1.0));
            return self.set_basis(&slacks.collect::<Basis>());
        };
        let vertex = &mut self.vertex;
        vertex.slots.clear();
        vertex.is_basic = vec![false; self.bounds.len()];
        vertex.ways.resize(self.bounds.len(), 1.0);
        let mut basic_costs = Vec::with_capacity(order.len());
        for (slot, index) in order.into_iter().enumerate() {
            let (variable, weight) = (basis[index].0 as usize, f64::from(basis[index].1));
            vertex.slots.push(Basic {
                variable,
                weight,
                ..RETIRED
            });
            vertex.is_basic[variable] = true;
            basic_costs.push((slot as u32, self.perturbed_costs[variable]));
        }
        self.factors
            .solve_transposed(&basic_costs, &mut self.inverse_row);
        vertex.reduced_costs.clone_from(&self.perturbed_costs);
        for &(row, dual) in &self.inverse_row {
            add_multiple(&mut vertex.reduced_costs, -dual, &self.by_row[row as usize]);
        }
    }

    /// Puts the nonbasic variables at their favoured bounds, and computes the basic ones.
    fn place_variables(&mut self) {
        let vertex = &mut self.vertex;
        vertex.objective = 0.0;
        for (variable, &[lower, upper]) in self.bounds.iter().enumerate() {
            let (way, reduced_cost) = (&mut vertex.ways[variable], vertex.reduced_costs[variable]);
            if vertex.is_basic[variable] || lower == upper {
                *way = 0.0;
            } else if *way == 0.0 || *way * reduced_cost < -100.0 * DUAL_TOLERANCE {
                *way = if reduced_cost < -DUAL_TOLERANCE {
                    -1.0
                } else {
                    1.0
                };
            }
            let value = if *way < 0.0 { upper } else { lower };
            if !vertex.is_basic[variable] && value != 0.0 {
                self.work.add_multiple([-value], &self.by_column[variable]);
                vertex.objective += value * reduced_cost;
            }
        }
        for basic in &mut vertex.slots {
            basic.value = 0.0;
            basic.bounds = *self.bounds.get(basic.variable).unwrap_or(&RETIRED.bounds);
        }
        self.work.drain_into(&mut self.tableau_row);
        self.factors
            .solve([&self.tableau_row, &[]], |slot, [value, _]| {
                vertex.slots[slot].value = value
            });
        vertex.urgencies.clear();
        vertex
            .urgencies
            .extend(vertex.slots.iter().map(Basic::urgency));
    }

    /// Pivots until the optimum, an objective above `limit`, or the end of a run of `pivots`.
    fn run(&mut self, limit: f64, pivots: usize) -> Status {
        self.place_variables();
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
        if self.factors.updates() >= UPDATES_PER_FACTORIZATION {
            self.set_basis(&self.basis());
        }
        self.run(limit, UPDATES_PER_FACTORIZATION - self.factors.updates())
    }

    /// Makes a few pivots, lets `inspect` see the result, and takes the pivots back.
    pub fn preview<T>(
        &mut self,
        limit: f64,
        pivots: usize,
        inspect: impl FnOnce(&Self, Status) -> T,
    ) -> T {
        if self.factors.updates() >= UPDATES_PER_FACTORIZATION / 4 {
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
        // The greatest of each block comes first, since that can be found with vector instructions.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let (mut first, mut best) = (0, 0.0);
        for (block, urgencies) in self.vertex.urgencies.chunks(64).enumerate() {
            let octets = urgencies.chunks_exact(8);
            let rest = octets.remainder().iter().copied();
            let lanes = octets.fold([0.0; 8], |lanes, octet| {
                std::array::from_fn(|lane| larger(lanes[lane], octet[lane]))
            });
            let greatest = rest.chain(lanes).fold(0.0, larger);
            if greatest > best {
                (first, best) = (64 * block, greatest);
            }
        }
        let slot = first
            + self.vertex.urgencies[first..]
                .iter()
                .position(|&urgency| urgency == best)?;
        let Basic { value, bounds, .. } = self.vertex.slots[slot];
        (best > 0.0).then(|| (slot, value - bounds[usize::from(value > bounds[0])]))
    }

    /// The variable whose reduced cost reaches zero first, and its entry in the tableau's row.
    /// Among near ties, the largest entry wins (Harris's ratio test).
    fn choose_entering(&mut self, slot: usize, excess: f64) -> Option<(usize, f64)> {
        self.factors
            .solve_transposed(&[(slot as u32, 1.0)], &mut self.inverse_row);
        for &(row, factor) in &self.inverse_row {
            self.work.add_multiple([factor], &self.by_row[row as usize]);
        }
        self.work.drain_into(&mut self.tableau_row);

        let vertex = &self.vertex;
        let (sign, mut longest_step, mut near) = (excess.signum(), f64::MAX, Vec::new());
        for &(variable, entry) in &self.tableau_row {
            let way = vertex.ways[variable as usize];
            let (speed, room) = (
                entry * sign * way,
                vertex.reduced_costs[variable as usize] * way,
            );
            if (speed > SMALLEST_PIVOT) & (room <= longest_step * speed) {
                longest_step = longest_step.min((room.max(0.0) + DUAL_TOLERANCE) / speed);
                near.push((variable as usize, entry, room / speed));
            }
        }
        let ties = near.into_iter().filter(|&(.., step)| step <= longest_step);
        let (variable, entry, _) = ties.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        Some((variable, entry))
    }

    fn pivot(&mut self, slot: usize, excess: f64, entering: usize, entry: f64) {
        let vertex = &mut self.vertex;
        let leaving = vertex.slots[slot];
        let way = vertex.ways[entering];
        let dual_step = (vertex.reduced_costs[entering] * way).max(0.0) * way / entry;
        add_multiple(&mut vertex.reduced_costs, -dual_step, &self.tableau_row);
        vertex.reduced_costs[entering] = 0.0;
        vertex.objective += dual_step * excess;

        // Forrest and Goldfarb's update of the weights, in the same pass as that of the values.
        let norm: f64 = self.inverse_row.iter().map(|entry| entry.1 * entry.1).sum();
        let (step, reciprocal) = (excess / entry, 1.0 / entry);
        self.factors.solve(
            [&self.by_column[entering], &self.inverse_row],
            |slot, [change, overlap]| {
                let basic = &mut vertex.slots[slot];
                let ratio = change * reciprocal;
                let weight = basic.weight + ratio * (ratio * norm - 2.0 * overlap);
                basic.weight = if weight > 1e-2 { weight } else { 1e-2 };
                basic.value -= step * change;
                vertex.urgencies[slot] = basic.urgency();
            },
        );

        let bounds = self.bounds[entering];
        vertex.slots[slot] = RETIRED;
        vertex.urgencies[slot] = 0.0;
        let basic = Basic {
            variable: entering,
            value: bounds[usize::from(way < 0.0)] + step,
            bounds,
            weight: norm * reciprocal * reciprocal,
        };
        vertex.slots.push(basic);
        vertex.urgencies.push(basic.urgency());
        let is_fixed = leaving.bounds[0] == leaving.bounds[1];
        vertex.ways[leaving.variable] = if is_fixed { 0.0 } else { -excess.signum() };
        vertex.ways[entering] = 0.0;
        vertex.is_basic[leaving.variable] = false;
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
        let mut values: Vec<f64> = nonbasic
            .map(|(bounds, &way)| bounds[usize::from(way < 0.0)])
            .collect();
        for basic in self
            .vertex
            .slots
            .iter()
            .filter(|basic| basic.variable != RETIRED.variable)
        {
            values[basic.variable] = basic.value;
        }
        values
    }

    /// Each row's multiplier in the present dual solution.
    pub fn duals(&self) -> &[f64] {
        &self.vertex.reduced_costs[self.costs.len()..]
    }

    /// After `Status::Infeasible`, the multipliers, up to sign, of a combination that cannot be met.
    pub fn ray(&self) -> &[Entry] {
        &self.inverse_row
    }
}
