//! Writes a unit in every style.

use super::minify::Minifier;
use super::unit::{SOLUTION, Unit};
use crate::bundle::fit::{Draft, Owner};
use crate::bundle::style::Style;

/// A draft with a module for each file. Every piece ends with a line feed, so styles can be mixed.
pub fn draft_of(unit: &Unit) -> Draft {
    let minifier = Minifier::new(unit.lines.iter().map(|line| &line.line));
    let mut draft = Draft::default();
    for piece in unit.lines.chunk_by(|first, second| first.file == second.file) {
        let file = piece[0].file;
        let owner = if file == SOLUTION { Owner::Solution } else { Owner::Library };
        draft.push(&unit.files[file].name, owner, |style| {
            let lines = piece.iter().map(|line| &line.line);
            match style {
                Style::Minified => minifier.write(lines),
                _ => lines.flat_map(|line| line.write(style)).collect(),
            }
        });
    }
    draft
}
