//! Chooses what to branch on: the variable whose two values both lift the bound most.
//!
//! Segments come first. Ruling out one lamp hardly moves the relaxation, which shifts it to the
//! next cell, whereas an unused segment forces all that cross it. Gains are measured by a few trial
//! pivots, and predicted from earlier ones once there are enough (reliability branching).

use super::deadline::Deadline;
use super::lp::is_fraction;
use super::relaxation::Relaxation;
use super::state::{Fact, State};

/// A variable's gains are predicted once each of its values has been seen this often.
const RELIABLE_COUNT: f64 = 1.0;
/// For each unit of effort, trials end after this many in a row have found no better variable, and
/// each trial may take `TRIAL_PIVOTS`.
const LOOKAHEAD: usize = 2;
const TRIAL_PIVOTS: usize = 10;
const MAX_EFFORT: usize = 4;
const WEIGHT_OF_OLD_GAINS: f64 = 0.1;

pub enum Choice {
    /// Branch on the relaxation's variable with this index.
    Branch { index: usize, first_value: bool },
    /// The opposite of this fact leads to no better solution.
    Forced(Fact),
}

/// How much the objective rises if a variable is set to false, and if it is set to true.
type GainPair = [f64; 2];

/// The gains that have been seen for one value of one variable, for each unit that it had to move.
#[derive(Clone, Copy, Default)]
struct History {
    sum: f64,
    count: f64,
}

/// What branching has gained so far. The averages are known as pseudocosts.
pub struct Gains {
    /// For each of the relaxation's variables, the histories of false and of true.
    histories: Vec<[History; 2]>,
    /// How much goes into measuring the gains that cannot yet be predicted reliably. At 0, nothing.
    effort: usize,
}

impl Gains {
    pub fn new(relaxation: &Relaxation) -> Self {
        Self { histories: vec![Default::default(); relaxation.variables.len()], effort: 0 }
    }

    /// Prepares for a search with new cuts, in which the old gains count for little.
    pub fn restart(&mut self, effort: usize) {
        self.effort = effort.min(MAX_EFFORT);
        for history in self.histories.iter_mut().flatten() {
            history.sum *= WEIGHT_OF_OLD_GAINS;
            history.count *= WEIGHT_OF_OLD_GAINS;
        }
    }

    /// Notes the `gain` from moving the variable at `index` from `fraction` to `value`.
    pub fn record(&mut self, index: usize, value: bool, fraction: f64, gain: f64) {
        let distance = if value { 1.0 - fraction } else { fraction };
        let history = &mut self.histories[index][usize::from(value)];
        history.sum += gain.max(0.0) / distance.max(0.01);
        history.count += 1.0;
    }

    /// The likely gains of a variable that is now at `fraction`. `prior` stands in for an average
    /// that is still unknown.
    fn predict(&self, index: usize, fraction: f64, prior: f64) -> GainPair {
        let [down, up] = self.histories[index]
            .map(|History { sum, count }| if count > 0.0 { sum / count } else { prior });
        [down * fraction, up * (1.0 - fraction)]
    }

    fn needs_trial(&self, index: usize) -> bool {
        self.effort > 0
            && self.histories[index].iter().any(|history| history.count < RELIABLE_COUNT)
    }

    /// Chooses among the free variables that are fractional in `values`, the solution just found, or
    /// else takes any free one. There is no choice if all are assigned.
    pub fn choose(
        &mut self,
        relaxation: &mut Relaxation,
        state: &mut State,
        values: &[f64],
        cutoff: usize,
        deadline: Deadline,
    ) -> Option<Choice> {
        let objective = relaxation.simplex.objective();
        let (candidates, mut best_index) = self.candidates(relaxation, state, values)?;
        let mut best_gains = [0.0; 2];
        let mut best_score = 0.0;
        let mut trials_in_vain = 0;
        for (index, mut gains) in candidates {
            if self.needs_trial(index) {
                if trials_in_vain >= LOOKAHEAD * self.effort || deadline.has_passed() {
                    continue;
                }
                trials_in_vain += 1;
                let variable = relaxation.variables[index];
                for value in [false, true] {
                    let Some(estimate) = try_out(
                        (variable, value),
                        relaxation,
                        state,
                        cutoff,
                        TRIAL_PIVOTS * self.effort,
                    ) else {
                        return Some(Choice::Forced((variable, !value)));
                    };
                    gains[usize::from(value)] = estimate - objective;
                    self.record(index, value, values[index], estimate - objective);
                }
            }
            if score(gains) > best_score {
                best_index = index;
                best_gains = gains;
                best_score = score(gains);
                trials_in_vain = 0;
            }
        }
        let [down, up] = best_gains;
        Some(Choice::Branch { index: best_index, first_value: up <= down })
    }

    /// The indices of the fractional variables with their predicted gains, best first, and the index
    /// of some free variable. A cell without a clue is a candidate only if nothing else is.
    fn candidates(
        &self,
        relaxation: &Relaxation,
        state: &State,
        values: &[f64],
    ) -> Option<(Vec<(usize, GainPair)>, usize)> {
        let model = state.model;
        let mut candidates = Vec::new();
        let mut any_free = None;
        for (index, &variable) in relaxation.variables.iter().enumerate().rev() {
            let is_passed_over = model.is_cell_without_clue(variable) && !candidates.is_empty();
            if is_passed_over || !state.is_free(variable) {
                continue;
            }
            any_free = Some(index);
            if is_fraction(values[index]) {
                // The prior is high, so that untried variables get their turn, long segments first.
                let prior = 1.0 + 0.2 * model.cells_of[variable].len() as f64;
                candidates.push((index, self.predict(index, values[index], prior)));
            }
        }
        candidates.sort_by(|&(_, first), &(_, second)| score(second).total_cmp(&score(first)));
        Some((candidates, any_free?))
    }
}

/// How good a variable is to branch on. A product favours one that gains on both sides.
fn score([down, up]: GainPair) -> f64 {
    down.max(1e-3) * up.max(1e-3)
}

/// An estimate of the objective if `fact` held, from a few `pivots`. There is none if no
/// solution with that fact has fewer than `cutoff` lamps.
fn try_out(
    fact: Fact,
    relaxation: &mut Relaxation,
    state: &mut State,
    cutoff: usize,
    pivots: usize,
) -> Option<f64> {
    let mark = state.mark();
    let estimate =
        if state.assume(fact) { relaxation.estimate(state, cutoff, pivots) } else { None };
    state.undo(mark);
    estimate
}
