//! A part as a linear program, in which lamps may be fractions.
//!
//! "This cell is lit" is stated as `row used + column used - lamp >= 1`. Subtracting the cell's own
//! lamp, which both segments count, is what makes the bound tight: on open boards it comes within a
//! few lamps of the minimum, and cuts close much of the rest. Any other lamp in the column that shows
//! the row to be used is subtracted as well, and likewise with the two exchanged (`dominance.rs`).

use super::deadline::Deadline;
use super::dominance;
use super::lp::pool::Pool;
use super::lp::proof::Proof;
use super::lp::simplex::{Basis, Simplex, Status, PERTURBATION};
use super::lp::{self, random_share, zero_half, Row, Term};
use super::model::{index_in, Variable};
use super::part::Part;
use super::state::State;
use crate::rng::Rng;

/// One solve takes at most this many pivots for each variable and row. Should the simplex method
/// ever cycle, the search then goes on with the bound that it has reached.
const MAX_PIVOTS_PER_VARIABLE: usize = 20;
/// A round adds at most `LEAST_CUT_ALLOWANCE` cuts, and one more for every `RULES_PER_CUT` rules.
const LEAST_CUT_ALLOWANCE: usize = 20;
const RULES_PER_CUT: usize = 30;
/// Each round moves the centre this share of the way to the latest solution.
const CENTRE_SPEED: f64 = 0.1;
/// Cuts are sought at a point up to this share of the way from the latest solution to the centre.
const MAX_PULL: f64 = 0.5;

/// What a relaxation needs to return to an earlier moment.
pub struct Snapshot {
    rows: Vec<Row>,
    basis: Basis,
    pool: Pool,
    centre: Vec<f64>,
}

/// The rows come to rely on the facts in the state. So once the state takes back a fact that
/// `add_cuts` or `tighten` has seen, the relaxation has to be restored to a snapshot from before it.
pub struct Relaxation {
    /// The model's variable behind each of the program's, in order: cells, then segments.
    pub variables: Vec<Variable>,
    pub simplex: Simplex,
    pool: Pool,
    /// A moving average of the solutions that cuts have been sought for.
    centre: Vec<f64>,
    /// How many rows state rules. The rest are cuts.
    rule_count: usize,
}

impl Relaxation {
    /// The program for the part's lamp count. All the part's cells must be free.
    pub fn new(state: &mut State, part: &Part) -> Self {
        let model = state.model;
        let variables: Vec<Variable> =
            part.variables().filter(|&variable| state.is_free(variable)).collect();
        let mut rows = Vec::new();

        // A segment holds one lamp if it is used, and otherwise none.
        for &segment in &part.segments {
            let mut terms = free_terms(state, &variables, &model.cells_of[segment], 1);
            terms.extend(free_terms(state, &variables, &[segment], -1));
            rows.push(Row::exactly(terms, i32::from(!state.is_free(segment))));
        }
        // Each dark cell gets lit, and a lamp on a witness implies that its segment is used. A row
        // without witnesses is needed only if the cell gets no other from either of its segments.
        let mut has_row = vec![false; model.places.len()];
        for &segment in variables.iter().filter(|&&variable| !model.is_cell(variable)) {
            let witnesses = dominance::witnesses(state, segment);
            for (&cell, mut lamps) in model.cells_of[segment].iter().zip(witnesses) {
                let crossing = model.crossing(segment, cell);
                let is_dark = state.is_free(crossing);
                if !lamps.is_empty() || (is_dark && crossing < segment && !has_row[cell]) {
                    has_row[cell] = true;
                    lamps.push(cell);
                    let mut terms = free_terms(state, &variables, &[segment, crossing], 1);
                    terms.extend(free_terms(state, &variables, &lamps, -1));
                    rows.push(Row::at_least(terms, i32::from(is_dark)));
                }
            }
        }
        // Each clue gets the lamps that it lacks.
        for &clue in &part.clues {
            let terms = free_terms(state, &variables, &model.clue_cells[clue], 1);
            rows.push(Row::exactly(terms, state.missing_lamps(clue) as i32));
        }

        let costs = variables.iter().map(|&variable| i32::from(model.is_cell(variable))).collect();
        Self {
            variables,
            pool: Pool::default(),
            centre: Vec::new(),
            rule_count: rows.len(),
            simplex: Simplex::new(costs, rows),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            rows: self.simplex.rows.clone(),
            basis: self.simplex.basis(),
            pool: self.pool.clone(),
            centre: self.centre.clone(),
        }
    }

    pub fn restore(&mut self, Snapshot { rows, basis, pool, centre }: Snapshot) {
        self.simplex.restore(rows, &basis);
        self.pool = pool;
        self.centre = centre;
    }

    /// Fixes the variables that have a value in `state`, and frees the others.
    fn copy_bounds_from(&mut self, state: &State) {
        for (bounds, &variable) in self.simplex.bounds.iter_mut().zip(&self.variables) {
            *bounds = match state.value(variable) {
                Some(value) => [f64::from(u8::from(value)); 2],
                None => [0.0, 1.0],
            };
        }
    }

    /// Solves the program within `state`, and returns the proof of its bound. There is none if no
    /// solution there has fewer than `cutoff` lamps.
    pub fn solve(&mut self, state: &State, cutoff: usize, deadline: Deadline) -> Option<Proof> {
        self.copy_bounds_from(state);
        let mut limit = objective_limit(cutoff);
        let last_pivot = self.simplex.pivots + MAX_PIVOTS_PER_VARIABLE * self.simplex.bounds.len();
        loop {
            let status = self.simplex.advance(limit);
            if status == Status::Unfinished
                && self.simplex.pivots < last_pivot
                && !deadline.has_passed()
            {
                continue;
            }
            let proof = proof_below(cutoff, &self.simplex, status)?;
            if status != Status::AboveLimit {
                return Some(proof);
            }
            // The exact bound has fallen short of the estimate, so the method goes on to the
            // optimum.
            limit = f64::MAX;
        }
    }

    /// The objective within `state` after a few `pivots`, which are then taken back. There is none
    /// only if it is proven that no solution there has fewer than `cutoff` lamps.
    pub fn estimate(&mut self, state: &State, cutoff: usize, pivots: usize) -> Option<f64> {
        self.copy_bounds_from(state);
        self.simplex.preview(objective_limit(cutoff), pivots, |simplex, status| {
            if matches!(status, Status::Infeasible | Status::AboveLimit) {
                proof_below(cutoff, simplex, status)?;
            }
            Some(simplex.objective())
        })
    }

    /// Draws what `proof`, from the latest solve, shows about every solution below `cutoff`. Rows
    /// become equations, and variables get their values in `state`. Returns false on a conflict.
    pub fn tighten(&mut self, state: &mut State, proof: &Proof, cutoff: usize) -> bool {
        for index in 0..self.simplex.rows.len() {
            if proof.forces_lower_limit(self.simplex.duals()[index], cutoff) {
                self.simplex.make_equation(index);
            }
        }
        let mut forced = Vec::new();
        for (index, &variable) in self.variables.iter().enumerate() {
            if state.is_free(variable) {
                forced.extend(proof.forced_value(index, cutoff).map(|value| (variable, value)));
            }
        }
        state.assume_all(forced)
    }

    /// Adds cuts that the solution `values` violates, from the pool and from `attempts` searches, and
    /// sets aside those that no longer bind. Returns whether it has found any.
    pub fn add_cuts(
        &mut self,
        state: &State,
        values: &[f64],
        attempts: usize,
        rng: &mut Rng,
    ) -> bool {
        self.copy_bounds_from(state);
        let point = self.point_to_cut_off(values, rng);
        let mut cuts = self.pool.take_violated(values);
        for _ in 0..attempts {
            cuts.extend(zero_half::separate(&self.simplex.rows, &self.simplex.bounds, &point, rng));
        }
        let max_cuts = LEAST_CUT_ALLOWANCE + self.rule_count / RULES_PER_CUT;
        let cuts = lp::deepest_cuts(cuts, values, max_cuts);
        if cuts.is_empty() {
            return false;
        }
        self.simplex.substitute_fixed_variables();
        self.pool.add(self.simplex.change_rows(self.rule_count, cuts));
        true
    }

    /// A point between `values` and the centre, which then moves on. The program has many solutions
    /// that are equally good, and a cut that reaches this point tends to remove more than one.
    fn point_to_cut_off(&mut self, values: &[f64], rng: &mut Rng) -> Vec<f64> {
        if self.centre.is_empty() {
            self.centre = values.to_vec();
        }
        let pull = MAX_PULL * random_share(rng);
        let mut point = Vec::with_capacity(values.len());
        for (index, &value) in values.iter().enumerate() {
            let [lower, upper] = self.simplex.bounds[index];
            let way = self.centre[index] - value;
            point.push((value + pull * way).max(lower).min(upper));
            self.centre[index] -= CENTRE_SPEED * way;
        }
        point
    }
}

/// A term with `coefficient` for each free one of `members`, in a program over `variables`.
fn free_terms(
    state: &State,
    variables: &[Variable],
    members: &[Variable],
    coefficient: i32,
) -> Vec<Term> {
    state
        .with_value(None, members)
        .map(|member| (index_in(variables, member), coefficient))
        .collect()
}

/// The objective past which the exact bound is likely to reach `cutoff`. It allows for the
/// perturbation of the costs.
fn objective_limit(cutoff: usize) -> f64 {
    (cutoff - 1) as f64 * (1.0 + 3.0 * PERTURBATION) + 0.001
}

/// The proof of the bound where `simplex` has stopped, unless it rules out all below `cutoff`.
fn proof_below(cutoff: usize, simplex: &Simplex, status: Status) -> Option<Proof> {
    Proof::new(simplex, status).filter(|proof| proof.lower() < cutoff)
}
