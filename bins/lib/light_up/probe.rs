//! Deduction by trial: a value that leads straight to a conflict is ruled out.
//!
//! This is how people solve published puzzles, and it finishes most of them. A pass costs one
//! propagation for each free variable.

use super::model::Variable;
use super::part::Part;
use super::state::State;
use super::Deadline;

/// A lamp among more rivals than this is dear to try, and hardly ever fails.
const MAX_REACH: usize = 16;

/// Tries the part's variables until nothing more follows. False if the part has no solution.
pub fn rule_out_conflicts(state: &mut State, part: &Part, deadline: Deadline) -> bool {
    let model = state.model;
    // What follows from a trial that held would hold too, so it needs no trial in the same pass.
    let mut held = vec![[false; 2]; model.variables()];
    loop {
        let start = state.mark();
        for variable in part.variables() {
            let in_the_open = model.is_cell(variable) && model.clues_of[variable].is_empty();
            for value in [true, false] {
                if !state.is_free(variable)
                    || held[variable][usize::from(value)]
                    || in_the_open && (!value || state.reach(variable) > MAX_REACH)
                {
                    continue;
                }
                let mark = state.mark();
                let holds = state.assume((variable, value));
                if holds {
                    state
                        .since(mark)
                        .for_each(|(other, value)| held[other][usize::from(value)] = true);
                }
                state.undo(mark);
                if !holds && !state.assume((variable, !value)) {
                    return false;
                }
            }
        }
        if state.mark() == start || deadline.has_passed() {
            return true;
        }
        part.variables()
            .for_each(|variable| held[variable] = [false; 2]);
    }
}

/// A lower bound on the part's lamps: each used segment of one direction needs its own.
pub fn count_bound(state: &State, part: &Part) -> usize {
    let [rows, columns] = by_direction(state, state.having(Some(true), &part.segments));
    rows.max(columns)
}

/// Marks a segment as used where leaving it unused, and so using all that cross it, would lift
/// `count_bound` to `cutoff`. False if that leaves no solution with fewer than `cutoff` lamps.
/// This settles boards with hardly any walls, where the linear relaxation is at its weakest.
pub fn rule_out_by_count(state: &mut State, part: &Part, cutoff: usize) -> bool {
    let model = state.model;
    let used = by_direction(state, state.having(Some(true), &part.segments));
    let mut needed = Vec::new();
    for segment in state.having(None, &part.segments) {
        let crossings = model.cells_of[segment]
            .iter()
            .map(|&cell| model.crossing(segment, cell));
        let more = crossings
            .filter(|&crossing| state.is_free(crossing))
            .count();
        if used[1 - model.direction(segment)] + more >= cutoff {
            needed.push((segment, true));
        }
    }
    needed.into_iter().all(|fact| state.assume(fact)) && count_bound(state, part) < cutoff
}

fn by_direction(state: &State, segments: impl Iterator<Item = Variable>) -> [usize; 2] {
    let mut counts = [0; 2];
    segments.for_each(|segment| counts[state.model.direction(segment)] += 1);
    counts
}
