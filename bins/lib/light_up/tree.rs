//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The search is depth first, and on the way it rounds the relaxation's values to solutions. Some
//! parts yield to a few branches and others only to many cuts, so cutting and searching take turns,
//! with budgets of pivots that double. Each search starts from the root again. The time is
//! exponential at worst.
//!
//! A node is dropped only on an exact proof, and a solution is accepted only from the propagation of
//! the rules. So rounding errors cannot change the result.

use super::branching::{Choice, Gains};
use super::learn;
use super::lp::is_fraction;
use super::lp::proof::Proof;
use super::model::Variable;
use super::outcome::Outcome;
use super::part::Part;
use super::relaxation::Relaxation;
use super::solver::Solver;

/// After this turn, branches are chosen by trial, with growing effort.
const LAST_TURN_WITHOUT_TRIALS: usize = 1;
/// A part favours cuts if it has more than one clue for this many cells.
const CELLS_PER_CLUE: usize = 8;
/// A turn at searching may take a multiple of the pivots of one at cutting, and this many more.
const EXTRA_PIVOTS: f64 = 50.0;
/// A search may take this many more turns' worth of pivots, times the share that it has closed.
const REWARD_FOR_PROGRESS: f64 = 8.0;
/// A *stage* has this many rounds of cuts, times the number of the turn, and ends with a polish. Cuts
/// have stalled when a stage's worth of rounds has gained less than `LEAST_GAIN`.
const ROUNDS_PER_STAGE: usize = 6;
const LEAST_GAIN: f64 = 0.03;
/// A node gets cuts of its own if its branch has gained less than `NO_GAIN`, and it is closer than
/// `NEARLY_CLOSED` to being dropped.
const NO_GAIN: f64 = 0.002;
const NEARLY_CLOSED: f64 = 0.1;
const NODES_PER_ROUNDING: usize = 8;
/// Between two polishes, the search makes this many pivots for each cell.
const POLISH_PIVOTS_PER_CELL: usize = 2;
/// The relaxation agrees with a lamp if it gives that cell more than this.
const AGREEMENT: f64 = 0.6;
/// Polishing is tried if the relaxation agrees with at least one in this many lamps.
const LAMPS_PER_AGREEMENT: usize = 3;

struct Node {
    /// The state's mark at the parent.
    mark: usize,
    /// No solution here has fewer lamps.
    lower: usize,
    /// The branch that leads here. The root has none.
    branch: Option<Branch>,
    /// The share of the tree that lies below, were each branch to halve it.
    share: f64,
}

#[derive(Clone, Copy)]
struct Branch {
    /// The index of one of the relaxation's variables.
    index: usize,
    value: bool,
    /// The value of that variable in the parent's relaxation.
    parent_fraction: f64,
    parent_objective: f64,
}

struct Tree<'a, 'b> {
    solver: &'a mut Solver<'b>,
    part: &'a Part,
    relaxation: Relaxation,
    gains: Gains,
    /// The state's mark at the start.
    start_mark: usize,
    /// The state's mark at the root, which adds what holds for all solutions better than the best.
    root_mark: usize,
    /// The number of pivots at which the search polishes next.
    next_polish: usize,
    best: Option<Vec<Variable>>,
    /// Only solutions with fewer lamps are wanted.
    cutoff: usize,
    /// The nodes that are still to be visited, last first.
    open_nodes: Vec<Node>,
    nodes_visited: usize,
}

/// Seeks the part's minimum below `cutoff`, given that it is at least `lower`. All the part's cells
/// must be free. The state is left as it was.
pub fn minimize(solver: &mut Solver, part: &Part, lower: usize, cutoff: usize) -> Outcome {
    let relaxation = Relaxation::new(&mut solver.state, part);
    let root_mark = solver.state.mark();
    let mut tree = Tree {
        solver,
        part,
        gains: Gains::new(&relaxation),
        relaxation,
        root_mark,
        start_mark: root_mark,
        next_polish: POLISH_PIVOTS_PER_CELL * part.cells.len(),
        best: None,
        cutoff,
        open_nodes: Vec::new(),
        nodes_visited: 0,
    };
    let lower = tree.take_turns(lower);
    tree.solver.state.undo(root_mark);
    Outcome { lower, lamps: tree.best }
}

impl Tree<'_, '_> {
    /// How many pivots a turn at searching gets for each one of a turn at cutting.
    ///
    /// Among many clues, cuts are short, so they cost little and go on paying. In the open they are
    /// long and slow every pivot, while a branch on a long segment settles much.
    fn search_per_cutting(&self) -> f64 {
        if CELLS_PER_CLUE * self.part.clues.len() > self.part.cells.len() {
            0.1
        } else {
            0.2 * self.part.openness().powi(2)
        }
    }

    /// Cuts and searches in turn. Returns the proven bound, which is the cutoff if a search ends.
    fn take_turns(&mut self, mut proven: usize) -> usize {
        let deadline = self.solver.deadline;
        if self.relaxation.solve(&self.solver.state, self.cutoff, deadline).is_none() {
            return self.cutoff;
        }
        let mut pivots = self.relaxation.simplex.pivots / 2 + 1;
        let mut turn = 1;
        while let Some(lower) = self.cut_root(turn, pivots) {
            let lower = lower.max(proven);
            self.open_nodes.push(Node { mark: self.root_mark, lower, branch: None, share: 1.0 });
            self.gains.restart(turn.saturating_sub(LAST_TURN_WITHOUT_TRIALS));
            self.search(pivots as f64 * self.search_per_cutting() + EXTRA_PIVOTS);

            proven = self.open_nodes.drain(..).map(|node| node.lower).fold(self.cutoff, usize::min);
            if proven == self.cutoff || self.solver.is_hasty || deadline.has_passed() {
                return proven;
            }
            self.solver.state.undo(self.root_mark);
            pivots *= 2;
            turn += 1;
        }
        self.cutoff
    }

    /// Solves the root, and adds cuts until they stall or have taken about `pivots` pivots. Returns
    /// the bound, unless it has reached the cutoff.
    fn cut_root(&mut self, turn: usize, pivots: usize) -> Option<usize> {
        let deadline = self.solver.deadline;
        let last_pivot = self.relaxation.simplex.pivots + pivots;
        let stage = ROUNDS_PER_STAGE * turn;
        let mut objectives = Vec::new();
        loop {
            let proof = self.relaxation.solve(&self.solver.state, self.cutoff, deadline)?;
            let values = self.relaxation.simplex.values();
            let (round, objective) = (objectives.len(), self.relaxation.simplex.objective());
            objectives.push(objective);
            if !self.round(&values) {
                return None;
            }
            if (round + 1) % stage == 0 && proof.lower() < self.cutoff {
                self.polish(&values);
            }
            if proof.lower() >= self.cutoff || !self.fix_by_reduced_costs(&proof) {
                return None;
            }
            self.root_mark = self.solver.state.mark();

            let has_stalled = round >= stage && objective - objectives[round - stage] < LEAST_GAIN;
            if has_stalled
                || self.relaxation.simplex.pivots > last_pivot
                || deadline.has_passed()
                || !self.relaxation.add_cuts(&values, &mut self.solver.rng)
            {
                self.relaxation.drop_loose_cuts();
                return Some(proof.lower());
            }
        }
    }

    /// Keeps the lamps that the best solution and `values` agree on, and searches the rest briefly.
    /// That rest tends to fall into small parts, whose improvements add up.
    fn polish(&mut self, values: &[f64]) {
        let Some(best) = &self.best else {
            return;
        };
        let mut agreed = Vec::new();
        for &cell in best {
            if values[self.part.index_of(cell)] > AGREEMENT {
                agreed.push((cell, true));
            }
        }
        if self.solver.is_hasty || LAMPS_PER_AGREEMENT * agreed.len() < best.len() {
            return;
        }
        let mut solver = self.solver.hasty_copy(self.start_mark);
        if solver.state.assume_all(agreed) {
            let lamps = solver.improve(self.part, best);
            self.cutoff = lamps.len();
            self.best = Some(lamps);
        }
    }

    /// Visits open nodes until none is left, or the time has run out, or it has made about `pivots`
    /// pivots. A search that is getting on may make more, since the next one starts from the root.
    fn search(&mut self, pivots: f64) {
        let start = self.relaxation.simplex.pivots;
        let reward = if self.solver.is_hasty { 0.0 } else { REWARD_FOR_PROGRESS };
        while !self.solver.deadline.has_passed() {
            let closed = 1.0 - self.open_nodes.iter().map(|node| node.share).sum::<f64>();
            if (self.relaxation.simplex.pivots - start) as f64 > pivots * (1.0 + reward * closed) {
                return;
            }
            let Some(node) = self.open_nodes.pop() else {
                return;
            };
            self.solver.state.undo(node.mark);
            if node.lower < self.cutoff {
                self.nodes_visited += 1;
                self.visit(node);
            }
        }
    }

    /// Enters a node and bounds it. Unless that closes the node, its two children are opened.
    fn visit(&mut self, mut node: Node) {
        if let Some(Branch { index, value, .. }) = node.branch {
            if !self.solver.state.assume((self.relaxation.variables[index], value)) {
                return;
            }
        }
        let deadline = self.solver.deadline;
        while let Some(proof) = self.relaxation.solve(&self.solver.state, self.cutoff, deadline) {
            node.lower = node.lower.max(proof.lower());
            let values = self.relaxation.simplex.values();
            let objective = self.relaxation.simplex.objective();
            if let Some(Branch { index, value, parent_fraction, parent_objective }) =
                node.branch.take()
            {
                self.gains.record(index, value, parent_fraction, objective - parent_objective);
                // Where the bound is stuck just short of closing the node, branches elsewhere on the
                // board would multiply in vain, whereas the slightest cut ends the matter.
                let is_stuck = objective - parent_objective < NO_GAIN
                    && objective + NEARLY_CLOSED > (self.cutoff - 1) as f64;
                if is_stuck && self.relaxation.add_cuts(&values, &mut self.solver.rng) {
                    continue;
                }
            }
            if !self.fix_by_reduced_costs(&proof) {
                return;
            }
            let should_round = self.nodes_visited % NODES_PER_ROUNDING == 0
                || !values.iter().any(|&value| is_fraction(value));
            if should_round && !self.round(&values) {
                return;
            }
            let pivots = self.relaxation.simplex.pivots;
            if pivots > self.next_polish && node.lower < self.cutoff {
                self.polish(&values);
                self.next_polish = pivots + POLISH_PIVOTS_PER_CELL * self.part.cells.len();
            }
            if node.lower >= self.cutoff {
                return;
            }

            let state = &mut self.solver.state;
            match self.gains.choose(&mut self.relaxation, state, &values, self.cutoff, deadline) {
                Some(Choice::Forced(fact)) => {
                    if !state.assume(fact) {
                        return;
                    }
                }
                Some(Choice::Branch { index, first_value }) => {
                    let (mark, lower, share) = (state.mark(), node.lower, node.share / 2.0);
                    let (parent_fraction, parent_objective) = (values[index], objective);
                    for value in [!first_value, first_value] {
                        let branch =
                            Some(Branch { index, value, parent_fraction, parent_objective });
                        self.open_nodes.push(Node { mark, lower, branch, share });
                    }
                    return;
                }
                None => {
                    self.round(&values);
                    return;
                }
            }
        }
    }

    /// Assumes the values that `proof` forces on every better solution. Returns false on a conflict.
    fn fix_by_reduced_costs(&mut self, proof: &Proof) -> bool {
        let mut forced = Vec::new();
        for (index, &variable) in self.relaxation.variables.iter().enumerate() {
            if self.solver.state.is_free(variable) {
                forced
                    .extend(proof.forced_value(index, self.cutoff).map(|value| (variable, value)));
            }
        }
        self.solver.state.assume_all(forced)
    }

    /// Completes the node to a solution that follows `values` where it can, and keeps that if it is
    /// the best so far. Returns false if the node has no solution.
    fn round(&mut self, values: &[f64]) -> bool {
        let state = &mut self.solver.state;
        // Whole thousandths let values that differ only by rounding errors keep the board's order.
        let mut ranked = Vec::with_capacity(self.part.cells.len());
        for (&cell, value) in self.part.cells.iter().zip(values) {
            if state.is_free(cell) {
                ranked.push(((value * 1e3) as u32, cell));
            }
        }
        ranked.sort_by_key(|&(thousandths, _)| thousandths);
        let preferences: Vec<Variable> = ranked.into_iter().map(|(_, cell)| cell).collect();
        let outcome = learn::any_solution(state, self.part, &preferences, self.solver.deadline);
        self.keep_if_best(outcome.lamps);
        outcome.lower < self.cutoff
    }

    fn keep_if_best(&mut self, solution: Option<Vec<Variable>>) {
        if let Some(lamps) = solution.filter(|lamps| lamps.len() < self.cutoff) {
            self.cutoff = lamps.len();
            self.best = Some(lamps);
        }
    }
}
