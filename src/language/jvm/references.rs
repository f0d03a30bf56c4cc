//! Finds the names in a declaration that mean something outside it.

use std::ops::Range;

use super::declarators::{Space, is_among, is_keyword};
use super::inheritance::Membership;
use super::lexer::{Code, Dialect};
use super::lookup::{ClassId, DeclarationId, Lookup, Meaning, Rival};
use super::mention::Mention;
use super::source_path::UnitId;

pub struct Reference {
    /// One name, or a qualified name up to the declaration that it means.
    pub tokens: Range<usize>,
    pub meaning: Meaning,
    /// Whether the name may also be a member of some class, and so may not mean that at all.
    pub is_doubtful: bool,
    /// Whether it is a Kotlin name after a value or a type, which only an extension can be.
    pub has_receiver: bool,
    pub rival: Option<Rival>,
}

/// The references of a declaration, among them its own name.
pub fn references(lookup: &mut Lookup, id: DeclarationId) -> Vec<Reference> {
    let unit = lookup.unit(id.0);
    let (code, declaration) = (&unit.code, &unit.declarations[id.1]);
    if code.dialect == Dialect::Java {
        for (&body, _) in unit.classes().range(declaration.tokens.clone()) {
            lookup.ancestors(ClassId { unit: id.0, body });
        }
    }
    let mut found: Vec<Reference> = Vec::new();
    for index in declaration.tokens.clone() {
        let is_covered = found.last().is_some_and(|last| index < last.tokens.end);
        if is_covered || !code.is_name(index) || is_keyword(code.word(index)) {
            continue;
        }
        let is_constructor = code.dialect == Dialect::Java
            && code.word(index) == declaration.name
            && matches!(code.word(index + 1), "(" | "{")
            && code.tokens[index].around.is_some_and(|body| code.tokens[body].around.is_none())
            && is_among(code.before(index), "{ } ; > ) public protected private");
        if (index == declaration.name_token && !declaration.name.is_empty()) || is_constructor {
            found.push(simple_reference(index, Meaning::Declared(vec![id])));
        } else if !unit.locals().is_declared_at(index) {
            found.extend(match code.dialect {
                Dialect::Java => in_java(lookup, id.0, index),
                Dialect::Kotlin => in_kotlin(lookup, id.0, index),
            });
        }
    }
    found
}

fn simple_reference(index: usize, meaning: Meaning) -> Reference {
    Reference {
        tokens: index..index + 1,
        meaning,
        is_doubtful: false,
        has_receiver: false,
        rival: None,
    }
}

/// The reference that a name such as `graphs.Tree` at `index` makes, if it starts with a package.
fn qualified_reference(lookup: &mut Lookup, user: UnitId, index: usize) -> Option<Reference> {
    let unit = lookup.unit(user);
    let parts = unit.code.dotted_name(index);
    if parts.len() < 2 || !lookup.path.may_start_package(parts[0]) {
        return None;
    }
    let (count, ids) = lookup.qualified(user, &parts)?;
    let tokens = index..index + 2 * count - 1;
    Some(Reference { tokens, ..simple_reference(index, Meaning::Declared(ids)) })
}

fn in_java(lookup: &mut Lookup, user: UnitId, index: usize) -> Option<Reference> {
    let unit = lookup.unit(user);
    let code = &unit.code;
    let (before, name) = (code.before(index), code.word(index));
    if matches!(before, "." | "::") || (before == "new" && code.before(index - 1) == ".") {
        return None;
    }
    for &space in java_spaces(code, index) {
        if unit.locals().hides(space, name, index) {
            return None;
        }
        let membership = lookup.membership(user, index, space);
        let (meaning, mut rival) = match (&membership, space) {
            (Membership::Yes, _) => return None,
            (_, Space::Function) => lookup.static_method(user, index),
            _ => (lookup.simple(user, space, name), None),
        };
        // Classes and constants are named with capitals, and those of the JDK are seldom inherited.
        if let Membership::Unknown(ancestor) = membership
            && name.starts_with(char::is_lowercase)
        {
            rival = Some(Rival::Inherited(ancestor));
        }
        if is_label_of_enum(lookup, code, index, &meaning) {
            return None;
        }
        if meaning != Meaning::Outside(None) {
            return Some(Reference { rival, ..simple_reference(index, meaning) });
        }
    }
    let unknown = simple_reference(index, Meaning::Outside(None));
    Some(qualified_reference(lookup, user, index).unwrap_or(unknown))
}

/// The spaces that the Java name at `index` may belong to, in the order in which they are searched.
fn java_spaces(code: &Code, index: usize) -> &'static [Space] {
    let next = code.word(index + 1);
    let is_before_name = code.is_name(index + 1) && next != "instanceof";
    let is_array_type = next == "[" && code.word(index + 2) == "]";
    if is_among(code.before(index), "new @ extends implements") && next != "." {
        &[Space::Type]
    } else if next == "(" {
        &[Space::Function]
    } else if is_before_name || is_array_type {
        &[Space::Type]
    } else if is_among(next, ". :: < > , ) { ; & | ... ?") {
        &[Space::Value, Space::Type]
    } else {
        &[Space::Value]
    }
}

/// Whether the name at `index` is an enum's constant in a `case`, which must not be qualified.
fn is_label_of_enum(lookup: &Lookup, code: &Code, index: usize, meaning: &Meaning) -> bool {
    let Meaning::Member(class, path) = meaning else { return false };
    let mut first = index;
    while code.before(first) == "," && first >= 2 {
        first -= 2;
    }
    if code.before(first) != "case" {
        return false;
    }
    let owner = path.rsplit('.').nth(1).unwrap_or(&lookup.declaration(*class).name);
    let library = lookup.unit(class.0);
    let mut tokens = lookup.declaration(*class).tokens.clone();
    tokens.any(|it| library.code.before(it) == "enum" && library.code.word(it) == owner)
}

fn in_kotlin(lookup: &mut Lookup, user: UnitId, index: usize) -> Option<Reference> {
    let unit = lookup.unit(user);
    let (code, locals) = (&unit.code, unit.locals());
    let (before, name, next) = (code.before(index), code.word(index), code.word(index + 1));
    let is_named_argument = matches!(before, "(" | ",") && next == "=";
    if is_named_argument {
        return None;
    }
    let mention = Mention::at(code, index);
    let has_receiver = mention.has_receiver;
    let is_local_value = !has_receiver && locals.hides(Space::Value, name, index);
    let is_local_type = !has_receiver && locals.hides(Space::Type, name, index);
    if is_local_type || (is_local_value && !mention.is_call) {
        return None;
    }
    let is_local_function = !has_receiver && mention.fits_local_function(&unit);
    let mut meaning = lookup.simple(user, Space::Value, name);
    if let Meaning::Declared(visible) = meaning {
        let overloads = lookup.overloads(user, &mention, visible);
        if !overloads.is_empty() {
            let is_doubtful = is_local_function || is_local_value;
            let reference = simple_reference(index, Meaning::Declared(overloads));
            return Some(Reference { is_doubtful, has_receiver, ..reference });
        }
        meaning = Meaning::Outside(None);
    }
    if has_receiver {
        return Some(Reference { has_receiver, ..simple_reference(index, Meaning::Outside(None)) });
    }
    if is_local_function {
        return None;
    }
    Some(qualified_reference(lookup, user, index).unwrap_or(simple_reference(index, meaning)))
}
