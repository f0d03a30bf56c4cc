//! Chooses what to branch on: the variable whose two values both lift the bound most.
//!
//! Segments come first. Ruling out one lamp hardly moves the relaxation, which shifts it to the next
//! cell, whereas an unused segment forces all that cross it. Gains are measured by a few trial pivots,
//! and predicted from earlier ones once there are enough (reliability branching).

use super::*;

/// A variable's gains are predicted once each of its values has been seen this often.
const RELIABLE: f64 = 4.0;
/// Trials end after this many in a row have found no better variable.
const LOOKAHEAD: usize = 4;
const TRIAL_PIVOTS: usize = 15;

pub enum Choice {
    /// Branch on the program's variable with this index, and take this value first.
    Branch(usize, bool),
    /// The opposite of this fact leads to no better solution.
    Forced(Fact),
}

/// For each of the program's variables and each value: the sum of the gains seen, for each unit
/// that the variable had to move, and their number.
pub struct Gains {
    seen: Vec<[(f64, f64); 2]>,
    /// Whether to measure gains that are not yet reliable.
    pub by_trial: bool,
}

impl Gains {
    pub fn new(lp: &Relaxation) -> Self {
        Self { seen: vec![[(0.0, 0.0); 2]; lp.vars.len()], by_trial: false }
    }

    pub fn record(&mut self, index: usize, value: bool, from: f64, gain: f64) {
        let distance = if value { 1.0 - from } else { from };
        let (sum, count) = &mut self.seen[index][usize::from(value)];
        *sum += gain.max(0.0) / distance.max(0.01);
        *count += 1.0;
    }

    fn predict(&self, index: usize, from: f64, prior: f64) -> [f64; 2] {
        let [down, up] =
            self.seen[index].map(|(sum, count)| if count > 0.0 { sum / count } else { prior });
        [down * from, up * (1.0 - from)]
    }

    /// Chooses among the free variables that are fractional in `values`, the solution just found,
    /// or else takes any free one. None if all are assigned.
    pub fn choose(
        &mut self,
        lp: &mut Relaxation,
        state: &mut State,
        values: &[f64],
        cutoff: usize,
        deadline: Deadline,
    ) -> Option<Choice> {
        let (model, objective) = (state.model, lp.simplex.objective());
        let score = |[down, up]: [f64; 2]| down.max(1e-3) * up.max(1e-3);
        let mut candidates = Vec::new();
        let mut fallback = None;
        for (index, &var) in lp.vars.iter().enumerate().rev() {
            if model.is_cell(var) && model.clues_of[var].is_empty() && !candidates.is_empty() {
                continue;
            }
            if state.is_free(var) {
                fallback = Some(index);
                if is_fraction(&values[index]) {
                    // Hopeful, so that untried variables get their turn, long segments first.
                    let prior = 1.0 + 0.2 * model.cells_of[var].len() as f64;
                    candidates.push((index, self.predict(index, values[index], prior)));
                }
            }
        }
        candidates.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)));

        let (mut best, mut best_score, mut failures) = ((fallback?, [0.0; 2]), 0.0, 0);
        for (index, mut gains) in candidates {
            if self.by_trial && self.seen[index].iter().any(|&(_, count)| count < RELIABLE) {
                if failures >= LOOKAHEAD || deadline.passed() {
                    continue;
                }
                failures += 1;
                for value in [false, true] {
                    let (mark, var) = (state.mark(), lp.vars[index]);
                    let holds = state.assume((var, value));
                    let estimate = holds.then(|| lp.estimate(state, cutoff, TRIAL_PIVOTS));
                    state.undo(mark);
                    let Some(estimate) = estimate.flatten() else {
                        return Some(Choice::Forced((var, !value)));
                    };
                    gains[usize::from(value)] = estimate - objective;
                    self.record(index, value, values[index], estimate - objective);
                }
            }
            if score(gains) > best_score {
                (best, best_score, failures) = ((index, gains), score(gains), 0);
            }
        }
        Some(Choice::Branch(best.0, best.1[1] <= best.1[0]))
    }
}
