//! Splits what is undecided into parts that no rule connects, so that their minima simply add up.

use super::model::Variable;
use super::state::State;

/// A piece of the board, as it was when it was split off.
#[derive(Default)]
pub struct Part {
    /// The free cells, in order.
    pub cells: Vec<Variable>,
    /// Their segments, in order: free, or used but still without a lamp.
    pub segments: Vec<Variable>,
    /// The clues beside the free cells.
    pub clues: Vec<usize>,
}

impl Part {
    pub fn variables(&self) -> impl Iterator<Item = Variable> + '_ {
        self.cells.iter().chain(&self.segments).copied()
    }

    /// The index of one of the part's cells in `cells`.
    pub fn index(&self, cell: Variable) -> usize {
        self.cells.partition_point(|&other| other < cell)
    }

    /// The cells that have got a lamp since the split.
    pub fn lamps(&self, state: &State) -> Vec<Variable> {
        state.having(Some(true), &self.cells).collect()
    }
}

/// The connected parts of the free ones among `cells`, smallest first, in about linear time.
/// `seen` has a flag for each variable, all false before and after.
pub fn split(state: &State, cells: &[Variable], seen: &mut [bool]) -> Vec<Part> {
    let model = state.model;
    let (mut parts, mut stack) = (Vec::new(), Vec::new());
    for start in state.having(None, cells) {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut part = Part::default();
        stack.push(start);
        while let Some(variable) = stack.pop() {
            let mut visit = |next: Variable| {
                if !std::mem::replace(&mut seen[next], true) {
                    stack.push(next);
                }
            };
            if model.is_cell(variable) {
                part.cells.push(variable);
                model.segments_of[variable].into_iter().for_each(&mut visit);
                for &clue in &model.clues_of[variable] {
                    part.clues.push(clue);
                    state
                        .having(None, &model.clue_cells[clue])
                        .for_each(&mut visit);
                }
                continue;
            }
            part.segments.push(variable);
            for &cell in &model.cells_of[variable] {
                let crossing = model.crossing(variable, cell);
                if state.is_free(cell) {
                    visit(cell);
                } else if state.is_free(variable) && state.is_free(crossing) {
                    visit(crossing);
                }
            }
        }
        part.cells.sort_unstable();
        part.segments.sort_unstable();
        part.clues.sort_unstable();
        part.clues.dedup();
        parts.push(part);
    }
    parts
        .iter()
        .flat_map(Part::variables)
        .for_each(|variable| seen[variable] = false);
    parts.sort_by_key(|part| part.cells.len());
    parts
}
