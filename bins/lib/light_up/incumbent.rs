//! The best solution that branch and cut has found, and the two ways in which it finds better ones.
//!
//! *Rounding* turns the relaxation's values into a solution, which is quick but a few lamps off.
//! *Polishing* keeps the lamps that a solution and the relaxation agree on, and searches the rest
//! briefly. That rest tends to fall into small parts, whose improvements add up.

use super::learn;
use super::lp::random_share;
use super::model::Variable;
use super::part::Part;
use super::solver::Solver;
use crate::rng::Rng;

/// The relaxation agrees with a lamp if it gives that cell more than about this.
const AGREEMENT: f64 = 0.6;
/// After each polish in vain, agreement may take this much more, so that more lamps are set free.
const AGREEMENT_PER_FAILURE: f64 = 0.05;
const MAX_AGREEMENT: f64 = 0.98;
/// Each lamp's threshold is moved at random, by up to this multiple of its distance from 1.
const BLUR: f64 = 1.1;
/// Polishing is tried if the relaxation agrees with at least one in this many lamps.
const LAMPS_PER_AGREEMENT: usize = 3;
/// After a polish, the search makes `LEAST_PAUSE` pivots, and one for every `CELLS_PER_PIVOT` cells.
const LEAST_PAUSE: usize = 30;
const CELLS_PER_PIVOT: usize = 20;
/// After one in vain, it also does this multiple of that polish's work, times the square root of the
/// number of such polishes in a row.
const PAUSE_PER_WORK: f64 = 2.0;

pub struct Incumbent<'a> {
    part: &'a Part,
    /// The state's mark at the start of branch and cut.
    start_mark: usize,
    pub best: Option<Vec<Variable>>,
    /// Only solutions with fewer lamps are wanted.
    pub cutoff: usize,
    /// The result of the latest rounding.
    rounded: Option<Vec<Variable>>,
    polishes: usize,
    /// How many polishes in a row have found nothing better.
    failures: usize,
    /// The number of pivots after which a polish is due, apart from `LEAST_PAUSE`.
    pub next_polish: usize,
}

impl<'a> Incumbent<'a> {
    pub fn new(part: &'a Part, start_mark: usize, cutoff: usize) -> Self {
        Self {
            part,
            start_mark,
            best: None,
            cutoff,
            rounded: None,
            polishes: 0,
            failures: 0,
            next_polish: 0,
        }
    }

    /// Completes the solver's state to a solution that follows `values` where it can, and keeps that
    /// if it is the best so far. Returns false if there is no solution.
    pub fn round(&mut self, solver: &mut Solver, values: &[f64]) -> bool {
        // Whole thousandths let values that differ only by rounding errors keep the board's order.
        let mut ranked = Vec::with_capacity(self.part.cells.len());
        for (&cell, value) in self.part.cells.iter().zip(values) {
            if solver.state.is_free(cell) {
                ranked.push(((value * 1e3) as u32, cell));
            }
        }
        ranked.sort_by_key(|&(thousandths, _)| thousandths);
        let preferences: Vec<Variable> = ranked.into_iter().map(|(_, cell)| cell).collect();
        let outcome =
            learn::any_solution(&mut solver.state, self.part, &preferences, solver.deadline);
        if let Some(lamps) = outcome.lamps {
            if lamps.len() < self.cutoff {
                self.accept(lamps.clone());
            }
            self.rounded = Some(lamps);
        }
        outcome.lower < self.cutoff
    }

    /// Polishes if that is due, now that the search has made `pivots` pivots and has found `values`.
    ///
    /// It starts from the best solution and from the latest rounding in turn. The latter may be better
    /// in some regions and worse in others, so the result is then crossed with the best solution.
    pub fn polish(&mut self, solver: &mut Solver, values: &[f64], pivots: usize) {
        if solver.is_hasty || pivots < self.next_polish + LEAST_PAUSE {
            return;
        }
        let (Some(best), Some(rounded)) = (&self.best, &self.rounded) else {
            return;
        };
        self.polishes += 1;
        self.failures += 1;
        self.next_polish = pivots + self.part.cells.len() / CELLS_PER_PIVOT;
        let starts_afresh = self.polishes % 2 == 0;
        let start = if starts_afresh { rounded } else { best };
        let agreed = self.agreed_lamps(start, values, &mut solver.rng);
        if LAMPS_PER_AGREEMENT * agreed.len() < start.len() {
            return;
        }

        let mut hasty = solver.hasty_copy(self.start_mark);
        let mut lamps = hasty.improve(self.part, start, &agreed);
        if starts_afresh {
            let mut shared = lamps.clone();
            shared.retain(|cell| best.contains(cell));
            let crossed = hasty.improve(self.part, best, &shared);
            if crossed.len() <= lamps.len() {
                lamps = crossed;
            }
        }
        if lamps.len() < self.cutoff {
            self.failures = 0;
        }
        let pause = hasty.work as f64 * PAUSE_PER_WORK * (self.failures as f64).sqrt();
        self.next_polish += pause as usize / self.part.work_per_pivot();
        if lamps.len() <= self.cutoff {
            self.accept(lamps);
        }
    }

    /// Those of `lamps` that `values` agree with. Chance has a say, so that each polish is different.
    fn agreed_lamps(&self, lamps: &[Variable], values: &[f64], rng: &mut Rng) -> Vec<Variable> {
        let highest = MAX_AGREEMENT.min(AGREEMENT + AGREEMENT_PER_FAILURE * self.failures as f64);
        let threshold = AGREEMENT + (highest - AGREEMENT) * random_share(rng);
        let mut agreed = lamps.to_vec();
        agreed.retain(|&cell| {
            let shift = BLUR * (1.0 - threshold) * (2.0 * random_share(rng) - 1.0);
            values[self.part.index_of(cell)] > threshold + shift
        });
        agreed
    }

    fn accept(&mut self, lamps: Vec<Variable>) {
        self.cutoff = lamps.len();
        self.best = Some(lamps);
    }
}
