//! Warns of the names that may mean or print something else in the export than in the sources.

use std::collections::{BTreeMap, HashSet};

use super::captures::{Use, uses_by_name};
use super::families::prints_its_name;
use super::names::Names;
use super::place::Place;
use crate::language::jvm::{
    DeclarationId, Import, Meaning, Rival, Unit, Usage, is_among, jdk, signs_of_operator,
};
use crate::text;

/// The functions that are the same in `java.lang.Math` and in `kotlin.math`.
const SAME_IN_BOTH_MATHS: &str = "abs ceil cos exp floor hypot max min sin sqrt tan";
/// How the names of the types end for which the standard library has operators as extensions.
const CONTAINERS: [&str; 7] = ["Array", "List", "Set", "Map", "Collection", "Iterable", "Sequence"];

#[derive(Default)]
pub struct Doubts {
    pub warnings: Vec<String>,
    /// What is wrong only if the export does not compile.
    pub hints: Vec<String>,
}

impl Doubts {
    pub fn of(usage: &Usage, names: &Names) -> Self {
        let mut doubts = Self::default();
        doubts.note_rivals(usage, names);
        for &id in usage.used.keys() {
            doubts.warnings.extend(printed_name(usage, names, id));
            doubts.warnings.extend(unseen_operator(usage, id));
        }
        for (name, uses) in BTreeMap::from_iter(uses_by_name(usage)) {
            let mut namesakes = Vec::from_iter(usage.used.keys().copied());
            namesakes.retain(|&id| usage.lookup.declaration(id).name == name);
            for found in &uses {
                if let Some(change) = changed_call(usage, names, found, &namesakes) {
                    let (location, word) = (found.place.location(usage), found.place.word(usage));
                    doubts.warnings.push(format!("{location}: in the export, `{word}` {change}"));
                    break;
                }
            }
        }
        doubts
    }

    /// Notes the first use in each file of each Java name whose class was chosen without proof.
    fn note_rivals(&mut self, usage: &Usage, names: &Names) {
        let mut seen = HashSet::new();
        for (unit, reference) in usage.references() {
            let Some(rival) = &reference.rival else { continue };
            let place = Place { unit, token: reference.tokens.start };
            let chosen = match (names.spelling(&usage.lookup.unit(unit), reference), rival) {
                (Some(spelling), _) => spelling,
                (None, Rival::Inherited(_)) => continue,
                (None, _) => match &reference.meaning {
                    Meaning::Outside(Some(full)) if usage.units.len() > 1 => full.clone(),
                    _ => continue,
                },
            };
            let (list, other) = match rival {
                Rival::Import(method) => (&mut self.warnings, format!("`{method}`")),
                Rival::Fallback(method) => (&mut self.hints, format!("`{method}`")),
                Rival::Inherited(class) => (&mut self.warnings, format!("a member of `{class}`")),
            };
            if seen.insert((unit, chosen.clone(), other.clone())) {
                list.push(format!(
                    "{}: the export takes `{}` for `{}`, but it may be {}; write its class or \
                     `this` before it",
                    place.location(usage),
                    place.word(usage),
                    text::visible(&chosen),
                    text::visible(&other)
                ));
            }
        }
    }
}

fn printed_name(usage: &Usage, names: &Names, id: DeclarationId) -> Option<String> {
    if names.of(id) == usage.lookup.declaration(id).name || !prints_its_name(usage, id) {
        return None;
    }
    let place = Place::of(usage, id);
    Some(format!(
        "{}: `{}` is called `{}` in the export, and prints that name; rename it, or give it a \
         `toString` of its own",
        place.location(usage),
        place.word(usage),
        text::visible(names.of(id))
    ))
}

/// The warning about a Kotlin operator on a standard container, if a file that could not see it has
/// its symbol. An operator cannot be renamed.
fn unseen_operator(usage: &Usage, id: DeclarationId) -> Option<String> {
    let (home, operator) = (usage.lookup.unit(id.0), usage.lookup.declaration(id));
    operator.modifier(&home.code, "operator")?;
    let receiver = operator.receiver(&home.code);
    let receiver = receiver.split('<').next().unwrap_or_default();
    if !CONTAINERS.iter().any(|container| receiver.ends_with(container)) {
        return None;
    }
    for &user in usage.used.keys().filter(|user| !usage.lookup.sees_operator(user.0, id)) {
        let unit = usage.lookup.unit(user.0);
        let signs = signs_of_operator(&operator.name);
        let mut tokens = unit.declarations[user.1].tokens.clone();
        if let Some(token) = tokens.find(|&token| signs.contains(&unit.code.word(token))) {
            return Some(format!(
                "{}: in the export, this operator may also apply where it could not be seen, as at \
                 {}; make it a function with a name of its own",
                Place::of(usage, id).location(usage),
                Place { unit: user.0, token }.location(usage)
            ));
        }
    }
    None
}

/// What else a use of a Kotlin name may mean in the export, as the end of a warning.
fn changed_call(
    usage: &Usage,
    names: &Names,
    found: &Use,
    namesakes: &[DeclarationId],
) -> Option<String> {
    let unit = usage.lookup.unit(found.place.unit);
    let spelling = names.spelling(&unit, found.reference);
    let spelling = spelling.as_deref().unwrap_or(unit.code.word(found.place.token));
    if let Some(&meant) = found.overloads().first()
        && names.of(meant) != spelling
    {
        return Some(format!(
            "is taken for a local name or a member, but it may be the one at {}; rename one of them",
            Place::of(usage, meant).location(usage)
        ));
    }
    let mut rivals = namesakes.iter().copied().filter(|&id| names.of(id) == spelling);
    let rival = rivals.find(|&id| found.may_be_captured_by(usage, id));
    let rival = rival.or_else(|| usage.lookup.outranked(found.place.unit, found.overloads()));
    if let Some(rival) = rival {
        return Some(format!(
            "may mean the one at {} where it did not before; rename one of them",
            Place::of(usage, rival).location(usage)
        ));
    }
    let import = capturing_import(usage, names, found, spelling)?;
    Some(format!(
        "may mean what is imported at {}; import it there under another name, with `as`",
        import.location(usage)
    ))
}

/// Another file's import that brings in a function or a property called `name`, which the file of
/// this use does not import.
fn capturing_import(usage: &Usage, names: &Names, found: &Use, name: &str) -> Option<Place> {
    let is_declared = !found.overloads().is_empty();
    if (found.reference.has_receiver && !is_declared) || names.drops_import_of(name) {
        return None;
    }
    let own = usage.lookup.unit(found.place.unit);
    for &other in usage.units.iter().filter(|&&other| other != found.place.unit) {
        let unit = usage.lookup.unit(other);
        for (import, meaning) in unit.imports.iter().zip(usage.imports_of(other)) {
            let is_kept = matches!(meaning, Meaning::Outside(_) | Meaning::Member(..));
            let is_wildcard_for_it = import.is_wildcard
                && !is_declared
                && name.starts_with(char::is_lowercase)
                && jdk::supplies(&import.path, name);
            let brings_name = import.name() == Some(name) || is_wildcard_for_it;
            if is_kept && brings_name && !imports_too(&own, import, name) {
                return Some(Place { unit: other, token: import.tokens.start });
            }
        }
    }
    None
}

/// Whether `unit` gets the same `name` that `import` of another file brings in.
fn imports_too(unit: &Unit, import: &Import, name: &str) -> bool {
    let wanted = origin(import, name);
    let mut own = unit.imports.iter().filter(|it| it.name().is_none_or(|own| own == name));
    own.any(|it| origin(it, name) == wanted)
}

/// The full name of the `name` that `import` brings in.
fn origin(import: &Import, name: &str) -> String {
    let full =
        if import.is_wildcard { format!("{}.{name}", import.path) } else { import.path.clone() };
    if is_among(name, SAME_IN_BOTH_MATHS) {
        return full.replace("java.lang.Math", "kotlin.math");
    }
    full
}
