//! A part as a linear program, in which lamps may be fractions.
//!
//! "This cell is lit" is stated as `row used + column used - lamp >= 1`. Subtracting the cell's own
//! lamp, which both segments count, is what makes the bound tight: on open boards it comes within a
//! few lamps of the minimum, and cuts close much of the rest.

use super::*;

/// Whether a value of the program is clearly not a whole number.
pub fn is_fraction(value: &f64) -> bool {
    (1e-4..1.0 - 1e-4).contains(&(value - f64::from(*value as i32)))
}

pub struct Relaxation {
    /// The model's variable behind each of the program's, in order: cells, then segments.
    pub vars: Vec<Var>,
    pub simplex: Simplex,
    /// How many rows state rules. The rest are cuts.
    rules: usize,
}

impl Relaxation {
    /// The program for the part's lamp count. All the part's cells must be free.
    pub fn new(state: &State, part: &Part) -> Self {
        let model = state.model;
        let vars: Vec<Var> = part.vars().filter(|&var| state.is_free(var)).collect();
        let term = |var, factor| (vars.partition_point(|&other| other < var), factor);
        let lamps_in =
            |cells| state.having(None, cells).map(|cell| term(cell, 1)).collect::<Vec<_>>();
        let exactly = |terms, number| Row { terms, lower: number, upper: number };
        let mut rows = Vec::new();
        for &seg in &part.segs {
            let mut terms = lamps_in(&model.cells_of[seg]);
            terms.extend(state.is_free(seg).then(|| term(seg, -1)));
            rows.push(exactly(terms, i32::from(!state.is_free(seg))));
        }
        for row in state.having(None, &part.segs).filter(|&seg| model.axis(seg) == 0) {
            for &cell in &model.cells_of[row] {
                let column = model.crossing(row, cell);
                if state.is_free(column) {
                    let mut terms = vec![term(row, 1), term(column, 1)];
                    terms.extend(state.is_free(cell).then(|| term(cell, -1)));
                    rows.push(Row::at_least(terms, 1));
                }
            }
        }
        for &clue in &part.clues {
            rows.push(exactly(lamps_in(&model.clue_cells[clue]), state.missing(clue) as i32));
        }
        let costs = vars.iter().map(|&var| i32::from(model.is_cell(var))).collect();
        Self { vars, rules: rows.len(), simplex: Simplex::new(costs, rows) }
    }

    fn follow(&mut self, state: &State) {
        for (bounds, &var) in self.simplex.bounds.iter_mut().zip(&self.vars) {
            *bounds = state.value(var).map_or([0.0, 1.0], |value| [f64::from(u8::from(value)); 2]);
        }
    }

    /// The objective past which the bound, less its perturbation, is likely to reach `cutoff`.
    fn limit(cutoff: usize) -> f64 {
        (cutoff - 1) as f64 * (1.0 + 3.0 * PERTURBATION) + 0.001
    }

    /// Solves the program within `state`. None if no solution there has under `cutoff` lamps.
    pub fn solve(&mut self, state: &State, cutoff: usize, deadline: Deadline) -> Option<Proof> {
        self.follow(state);
        let mut limit = Self::limit(cutoff);
        // Should the method ever cycle, the search goes on with the bound reached.
        let last_pivot = self.simplex.pivots + 20 * self.simplex.bounds.len();
        loop {
            let status = self.simplex.advance(limit);
            if status == Status::Unfinished
                && self.simplex.pivots < last_pivot
                && !deadline.passed()
            {
                continue;
            }
            let proof = Proof::new(&self.simplex, status).filter(|proof| proof.lower() < cutoff)?;
            if status != Status::AboveLimit {
                return Some(proof);
            }
            limit = f64::MAX;
        }
    }

    /// The objective within `state` after a few pivots, which are taken back. None only with proof
    /// that no solution there has under `cutoff` lamps.
    pub fn estimate(&mut self, state: &State, cutoff: usize, pivots: usize) -> Option<f64> {
        self.follow(state);
        self.simplex.preview(Self::limit(cutoff), pivots, |simplex, status| {
            if matches!(status, Status::Infeasible | Status::AboveLimit) {
                Proof::new(simplex, status).filter(|proof| proof.lower() < cutoff)?;
            }
            Some(simplex.objective())
        })
    }

    /// Swaps the cuts that no longer bind for some that the present solution violates, if any.
    pub fn add_cuts(&mut self, state: &mut State, rng: &mut Rng) -> bool {
        let (most, values) = (20 + self.rules / 10, self.simplex.values());
        let mut cuts = zero_half::separate(&self.simplex, 3 * most, rng);
        cuts.extend(cliques::separate(state, &self.vars, &values));
        let cuts = lp::deepest(cuts, &values, most);
        let found = !cuts.is_empty();
        self.simplex.change_rows(self.rules, cuts);
        found
    }

    pub fn drop_loose_cuts(&mut self) {
        self.simplex.change_rows(self.rules, Vec::new());
    }
}
