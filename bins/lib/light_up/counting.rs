//! A lower bound that takes only milliseconds, for a part on which time has run out.
//!
//! Of two free segments that cross, one will be used. So a matching of such pairs, together with the
//! segments that are used already, counts segments that will hold a lamp. Each lamp serves two.

use super::model::{index_in, Variable, ROW};
use super::part::Part;
use super::probe;
use super::state::State;

/// No solution of the part has fewer lamps. The state is left as it was.
///
/// It bisects for the largest count that `rules_out_fewer` proves, with a matching for each step.
pub fn lower_bound(state: &mut State, part: &Part) -> usize {
    let (mut proven, mut unproven) = (0, part.segments.len());
    while proven + 1 < unproven {
        let count = (proven + unproven) / 2;
        let mark = state.mark();
        if rules_out_fewer(state, part, count) {
            proven = count;
        } else {
            unproven = count;
        }
        state.undo(mark);
    }
    proven
}

/// Whether it is proven that no solution has fewer than `count` lamps. It leaves facts in the state.
fn rules_out_fewer(state: &mut State, part: &Part, count: usize) -> bool {
    loop {
        let mark = state.mark();
        if !probe::by_count(state, part, count) {
            return true;
        }
        if state.mark() == mark {
            let used = state.with_value(Some(true), &part.segments).count();
            return (used + most_dark_pairs(state, part)).div_ceil(2) >= count;
        }
    }
}

/// The size of a largest matching of free segments that cross, by Kuhn's method. Each pass over the
/// rows takes linear time, and a few passes are usually enough.
fn most_dark_pairs(state: &State, part: &Part) -> usize {
    let mut single_rows: Vec<Variable> = state.with_value(None, &part.segments).collect();
    single_rows.retain(|&segment| state.model.direction(segment) == ROW);
    let row_count = single_rows.len();
    let mut partners = vec![None; part.segments.len()];
    loop {
        let singles_before = single_rows.len();
        let mut seen = vec![false; partners.len()];
        single_rows.retain(|&row| !augment(state, part, row, &mut partners, &mut seen));
        if single_rows.len() == singles_before {
            return row_count - singles_before;
        }
    }
}

/// Pairs `row` with a single column, or else with one not yet `seen`, whose partner moves on in turn.
/// Both slices are indexed like the part's segments.
fn augment(
    state: &State,
    part: &Part,
    row: Variable,
    partners: &mut [Option<Variable>],
    seen: &mut [bool],
) -> bool {
    for may_displace in [false, true] {
        for column in state.free_crossings(row) {
            let index = index_in(&part.segments, column);
            let is_available = match partners[index] {
                None => true,
                Some(rival) if may_displace && !seen[index] => {
                    seen[index] = true;
                    augment(state, part, rival, partners, seen)
                }
                Some(_) => false,
            };
            if is_available {
                partners[index] = Some(row);
                seen[index] = true;
                return true;
            }
        }
    }
    false
}
