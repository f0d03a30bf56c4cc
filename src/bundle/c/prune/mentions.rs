//! Finds the names in the code of each file that may refer to a declaration in another.

use std::collections::HashSet;

use super::code::Code;
use super::head::Form;
use super::liveness::{Graph, Lookup, Mention, innermost};
use super::locals::LocalFinder;
use super::outline::{Declaration, Outline};
use super::words::BUILT_IN_TYPES;
use crate::bundle::c::macros::Macro;
use crate::bundle::c::unit::Unit;

/// Notes the namespaces whose names can be used without saying whose they are.
pub fn add_used_namespaces<'a>(graph: &mut Graph<'a>, code: &Code<'a>) {
    for position in (0..code.len()).filter(|&position| code.text(position) == "namespace") {
        let is_alias = code.text(position + 2) == "=";
        if is_alias || code.text_before(position, 1) == "using" {
            let end = (position..code.len()).find(|&end| code.text(end) == ";");
            graph.used_namespaces.insert(code.text_before(end.unwrap_or(0), 1));
        }
    }
}

pub fn add_to<'a>(
    graph: &mut Graph<'a>,
    unit: &'a Unit,
    code: &Code<'a>,
    outline: &'a Outline<'a>,
) {
    for (token, place) in code.tokens(0..code.len()).iter().zip(&code.places) {
        if token.is_word() {
            graph.needs[place.file].words.insert(token.text);
        }
    }
    let finder =
        LocalFinder { code, types: type_names(code, outline), macros: doubtful_macros(unit) };
    let own_classes = classes_by_place(code, outline);
    for declaration in &outline.declarations {
        let Declaration { range, scope, .. } = declaration;
        let own_name = name_of_new_function(code, declaration);
        let locals = finder.local_names(range.clone());
        for position in range.clone() {
            if !code.is_name(position) || locals.contains(&position) || is_member(code, position) {
                continue;
            }
            if own_name == Some(position) {
                continue;
            }
            let (name, file) = (code.text(position), code.places[position].file);
            let mut lookup = lookup_at(graph, code, position, scope);
            // A class hides its namesakes in the namespaces around it.
            let is_bare = code.text_before(position, 1) != "::";
            if is_bare && !scope.is_empty() && own_classes.contains(&(file, innermost(scope), name))
            {
                lookup = Lookup::In(innermost(scope));
            }
            graph.needs[file].mentions.insert(Mention { name, lookup });
        }
    }
}

/// The position of the name of a function that does not depend on any namesake. A specialisation or
/// an instantiation does depend on its template.
fn name_of_new_function(code: &Code, declaration: &Declaration) -> Option<usize> {
    let Declaration { head, range, .. } = declaration;
    let refers_to_template = match [0, 1, 2].map(|offset| code.text(range.start + offset)) {
        ["template", "<", next] => next == ">",
        ["template", ..] | ["extern", "template", _] => true,
        _ => false,
    };
    let is_deduction_guide = head.prefix.is_empty();
    if head.form != Form::Function || head.is_qualified || refers_to_template || is_deduction_guide
    {
        return None;
    }
    head.names.first().copied()
}

/// How the name at `position` is looked up, in code that lies in `scope`.
pub fn lookup_at<'a>(
    graph: &Graph,
    code: &Code<'a>,
    position: usize,
    scope: &'a [&'a str],
) -> Lookup<'a> {
    if code.text_before(position, 1) != "::" {
        return Lookup::From(scope);
    }
    let qualifier = code.text_before(position, 2);
    if graph.closed_namespaces.contains(qualifier) {
        return Lookup::In(qualifier);
    }
    Lookup::Anywhere
}

/// Whether the name at `position` follows a `.` or a `->`, and so means a member.
fn is_member(code: &Code, position: usize) -> bool {
    if code.text(position + 1) == "::" {
        return false;
    }
    match code.text_before(position, 1) {
        "." => true,
        // After a function's parameters, the arrow leads to a type.
        "->" => !matches!(
            code.text_before(position, 2),
            ")" | "]" | "}" | "&" | "&&" | "const" | "constexpr" | "mutable" | "noexcept"
        ),
        _ => false,
    }
}

/// The names that are declared as classes or aliases, and never as anything else.
fn type_names<'a>(code: &Code<'a>, outline: &Outline) -> HashSet<&'a str> {
    let (mut types, mut values) = (HashSet::new(), HashSet::new());
    for Declaration { head, .. } in &outline.declarations {
        for (index, &position) in head.names.iter().enumerate() {
            // The further names of an enumeration are values, and `using a::b` may name anything.
            let is_type = matches!(head.form, Form::Class | Form::Alias)
                && index == 0
                && !matches!(code.text_before(position, 1), "::" | "{");
            let names = if is_type { &mut types } else { &mut values };
            names.insert(code.text(position));
        }
    }
    &types - &values
}

/// The macros that stand for anything but a built-in type.
fn doubtful_macros(unit: &Unit) -> HashSet<&str> {
    let mut names = HashSet::new();
    for definition in unit.lines.iter().filter_map(|line| Macro::of_line(&line.line)) {
        let body = &definition.body;
        if body.is_empty() || !body.iter().all(|token| BUILT_IN_TYPES.contains(token.text)) {
            names.insert(definition.name);
        }
    }
    names
}

/// The file, the namespace and the name of each class.
fn classes_by_place<'a>(
    code: &Code<'a>,
    outline: &Outline<'a>,
) -> HashSet<(usize, &'a str, &'a str)> {
    let mut classes = HashSet::new();
    for Declaration { head, file, scope, .. } in &outline.declarations {
        if head.form == Form::Class
            && let Some(&name) = head.names.first()
        {
            classes.insert((*file, innermost(scope), code.text(name)));
        }
    }
    classes
}
