//! Puts the methods together. It splits the board into parts, and gives each the cheapest method
//! that settles it.

use super::deadline::Deadline;
use super::model::Variable;
use super::outcome::Outcome;
use super::part::{self, Part};
use super::state::State;
use super::{learn, probe, small, tree};
use crate::rng::Rng;

/// The methods that go before branch and cut. Each only saves time, so tests switch them off in
/// turn.
#[derive(Clone, Copy, Debug)]
pub struct Methods {
    /// How many nodes the search on bit sets may visit in one part.
    pub small_nodes: usize,
    pub probing: bool,
    pub learning: bool,
}

impl Methods {
    pub const ALL: Self = Self { small_nodes: 2000, probing: true, learning: true };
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
    methods: Methods,
    /// Scratch space for `part::split`.
    seen: Vec<bool>,
}

impl<'a> Solver<'a> {
    pub fn new(state: State<'a>, methods: Methods, deadline: Deadline) -> Self {
        let seen = vec![false; state.model.variable_count()];
        Self { state, deadline, rng: Rng::new(0), is_hasty: false, methods, seen }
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

    /// Like `minimize`, for a part that has just been split off.
    fn minimize_part(&mut self, part: &Part, cutoff: usize, probing: Probing) -> Outcome {
        if let Some(outcome) = small::minimize(&self.state, part, cutoff, self.methods.small_nodes)
        {
            return outcome;
        }
        let mark = self.state.mark();
        let should_probe = probing == Probing::Due && self.methods.probing;
        let outcome = if should_probe && !probe::by_conflict(&mut self.state, part, self.deadline) {
            Outcome::at_least(cutoff)
        } else if self.state.mark() > mark {
            // What probing has settled may have cut the part in pieces.
            self.minimize(&part.cells, cutoff, Probing::Done)
        } else {
            self.minimize_hard_part(part, cutoff)
        };
        self.state.undo(mark);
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

        let mark = self.state.mark();
        if self.methods.probing && !probe::by_count(&mut self.state, part, cutoff) {
            return Outcome { lower: cutoff, lamps };
        }
        let count_bound = probe::count_bound(&self.state, part);
        // The tree needs every cell free, so the new facts stay only if they are all about segments.
        let cell_count = part.cells.len();
        if self.state.with_value(None, &part.cells).count() < cell_count {
            self.state.undo(mark);
        }

        // No solution has more lamps than there are cells, so a larger bound means that there is
        // none.
        let better = tree::minimize(self, part, cutoff.min(cell_count + 1));
        let lower = if better.lower > cell_count { cutoff } else { better.lower.max(count_bound) };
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
