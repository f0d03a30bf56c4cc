//! Deduction by trial: a value that leads straight to a conflict is ruled out.
//!
//! This is how people solve published puzzles, and it finishes most of them. A pass costs one
//! propagation for each value of each free variable.

use super::deadline::Deadline;
use super::part::Part;
use super::state::{Fact, State};

/// A lamp with more rivals than this is slow to try, and hardly ever fails.
const MAX_RIVALS: usize = 16;

/// Tries the part's variables until nothing more follows, and leaves what it finds in the state.
/// Returns false if the part has no solution.
pub fn by_conflict(state: &mut State, part: &Part, deadline: Deadline) -> bool {
    loop {
        let start = state.mark();
        for variable in part.variables() {
            for value in [true, false] {
                if !is_worth_trying(state, (variable, value)) {
                    continue;
                }
                let mark = state.mark();
                let is_possible = state.assume((variable, value));
                state.undo(mark);
                if !is_possible && !state.assume((variable, !value)) {
                    return false;
                }
            }
        }
        if state.mark() == start || deadline.has_passed() {
            return true;
        }
    }
}

/// Away from the clues, the only trial of a cell that is likely to fail is a lamp with few rivals.
fn is_worth_trying(state: &State, (variable, value): Fact) -> bool {
    if !state.is_free(variable) {
        return false;
    }
    !state.model.is_cell_without_clue(variable)
        || (value && state.rival_count(variable) <= MAX_RIVALS)
}

/// A lower bound on the part's lamps. The used segments of one direction each need their own.
pub fn count_bound(state: &State, part: &Part) -> usize {
    let [rows, columns] = used_segments_by_direction(state, part);
    rows.max(columns)
}

/// Marks a segment as used if leaving it unused, and so using all that cross it, would lift
/// `count_bound` to `cutoff`. Returns false if no solution then has fewer than `cutoff` lamps.
///
/// This settles boards with hardly any walls, even those that are too large for `cover.rs`.
pub fn by_count(state: &mut State, part: &Part, cutoff: usize) -> bool {
    let used = used_segments_by_direction(state, part);
    let mut needed = Vec::new();
    for segment in state.with_value(None, &part.segments) {
        let used_across = used[1 - state.model.direction(segment)];
        if used_across + state.free_crossings(segment).count() >= cutoff {
            needed.push((segment, true));
        }
    }
    state.assume_all(needed) && count_bound(state, part) < cutoff
}

/// How many of the part's row segments are used, and how many of its column segments.
fn used_segments_by_direction(state: &State, part: &Part) -> [usize; 2] {
    let mut counts = [0; 2];
    for segment in state.with_value(Some(true), &part.segments) {
        counts[state.model.direction(segment)] += 1;
    }
    counts
}
