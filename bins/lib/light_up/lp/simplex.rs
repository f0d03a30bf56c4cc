//! The dual simplex method with steepest-edge pricing.
//!
//! Each row gets a *slack* variable that equals its sum, so the constraints are `A x - s = 0` with
//! bounds on everything. Any basis is then dual feasible once each nonbasic variable sits at the
//! bound that its reduced cost favours. So the method restarts from anywhere after bounds or rows
//! change, and may be stopped early: its objective only rises towards the optimum.
//!
//! A pivot costs a few sparse solves with the basis, and one pass over its slots.

use super::factor::Factors;
use super::matrix::{add_multiple, transpose, Matrix};
use super::random_share;
use super::row::Row;
use super::vector::{Entry, Vector};
use super::vertex::{BasicVariable, Vertex, RETIRED};
use crate::rng::Rng;

/// Costs are shifted by up to this much, since ties would stall the method.
pub const PERTURBATION: f64 = 1e-5;
/// The basis is factored anew after this many pivots.
const MAX_UPDATES: usize = 100;
/// No pricing weight is smaller, since rounding errors could otherwise make one negative.
const LEAST_WEIGHT: f64 = 1e-2;

/// Why the method has stopped.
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

#[derive(Default)]
pub struct Simplex {
    pub rows: Vec<Row>,
    pub costs: Vec<i32>,
    /// The bounds of the variables, then of the slacks.
    pub bounds: Vec<[f64; 2]>,
    /// The costs that the method works with.
    perturbed_costs: Vec<f64>,
    /// The matrix `[A, -I]`, by rows and by columns.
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
        let mut simplex = Self {
            bounds: vec![[0.0, 1.0]; costs.len()],
            perturbed_costs: costs.iter().map(|&cost| perturb(cost, &mut rng)).collect(),
            costs,
            ..Self::default()
        };
        simplex.change_rows(0, rows);
        simplex
    }

    /// Takes out and returns the rows from `first_optional` on that do not bind, and adds `new_rows`.
    /// All those have their slacks in the basis, so the rest of the basis stays as it is.
    pub fn change_rows(&mut self, first_optional: usize, new_rows: Vec<Row>) -> Vec<Row> {
        let first_slack = self.costs.len();
        let mut dropped = Vec::new();
        let mut new_numbers: Vec<Option<usize>> = (0..first_slack).map(Some).collect();
        for (index, row) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            if index < first_optional || !self.vertex.is_basic[first_slack + index] {
                new_numbers.push(Some(first_slack + self.rows.len()));
                self.rows.push(row);
            } else {
                new_numbers.push(None);
                dropped.push(row);
            }
        }
        let mut basis = Basis::new();
        for (variable, weight) in self.basis() {
            if let Some(new_number) = new_numbers[variable] {
                basis.push((new_number, weight));
            }
        }
        for row in new_rows {
            basis.push((first_slack + self.rows.len(), 1.0));
            self.rows.push(row);
        }
        self.load_rows();
        self.set_basis(&basis);
        dropped
    }

    /// Returns to the `rows` and the `basis` of an earlier moment.
    pub fn restore(&mut self, rows: Vec<Row>, basis: &[(usize, f64)]) {
        self.rows = rows;
        self.load_rows();
        self.set_basis(basis);
    }

    /// Holds the row at `index` at its lower limit from now on.
    pub fn make_equation(&mut self, index: usize) {
        let row = &mut self.rows[index];
        row.upper = row.lower;
        self.bounds[self.costs.len() + index] = [f64::from(row.lower); 2];
    }

    /// Takes the nonbasic variables that `bounds` fix out of the rows, so they must stay fixed for as
    /// long as those rows are in use. `change_rows` has to be called next.
    pub fn substitute_fixed_variables(&mut self) {
        let mut fixed_values = Vec::new();
        for (&[lower, upper], &is_basic) in self.bounds.iter().zip(&self.vertex.is_basic) {
            fixed_values.push((lower == upper && !is_basic).then_some(lower as i32));
        }
        for row in &mut self.rows {
            row.substitute(&fixed_values);
        }
    }

    /// Builds the matrix and the slack variables from `rows`.
    fn load_rows(&mut self) {
        self.bounds.truncate(self.costs.len());
        self.by_row.truncate(0);
        for row in &self.rows {
            let terms =
                row.terms.iter().map(|&(variable, coefficient)| (variable, f64::from(coefficient)));
            self.by_row.push(terms.chain([(self.bounds.len(), -1.0)]));
            self.bounds.push([row.lower, row.upper].map(f64::from));
        }
        self.by_column = transpose(&self.by_row, self.bounds.len());
        self.work.reserve(self.bounds.len());
        self.perturbed_costs.resize(self.bounds.len(), 0.0);
    }

    /// The present basis, to return to with `set_basis`.
    pub fn basis(&self) -> Basis {
        let mut basis = Vec::with_capacity(self.rows.len());
        basis.extend(self.vertex.basic_variables().map(|basic| (basic.variable, basic.weight)));
        basis
    }

    /// Moves to `basis`, or to that of all slacks if rounding has made it singular.
    pub fn set_basis(&mut self, basis: &[(usize, f64)]) {
        let mut matrix = Matrix::default();
        for &(variable, _) in basis {
            matrix.push(self.by_column[variable].iter().copied());
        }
        let Some(order) = self.factors.factorize(&matrix) else {
            let slacks = (self.costs.len()..self.bounds.len()).map(|slack| (slack, 1.0));
            return self.set_basis(&slacks.collect::<Basis>());
        };
        let vertex = &mut self.vertex;
        vertex.slots.clear();
        vertex.is_basic = vec![false; self.bounds.len()];
        vertex.directions.resize(self.bounds.len(), 1.0);
        let mut basic_costs = Vec::with_capacity(order.len());
        for (slot, index) in order.into_iter().enumerate() {
            let (variable, weight) = basis[index];
            vertex.slots.push(BasicVariable { variable, weight, ..RETIRED });
            vertex.is_basic[variable] = true;
            basic_costs.push((slot, self.perturbed_costs[variable]));
        }
        self.factors.solve_left(&basic_costs, &mut self.inverse_row);
        vertex.reduced_costs.clone_from(&self.perturbed_costs);
        for &(row, dual) in &self.inverse_row {
            add_multiple(&mut vertex.reduced_costs, -dual, &self.by_row[row]);
        }
    }

    /// Puts the nonbasic variables at their favoured bounds, and computes the basic ones.
    fn place_variables(&mut self) {
        let vertex = &mut self.vertex;
        vertex.objective = 0.0;
        for (variable, &[lower, upper]) in self.bounds.iter().enumerate() {
            let value = vertex.move_to_favoured_bound(variable, lower, upper);
            if !vertex.is_basic[variable] && value != 0.0 {
                self.work.add_multiple([-value], &self.by_column[variable]);
                vertex.objective += value * vertex.reduced_costs[variable];
            }
        }
        for basic in &mut vertex.slots {
            basic.value = 0.0;
            basic.bounds = *self.bounds.get(basic.variable).unwrap_or(&RETIRED.bounds);
        }
        self.work.drain_into(&mut self.tableau_row);
        self.factors
            .solve([&self.tableau_row, &[]], |slot, [value, _]| vertex.slots[slot].value = value);
        vertex.urgencies.clear();
        vertex.urgencies.extend(vertex.slots.iter().map(BasicVariable::urgency));
    }

    /// Pivots until the optimum, an objective above `limit`, or the end of a run of `pivots`. Unless
    /// it `keeps_weights` exact, they only grow, which is quicker and good enough for a few pivots.
    fn run(&mut self, limit: f64, pivots: usize, keeps_weights: bool) -> Status {
        self.place_variables();
        for _ in 0..pivots {
            if self.vertex.objective > limit {
                return Status::AboveLimit;
            }
            let Some((slot, excess)) = self.vertex.choose_leaving() else {
                return Status::Optimal;
            };
            self.compute_tableau_row(slot);
            let Some((entering, entry)) = self.vertex.choose_entering(&self.tableau_row, excess)
            else {
                return Status::Infeasible;
            };
            self.pivot(slot, excess, (entering, entry), keeps_weights);
        }
        Status::Unfinished
    }

    /// Works towards the optimum under the present `bounds`, or until the objective passes `limit`.
    /// It has to be called again for as long as it is unfinished.
    pub fn advance(&mut self, limit: f64) -> Status {
        if self.factors.updates() >= MAX_UPDATES {
            self.set_basis(&self.basis());
        }
        self.run(limit, MAX_UPDATES - self.factors.updates(), true)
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
        let vertex = self.vertex.clone();
        let updates = self.factors.updates();
        let status = self.run(limit, pivots, false);
        let result = inspect(self, status);
        self.vertex = vertex;
        self.factors.rewind(updates);
        result
    }

    /// Fills `inverse_row` and `tableau_row` for the variable in `slot`.
    fn compute_tableau_row(&mut self, slot: usize) {
        self.factors.solve_left(&[(slot, 1.0)], &mut self.inverse_row);
        for &(row, factor) in &self.inverse_row {
            self.work.add_multiple([factor], &self.by_row[row]);
        }
        self.work.drain_into(&mut self.tableau_row);
    }

    /// Exchanges the variable in `slot`, which is out of bounds by `excess`, for `entering`, which
    /// has `entry` in the tableau's row.
    fn pivot(&mut self, slot: usize, excess: f64, (entering, entry): Entry, keeps_weights: bool) {
        let vertex = &mut self.vertex;
        let direction = vertex.directions[entering];
        let dual_step = (vertex.reduced_costs[entering] * direction).max(0.0) * direction / entry;
        add_multiple(&mut vertex.reduced_costs, -dual_step, &self.tableau_row);
        vertex.reduced_costs[entering] = 0.0;
        vertex.objective += dual_step * excess;

        // Forrest and Goldfarb's update of the weights, in the same pass as that of the values.
        let squared_norm: f64 = self.inverse_row.iter().map(|&(_, value)| value * value).sum();
        let step = excess / entry;
        let scale = 1.0 / entry;
        self.factors.solve(
            [&self.by_column[entering], if keeps_weights { &self.inverse_row } else { &[] }],
            |slot, [change, overlap]| {
                let basic = &mut vertex.slots[slot];
                let ratio = change * scale;
                let weight = basic.weight + ratio * (ratio * squared_norm - 2.0 * overlap);
                basic.weight = if weight > LEAST_WEIGHT { weight } else { LEAST_WEIGHT };
                basic.value -= step * change;
                vertex.urgencies[slot] = basic.urgency();
            },
        );

        let bounds = self.bounds[entering];
        let value = vertex.nonbasic_value(entering, bounds) + step;
        let weight = squared_norm * scale * scale;
        vertex.exchange(slot, excess, BasicVariable { variable: entering, value, bounds, weight });
        self.factors.update(slot, entry);
        self.pivots += 1;
    }

    /// An estimate of the objective, for advice only.
    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The values of the variables.
    pub fn values(&self) -> Vec<f64> {
        let all_bounds = self.bounds.iter().enumerate();
        let mut values: Vec<f64> = all_bounds
            .map(|(variable, &bounds)| self.vertex.nonbasic_value(variable, bounds))
            .collect();
        for basic in self.vertex.basic_variables() {
            values[basic.variable] = basic.value;
        }
        values.truncate(self.costs.len());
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

/// `cost`, raised by a random amount below `PERTURBATION`.
fn perturb(cost: i32, rng: &mut Rng) -> f64 {
    f64::from(cost) + PERTURBATION * random_share(rng)
}
