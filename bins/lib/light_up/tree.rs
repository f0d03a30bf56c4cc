//! Branch and cut: the minimum of a large part, proven by its linear relaxation.
//!
//! The search is depth first, and rounds the relaxation to solutions on
//! the way. Some parts yield to a few branches and others only to many cuts, so the two take turns
//! with growing budgets. Nodes are dropped only on an exact certificate, and
//! solutions are accepted only from the rules' own propagation.

use super::*;

/// Parts up to this size are first searched without cuts.
const UNCUT_CELLS: usize = 250;
/// A turn at searching may take a multiple of the pivots before it, and this many more.
const LEAST_PIVOTS: usize = 1000;
/// Cuts have usually stalled once three rounds together lift the bound by less than this.
const STALL: f64 = 0.03;
/// How many rounds of cuts go to one `polish`, and how many nodes to one `round`.
const POLISH_EVERY: usize = 6;
/// Turn 0 has no cuts, and the last one searches to the end.
const LAST_TURN: usize = 2;
const ROUND_EVERY: usize = 4;

struct Node {
    /// The state's mark at the parent.
    mark: usize,
    /// No solution here has fewer lamps.
    lower: usize,
    /// The branch that leads here: the program's variable, its value, and the parent's value for
    /// that variable and for the objective.
    branch: Option<(usize, bool, f64, f64)>,
}

struct Tree<'a, 'b> {
    solver: &'a mut Solver<'b>,
    part: &'a Part,
    lp: Relaxation,
    gains: Gains,
    /// The state's mark at the root.
    root: usize,
    best: Option<Vec<Var>>,
    /// Only solutions with fewer lamps are wanted.
    cutoff: usize,
    /// The open nodes, last first.
    stack: Vec<Node>,
    nodes: usize,
}

/// Seeks the part's minimum below `cutoff`. All the part's cells must be free.
pub fn minimize(solver: &mut Solver, part: &Part, cutoff: usize) -> Outcome {
    let lp = Relaxation::new(&solver.state, part);
    let root = solver.state.mark();
    let mut tree = Tree {
        solver,
        part,
        gains: Gains::new(&lp),
        lp,
        root,
        best: None,
        cutoff,
        stack: Vec::new(),
        nodes: 0,
    };
    let lower = tree.take_turns();
    tree.solver.state.undo(root);
    Outcome { lower, lamps: tree.best }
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
        while let Some((lower, stalled)) = self.cut_root(turn) {
            let (basis, pivots) = (self.lp.simplex.basis(), self.lp.simplex.pivots);
            self.stack.push(Node { mark: self.root, lower: lower.max(proven), branch: None });
            let (hasty, growth) = (self.solver.hasty, if self.favours_cuts() { 2 } else { 5 });
            self.gains.by_trial = !hasty && (stalled || turn > 1);
            self.search(if turn == LAST_TURN {
                usize::MAX
            } else {
                growth * pivots + LEAST_PIVOTS
            });

            proven = self.stack.drain(..).map(|node| node.lower).fold(self.cutoff, usize::min);
            if proven == self.cutoff || hasty || self.solver.deadline.passed() {
                return proven;
            }
            self.solver.state.undo(self.root);
            self.lp.simplex.set_basis(&basis);
            turn += 1;
        }
        self.cutoff
    }

    /// Solves the root and, after turn 0, adds cuts until the pivots so far have multiplied. Returns the
    /// bound, unless it reaches the cutoff, and whether the cuts have stalled.
    fn cut_root(&mut self, turn: usize) -> Option<(usize, bool)> {
        let growth = if self.favours_cuts() { 4 } else { 2 };
        let (patience, least_gain) =
            if self.favours_cuts() && turn == LAST_TURN { (20, 0.09) } else { (3, STALL) };
        let (mut history, mut last_pivot) = (Vec::new(), None);
        let deadline = self.solver.deadline;
        loop {
            let lower = self.lp.solve(&self.solver.state, self.cutoff, deadline)?.lower();
            let simplex = &self.lp.simplex;
            let (values, objective, pivots) =
                (simplex.values(), simplex.objective(), simplex.pivots);
            self.round(&values)?;
            if (history.len() + 1) % POLISH_EVERY == 0 && lower < self.cutoff {
                self.polish(&values);
            }
            (lower < self.cutoff).then_some(())?;
            if turn == 0 || deadline.passed() {
                return Some((lower, false));
            }
            let stalled = history
                .iter()
                .rev()
                .nth(patience - 1)
                .is_some_and(|old| objective - old < least_gain);
            history.push(objective);
            if stalled || pivots > *last_pivot.get_or_insert(growth * pivots) {
                self.lp.drop_loose_cuts();
                return Some((lower, stalled));
            }
            if !self.lp.add_cuts(&mut self.solver.state, &mut self.solver.rng) {
                return Some((lower, true));
            }
        }
    }

    /// Keeps what the best solution and `values` agree on, and searches the rest briefly. That rest
    /// tends to fall into small parts, whose improvements add up.
    fn polish(&mut self, values: &[f64]) {
        let Some(best) = self.best.as_ref().filter(|_| !self.solver.hasty) else {
            return;
        };
        let (state, mark) = (&mut self.solver.state, self.root);
        let agreed = best.iter().filter(|&&cell| values[self.part.index(cell)] > 0.6);
        let agreed: Vec<Var> = agreed.copied().collect();
        if 3 * agreed.len() >= best.len()
            && agreed.into_iter().all(|cell| state.assume((cell, true)))
        {
            self.solver.hasty = true;
            if let Some(lamps) = self.solver.minimize(&self.part.cells, self.cutoff, false).lamps {
                self.cutoff = lamps.len();
                self.best = Some(lamps);
            }
            self.solver.hasty = false;
        }
        self.solver.state.undo(mark);
    }

    fn search(&mut self, last_pivot: usize) {
        while self.lp.simplex.pivots < last_pivot && !self.solver.deadline.passed() {
            let Some(node) = self.stack.pop() else {
                return;
            };
            self.solver.state.undo(node.mark);
            if node.lower < self.cutoff {
                self.nodes += 1;
                self.visit(node);
            }
        }
    }

    /// Enters and bounds a node, and opens its children unless that closes it.
    fn visit(&mut self, mut node: Node) -> Option<()> {
        if let Some((index, value, ..)) = node.branch {
            self.solver.state.assume((self.lp.vars[index], value)).then_some(())?;
        }
        let deadline = self.solver.deadline;
        loop {
            let state = &mut self.solver.state;
            let proof = self.lp.solve(state, self.cutoff, deadline)?;
            node.lower = node.lower.max(proof.lower());
            let (values, objective) = (self.lp.simplex.values(), self.lp.simplex.objective());
            if let Some((index, value, from, before)) = node.branch.take() {
                self.gains.record(index, value, from, objective - before);
            }
            let vars = self.lp.vars.iter().enumerate();
            let free = vars.filter(|&(_, &var)| state.is_free(var));
            let forced =
                free.filter_map(|(index, &var)| Some((var, proof.forced(index, self.cutoff)?)));
            let forced: Vec<Fact> = forced.collect();
            forced.into_iter().all(|fact| state.assume(fact)).then_some(())?;

            if self.nodes % ROUND_EVERY == 0 || !values.iter().any(is_fraction) {
                self.round(&values)?;
            }
            (node.lower < self.cutoff).then_some(())?;
            let state = &mut self.solver.state;
            match self.gains.choose(&mut self.lp, state, &values, self.cutoff, deadline) {
                None => return self.round(&values),
                Some(Choice::Forced(fact)) => state.assume(fact).then_some(())?,
                Some(Choice::Branch(index, first)) => {
                    for value in [!first, first] {
                        let branch = Some((index, value, values[index], objective));
                        self.stack.push(Node { mark: state.mark(), lower: node.lower, branch });
                    }
                    return Some(());
                }
            }
        }
    }

    /// Completes the node to a solution that follows `values` where it can, and keeps it if it is
    /// the best so far. None if the node has no solution.
    fn round(&mut self, values: &[f64]) -> Option<()> {
        let (state, cells) = (&mut self.solver.state, &self.part.cells);
        let mut order: Vec<(u32, Var)> =
            cells.iter().zip(values).map(|(&cell, value)| ((value * 1e3) as u32, cell)).collect();
        order.retain(|&(_, cell)| state.is_free(cell));
        order.sort_by_key(|&(value, _)| value);
        let wishes: Vec<Var> = order.into_iter().map(|(_, cell)| cell).collect();
        let outcome = learn::any_solution(state, self.part, &wishes, self.solver.deadline);
        if let Some(lamps) = outcome.lamps.filter(|lamps| lamps.len() < self.cutoff) {
            self.cutoff = lamps.len();
            self.best = Some(lamps);
        }
        (outcome.lower < self.cutoff).then_some(())
    }
}
