//! Matches each `#if` with its `#else` and `#endif`.

use crate::bundle::c::macros::Macro;
use crate::bundle::c::unit::Unit;

/// An `#if` with all its branches. Lines are given by their indices in the unit.
pub struct Conditional {
    /// The lines of its `#if`, `#elif`, `#else` and `#endif`.
    pub directives: Vec<usize>,
    /// The conditional that it lies in.
    pub parent: Option<usize>,
    /// The line of the `#define NAME`, if it starts with `#ifndef NAME` and that line, or is an
    /// include guard of another form.
    pub guard_definition: Option<usize>,
    /// Whether it is the include guard of a file that is there only once, and so always holds.
    pub always_holds: bool,
}

pub struct Conditionals {
    pub all: Vec<Conditional>,
    /// For each line, the innermost conditional that it lies in or is a directive of.
    pub of_line: Vec<Option<usize>>,
}

impl Conditionals {
    /// The conditionals of `unit`. There are none if its directives do not match.
    pub fn of(unit: &Unit) -> Option<Self> {
        let mut all: Vec<Conditional> = Vec::new();
        let mut of_line = Vec::new();
        let mut current = None;
        for (index, line) in unit.lines.iter().enumerate() {
            let name = line.line.directive().map_or("", |directive| directive.name);
            if matches!(name, "if" | "ifdef" | "ifndef") {
                all.push(Conditional {
                    directives: vec![index],
                    parent: current,
                    guard_definition: guard_definition(unit, index),
                    always_holds: line.opens_guard && unit.files[line.file].copies == 1,
                });
                current = Some(all.len() - 1);
            }
            of_line.push(current);
            if matches!(name, "elif" | "elifdef" | "elifndef" | "else" | "endif") {
                all[current?].directives.push(index);
            }
            if name == "endif" {
                current = all[current?].parent;
            }
        }
        if current.is_some() {
            return None;
        }
        Some(Self { all, of_line })
    }

    /// Marks the conditionals around `line` in `marks`, which has an entry for each conditional.
    pub fn mark_around(&self, line: usize, marks: &mut [bool]) {
        let mut next = self.of_line[line];
        while let Some(index) = next
            && !marks[index]
        {
            marks[index] = true;
            next = self.all[index].parent;
        }
    }

    /// Whether `line` defines the macro that the conditional around it has just found missing.
    pub fn is_guard_definition(&self, line: usize) -> bool {
        self.of_line[line].is_some_and(|index| self.all[index].guard_definition == Some(line))
    }
}

/// The line that defines the macro which the line `opening` tests, if that comes next.
fn guard_definition(unit: &Unit, opening: usize) -> Option<usize> {
    let next = (opening + 1..unit.lines.len()).find(|&index| !unit.lines[index].line.is_blank())?;
    let definition = Macro::of_line(&unit.lines[next].line)?;
    let test = unit.lines[opening].line.directive()?;
    let is_tested = test.name == "ifndef" && test.argument == definition.name;
    if is_tested || unit.lines[opening].opens_guard { Some(next) } else { None }
}
