//! Keeps Java's package-private members from the classes of other packages, although the export
//! has only one package.
//!
//! Such a member would otherwise be overridden, be inherited, or compete with its overloads. It is
//! made private if its package does not need it, and gets a warning if it does.

use std::collections::BTreeSet;
use std::ops::Range;

use super::place::Place;
use crate::language::jvm::{
    Access, ClassId, Dialect, Member, Parameters, Space, Unit, UnitId, Usage, argument_count,
    scope_of,
};

#[derive(Default)]
pub struct Privacy {
    /// The tokens before which `private` is written, with their files.
    pub made_private: BTreeSet<(UnitId, usize)>,
    pub warnings: Vec<String>,
}

impl Privacy {
    pub fn of(usage: &Usage) -> Self {
        let mut privacy = Self::default();
        if usage.lookup.path.dialect() == Dialect::Kotlin {
            return privacy;
        }
        let classes = used_classes(usage);
        for &class in &classes {
            let unit = usage.lookup.unit(class.unit);
            let mut heirs = classes.clone();
            heirs.retain(|&heir| usage.lookup.known_ancestors(heir).contains(&class));
            for member in &unit.classes()[&class.body].members {
                if member.access == Access::Package {
                    privacy.protect(usage, class, member, &heirs);
                }
            }
        }
        privacy
    }

    fn protect(&mut self, usage: &Usage, class: ClassId, member: &Member, heirs: &[ClassId]) {
        let own = Place { unit: class.unit, token: member.name };
        let in_heir = heirs.iter().find_map(|&heir| use_in_heir(usage, own, member.space, heir));
        let Some(stranger) = in_heir.or_else(|| call_of_overload(usage, class, member)) else {
            return;
        };
        if can_be_private(usage, class, member, heirs) {
            self.made_private.insert((class.unit, member.start));
            return;
        }
        self.warnings.push(format!(
            "{}: `{}` may override or mean the package-private one at {} in the export, which has \
             only one package; rename one of them",
            stranger.location(usage),
            own.word(usage),
            own.location(usage)
        ));
    }
}

fn used_classes(usage: &Usage) -> Vec<ClassId> {
    let mut classes = Vec::new();
    for &id in usage.used.keys() {
        let unit = usage.lookup.unit(id.0);
        let inside = unit.classes().range(unit.declarations[id.1].tokens.clone());
        classes.extend(inside.map(|(&body, _)| ClassId { unit: id.0, body }));
    }
    classes
}

/// The tokens in a range that are `name`, as a method or as anything else according to `space`.
fn mentions(unit: &Unit, tokens: Range<usize>, space: Space, name: &str) -> Vec<usize> {
    let code = &unit.code;
    let mut found: Vec<usize> = tokens.filter(|&token| code.word(token) == name).collect();
    found.retain(|&token| {
        let is_method = code.before(token) == "::"
            || (code.word(token + 1) == "(" && code.before(token) != "new");
        is_method == (space == Space::Function)
    });
    found
}

/// Where a subclass in another package has the name of the member at `own`, and would now get that.
fn use_in_heir(usage: &Usage, own: Place, space: Space, heir: ClassId) -> Option<Place> {
    let (home, unit) = (usage.lookup.unit(own.unit), usage.lookup.unit(heir.unit));
    if home.package == unit.package {
        return None;
    }
    let (code, name) = (&unit.code, home.code.word(own.token));
    let body = heir.body..code.tokens[heir.body].last;
    let mut found = mentions(&unit, body.clone(), space, name);
    found.retain(|&it| code.before(it) != "." || matches!(code.before(it - 1), "this" | "super"));
    // A variable or a class that the subclass declares hides an inherited one.
    if space != Space::Function {
        let declared = unit.locals().declarations(space, name);
        for &local in declared.iter().filter(|local| body.contains(local)) {
            let scope = scope_of(code, local).unwrap_or_default();
            found.retain(|token| !scope.contains(token));
        }
    }
    found.first().map(|&token| Place { unit: heir.unit, token })
}

/// Where a file of another package calls a method that has this package-private overload.
fn call_of_overload(usage: &Usage, class: ClassId, method: &Member) -> Option<Place> {
    let home = usage.lookup.unit(class.unit);
    let name = home.code.word(method.name);
    let mut overloads = Vec::new();
    for other in &home.classes()[&class.body].members {
        let is_namesake = other.space == Space::Function && home.code.word(other.name) == name;
        if method.space == Space::Function && is_namesake && other.access == Access::Open {
            overloads.push(Parameters::of(&home.code, other.name));
        }
    }
    if overloads.is_empty() {
        return None;
    }
    let parameters = Parameters::of(&home.code, method.name);
    for &id in usage.used.keys() {
        let unit = usage.lookup.unit(id.0);
        if unit.package == home.package {
            continue;
        }
        for token in mentions(&unit, unit.declarations[id.1].tokens.clone(), method.space, name) {
            let count = argument_count(&unit.code, token);
            if parameters.accept(count) && overloads.iter().any(|it| it.accept(count)) {
                return Some(Place { unit: id.0, token });
            }
        }
    }
    None
}

/// Whether only its own top-level class uses the member, and no subclass in its package needs it.
fn can_be_private(usage: &Usage, class: ClassId, member: &Member, heirs: &[ClassId]) -> bool {
    let home = usage.lookup.unit(class.unit);
    let members = &home.classes()[&class.body].members;
    let declared_together = members.iter().filter(|other| other.start == member.start);
    for name in declared_together.map(|other| home.code.word(other.name)) {
        for &id in usage.used.keys() {
            let unit = usage.lookup.unit(id.0);
            let tokens = unit.declarations[id.1].tokens.clone();
            let is_own = id.0 == class.unit && tokens.contains(&class.body);
            let has_heir = heirs.iter().any(|it| it.unit == id.0 && tokens.contains(&it.body));
            let may_need_it = unit.package == home.package && (!is_own || has_heir);
            if may_need_it && !mentions(&unit, tokens, member.space, name).is_empty() {
                return false;
            }
        }
    }
    !member.is_abstract
}
