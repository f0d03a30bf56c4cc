//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The search is depth first, and on the way `incumbent.rs` looks for good solutions. Some parts
//! yield to a few branches and others only to many cuts, so cutting and searching take turns, with
//! budgets of pivots that double. Each search starts from the root again. The time is exponential at
//! worst, and each open node holds a copy of the program's basis and list of rows.
//!
//! A node is dropped only on an exact proof, and a solution is accepted only from the propagation of
//! the rules. So rounding errors cannot change the result.

use super::branching::{Choice, Gains};
use super::incumbent::Incumbent;
use super::lp::is_fraction;
use super::lp::proof::Proof;
use super::outcome::Outcome;
use super::part::Part;
use super::relaxation::{Relaxation, Snapshot};
use super::solver::Solver;

/// The first polish comes after this multiple of the pivots of the first solve.
const PIVOTS_BEFORE_POLISH: f64 = 1.4;
/// A hasty search ends after this many turns, which are half as long as usual.
const HASTY_TURNS: usize = 2;
/// A proof is *within reach* if the bound lacks less than this, times the part's openness. Branches
/// gain more in the open, but only a few hundredths of a lamp among many walls.
const REACH_PER_OPENNESS: f64 = 0.25;
/// While a proof is out of reach, a search mostly serves to find solutions. It is this much shorter,
/// and it chooses branches by trial only after `LAST_TURN_WITHOUT_TRIALS`.
const SHORT_SEARCH: f64 = 0.5;
const LAST_TURN_WITHOUT_TRIALS: usize = 2;
/// Within reach, trials start with this effort, which grows by one in `TURNS_PER_EFFORT` turns.
const EFFORT_WITHIN_REACH: usize = 2;
const TURNS_PER_EFFORT: usize = 3;
/// A part favours cuts if it has more than one clue for this many cells.
const CELLS_PER_CLUE: usize = 8;
/// A turn at searching may take a multiple of the pivots of one at cutting, and this many more.
const EXTRA_PIVOTS: f64 = 50.0;
/// A search may take this many more turns' worth of pivots, times the share that it has closed.
const REWARD_FOR_PROGRESS: f64 = 8.0;
/// A *stage* has this many rounds of cuts, times the number of the turn. Cuts have stalled when a
/// stage's worth of rounds has gained less than `LEAST_GAIN`.
const ROUNDS_PER_STAGE: usize = 6;
const LEAST_GAIN: f64 = 0.03;
/// A round at the root searches for cuts as often as the number of the turn, up to this.
const MAX_ATTEMPTS: usize = 3;
/// A node gets cuts of its own if it is closer than `NEARLY_CLOSED` to being dropped. They go on for
/// up to `MAX_NODE_ROUNDS`, while each round gains `LEAST_NODE_GAIN` times what is still lacking.
const NEARLY_CLOSED: f64 = 0.2;
const MAX_NODE_ROUNDS: usize = 8;
const LEAST_NODE_GAIN: f64 = 0.1;
const NODES_PER_ROUNDING: usize = 8;

struct Node {
    /// The state's mark at the parent.
    mark: usize,
    /// No solution here has fewer lamps.
    lower: usize,
    /// The branch that leads here. The root has none.
    branch: Option<Branch>,
    /// The share of the tree that lies below, were each branch to halve it.
    share: f64,
    /// The relaxation at the parent. A node that is visited straight after its parent needs none.
    snapshot: Option<Snapshot>,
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
    incumbent: Incumbent<'a>,
    /// The state's mark at the root, which adds what holds for all solutions better than the best.
    root_mark: usize,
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
        incumbent: Incumbent::new(part, root_mark, cutoff),
        open_nodes: Vec::new(),
        nodes_visited: 0,
    };
    let lower = tree.take_turns(lower);
    tree.solver.state.undo(root_mark);
    tree.solver.work += tree.relaxation.simplex.pivots * part.work_per_pivot();
    Outcome { lower, lamps: tree.incumbent.best }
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

    /// Solves the relaxation within the state. There is no proof if that leaves nothing to look for.
    fn solve(&mut self) -> Option<Proof> {
        self.relaxation.solve(&self.solver.state, self.incumbent.cutoff, self.solver.deadline)
    }

    fn add_cuts(&mut self, values: &[f64], attempts: usize) -> bool {
        self.relaxation.add_cuts(&self.solver.state, values, attempts, &mut self.solver.rng)
    }

    /// How far the objective has yet to rise for the present node to be dropped.
    fn gap(&self) -> f64 {
        self.incumbent.cutoff as f64 - 1.0 - self.relaxation.simplex.objective()
    }

    /// Cuts and searches in turn. Returns the proven bound, which is the cutoff if a search ends.
    fn take_turns(&mut self, mut proven: usize) -> usize {
        if self.solve().is_none() {
            return self.incumbent.cutoff;
        }
        let first_pivots = self.relaxation.simplex.pivots;
        self.incumbent.next_polish = (PIVOTS_BEFORE_POLISH * first_pivots as f64) as usize;
        let mut pivots = 1 + if self.solver.is_hasty { first_pivots / 2 } else { first_pivots };
        let mut turn = 1;
        while let Some(lower) = self.cut_root(turn, pivots) {
            let root = self.relaxation.snapshot();
            let (mark, lower) = (self.root_mark, lower.max(proven));
            self.open_nodes.push(Node { mark, lower, branch: None, share: 1.0, snapshot: None });
            let (length, effort) = self.plan_search(turn);
            self.gains.restart(effort);
            self.search(pivots as f64 * length + EXTRA_PIVOTS);

            let cutoff = self.incumbent.cutoff;
            proven = self.open_nodes.drain(..).map(|node| node.lower).fold(cutoff, usize::min);
            let is_last_turn = self.solver.is_hasty && turn == HASTY_TURNS;
            if proven == cutoff || is_last_turn || self.solver.deadline.has_passed() {
                return proven;
            }
            self.solver.state.undo(self.root_mark);
            self.relaxation.restore(root);
            pivots *= 2;
            turn += 1;
        }
        self.incumbent.cutoff
    }

    /// The length of this turn's search, as a multiple of that of its cutting, and its effort on trials.
    fn plan_search(&self, turn: usize) -> (f64, usize) {
        let length = self.search_per_cutting();
        if !self.solver.is_hasty && self.gap() < REACH_PER_OPENNESS * self.part.openness() {
            (length.max(1.0), EFFORT_WITHIN_REACH + turn / TURNS_PER_EFFORT)
        } else {
            (SHORT_SEARCH * length, turn.saturating_sub(LAST_TURN_WITHOUT_TRIALS))
        }
    }

    /// Solves the root, and adds cuts until they stall or have taken about `pivots` pivots. Returns
    /// the bound, unless it has reached the cutoff.
    fn cut_root(&mut self, turn: usize, pivots: usize) -> Option<usize> {
        let last_pivot = self.relaxation.simplex.pivots + pivots;
        let stage = ROUNDS_PER_STAGE * turn;
        let mut objectives = Vec::new();
        loop {
            let proof = self.solve()?;
            let values = self.relaxation.simplex.values();
            let (round, objective) = (objectives.len(), self.relaxation.simplex.objective());
            objectives.push(objective);
            if !self.incumbent.round(self.solver, &values)
                || !self.polish_and_tighten(&proof, &values)
            {
                return None;
            }
            self.root_mark = self.solver.state.mark();

            let has_stalled = round >= stage && objective - objectives[round - stage] < LEAST_GAIN;
            if has_stalled
                || self.relaxation.simplex.pivots > last_pivot
                || self.solver.deadline.has_passed()
                || !self.add_cuts(&values, turn.min(MAX_ATTEMPTS))
            {
                return Some(proof.lower());
            }
        }
    }

    /// Makes use of a solve that has given `proof` and `values`. Returns false if no solution within
    /// the state is better than the best.
    fn polish_and_tighten(&mut self, proof: &Proof, values: &[f64]) -> bool {
        if proof.lower() < self.incumbent.cutoff {
            self.incumbent.polish(self.solver, values, self.relaxation.simplex.pivots);
        }
        let cutoff = self.incumbent.cutoff;
        proof.lower() < cutoff && self.relaxation.tighten(&mut self.solver.state, proof, cutoff)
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
            if node.lower < self.incumbent.cutoff {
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
        if let Some(snapshot) = node.snapshot.take() {
            self.relaxation.restore(snapshot);
        }
        while let Some(values) = self.bound(&mut node) {
            let should_round = self.nodes_visited % NODES_PER_ROUNDING == 0
                || !values.iter().any(|&value| is_fraction(value));
            if should_round && !self.incumbent.round(self.solver, &values) {
                return;
            }
            let (cutoff, deadline) = (self.incumbent.cutoff, self.solver.deadline);
            if node.lower >= cutoff {
                return;
            }
            let state = &mut self.solver.state;
            match self.gains.choose(&mut self.relaxation, state, &values, cutoff, deadline) {
                Some(Choice::Forced(fact)) => {
                    if !state.assume(fact) {
                        return;
                    }
                }
                Some(Choice::Branch { index, first_value }) => {
                    return self.open_children(&node, index, values[index], first_value);
                }
                None => {
                    self.incumbent.round(self.solver, &values);
                    return;
                }
            }
        }
    }

    /// Solves the relaxation of the node that has been entered, with cuts if it is nearly closed.
    /// Returns the solution, unless the node can be dropped.
    fn bound(&mut self, node: &mut Node) -> Option<Vec<f64>> {
        let mut rounds = 0;
        let mut previous_gap = f64::MAX;
        loop {
            let proof = self.solve()?;
            node.lower = node.lower.max(proof.lower());
            let values = self.relaxation.simplex.values();
            if let Some(Branch { index, value, parent_fraction, parent_objective }) =
                node.branch.take()
            {
                let gain = self.relaxation.simplex.objective() - parent_objective;
                self.gains.record(index, value, parent_fraction, gain);
            }
            if !self.polish_and_tighten(&proof, &values) {
                return None;
            }

            // Where the bound is stuck just short of closing the node, branches elsewhere on the
            // board would multiply in vain, whereas the slightest cut ends the matter.
            let gap = self.gap();
            let should_cut = gap < NEARLY_CLOSED
                && rounds < MAX_NODE_ROUNDS
                && previous_gap - gap > LEAST_NODE_GAIN * gap;
            if !should_cut || !self.add_cuts(&values, 1) {
                return Some(values);
            }
            rounds += 1;
            previous_gap = gap;
        }
    }

    /// Opens a node for each value of the variable at `index`, which is now at `parent_fraction`.
    fn open_children(
        &mut self,
        parent: &Node,
        index: usize,
        parent_fraction: f64,
        first_value: bool,
    ) {
        let (mark, lower, share) = (self.solver.state.mark(), parent.lower, parent.share / 2.0);
        // If no other node is open, all that is known here holds for every better solution.
        if self.open_nodes.is_empty() {
            self.root_mark = mark;
        }
        let parent_objective = self.relaxation.simplex.objective();
        for (value, snapshot) in
            [(!first_value, Some(self.relaxation.snapshot())), (first_value, None)]
        {
            let branch = Some(Branch { index, value, parent_fraction, parent_objective });
            self.open_nodes.push(Node { mark, lower, branch, share, snapshot });
        }
    }
}
