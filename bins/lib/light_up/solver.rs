//! Puts the methods together: split into parts, and give each the cheapest method that settles it.

use super::*;

pub struct Solver<'a> {
    pub state: State<'a>,
    pub deadline: Deadline,
    pub rng: Rng,
    /// Set while a good solution is wanted rather than a proof: searches then stop early.
    pub hasty: bool,
    methods: Methods,
    /// Scratch space for `part::split`.
    seen: Vec<bool>,
}

impl<'a> Solver<'a> {
    pub fn new(state: State<'a>, methods: Methods, deadline: Deadline) -> Self {
        let seen = vec![false; state.model.vars()];
        Self { state, deadline, rng: Rng::new(0), hasty: false, methods, seen }
    }

    /// Seeks the fewest lamps on `cells`, those already placed included, if that is below `cutoff`.
    /// No rule may link them to other free cells. Leaves the state as it was.
    pub fn minimize(&mut self, cells: &[Var], cutoff: usize, probe: bool) -> Outcome {
        let mut total = Outcome::optimal(self.state.having(Some(true), cells).collect());
        for part in part::split(&self.state, cells, &mut self.seen) {
            if total.lower < cutoff {
                total.add(self.minimize_part(&part, cutoff - total.lower, probe));
            }
        }
        total.lamps = total.lamps.filter(|lamps| lamps.len() < cutoff && total.lower < cutoff);
        total
    }

    /// Like `minimize`, for a part just split off.
    fn minimize_part(&mut self, part: &Part, cutoff: usize, probe: bool) -> Outcome {
        if let Some(outcome) = small::minimize(&self.state, part, cutoff, self.methods.small_nodes)
        {
            return outcome;
        }
        let mark = self.state.mark();
        let outcome = if probe
            && self.methods.probing
            && !probe::by_conflict(&mut self.state, part, self.deadline)
        {
            Outcome::at_least(cutoff)
        } else if self.state.mark() > mark {
            self.minimize(&part.cells, cutoff, false)
        } else {
            self.minimize_hard(part, cutoff)
        };
        self.state.undo(mark);
        outcome
    }

    /// Finds a first solution, and then seeks a better one. May leave facts in the state.
    fn minimize_hard(&mut self, part: &Part, cutoff: usize) -> Outcome {
        let mut first = Outcome::at_least(0);
        if self.methods.learning {
            let mut wishes = part.cells.clone();
            wishes.sort_by_key(|&cell| self.state.reach(cell));
            first = learn::any_solution(&mut self.state, part, &wishes, self.deadline);
        }
        let lamps = first.lamps.filter(|lamps| lamps.len() < cutoff);
        let cutoff = lamps.as_ref().map_or(cutoff, Vec::len);
        if first.lower >= cutoff {
            return Outcome::at_least(cutoff);
        }
        let mark = self.state.mark();
        if self.methods.probing && !probe::by_count(&mut self.state, part, cutoff) {
            return Outcome { lower: cutoff, lamps };
        }
        let by_count = probe::count_bound(&self.state, part);
        // The tree needs every cell free, so those facts stay only if they are all about segments.
        if self.state.having(None, &part.cells).count() < part.cells.len() {
            self.state.undo(mark);
        }
        // The relaxation's own cutoff is kept within reach; a bound beyond it means no solution.
        let better = tree::minimize(self, part, cutoff.min(part.cells.len() + 1));
        let lower =
            if better.lower > part.cells.len() { cutoff } else { better.lower.max(by_count) };
        Outcome { lower, lamps: better.lamps.or(lamps) }
    }
}
