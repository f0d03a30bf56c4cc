//! A search for the segments to use, for small parts and for those with long segments.
//!
//! The used segments must *cover* the dark cells: each such cell lies in one of them. Once they are
//! chosen, placing the lamps is a matching problem. So the many lightings that differ only in which
//! row is paired with which column are all one node here, and so are those that swap two parallel
//! segments with the same crossings.
//!
//! The search asks whether some number of lamps, the *budget*, is enough, for rising budgets. Each
//! lamp uses one row and one column, so the budget binds on both sides, which is what the linear
//! relaxation misses on open boards. The time is exponential, but a node takes microseconds.

use super::deadline::Deadline;
use super::matching::{members, Graph, Matching, Set, CAPACITY};
use super::model::{Variable, COLUMN, ROW};
use super::outcome::Outcome;
use super::part::Part;
use super::state::{Fact, State};

/// The clock is read once for this many nodes.
const NODES_PER_CLOCK_READING: usize = 1024;

/// A choice of some segments to use. Each pair of sets or matchings is indexed by side.
#[derive(Clone, Copy)]
struct Node {
    /// The segments that need not be used so far. All the others must be.
    free: [Set; 2],
    /// Used segments of which some crossing must stay free, or else the node has been seen before.
    needed: [Set; 2],
    /// Pairs of free segments that share a dark cell. One of each pair will be used.
    dark_pairs: Matching,
    /// Lamps for the used segments of the other side, in the used and paired segments of this side.
    lamps: [Matching; 2],
}

struct Search<'a, 'b> {
    state: &'a mut State<'b>,
    part: &'a Part,
    /// Each segment's index on its side, by variable.
    indices: Vec<usize>,
    /// All the part's segments.
    all: [Set; 2],
    /// The pairs of segments that shared a dark cell at the start.
    dark: Graph,
    /// The pairs of segments that share a cell which holds a lamp or still may.
    sites: Graph,
    /// The most lamps that a solution may have.
    budget: u32,
    solution: Option<Vec<Variable>>,
    nodes_left: usize,
    deadline: Deadline,
}

/// Seeks the part's minimum below `cutoff`, and stops with the bound that it has reached after
/// `max_nodes` nodes. That is 0 if the part has too many segments. All the part's cells must be
/// free. The state is left as it was.
pub fn minimize(
    state: &mut State,
    part: &Part,
    cutoff: usize,
    max_nodes: usize,
    deadline: Deadline,
) -> Outcome {
    let model = state.model;
    let mut search = Search {
        state,
        part,
        indices: vec![0; model.variable_count()],
        all: [0; 2],
        dark: [[0; CAPACITY]; 2],
        sites: [[0; CAPACITY]; 2],
        budget: 0,
        solution: None,
        nodes_left: max_nodes,
        deadline,
    };
    let Some(root) = search.root() else {
        return Outcome::at_least(0);
    };
    for budget in 0..cutoff.min(CAPACITY + 1) {
        search.budget = budget as u32;
        search.visit(root);
        if search.solution.is_some() || search.nodes_left == 0 {
            return Outcome { lower: budget, lamps: search.solution };
        }
    }
    Outcome::at_least(cutoff)
}

impl Search<'_, '_> {
    /// Numbers the segments and builds the graphs. There is no root if they do not fit the bit sets.
    fn root(&mut self) -> Option<Node> {
        let model = self.state.model;
        for &segment in &self.part.segments {
            let all = &mut self.all[model.direction(segment)];
            self.indices[segment] = all.count_ones() as usize;
            *all |= all.checked_add(1)?;
        }
        let mut free = [0; 2];
        for segment in self.state.with_value(None, &self.part.segments) {
            let (side, index) = (model.direction(segment), self.indices[segment]);
            free[side] |= 1 << index;
            for crossing in self.state.free_crossings(segment) {
                self.dark[side][index] |= 1 << self.indices[crossing];
            }
        }
        self.toggle_sites(&self.part.cells);
        Some(Node {
            free,
            needed: [0; 2],
            dark_pairs: Matching::EMPTY,
            lamps: [Matching::EMPTY; 2],
        })
    }

    /// The indices of the row and the column of `cell`.
    fn segments_of(&self, cell: Variable) -> [usize; 2] {
        self.state.model.segments_of[cell].map(|segment| self.indices[segment])
    }

    /// Adds `cells` to the sites, or takes them out.
    fn toggle_sites(&mut self, cells: &[Variable]) {
        for &cell in cells {
            let [row, column] = self.segments_of(cell);
            self.sites[ROW][row] ^= 1 << column;
            self.sites[COLUMN][column] ^= 1 << row;
        }
    }

    /// The segments of `side` that `node` must use.
    fn used(&self, node: &Node, side: usize) -> Set {
        self.all[side] & !node.free[side]
    }

    /// Seeks a solution within the budget that uses at least the segments that `node` uses.
    fn visit(&mut self, mut node: Node) {
        if self.nodes_left % NODES_PER_CLOCK_READING == 0 && self.deadline.has_passed() {
            self.nodes_left = 0;
        }
        if self.solution.is_some() || self.nodes_left == 0 {
            return;
        }
        self.nodes_left -= 1;
        let Some((width, side, segment)) = self.use_forced_segments(&mut node) else {
            return;
        };
        if self.slack(&mut node).is_none() {
            return;
        }
        if width > 0 {
            // Either all the crossings are used, or else the segment is and some crossing is not.
            let mut across = node;
            across.free[1 - side] &= !self.dark[side][segment];
            self.visit(across);
            node.free[side] &= !(1 << segment);
            node.needed[side] |= 1 << segment;
            self.visit(node);
        } else if let Some(cell) = self.cell_of_tightest_clue(&node) {
            self.try_cell(node, (cell, true));
            self.try_cell(node, (cell, false));
        } else {
            self.place_lamps(&node);
        }
    }

    /// Uses each segment that has more free crossings than the budget could pay for. Returns the
    /// *width*, side and index of the segment whose crossings would take the largest share of what
    /// is left. The width is 0 if all is covered. There is none if the node is a dead end.
    fn use_forced_segments(&self, node: &mut Node) -> Option<(u32, usize, usize)> {
        loop {
            let before = node.free;
            let mut widest = (0, ROW, 0);
            for side in [ROW, COLUMN] {
                let spare = self.budget.checked_sub(self.used(node, 1 - side).count_ones())?;
                for segment in members(node.needed[side]) {
                    if self.dark[side][segment] & node.free[1 - side] == 0 {
                        return None;
                    }
                }
                for segment in members(node.free[side]) {
                    let crossings = (self.dark[side][segment] & node.free[1 - side]).count_ones();
                    if crossings > spare {
                        node.free[side] &= !(1 << segment);
                    } else {
                        widest = widest.max((crossings * (1024 / spare.max(1)), side, segment));
                    }
                }
            }
            if node.free == before {
                return Some(widest);
            }
        }
    }

    /// Updates the node's matchings, and returns how many more segments the budget allows than they
    /// show to be necessary. There is no slack if the budget is too small.
    ///
    /// Three kinds of segment add up: those used so far, one of each dark pair, and one outside all
    /// dark pairs for each used segment that finds no partner among the first two kinds.
    fn slack(&self, node: &mut Node) -> Option<u32> {
        node.dark_pairs.maximize(&self.dark, ROW, node.free);
        let mut spare = 0;
        for side in [ROW, COLUMN] {
            let mut within = [self.used(node, ROW), self.used(node, COLUMN)];
            let used = within[side].count_ones();
            within[side] |= node.dark_pairs.matched[side];
            node.lamps[side].maximize(&self.sites, 1 - side, within);
            let singles = within[1 - side] & !node.lamps[side].matched[1 - side];
            spare += self.budget.checked_sub(used + singles.count_ones())?;
        }
        spare.checked_sub(node.dark_pairs.matched[ROW].count_ones())
    }

    /// Whether a lamp on `cell` would use no further segment.
    fn is_cheap(&self, node: &Node, cell: Variable) -> bool {
        let [row, column] = self.segments_of(cell);
        (node.free[ROW] >> row | node.free[COLUMN] >> column) & 1 == 0
    }

    /// A free cell of the clue that has the fewest cheap cells to spare, and a cheap one if possible.
    fn cell_of_tightest_clue(&self, node: &Node) -> Option<Variable> {
        let mut tightest = (usize::MAX, None);
        for &clue in &self.part.clues {
            // No clue lacks more than 4 lamps, so this offset keeps the margin from being negative.
            let mut margin = 4 - self.state.missing_lamps(clue);
            let mut choice = None;
            for cell in self.state.with_value(None, &self.state.model.clue_cells[clue]) {
                margin += usize::from(self.is_cheap(node, cell));
                if choice.is_none() || self.is_cheap(node, cell) {
                    choice = Some(cell);
                }
            }
            if choice.is_some() && margin < tightest.0 {
                tightest = (margin, choice);
            }
        }
        tightest.1
    }

    /// Visits `node` with one more `fact` about a cell, and with all that follows from it.
    fn try_cell(&mut self, mut node: Node, fact: Fact) {
        let model = self.state.model;
        let mark = self.state.mark();
        if self.state.assume(fact) {
            let mut lost_sites = Vec::new();
            for (variable, value) in self.state.facts_since(mark) {
                if model.is_cell(variable) && !value {
                    lost_sites.push(variable);
                } else if !model.is_cell(variable) && value {
                    node.free[model.direction(variable)] &= !(1 << self.indices[variable]);
                }
            }
            node.lamps = [Matching::EMPTY; 2];
            self.toggle_sites(&lost_sites);
            self.visit(node);
            self.toggle_sites(&lost_sites);
        }
        self.state.undo(mark);
    }

    /// Gives every used segment a lamp if that is possible, once all is covered and no clue is open.
    /// The used segments that could not be paired with each other take one lamp each, as `slack` has
    /// counted.
    fn place_lamps(&mut self, node: &Node) {
        let mut lamps = node.lamps[ROW];
        for side in [ROW, COLUMN] {
            let mut within = self.all;
            within[side] = self.used(node, side);
            lamps.grow(&self.sites, side, within);
            if within[side] & !lamps.matched[side] != 0 {
                return;
            }
        }
        let mut cells = self.part.cells.clone();
        cells.retain(|&cell| {
            let [row, column] = self.segments_of(cell);
            lamps.matched[ROW] >> row & 1 == 1 && usize::from(lamps.partners[ROW][row]) == column
        });
        self.solution = Some(cells);
    }
}
