//! Tells which names the macros may put together with `##`, so that no file spells them out.

use std::collections::{HashMap, HashSet};

use crate::bundle::c::macros::{CallTracker, Macro, macros_leading_to};
use crate::bundle::c::tokens::tokens_of;
use crate::bundle::c::unit::Unit;

/// The tokens that may end up beside a `##`. They are those of the lines that call a pasting
/// macro, and those that any macro among them stands for.
pub fn pieces(unit: &Unit) -> HashSet<&str> {
    let lines = unit.lines.iter().map(|line| &line.line);
    let pasting_macros = macros_leading_to(lines.clone(), pastes_names);
    if pasting_macros.is_empty() {
        return HashSet::new();
    }
    let mut calls = CallTracker::new(&pasting_macros);
    let mut unvisited = Vec::new();
    let mut bodies: HashMap<&str, Vec<&str>> = HashMap::new();
    for line in lines {
        let tokens = tokens_of(line);
        if let Some(definition) = Macro::of_line(line) {
            let texts = definition.body.iter().map(|token| token.text);
            let body = bodies.entry(definition.name).or_default();
            body.extend(texts.filter(|text| !definition.has_parameter(text)));
        } else if calls.read_line(&tokens) {
            unvisited.extend(tokens.iter().map(|token| token.text));
        }
    }
    let mut pieces = HashSet::new();
    while let Some(piece) = unvisited.pop() {
        pieces.insert(piece);
        unvisited.extend(bodies.remove(piece).unwrap_or_default());
    }
    pieces
}

fn pastes_names(definition: &Macro) -> bool {
    !definition.pasted_fragments().is_empty()
}

/// Whether `name` contains one of the `fragments`, and can be cut into two or more `pieces`.
pub fn may_be_pasted(name: &str, fragments: &HashSet<&str>, pieces: &HashSet<&str>) -> bool {
    if !fragments.iter().any(|fragment| name.contains(fragment)) {
        return false;
    }
    // The lengths of the beginnings of `name` that can be cut into pieces.
    let mut cuts = vec![0];
    for end in (1..name.len()).filter(|&end| name.is_char_boundary(end)) {
        if cuts.iter().any(|&start| pieces.contains(&name[start..end])) {
            cuts.push(end);
        }
    }
    cuts[1..].iter().any(|&start| pieces.contains(&name[start..]))
}
