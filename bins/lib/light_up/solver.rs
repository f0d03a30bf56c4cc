//! Puts the methods together. It splits the board into parts, and gives each the cheapest method
//! that settles it.

use super::deadline::Deadline;
use super::model::Variable;
use super::outcome::Outcome;
use super::part::{self, Part};
use super::state::State;
use super::{counting, cover, learn, probe, tree};
use crate::rng::Rng;

/// The search for a cover may always visit this many nodes.
const LEAST_COVER_NODES: f64 = 300.0;
/// It may visit more in an open part, where it does best and branch and cut does worst: a factor
/// times this power of the openness. Many clues make the factor small, since its bounds ignore them.
const OPENNESS_EXPONENT: i32 = 8;
const FEW_CLUES: usize = 15;
const FACTOR_WITH_FEW_CLUES: f64 = 0.15;
const FACTOR_WITH_MANY_CLUES: f64 = 0.005;

/// The methods that go before branch and cut. Each only saves time, so tests switch them off in
/// turn.
#[derive(Clone, Copy, Debug)]
pub struct Methods {
    /// What the nodes that the search for a cover may visit are multiplied by.
    pub covering: f64,
    pub probing: bool,
    pub learning: bool,
}

impl Methods {
    pub const ALL: Self = Self { covering: 1.0, probing: true, learning: true };
}

/// Whether some cells have yet to be probed.
#[derive(Clone, Copy, PartialEq)]
pub enum Probing {
    Due,
    Done,
}

pub struct Solver<'a> {
    pub state: State<'a>,
    pub deadline: Deadline,
    pub rng: Rng,
    /// Whether a good solution is wanted rather than a proof. Searches then stop early.
    pub is_hasty: bool,
    /// The pivots that branch and cut has made, each weighted by `Part::work_per_pivot`.
    pub work: usize,
    methods: Methods,
    /// Scratch space for `part::split`.
    seen: Vec<bool>,
}

impl<'a> Solver<'a> {
    pub fn new(state: State<'a>, methods: Methods, deadline: Deadline) -> Self {
        let seen = vec![false; state.model.variable_count()];
        Self { state, deadline, rng: Rng::new(0), is_hasty: false, work: 0, methods, seen }
    }

    /// Seeks the fewest lamps on `cells` below `cutoff`, counting those that are already placed.
    ///
    /// No rule may link `cells` to other free cells. The state is left as it was.
    pub fn minimize(&mut self, cells: &[Variable], cutoff: usize, probing: Probing) -> Outcome {
        let mut total = Outcome::optimal(self.state.with_value(Some(true), cells).collect());
        for part in part::split(&self.state, cells, &mut self.seen) {
            if total.lower < cutoff {
                total.add(self.minimize_part(&part, cutoff - total.lower, probing));
            }
        }
        total.lamps = total.lamps.filter(|lamps| lamps.len() < cutoff && total.lower < cutoff);
        total
    }

    /// A hasty solver with the same methods, whose state is this one's as it was at `mark`.
    pub fn hasty_copy(&mut self, mark: usize) -> Self {
        let mut copy = Self::new(self.state.clone(), self.methods, self.deadline);
        copy.state.undo(mark);
        copy.rng = Rng::new(self.rng.next_u64());
        copy.is_hasty = true;
        copy
    }

    /// Improves `lamps`, a solution of `whole` that agrees with the state, in each of the parts that
    /// `whole` falls into if the lamps in `kept` stay. The state is left as it was.
    pub fn improve(
        &mut self,
        whole: &Part,
        lamps: &[Variable],
        kept: &[Variable],
    ) -> Vec<Variable> {
        let mark = self.state.mark();
        for &cell in kept {
            assert!(self.state.assume((cell, true)), "the lamps of a solution do not conflict");
        }
        let mut improved = whole.lamps(&self.state);
        for part in part::split(&self.state, &whole.cells, &mut self.seen) {
            let mut old = lamps.to_vec();
            old.retain(|cell| part.cells.binary_search(cell).is_ok());
            // An equally good solution is welcome too, since it gives the next attempt a new start.
            let outcome = self.minimize_part(&part, old.len() + 1, Probing::Done);
            improved.extend(outcome.lamps.unwrap_or(old));
        }
        self.state.undo(mark);
        improved
    }

    /// Like `minimize`, for a part that has just been split off.
    fn minimize_part(&mut self, part: &Part, cutoff: usize, probing: Probing) -> Outcome {
        let mark = self.state.mark();
        let should_probe = probing == Probing::Due && self.methods.probing;
        let mut outcome =
            if should_probe && !probe::by_conflict(&mut self.state, part, self.deadline) {
                Outcome::at_least(cutoff)
            } else if self.state.mark() > mark {
                // What probing has settled may have cut the part in pieces.
                self.minimize(&part.cells, cutoff, Probing::Done)
            } else {
                self.minimize_hard_part(part, cutoff)
            };
        self.state.undo(mark);
        if self.deadline.has_passed() {
            outcome.lower = outcome.lower.max(counting::lower_bound(&mut self.state, part));
        }
        outcome
    }

    /// Finds a first solution, and then seeks a better one. It may leave facts in the state.
    fn minimize_hard_part(&mut self, part: &Part, cutoff: usize) -> Outcome {
        let first = self.first_solution(part);
        let lamps = first.lamps.filter(|lamps| lamps.len() < cutoff);
        let cutoff = lamps.as_ref().map_or(cutoff, Vec::len);
        if first.lower >= cutoff {
            return Outcome::at_least(cutoff);
        }

        let max_nodes = (self.methods.covering * cover_allowance(part)) as usize;
        let covered = cover::minimize(&mut self.state, part, cutoff, max_nodes, self.deadline);
        if covered.lamps.is_some() || covered.lower >= cutoff {
            return Outcome { lower: covered.lower, lamps: covered.lamps.or(lamps) };
        }

        let mark = self.state.mark();
        if self.methods.probing && !probe::by_count(&mut self.state, part, cutoff) {
            return Outcome { lower: cutoff, lamps };
        }
        let known_bound = probe::count_bound(&self.state, part).max(covered.lower);
        // The tree needs every cell free, so the new facts stay only if they are all about segments.
        let cell_count = part.cells.len();
        if self.state.with_value(None, &part.cells).count() < cell_count {
            self.state.undo(mark);
        }

        // No solution has more lamps than there are cells, so a larger bound means that there is
        // none.
        let better = tree::minimize(self, part, known_bound, cutoff.min(cell_count + 1));
        let lower = if better.lower > cell_count { cutoff } else { better.lower };
        Outcome { lower, lamps: better.lamps.or(lamps) }
    }

    /// Any solution of the part. It favours the cells that light the most, so it has few lamps.
    fn first_solution(&mut self, part: &Part) -> Outcome {
        if !self.methods.learning {
            return Outcome::at_least(0);
        }
        let mut preferences = part.cells.clone();
        preferences.sort_by_key(|&cell| self.state.rival_count(cell));
        learn::any_solution(&mut self.state, part, &preferences, self.deadline)
    }
}

/// How many nodes the search for a cover may visit before branch and cut takes over.
fn cover_allowance(part: &Part) -> f64 {
    let factor =
        if part.clues.len() > FEW_CLUES { FACTOR_WITH_MANY_CLUES } else { FACTOR_WITH_FEW_CLUES };
    LEAST_COVER_NODES + factor * part.openness().powi(OPENNESS_EXPONENT)
}
