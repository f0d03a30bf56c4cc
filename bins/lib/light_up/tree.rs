//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The search takes the open node with the least bound and dives from it, which finds solutions on
//! the way. Some parts yield to a few branches and others only to many cuts, so the two take turns
//! with growing budgets. Nodes are dropped only on an exact certificate, and
//! solutions are accepted only from the rules' own propagation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::branching::{Choice, Gains};
use super::lp::simplex::Basis;
use super::model::Variable;
use super::part::Part;
use super::relaxation::{is_fraction, Relaxation};
use super::solver::Solver;
use super::state::Fact;
use super::{learn, Outcome};

/// Once the queue holds about this much, new nodes are searched depth first.
const QUEUE_BYTES: usize = 32 << 20;

/// Parts up to this size are first searched without cuts.
const UNCUT_CELLS: usize = 250;
/// A turn at searching may take a multiple of the pivots before it, and this many more.
const LEAST_PIVOTS: usize = 1000;
/// Cuts have usually stalled once three rounds together lift the bound by less than this.
const STALL: f64 = 0.03;
const ROUNDS_PER_POLISH: usize = 6;
/// Turn 0 has no cuts, and the last one searches to the end.
const LAST_TURN: usize = 2;
const NODES_PER_ROUNDING: usize = 4;

#[derive(Default)]
struct Node {
    /// The node is the state at `mark`, with `facts` added.
    mark: usize,
    facts: Vec<Fact>,
    /// No solution here has fewer lamps.
    lower: usize,
    /// The parent's basis; empty to go on from the present one.
    basis: Basis,
    /// The branch that led here: the program's variable, its value, and the parent's value for
    /// that variable and for the objective.
    branch: Option<(usize, bool, f64, f64)>,
}

struct Tree<'a, 'b> {
    solver: &'a mut Solver<'b>,
    part: &'a Part,
    relaxation: Relaxation,
    gains: Gains,
    /// The state's mark at the root.
    root: usize,
    best: Option<Vec<Variable>>,
    /// Only solutions with fewer lamps are wanted.
    cutoff: usize,
    /// Open nodes by their estimated objective, then newest first.
    queue: BTreeMap<(u64, Reverse<usize>), Node>,
    /// Children of the current path, which go before the queue's nodes, last first.
    stack: Vec<Node>,
    nodes: usize,
}

/// Seeks the part's minimum below `cutoff`. All the part's cells must be free.
pub fn minimize(solver: &mut Solver, part: &Part, cutoff: usize) -> Outcome {
    let relaxation = Relaxation::new(&solver.state, part);
    let root = solver.state.mark();
    let mut tree = Tree {
        solver,
        part,
        gains: Gains::new(&relaxation),
        relaxation,
        root,
        best: None,
        cutoff,
        queue: BTreeMap::new(),
        stack: Vec::new(),
        nodes: 0,
    };
    let lower = tree.take_turns();
    tree.solver.state.undo(root);
    Outcome {
        lower,
        lamps: tree.best,
    }
}

impl Tree<'_, '_> {
    /// Among many clues, cuts are short, so they cost little and go on paying. In the open they are
    /// long and slow every pivot, while a branch on a long segment settles much.
    fn favours_cuts(&self) -> bool {
        8 * self.part.clues.len() > self.part.cells.len()
    }

    /// Cuts and searches in turn. Returns the bound proven, which is the cutoff if all went well.
    fn take_turns(&mut self) -> usize {
        let (mut proven, mut turn) = (0, usize::from(self.part.cells.len() > UNCUT_CELLS));
        while let Some((lower, has_stalled)) = self.cut_root(turn) {
            let (basis, pivots) = (
                self.relaxation.simplex.basis(),
                self.relaxation.simplex.pivots,
            );
            self.stack.push(Node {
                mark: self.root,
                lower: lower.max(proven),
                ..Node::default()
            });
            let (is_hasty, growth) = (
                self.solver.is_hasty,
                if self.favours_cuts() { 2 } else { 5 },
            );
            self.gains.by_trial = !is_hasty && (has_stalled || turn > 1);
            self.search(if turn == LAST_TURN {
                usize::MAX
            } else {
                growth * pivots + LEAST_PIVOTS
            });

            let open = self
                .stack
                .drain(..)
                .chain(std::mem::take(&mut self.queue).into_values());
            proven = open.map(|node| node.lower).fold(self.cutoff, usize::min);
            if proven == self.cutoff || is_hasty || self.solver.deadline.has_passed() {
                return proven;
            }
            self.solver.state.undo(self.root);
            self.relaxation.simplex.set_basis(&basis);
            turn += 1;
        }
        self.cutoff
    }

    /// Solves the root and, after turn 0, adds cuts until the pivots so far have multiplied. Returns the
    /// bound, unless it reaches the cutoff, and whether the cuts have stalled.
    fn cut_root(&mut self, turn: usize) -> Option<(usize, bool)> {
        let growth = if self.favours_cuts() { 4 } else { 2 };
        let (patience, least_gain) = if self.favours_cuts() && turn == LAST_TURN {
            (20, 0.09)
        } else {
            (3, STALL)
        };
        let (mut objectives, mut last_pivot) = (Vec::new(), None);
        let deadline = self.solver.deadline;
        loop {
            let lower = self
                .relaxation
                .solve(&self.solver.state, self.cutoff, deadline)?
                .lower();
            let simplex = &self.relaxation.simplex;
            let (values, objective, pivots) =
                (simplex.values(), simplex.objective(), simplex.pivots);
            self.round(&values)?;
            if (objectives.len() + 1) % ROUNDS_PER_POLISH == 0 && lower < self.cutoff {
                self.polish(&values);
            }
            (lower < self.cutoff).then_some(())?;
            if turn == 0 || deadline.has_passed() {
                return Some((lower, false));
            }
            let has_stalled = objectives
                .iter()
                .rev()
                .nth(patience - 1)
                .is_some_and(|old| objective - old < least_gain);
            objectives.push(objective);
            if has_stalled || pivots > *last_pivot.get_or_insert(growth * pivots) {
                self.relaxation.drop_loose_cuts();
                return Some((lower, has_stalled));
            }
            if !self
                .relaxation
                .add_cuts(&mut self.solver.state, &mut self.solver.rng)
            {
                return Some((lower, true));
            }
        }
    }

    /// Keeps what the best solution and `values` agree on, and searches the rest briefly. That rest
    /// tends to fall into small parts, whose improvements add up.
    fn polish(&mut self, values: &[f64]) {
        let Some(best) = self.best.as_ref().filter(|_| !self.solver.is_hasty) else {
            return;
        };
        let (state, mark) = (&mut self.solver.state, self.root);
        let agreed = best
            .iter()
            .filter(|&&cell| values[self.part.index(cell)] > 0.6);
        let agreed: Vec<Variable> = agreed.copied().collect();
        if 3 * agreed.len() >= best.len()
            && agreed.into_iter().all(|cell| state.assume((cell, true)))
        {
            self.solver.is_hasty = true;
            if let Some(lamps) = self
                .solver
                .minimize(&self.part.cells, self.cutoff, false)
                .lamps
            {
                self.cutoff = lamps.len();
                self.best = Some(lamps);
            }
            self.solver.is_hasty = false;
        }
        self.solver.state.undo(mark);
    }

    fn search(&mut self, last_pivot: usize) {
        while self.relaxation.simplex.pivots < last_pivot && !self.solver.deadline.has_passed() {
            let Some(node) = self.stack.pop().or_else(|| Some(self.queue.pop_first()?.1)) else {
                return;
            };
            self.solver.state.undo(node.mark);
            if node.lower < self.cutoff
                && node
                    .facts
                    .iter()
                    .all(|&fact| self.solver.state.assume(fact))
            {
                self.nodes += 1;
                self.visit(node);
            }
        }
    }

    /// Bounds the node that the state is at, and opens its children unless that closes it.
    fn visit(&mut self, mut node: Node) -> Option<()> {
        if !node.basis.is_empty() {
            self.relaxation.simplex.set_basis(&node.basis);
        }
        let deadline = self.solver.deadline;
        loop {
            let state = &mut self.solver.state;
            let certificate = self.relaxation.solve(state, self.cutoff, deadline)?;
            node.lower = node.lower.max(certificate.lower());
            let (values, objective) = (
                self.relaxation.simplex.values(),
                self.relaxation.simplex.objective(),
            );
            if let Some((index, value, from, before)) = node.branch.take() {
                self.gains.record(index, value, from, objective - before);
            }
            let variables = self.relaxation.variables.iter().enumerate();
            let free = variables.filter(|&(_, &variable)| state.is_free(variable));
            let forced = free.filter_map(|(index, &variable)| {
                Some((variable, certificate.forced(index, self.cutoff)?))
            });
            let forced: Vec<Fact> = forced.collect();
            forced
                .into_iter()
                .all(|fact| state.assume(fact))
                .then_some(())?;

            if self.nodes % NODES_PER_ROUNDING == 0 || !values.iter().any(is_fraction) {
                self.round(&values)?;
            }
            (node.lower < self.cutoff).then_some(())?;
            if self.settle_side_parts(&values)? {
                continue;
            }
            let state = &mut self.solver.state;
            match self
                .gains
                .choose(&mut self.relaxation, state, &values, self.cutoff, deadline)
            {
                None => return self.round(&values),
                Some(Choice::Forced(fact)) => state.assume(fact).then_some(())?,
                Some(Choice::Branch { index, estimates }) => {
                    let first = estimates[1] <= estimates[0];
                    for value in [!first, first] {
                        let child = Node {
                            mark: self.solver.state.mark(),
                            facts: vec![(self.relaxation.variables[index], value)],
                            lower: node.lower,
                            basis: Vec::new(),
                            branch: Some((index, value, values[index], objective)),
                        };
                        self.open(child, estimates[usize::from(value)], value == first);
                    }
                    return Some(());
                }
            }
        }
    }

    fn open(&mut self, mut node: Node, estimate: f64, dive: bool) {
        let node_bytes = 16 * self.relaxation.simplex.bounds.len() + 256;
        if dive || self.queue.len() * node_bytes > QUEUE_BYTES {
            self.stack.push(node);
        } else {
            node.mark = self.root;
            node.facts.splice(..0, self.solver.state.since(self.root));
            node.basis = self.relaxation.simplex.basis();
            self.queue
                .insert(((estimate * 1e4) as u64, Reverse(self.nodes)), node);
        }
    }

    /// Completes the node to a solution that follows `values` where it can, and keeps it if it is
    /// the best so far. None if the node has no solution.
    fn round(&mut self, values: &[f64]) -> Option<()> {
        let (state, cells) = (&mut self.solver.state, &self.part.cells);
        let mut order: Vec<(u32, Variable)> = cells
            .iter()
            .zip(values)
            .map(|(&cell, value)| ((value * 1e3) as u32, cell))
            .collect();
        order.retain(|&(_, cell)| state.is_free(cell));
        order.sort_by_key(|&(value, _)| value);
        let wishes: Vec<Variable> = order.into_iter().map(|(_, cell)| cell).collect();
        let outcome = learn::any_solution(state, self.part, &wishes, self.solver.deadline);
        if let Some(lamps) = outcome.lamps.filter(|lamps| lamps.len() < self.cutoff) {
            self.cutoff = lamps.len();
            self.best = Some(lamps);
        }
        (outcome.lower < self.cutoff).then_some(())
    }

    /// Where the node has fallen apart, solves all but the largest part on their own, so that their
    /// branches add up instead of multiplying. Each is at most half the size, which bounds the
    /// recursion. Says whether any was fixed; none if one has no solution.
    fn settle_side_parts(&mut self, values: &[f64]) -> Option<bool> {
        let mut parts = self.solver.split(&self.part.cells);
        parts.pop();
        let is_fractional = |&cell: &Variable| is_fraction(&values[self.part.index(cell)]);
        let mut changed = false;
        for side in parts
            .iter()
            .filter(|side| side.cells.iter().any(is_fractional))
        {
            let outcome = self.solver.minimize_part(side, self.cutoff, true);
            (outcome.lower < self.cutoff).then_some(())?;
            if let Some(lamps) = outcome.lamps.filter(|lamps| lamps.len() == outcome.lower) {
                lamps
                    .into_iter()
                    .all(|cell| self.solver.state.assume((cell, true)))
                    .then_some(())?;
                changed = true;
            }
        }
        Some(changed)
    }
}
