//! Chooses the lines of dropped headers that have to stay.
//!
//! Live code may rely on a dropped header for a system header that it includes, for its
//! `using namespace std;`, or for the mere existence of a namespace. Those lines stay, each only
//! once, and so do the conditionals around whatever stays.

use std::collections::{HashMap, HashSet};

use super::conditionals::Conditionals;
use super::liveness::{Liveness, innermost};
use super::outline::Outline;
use crate::bundle::c::include::Include;
use crate::bundle::c::libraries::library_of;
use crate::bundle::c::scan::Line;
use crate::bundle::c::tokens::tokens_of;
use crate::bundle::c::unit::{Unit, UnitLine};

/// The lines of the live files, and what has to stay of the others.
pub fn lines_to_keep(
    unit: &Unit,
    conditionals: &Conditionals,
    outline: &Outline,
    liveness: &Liveness,
) -> Vec<UnitLine> {
    let mut is_kept: Vec<bool> =
        unit.lines.iter().map(|line| liveness.is_live[line.file]).collect();
    keep_system_lines(unit, outline, liveness, &mut is_kept);
    let mut replacements = empty_namespaces(unit, outline, liveness);
    for &index in replacements.keys() {
        is_kept[index] = true;
    }
    keep_conditionals(conditionals, &mut is_kept);

    let mut lines = Vec::new();
    for (index, line) in unit.lines.iter().enumerate().filter(|&(index, _)| is_kept[index]) {
        let mut line = line.clone();
        if let Some(text) = replacements.remove(&index) {
            line.line = Line::new(text.trim_end(), line.line.number);
        }
        lines.push(line);
    }
    lines
}

/// Keeps each `#include` and `using namespace std;`, unless the compiler has certainly read the
/// same.
fn keep_system_lines(unit: &Unit, outline: &Outline, liveness: &Liveness, is_kept: &mut [bool]) {
    let mut seen = HashSet::new();
    let switches_assertions = defines_no_debug(unit);
    for (index, line) in unit.lines.iter().enumerate() {
        let name = match Include::of_line(&line.line) {
            Some(include) => include.name,
            None if outline.using_std_lines.contains(&index) => "using namespace std",
            None => continue,
        };
        // `assert` is defined anew by each inclusion, according to whether `NDEBUG` is defined then.
        let may_differ = name.contains("assert") && switches_assertions;
        let is_repeat = seen.contains(&(name, None)) || seen.contains(&(name, line.branch));
        is_kept[index] |= (!is_repeat || may_differ) && !is_of_unused_library(name, liveness);
        if is_kept[index] {
            seen.insert((name, line.branch));
        }
    }
}

fn defines_no_debug(unit: &Unit) -> bool {
    let mut directives = unit.lines.iter().filter_map(|line| line.line.directive());
    directives.any(|it| matches!(it.name, "define" | "undef") && it.argument.starts_with("NDEBUG"))
}

/// Whether the header `name` belongs to a library whose namespace no live code names.
fn is_of_unused_library(name: &str, liveness: &Liveness) -> bool {
    match library_of(name) {
        Some(namespace @ ("absl" | "atcoder" | "boost" | "Eigen")) => {
            !liveness.words.contains(namespace)
        }
        _ => false,
    }
}

/// Empty namespaces for the lines where dropped files open one that live code names in a
/// `using namespace` or an alias, unless a live file has certainly opened it by then.
fn empty_namespaces(unit: &Unit, outline: &Outline, liveness: &Liveness) -> HashMap<usize, String> {
    let first_uses = first_uses_of_namespaces(unit, liveness);
    let mut existing = HashSet::new();
    for opening in &outline.openings {
        let line = &unit.lines[opening.line];
        let is_in_time =
            first_uses.get(innermost(&opening.scope)).is_some_and(|&it| opening.line <= it);
        if liveness.is_live[line.file] && line.branch.is_none() && is_in_time {
            existing.insert(&opening.scope);
        }
    }

    let mut replacements: HashMap<usize, String> = HashMap::new();
    for opening in &outline.openings {
        let line = &unit.lines[opening.line];
        let is_needed = first_uses.contains_key(innermost(&opening.scope));
        if liveness.is_live[line.file] || !is_needed || existing.contains(&opening.scope) {
            continue;
        }
        let text = replacements.entry(opening.line).or_default();
        for name in &opening.scope {
            text.push_str(&format!("namespace {name} {{ "));
        }
        text.push_str(&"} ".repeat(opening.scope.len()));
        if line.branch.is_none() {
            existing.insert(&opening.scope);
        }
    }
    replacements
}

/// Maps each word of a live `using namespace` or namespace alias to the first line that has it
/// there.
fn first_uses_of_namespaces<'a>(unit: &'a Unit, liveness: &Liveness) -> HashMap<&'a str, usize> {
    let mut first_uses = HashMap::new();
    for (index, line) in unit.lines.iter().enumerate() {
        if !liveness.is_live[line.file] {
            continue;
        }
        for statement in tokens_of(&line.line).split(|token| matches!(token.text, ";" | "{")) {
            let Some(keyword) = statement.iter().position(|token| token.text == "namespace") else {
                continue;
            };
            if statement.iter().any(|token| matches!(token.text, "using" | "=")) {
                for token in &statement[keyword + 1..] {
                    first_uses.entry(token.text).or_insert(index);
                }
            }
        }
    }
    first_uses.remove("std");
    first_uses
}

/// Keeps the directives of each conditional that has a kept line in it.
fn keep_conditionals(conditionals: &Conditionals, is_kept: &mut [bool]) {
    let mut is_needed = vec![false; conditionals.all.len()];
    for line in (0..is_kept.len()).filter(|&line| is_kept[line]) {
        conditionals.mark_around(line, &mut is_needed);
    }
    for (conditional, is_needed) in conditionals.all.iter().zip(is_needed) {
        if is_needed && !conditional.always_holds {
            for &line in conditional.directives.iter().chain(&conditional.guard_definition) {
                is_kept[line] = true;
            }
        }
    }
}
