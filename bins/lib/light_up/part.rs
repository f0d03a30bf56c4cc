//! Splits what is undecided into parts that no rule connects, so that their minima simply add up.

use super::*;

/// A piece of the board, as it was when it was split off.
#[derive(Default)]
pub struct Part {
    /// The free cells, in order.
    pub cells: Vec<Var>,
    /// Their segments, in order: free, or used but still without a lamp.
    pub segs: Vec<Var>,
    /// The clues beside the free cells.
    pub clues: Vec<usize>,
}

impl Part {
    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.cells.iter().chain(&self.segs).copied()
    }

    /// The index of one of the part's cells in `cells`.
    pub fn index(&self, cell: Var) -> usize {
        self.cells.partition_point(|&other| other < cell)
    }

    /// The cells that have got a lamp since the split.
    pub fn lamps(&self, state: &State) -> Vec<Var> {
        state.having(Some(true), &self.cells).collect()
    }
}

/// The connected parts of the free ones among `cells`, smallest first, in about linear time.
/// `seen` has a flag for each variable, all false before and after.
pub fn split(state: &State, cells: &[Var], seen: &mut [bool]) -> Vec<Part> {
    let model = state.model;
    let (mut parts, mut stack) = (Vec::new(), Vec::new());
    for start in state.having(None, cells) {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut part = Part::default();
        stack.push(start);
        while let Some(var) = stack.pop() {
            let mut visit = |next: Var| {
                if !std::mem::replace(&mut seen[next], true) {
                    stack.push(next);
                }
            };
            if model.is_cell(var) {
                part.cells.push(var);
                model.segs_of[var].into_iter().for_each(&mut visit);
                for &clue in &model.clues_of[var] {
                    part.clues.push(clue);
                    state.having(None, &model.clue_cells[clue]).for_each(&mut visit);
                }
                continue;
            }
            part.segs.push(var);
            for &cell in &model.cells_of[var] {
                let crossing = model.crossing(var, cell);
                if state.is_free(cell) {
                    visit(cell);
                } else if state.is_free(var) && state.is_free(crossing) {
                    visit(crossing);
                }
            }
        }
        part.cells.sort_unstable();
        part.segs.sort_unstable();
        part.clues.sort_unstable();
        part.clues.dedup();
        parts.push(part);
    }
    parts.iter().flat_map(Part::vars).for_each(|var| seen[var] = false);
    parts.sort_by_key(|part| part.cells.len());
    parts
}
