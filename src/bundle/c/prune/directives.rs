//! Finds what the directives of each file define, mention and do.

use super::conditionals::Conditionals;
use super::liveness::Graph;
use super::outline::Outline;
use super::{pasting, words};
use crate::bundle::c::include::Include;
use crate::bundle::c::macros::Macro;
use crate::bundle::c::scan::{Directive, Line};
use crate::bundle::c::tokens::tokens_of;
use crate::bundle::c::unit::{SOLUTION, Unit};

pub fn add_to<'a>(
    graph: &mut Graph<'a>,
    unit: &'a Unit,
    conditionals: &Conditionals,
    outline: &Outline,
) {
    for (index, line) in unit.lines.iter().enumerate() {
        let Some(directive) = line.line.directive() else { continue };
        let file = line.file;
        if let Some(definition) = Macro::of_line(&line.line) {
            add_macro(graph, file, &definition, conditionals.is_guard_definition(index));
        } else if directive.name == "undef" {
            add_macro_name(graph, file, directive.argument, false);
        } else if Include::of_line(&line.line).is_none() {
            add_words(graph, file, &line.line);
            if acts_by_itself(directive) {
                graph.roots.push(file);
            }
        }
    }
    graph.pasted_pieces = pasting::pieces(unit);
    add_lasting_conditions(graph, unit, conditionals, outline);
}

fn add_macro<'a>(graph: &mut Graph<'a>, file: usize, definition: &Macro<'a>, is_guard: bool) {
    add_macro_name(graph, file, definition.name, is_guard);
    for word in definition.words() {
        graph.add_loose_mention(file, word);
    }
    graph.needs[file].pasted_fragments.extend(definition.pasted_fragments());
    if definition.words().any(|word| word == "namespace") {
        graph.used_namespaces.extend(definition.words());
    }
}

/// Notes that `file` defines or undefines a macro. One that may change the system's headers, whose
/// text is not looked at, makes it a root. Include guards often have reserved names by mere habit.
fn add_macro_name<'a>(graph: &mut Graph<'a>, file: usize, name: &'a str, is_guard: bool) {
    graph.files_of_word.entry(name).or_default().push(file);
    let is_reserved = words::is_reserved(name) && !is_guard;
    if is_reserved || words::is_keyword(name) || words::is_setting(name) {
        graph.roots.push(file);
    }
}

fn add_words<'a>(graph: &mut Graph<'a>, file: usize, line: &'a Line) {
    let arguments = tokens_of(line).into_iter().skip(2);
    graph.needs[file].words.extend(arguments.map(|token| token.text));
}

/// Whether a directive that defines no macro and names no header may change the code after it.
fn acts_by_itself(directive: Directive) -> bool {
    match directive.name {
        "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif" => false,
        "error" | "warning" | "line" => false,
        "pragma" => {
            let first_word = directive.argument.split_whitespace().next();
            !matches!(first_word, Some("region" | "endregion" | "mark"))
        }
        _ => true,
    }
}

/// Counts as the solution's own the words of every condition that may outlast its file. That is one
/// around another file, or around a line that `remains.rs` may keep.
fn add_lasting_conditions<'a>(
    graph: &mut Graph<'a>,
    unit: &'a Unit,
    conditionals: &Conditionals,
    outline: &Outline,
) {
    let mut may_last = vec![false; conditionals.all.len()];
    for (index, line) in unit.lines.iter().enumerate() {
        let Some(around) = conditionals.of_line[index] else { continue };
        let owner = unit.lines[conditionals.all[around].directives[0]].file;
        if owner != line.file
            || Include::of_line(&line.line).is_some()
            || outline.using_std_lines.contains(&index)
        {
            conditionals.mark_around(index, &mut may_last);
        }
    }
    for conditional in &conditionals.all {
        let opening = conditional.directives[0];
        if let Some(parent) = conditional.parent
            && unit.lines[conditionals.all[parent].directives[0]].file != unit.lines[opening].file
        {
            conditionals.mark_around(conditionals.all[parent].directives[0], &mut may_last);
        }
    }
    for opening in &outline.openings {
        conditionals.mark_around(opening.line, &mut may_last);
    }

    for (conditional, may_last) in conditionals.all.iter().zip(may_last) {
        if !may_last {
            continue;
        }
        // A guard lasts together with the definition that it tests, and so needs no file for that.
        let guard_lines = usize::from(conditional.guard_definition.is_some());
        for &index in &conditional.directives[guard_lines..] {
            add_words(graph, SOLUTION, &unit.lines[index].line);
        }
    }
}
