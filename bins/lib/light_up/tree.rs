//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The root is tightened with cuts. Then the search takes the open node with the least bound and
//! dives from it, which finds solutions on the way. Nodes are dropped only on an exact certificate,
//! and solutions are accepted only from the rules' own propagation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::branching::{Choice, Gains};
use super::lp::simplex::Basis;
use super::model::Variable;
use super::part::Part;
use super::relaxation::{Relaxation, WHOLE};
use super::solver::Solver;
use super::state::Fact;
use super::Outcome;

/// Once the queue holds about this much, new nodes are searched depth first.
const QUEUE_BYTES: usize = 32 << 20;

/// Cutting stops once three rounds together lift the bound by less than this.
const STALL: f64 = 0.05;
const MAX_CUT_ROUNDS: usize = 50;

#[derive(Default)]
struct Node {
    /// What holds here beyond the root.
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
    /// Open nodes that go before the queue's, last first.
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
    if let Some(lower) = tree.cut_root() {
        tree.stack.push(Node {
            lower,
            ..Node::default()
        });
        tree.search();
    }
    let open = tree.stack.iter().chain(tree.queue.values());
    let lower = open.map(|node| node.lower).fold(tree.cutoff, usize::min);
    tree.solver.state.undo(root);
    Outcome {
        lower,
        lamps: tree.best,
    }
}

impl Tree<'_, '_> {
    /// Adds cuts while they lift the bound. Returns that bound, unless it reaches the cutoff.
    fn cut_root(&mut self) -> Option<usize> {
        let mut objectives = Vec::new();
        loop {
            let deadline = self.solver.deadline;
            let lower = self
                .relaxation
                .solve(&self.solver.state, self.cutoff, deadline)?
                .lower();
            let objective = self.relaxation.simplex.objective();
            let has_stalled = objectives
                .iter()
                .rev()
                .nth(2)
                .is_some_and(|old| objective - old < STALL);
            objectives.push(objective);
            if has_stalled || deadline.has_passed() || objectives.len() > MAX_CUT_ROUNDS {
                self.relaxation.drop_loose_cuts();
                return Some(lower);
            }
            if !self.relaxation.add_cuts(&mut self.solver.rng) {
                return Some(lower);
            }
        }
    }

    fn search(&mut self) {
        while !self.solver.deadline.has_passed() {
            let Some(node) = self.stack.pop().or_else(|| Some(self.queue.pop_first()?.1)) else {
                return;
            };
            self.solver.state.undo(self.root);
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

            self.round(&values);
            (node.lower < self.cutoff).then_some(())?;
            if self.settle_side_parts(&values)? {
                continue;
            }
            let state = &mut self.solver.state;
            match self
                .gains
                .choose(&mut self.relaxation, state, &values, self.cutoff, deadline)?
            {
                Choice::Forced(fact) => state.assume(fact).then_some(())?,
                Choice::Branch { index, estimates } => {
                    let first = estimates[1] <= estimates[0];
                    for value in [!first, first] {
                        let mut facts: Vec<Fact> = self.solver.state.since(self.root).collect();
                        facts.push((self.relaxation.variables[index], value));
                        let branch = Some((index, value, values[index], objective));
                        let child = Node {
                            facts,
                            lower: node.lower,
                            basis: Vec::new(),
                            branch,
                        };
                        self.open(child, estimates[usize::from(value)], value == first);
                    }
                    return Some(());
                }
            }
        }
    }

    fn open(&mut self, mut node: Node, estimate: f64, dive: bool) {
        let node_bytes = 16 * self.relaxation.simplex.bounds.len() + 128;
        if dive || self.queue.len() * node_bytes > QUEUE_BYTES {
            self.stack.push(node);
        } else {
            node.basis = self.relaxation.simplex.basis();
            self.queue
                .insert(((estimate * 1e4) as u64, Reverse(self.nodes)), node);
        }
    }

    /// Keeps the solution that `values` stand for, if they are whole and the rules agree.
    fn round(&mut self, values: &[f64]) {
        let (state, cells) = (&mut self.solver.state, &self.part.cells);
        let mark = state.mark();
        let is_whole = |(&cell, &value): (&Variable, &f64)| {
            value.min(1.0 - value) <= WHOLE || !state.is_free(cell)
        };
        if cells.iter().zip(values).all(is_whole)
            && cells
                .iter()
                .zip(values)
                .all(|(&cell, &value)| !state.is_free(cell) || state.assume((cell, value > 0.5)))
        {
            let lamps = self.part.lamps(state);
            if lamps.len() < self.cutoff {
                self.cutoff = lamps.len();
                self.best = Some(lamps);
            }
        }
        state.undo(mark);
    }

    /// Where the node has fallen apart, solves all but the largest part on their own, so that their
    /// branches add up instead of multiplying. Each is at most half the size, which bounds the
    /// recursion. Says whether any was fixed; none if one has no solution.
    fn settle_side_parts(&mut self, values: &[f64]) -> Option<bool> {
        let mut parts = self.solver.split(&self.part.cells);
        parts.pop();
        let is_fractional =
            |&cell: &Variable| (WHOLE..1.0 - WHOLE).contains(&values[self.part.index(cell)]);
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
