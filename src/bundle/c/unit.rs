//! A solution with its headers inlined, which the language calls a translation unit.

use std::path::PathBuf;

use super::scan::Line;
use crate::bundle::sources::location;

/// The index of the solution's own file among the files of a unit.
pub const SOLUTION: usize = 0;

#[derive(Default)]
pub struct Unit {
    pub files: Vec<SourceFile>,
    /// The lines in the order in which the compiler reads them.
    pub lines: Vec<UnitLine>,
}

#[derive(Clone)]
pub struct SourceFile {
    pub path: PathBuf,
    /// Its name as the first `#include` spells it, which a warning about size shows.
    pub name: String,
    /// How many times it has been inlined.
    pub copies: usize,
}

#[derive(Clone)]
pub struct UnitLine {
    pub line: Line,
    /// An index into [`Unit::files`].
    pub file: usize,
    /// The number of the innermost conditional branch that it lies in. An include guard is none.
    pub branch: Option<usize>,
    /// Whether it is the `#ifndef` of its file's include guard.
    pub opens_guard: bool,
}

impl Unit {
    /// Where `line` came from, as a message names it.
    pub fn location_of(&self, line: &UnitLine) -> String {
        location(&self.files[line.file].path, line.line.number)
    }
}
