//! Depth-first search on bit sets, for parts of at most 64 free cells.
//!
//! A *need* is a set of cells of which one must get a lamp: those that can light some dark cell, or
//! those of a used segment. The search branches on the smallest need, and bounds by packing needs
//! that share no cell. It is exponential, but a node costs only a pass over the open needs, so small
//! parts are done before a linear program could be set up.

use super::model::{index_in, Variable, ROW};
use super::outcome::Outcome;
use super::part::Part;
use super::state::State;

/// A set of a part's cells, with a bit for each.
type CellSet = u64;

struct Search {
    /// For each cell, those in its segments, itself included.
    rivals: Vec<CellSet>,
    /// Each clue's cells, and how many of them must get a lamp.
    clues: Vec<(CellSet, u32)>,
    /// The open needs of each node on the current path, one after the other.
    needs: Vec<CellSet>,
    best: Option<CellSet>,
    /// Only solutions with fewer lamps are wanted.
    cutoff: u32,
    nodes_left: usize,
}

/// Seeks the part's minimum below `cutoff`. There is no outcome if the part is too large, or if the
/// search takes `max_nodes` nodes.
pub fn minimize(state: &State, part: &Part, cutoff: usize, max_nodes: usize) -> Option<Outcome> {
    if part.cells.len() > CellSet::BITS as usize {
        return None;
    }
    let mut search = Search::new(state, part, cutoff, max_nodes);
    search.visit(0, CellSet::MAX, 0);
    if search.nodes_left == 0 {
        return None;
    }
    Some(match search.best {
        Some(best) => Outcome::optimal(members(best).map(|index| part.cells[index]).collect()),
        None => Outcome::at_least(cutoff),
    })
}

/// The set of the free ones among `cells`.
fn free_set(state: &State, part: &Part, cells: &[Variable]) -> CellSet {
    state.with_value(None, cells).map(|cell| 1 << part.index_of(cell)).sum()
}

/// The indices of the cells in a set, in rising order.
fn members(mut cells: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if cells == 0 {
            return None;
        }
        let lowest = cells.trailing_zeros() as usize;
        cells &= cells - 1;
        Some(lowest)
    })
}

/// What a node has learned from the needs and clues that it has looked at.
struct Survey {
    /// The cells of the need that takes the fewest branches, and that number.
    narrowest: CellSet,
    branches: u32,
    /// The cells of some needs that share no cell.
    packed: CellSet,
    /// The lamps so far, and those that the packed needs take.
    bound: u32,
}

impl Survey {
    /// Notes that `lamps` of `cells` must get a lamp, the first of them on one of `branches` cells.
    #[inline]
    fn add(&mut self, cells: CellSet, lamps: u32, branches: u32) {
        if lamps > 0 && branches < self.branches {
            self.narrowest = cells;
            self.branches = branches;
        }
        if cells & self.packed == 0 {
            self.packed |= cells;
            self.bound += lamps;
        }
    }
}

impl Search {
    fn new(state: &State, part: &Part, cutoff: usize, max_nodes: usize) -> Self {
        let model = state.model;
        let segments = part.segments.iter();
        let segment_sets: Vec<CellSet> =
            segments.map(|&segment| free_set(state, part, &model.cells_of[segment])).collect();
        let set_of = |segment| segment_sets[index_in(&part.segments, segment)];

        let mut needs = Vec::with_capacity(256);
        for (&segment, &cells) in part.segments.iter().zip(&segment_sets) {
            if !state.is_free(segment) {
                needs.push(cells);
            } else if model.direction(segment) == ROW {
                needs.extend(state.free_crossings(segment).map(|column| cells | set_of(column)));
            }
        }
        needs.sort_unstable_by_key(|need| need.count_ones());

        let mut rivals = Vec::with_capacity(part.cells.len());
        for &cell in &part.cells {
            let [row, column] = model.segments_of[cell];
            rivals.push(set_of(row) | set_of(column));
        }
        let mut clues = Vec::with_capacity(part.clues.len());
        for &clue in &part.clues {
            let cells = free_set(state, part, &model.clue_cells[clue]);
            clues.push((cells, state.missing_lamps(clue) as u32));
        }
        let cutoff = cutoff.min(part.cells.len() + 1) as u32;
        Self { rivals, clues, needs, best: None, cutoff, nodes_left: max_nodes }
    }

    /// Extends `lamps` with cells of `free`. The parent's needs start at `first_need`.
    fn visit(&mut self, lamps: CellSet, mut free: CellSet, first_need: usize) {
        if self.nodes_left == 0 {
            return;
        }
        self.nodes_left -= 1;
        for &(cells, number) in &self.clues {
            if (cells & lamps).count_ones() == number {
                free &= !cells;
            }
        }
        let first_own_need = self.needs.len();
        let Some(survey) = self.survey(lamps, free, first_need) else {
            return;
        };
        let is_solved = survey.branches == u32::MAX;
        if is_solved && survey.bound < self.cutoff {
            self.best = Some(lamps);
            self.cutoff = survey.bound;
        }
        for cell in members(survey.narrowest).take(survey.branches as usize) {
            if survey.bound >= self.cutoff {
                break;
            }
            // With no lamp to spare, every further one lies in a packed need.
            if survey.bound + 1 == self.cutoff {
                free &= survey.packed;
            }
            if free >> cell & 1 == 1 {
                self.visit(lamps | 1 << cell, free & !self.rivals[cell], first_own_need);
            }
            free &= !(1 << cell);
        }
        self.needs.truncate(first_own_need);
    }

    /// Looks at the clues and at the parent's needs, and appends the needs that are still open.
    /// There is no survey if a clue cannot be met.
    #[inline]
    fn survey(&mut self, lamps: CellSet, free: CellSet, first_need: usize) -> Option<Survey> {
        let bound = lamps.count_ones();
        let mut survey = Survey { narrowest: 0, branches: u32::MAX, packed: 0, bound };
        for &(cells, number) in &self.clues {
            let missing = number - (cells & lamps).count_ones();
            let open = cells & free;
            let spare_cells = open.count_ones().checked_sub(missing)?;
            survey.add(open, missing, spare_cells + 1);
        }
        for index in first_need..self.needs.len() {
            if self.needs[index] & lamps == 0 {
                let open = self.needs[index] & free;
                self.needs.push(open);
                survey.add(open, 1, open.count_ones());
            }
        }
        Some(survey)
    }
}
