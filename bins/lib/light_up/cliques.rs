//! Clique cuts: sets of facts of which at most one can hold, found by trial.
//!
//! At most one of a segment's lamps and its being unused is true. Whichever of those a fact rules
//! out form a clique with that fact. Chains of clues make many such cliques that no single rule, and
//! so no row of the relaxation, states. The search costs one propagation for each fractional fact.

use super::*;

/// Violations below this are not worth a row.
const LEAST_VIOLATION: f64 = 0.02;

/// Cuts that `values` violate. `vars` are the program's, in order, and include all that the
/// state could derive from any of them.
pub fn separate(state: &mut State, vars: &[Var], values: &[f64]) -> Vec<Row> {
    let model = state.model;
    let index = |var| vars.partition_point(|&other| other < var);
    let truth = |index: usize, value: bool| {
        if value {
            values[index]
        } else {
            1.0 - values[index]
        }
    };
    let (mut cuts, mut ruled_out) = (Vec::new(), Vec::new());
    for (tried, &var) in vars.iter().enumerate() {
        for value in [true, false] {
            if !is_fraction(&values[tried]) || !state.is_free(var) {
                continue;
            }
            let mark = state.mark();
            let holds = state.assume((var, value));
            // What cannot hold beside the fact, by segment.
            ruled_out.clear();
            for (other, implied) in state.since(mark + 1) {
                let member = (index(other), !implied);
                if model.is_cell(other) && !implied {
                    ruled_out.extend(model.segs_of[other].map(|seg| (seg, member)));
                } else if implied {
                    ruled_out.push((other, member));
                } else {
                    // An unused segment is in no clique with its cells; number it apart from them.
                    ruled_out.push((other + model.vars(), member));
                }
            }
            state.undo(mark);
            if !holds {
                cuts.push(at_most(0, [(tried, value)].into_iter()));
                continue;
            }
            ruled_out.sort_unstable();
            let (mut heaviest, mut most, mut start) =
                (0..0, 1.0 + LEAST_VIOLATION - truth(tried, value), 0);
            while let Some(&(group, _)) = ruled_out.get(start) {
                let members = start..ruled_out.partition_point(|entry| entry.0 <= group);
                start = members.end;
                let weight: f64 = ruled_out[members.clone()]
                    .iter()
                    .map(|&(_, (index, value))| truth(index, value))
                    .sum();
                if weight > most {
                    (heaviest, most) = (members, weight);
                }
            }
            if !heaviest.is_empty() {
                let members = ruled_out[heaviest].iter().map(|entry| entry.1);
                cuts.push(at_most(1, members.chain([(tried, value)])));
            }
        }
    }
    cuts
}

/// The row that lets at most `count` of these values of the program's variables hold.
fn at_most(count: i32, facts: impl Iterator<Item = (usize, bool)>) -> Row {
    let mut terms: Vec<_> =
        facts.map(|(index, value)| (index, if value { -1 } else { 1 })).collect();
    terms.sort_unstable();
    let negated = terms.iter().filter(|term| term.1 > 0).count();
    Row::at_least(terms, negated as i32 - count)
}
