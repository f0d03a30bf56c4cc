//! Clique cuts: sets of facts of which at most one can hold, found by trial.
//!
//! At most one of a segment's lamps and its being unused is true. Whichever of those a fact rules
//! out form a clique with that fact. Chains of clues make many such cliques that no single rule, and
//! so no row of the relaxation, states. The search costs one propagation for each fractional fact.

use super::lp::{is_fraction, Row};
use super::model::{index_in, Variable};
use super::state::State;

/// Violations below this are not worth a row.
const LEAST_VIOLATION: f64 = 0.02;

/// The index of one of the linear program's variables, with a value.
type Literal = (usize, bool);

/// The cuts that `values` violate. Leaves the state as it was.
///
/// `variables` are those of the linear program, in order. They must include all that the state
/// could derive from any of them.
pub fn separate(state: &mut State, variables: &[Variable], values: &[f64]) -> Vec<Row> {
    let mut cuts = Vec::new();
    let mut ruled_out = Vec::new();
    for (index, &variable) in variables.iter().enumerate() {
        if !is_fraction(values[index]) || !state.is_free(variable) {
            continue;
        }
        for value in [true, false] {
            let tried = (index, value);
            let mark = state.mark();
            let is_possible = state.assume((variable, value));
            list_ruled_out(state, mark + 1, variables, &mut ruled_out);
            state.undo(mark);
            if !is_possible {
                cuts.push(at_most(0, [tried].into_iter()));
                continue;
            }
            ruled_out.sort_unstable();
            let least_weight = 1.0 + LEAST_VIOLATION - weight(tried, values);
            if let Some(group) = heaviest_group(&ruled_out, least_weight, values) {
                let members = group.iter().map(|&(_, literal)| literal);
                cuts.push(at_most(1, members.chain([tried])));
            }
        }
    }
    cuts
}

/// Fills `ruled_out` with the opposites of the facts since `mark`. Each comes with the number of a
/// group whose members exclude each other, which is that of its segment.
fn list_ruled_out(
    state: &State,
    mark: usize,
    variables: &[Variable],
    ruled_out: &mut Vec<(usize, Literal)>,
) {
    let model = state.model;
    ruled_out.clear();
    for (variable, value) in state.facts_since(mark) {
        let opposite = (index_in(variables, variable), !value);
        if value {
            ruled_out.push((variable, opposite));
        } else if model.is_cell(variable) {
            ruled_out.extend(model.segments_of[variable].map(|segment| (segment, opposite)));
        } else {
            // A segment's being used does not exclude its lamps, so this gets a group of its own.
            ruled_out.push((variable + model.variable_count(), opposite));
        }
    }
}

/// The group of the sorted list `rest` that weighs most, if that is more than `least_weight`.
fn heaviest_group<'a>(
    mut rest: &'a [(usize, Literal)],
    mut least_weight: f64,
    values: &[f64],
) -> Option<&'a [(usize, Literal)]> {
    let mut heaviest = None;
    while let Some(&(number, _)) = rest.first() {
        let (group, after) = rest.split_at(rest.partition_point(|&(other, _)| other <= number));
        let group_weight: f64 = group.iter().map(|&(_, literal)| weight(literal, values)).sum();
        if group_weight > least_weight {
            heaviest = Some(group);
            least_weight = group_weight;
        }
        rest = after;
    }
    heaviest
}

/// How far a literal holds in `values`, from 0 to 1.
fn weight((index, value): Literal, values: &[f64]) -> f64 {
    if value {
        values[index]
    } else {
        1.0 - values[index]
    }
}

/// The row that lets at most `count` of the `literals` hold.
fn at_most(count: i32, literals: impl Iterator<Item = Literal>) -> Row {
    let mut terms: Vec<_> =
        literals.map(|(index, value)| (index, if value { -1 } else { 1 })).collect();
    terms.sort_unstable();
    let negated = terms.iter().filter(|&&(_, coefficient)| coefficient > 0).count();
    Row::at_least(terms, negated as i32 - count)
}
