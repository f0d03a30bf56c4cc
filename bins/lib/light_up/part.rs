//! Splits what is undecided into parts that no rule connects, so that their minima simply add up.

use super::model::{index_in, Variable};
use super::state::State;

/// A pivot takes as long as if its part had this many more cells.
const PIVOT_OVERHEAD: usize = 300;

/// A piece of the board, as it was when it was split off.
#[derive(Default)]
pub struct Part {
    /// The free cells, in order.
    pub cells: Vec<Variable>,
    /// Their segments, in order. Each is free, or is used but has no lamp yet.
    pub segments: Vec<Variable>,
    /// The clues beside the free cells.
    pub clues: Vec<usize>,
}

impl Part {
    /// The cells and then the segments, in order.
    pub fn variables(&self) -> impl Iterator<Item = Variable> + '_ {
        self.cells.iter().chain(&self.segments).copied()
    }

    /// The index of one of the part's cells in `cells`.
    pub fn index_of(&self, cell: Variable) -> usize {
        index_in(&self.cells, cell)
    }

    /// The cells per segment, which is half the length of an average segment.
    pub fn openness(&self) -> f64 {
        self.cells.len() as f64 / self.segments.len() as f64
    }

    /// About how long a pivot of the part's relaxation takes, in a unit that suits all parts.
    pub fn work_per_pivot(&self) -> usize {
        self.cells.len() + PIVOT_OVERHEAD
    }

    /// The cells that have got a lamp since the split.
    pub fn lamps(&self, state: &State) -> Vec<Variable> {
        state.with_value(Some(true), &self.cells).collect()
    }
}

/// The parts that the free ones among `cells` fall into, smallest first. The time is linear, apart
/// from sorting.
///
/// `seen` has a flag for each variable. All of them are false before and after.
pub fn split(state: &State, cells: &[Variable], seen: &mut [bool]) -> Vec<Part> {
    let mut search = PartSearch { state, seen, stack: Vec::new() };
    let mut parts = Vec::new();
    for cell in state.with_value(None, cells) {
        if !search.seen[cell] {
            parts.push(search.part_around(cell));
        }
    }
    for variable in parts.iter().flat_map(Part::variables) {
        seen[variable] = false;
    }
    parts.sort_by_key(|part| part.cells.len());
    parts
}

/// A depth-first search along the rules that are still open.
struct PartSearch<'a, 'b> {
    state: &'a State<'b>,
    seen: &'a mut [bool],
    stack: Vec<Variable>,
}

impl PartSearch<'_, '_> {
    fn part_around(&mut self, cell: Variable) -> Part {
        let mut part = Part::default();
        self.reach(cell);
        while let Some(variable) = self.stack.pop() {
            if self.state.model.is_cell(variable) {
                self.add_cell(variable, &mut part);
            } else {
                self.add_segment(variable, &mut part);
            }
        }
        part.cells.sort_unstable();
        part.segments.sort_unstable();
        part.clues.sort_unstable();
        part.clues.dedup();
        part
    }

    fn reach(&mut self, variable: Variable) {
        if !self.seen[variable] {
            self.seen[variable] = true;
            self.stack.push(variable);
        }
    }

    /// A cell is linked to its segments, and to the free cells of its clues.
    fn add_cell(&mut self, cell: Variable, part: &mut Part) {
        let state = self.state;
        part.cells.push(cell);
        for segment in state.model.segments_of[cell] {
            self.reach(segment);
        }
        for &clue in &state.model.clues_of[cell] {
            part.clues.push(clue);
            for neighbour in state.with_value(None, &state.model.clue_cells[clue]) {
                self.reach(neighbour);
            }
        }
    }

    /// A segment is linked to its free cells, and to any segment with which it shares a dark cell.
    fn add_segment(&mut self, segment: Variable, part: &mut Part) {
        let state = self.state;
        part.segments.push(segment);
        for &cell in &state.model.cells_of[segment] {
            let crossing = state.model.crossing(segment, cell);
            if state.is_free(cell) {
                self.reach(cell);
            } else if state.is_free(segment) && state.is_free(crossing) {
                self.reach(crossing);
            }
        }
    }
}
