//! Deduction by trial: a value that leads straight to a conflict is ruled out.
//!
//! This is how people solve published puzzles, and it finishes most of them. A pass costs one
//! propagation for each free variable.

use super::*;

/// A lamp among more rivals than this is dear to try, and hardly ever fails.
const MAX_REACH: usize = 16;

/// Tries the part's variables until nothing more follows. False if the part has no solution.
pub fn by_conflict(state: &mut State, part: &Part, deadline: Deadline) -> bool {
    let model = state.model;
    loop {
        let start = state.mark();
        for var in part.vars() {
            let in_the_open = model.is_cell(var) && model.clues_of[var].is_empty();
            for value in [true, false] {
                if !state.is_free(var) || in_the_open && (!value || state.reach(var) > MAX_REACH) {
                    continue;
                }
                let mark = state.mark();
                let holds = state.assume((var, value));
                state.undo(mark);
                if !holds && !state.assume((var, !value)) {
                    return false;
                }
            }
        }
        if state.mark() == start || deadline.passed() {
            return true;
        }
    }
}

/// A lower bound on the part's lamps: each used segment of one direction needs its own.
pub fn count_bound(state: &State, part: &Part) -> usize {
    let [rows, columns] = by_axis(state, state.having(Some(true), &part.segs));
    rows.max(columns)
}

/// Marks a segment as used where leaving it unused, and so using all that cross it, would lift
/// `count_bound` to `cutoff`. False if that leaves no solution with fewer than `cutoff` lamps.
/// This settles boards with hardly any walls, where the linear relaxation is at its weakest.
pub fn by_count(state: &mut State, part: &Part, cutoff: usize) -> bool {
    let model = state.model;
    let used = by_axis(state, state.having(Some(true), &part.segs));
    let mut needed = Vec::new();
    for seg in state.having(None, &part.segs) {
        let crossings = model.cells_of[seg].iter().map(|&cell| model.crossing(seg, cell));
        let more = crossings.filter(|&crossing| state.is_free(crossing)).count();
        if used[1 - model.axis(seg)] + more >= cutoff {
            needed.push((seg, true));
        }
    }
    needed.into_iter().all(|fact| state.assume(fact)) && count_bound(state, part) < cutoff
}

fn by_axis(state: &State, segs: impl Iterator<Item = Var>) -> [usize; 2] {
    let mut counts = [0; 2];
    segs.for_each(|seg| counts[state.model.axis(seg)] += 1);
    counts
}
