//! Dominance: of many lightings that are alike, only one needs to be looked at.
//!
//! Suppose that a segment is unused, so that all that cross it are used. A lamp in one of those
//! crossings, its *track*, can then slide along the track into the unused segment. That leaves the
//! lamp's other segment unused, which does no harm if all of its own crossings are used. No clue
//! notices, provided that neither of the two cells is beside one.
//!
//! Segments are ranked, and a lamp may slide only to a higher rank, so the sliding comes to an end.
//! Therefore some best solution has no lamp that could slide, and all others may be ignored.

use super::model::Variable;
use super::state::State;

/// For each cell of the free `segment`, the *witnesses* in the track through that cell. They are the
/// other free cells whose lamp shows that `segment` is used, because the rules say so or because the
/// lamp could otherwise slide. Leaves the state as it was.
///
/// The time is that of one propagation, and of a look at each segment that is two steps away.
pub fn witnesses(state: &mut State, segment: Variable) -> Vec<Vec<Variable>> {
    let model = state.model;
    let mark = state.mark();
    // Even if this fails, what it has derived follows from the assumption.
    let _ = state.assume((segment, false));
    let mut suspects = Vec::new();
    for (index, track) in model.crossings(segment).enumerate() {
        for &cell in &model.cells_of[track] {
            let source = model.crossing(track, cell);
            let is_ruled_out = state.value(cell) == Some(false);
            if is_ruled_out || model.crossings(source).all(|other| state.value(other) == Some(true))
            {
                suspects.push((index, cell, source, is_ruled_out));
            }
        }
    }
    state.undo(mark);

    let mut witnesses = vec![Vec::new(); model.cells_of[segment].len()];
    for (index, cell, source, is_ruled_out) in suspects {
        let target = model.cells_of[segment][index];
        let can_slide = state.is_free(source)
            && state.is_free(target)
            && model.is_cell_without_clue(cell)
            && model.is_cell_without_clue(target)
            && rank(state, source) < rank(state, segment);
        if cell != target && state.is_free(cell) && (is_ruled_out || can_slide) {
            witnesses[index].push(cell);
        }
    }
    witnesses
}

/// A segment ranks above those whose free crossings are only some of its own.
fn rank(state: &State, segment: Variable) -> (usize, Variable) {
    (state.free_crossings(segment).count(), segment)
}
