//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The search is depth first, and on the way it rounds the relaxation's values to solutions. Some
//! parts yield to a few branches and others only to many cuts, so cutting and searching take turns,
//! with growing budgets of pivots. The time is exponential at worst.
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
use super::solver::{Probing, Solver};

/// Turn 0 searches without cuts. Only parts with at most this many cells have it.
const MAX_UNCUT_CELLS: usize = 250;
/// This turn searches to the end.
const LAST_TURN: usize = 2;
/// A turn at searching may take a multiple of the pivots before it, and this many more.
const EXTRA_PIVOTS: usize = 1000;
const CUT_ROUNDS_PER_POLISH: usize = 6;
const NODES_PER_ROUNDING: usize = 4;
/// The relaxation agrees with a lamp if it gives that cell more than this.
const AGREEMENT: f64 = 0.6;
/// A part favours cuts if it has more than one clue for this many cells.
const CELLS_PER_CLUE: usize = 8;
/// Polishing is tried if the relaxation agrees with at least one in this many lamps.
const LAMPS_PER_AGREEMENT: usize = 3;

/// How many times the pivots so far may grow during a turn at cutting, and during one at searching.
struct Growth {
    cutting: usize,
    searching: usize,
}

const GROWTH_FAVOURING_CUTS: Growth = Growth { cutting: 4, searching: 2 };
const GROWTH_FAVOURING_SEARCH: Growth = Growth { cutting: 2, searching: 5 };

/// Cuts have stalled when this many rounds of them have together gained less than `least_gain`.
struct Patience {
    rounds: usize,
    least_gain: f64,
}

const USUAL_PATIENCE: Patience = Patience { rounds: 3, least_gain: 0.03 };
/// The patience in the last turn, for a part that favours cuts.
const LONG_PATIENCE: Patience = Patience { rounds: 20, least_gain: 0.09 };

struct Node {
    /// The state's mark at the parent.
    mark: usize,
    /// No solution here has fewer lamps.
    lower: usize,
    /// The branch that leads here. The root has none.
    branch: Option<Branch>,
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

/// What a turn at cutting has achieved.
struct RootBound {
    lower: usize,
    /// Whether further cuts are unlikely to lift it.
    has_stalled: bool,
}

struct Tree<'a, 'b> {
    solver: &'a mut Solver<'b>,
    part: &'a Part,
    relaxation: Relaxation,
    gains: Gains,
    /// The state's mark at the root.
    root_mark: usize,
    best: Option<Vec<Variable>>,
    /// Only solutions with fewer lamps are wanted.
    cutoff: usize,
    /// The nodes that are still to be visited, last first.
    open_nodes: Vec<Node>,
    nodes_visited: usize,
}

/// Seeks the part's minimum below `cutoff`. All the part's cells must be free. The state is left as
/// it was.
pub fn minimize(solver: &mut Solver, part: &Part, cutoff: usize) -> Outcome {
    let relaxation = Relaxation::new(&solver.state, part);
    let root_mark = solver.state.mark();
    let mut tree = Tree {
        solver,
        part,
        gains: Gains::new(&relaxation),
        relaxation,
        root_mark,
        best: None,
        cutoff,
        open_nodes: Vec::new(),
        nodes_visited: 0,
    };
    let lower = tree.take_turns();
    tree.solver.state.undo(root_mark);
    Outcome { lower, lamps: tree.best }
}

impl Tree<'_, '_> {
    /// Among many clues, cuts are short, so they cost little and go on paying. In the open they are
    /// long and slow every pivot, while a branch on a long segment settles much.
    fn favours_cuts(&self) -> bool {
        CELLS_PER_CLUE * self.part.clues.len() > self.part.cells.len()
    }

    fn growth(&self) -> Growth {
        if self.favours_cuts() {
            GROWTH_FAVOURING_CUTS
        } else {
            GROWTH_FAVOURING_SEARCH
        }
    }

    /// Cuts and searches in turn. Returns the proven bound, which is the cutoff if the search ends.
    fn take_turns(&mut self) -> usize {
        let mut proven = 0;
        let mut turn = if self.part.cells.len() > MAX_UNCUT_CELLS { 1 } else { 0 };
        while let Some(root) = self.cut_root(turn) {
            let root_basis = self.relaxation.simplex.basis();
            let lower = root.lower.max(proven);
            self.open_nodes.push(Node { mark: self.root_mark, lower, branch: None });
            self.gains.by_trial = !self.solver.is_hasty && (root.has_stalled || turn >= LAST_TURN);
            self.search(turn);

            proven = self.open_nodes.drain(..).map(|node| node.lower).fold(self.cutoff, usize::min);
            if proven == self.cutoff || self.solver.is_hasty || self.solver.deadline.has_passed() {
                return proven;
            }
            self.solver.state.undo(self.root_mark);
            self.relaxation.simplex.set_basis(&root_basis);
            turn += 1;
        }
        self.cutoff
    }

    /// Solves the root. After turn 0, it adds cuts until they stall or the pivots so far have
    /// multiplied. There is no bound to return if it has reached the cutoff.
    fn cut_root(&mut self, turn: usize) -> Option<RootBound> {
        let growth = self.growth().cutting;
        let deadline = self.solver.deadline;
        let mut objectives = Vec::new();
        let mut last_pivot = None;
        loop {
            let lower = self.relaxation.solve(&self.solver.state, self.cutoff, deadline)?.lower();
            let values = self.relaxation.simplex.values();
            objectives.push(self.relaxation.simplex.objective());
            if !self.round(&values) {
                return None;
            }
            if objectives.len() % CUT_ROUNDS_PER_POLISH == 0 && lower < self.cutoff {
                self.polish(&values);
            }
            if lower >= self.cutoff {
                return None;
            }
            if turn == 0 || deadline.has_passed() {
                return Some(RootBound { lower, has_stalled: false });
            }

            let has_stalled = self.have_cuts_stalled(&objectives, turn);
            let pivots = self.relaxation.simplex.pivots;
            if has_stalled || pivots > *last_pivot.get_or_insert(growth * pivots) {
                self.relaxation.drop_loose_cuts();
                return Some(RootBound { lower, has_stalled });
            }
            if !self.relaxation.add_cuts(&mut self.solver.state, &mut self.solver.rng) {
                return Some(RootBound { lower, has_stalled: true });
            }
        }
    }

    /// Whether the latest rounds of cuts, which have led to these `objectives`, have gained too
    /// little.
    fn have_cuts_stalled(&self, objectives: &[f64], turn: usize) -> bool {
        let is_patient = self.favours_cuts() && turn == LAST_TURN;
        let Patience { rounds, least_gain } =
            if is_patient { LONG_PATIENCE } else { USUAL_PATIENCE };
        let last = objectives.len() - 1;
        last >= rounds && objectives[last] - objectives[last - rounds] < least_gain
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
        if self.solver.state.assume_all(agreed) {
            self.solver.is_hasty = true;
            let outcome = self.solver.minimize(&self.part.cells, self.cutoff, Probing::Done);
            self.solver.is_hasty = false;
            self.keep_if_best(outcome.lamps);
        }
        self.solver.state.undo(self.root_mark);
    }

    /// Visits open nodes until none is left, or the turn's pivots or the time have run out.
    fn search(&mut self, turn: usize) {
        let growth = self.growth().searching;
        let last_pivot = match turn {
            LAST_TURN => usize::MAX,
            _ => growth * self.relaxation.simplex.pivots + EXTRA_PIVOTS,
        };
        while self.relaxation.simplex.pivots < last_pivot && !self.solver.deadline.has_passed() {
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
            }
            if !self.fix_by_reduced_costs(&proof) {
                return;
            }
            let should_round = self.nodes_visited % NODES_PER_ROUNDING == 0
                || !values.iter().any(|&value| is_fraction(value));
            if (should_round && !self.round(&values)) || node.lower >= self.cutoff {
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
                    for value in [!first_value, first_value] {
                        let parent_fraction = values[index];
                        let branch = Some(Branch {
                            index,
                            value,
                            parent_fraction,
                            parent_objective: objective,
                        });
                        self.open_nodes.push(Node {
                            mark: state.mark(),
                            lower: node.lower,
                            branch,
                        });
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
