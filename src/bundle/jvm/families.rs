//! Groups the declarations that must share one name in the export, and tells which groups are
//! better left with the names that they have.

use std::collections::BTreeMap;

use crate::language::jvm::{
    DeclarationId, DeclarationKind, Meaning, SOLUTION, Space, UnitId, Usage,
};

/// The namesakes of one file, with those of other files that some use of the name may mean too.
pub struct Family {
    pub name: String,
    pub members: Vec<DeclarationId>,
    /// Whether a new name might miss some use of it, or be put on something else.
    pub is_pinned: bool,
}

/// The least has the first claim to its name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    hides_its_name: bool,
    is_free_to_rename: bool,
    is_of_library: bool,
    /// The first place of one of its files in the export's order.
    position: Option<usize>,
}

/// The families of all that is used, by their claims to their names.
pub fn families(usage: &Usage, order: &[UnitId]) -> Vec<Family> {
    let mut by_file: BTreeMap<(&str, UnitId), Vec<DeclarationId>> = BTreeMap::new();
    for &id in usage.used.keys() {
        by_file.entry((&usage.lookup.declaration(id).name, id.0)).or_default().push(id);
    }
    let mut groups: Vec<Vec<DeclarationId>> = by_file.into_values().collect();
    let mut doubtful = Vec::new();
    for (_, reference) in usage.references() {
        let Meaning::Declared(overloads) = &reference.meaning else { continue };
        if overloads.len() > 1 {
            let linked =
                groups.extract_if(.., |group| group.iter().any(|it| overloads.contains(it)));
            let joined = linked.flatten().collect();
            groups.push(joined);
        }
        if reference.is_doubtful {
            doubtful.extend(overloads);
        }
    }
    let mut families = Vec::new();
    for members in groups {
        let is_pinned = members.iter().any(|id| doubtful.contains(&id) || is_pinned(usage, *id));
        let name = usage.lookup.declaration(members[0]).name.clone();
        families.push(Family { name, members, is_pinned });
    }
    families.sort_by_cached_key(|family| claim(usage, order, family));
    families
}

fn claim(usage: &Usage, order: &[UnitId], family: &Family) -> Claim {
    let members = &family.members;
    Claim {
        hides_its_name: !members.iter().any(|&id| prints_its_name(usage, id)),
        is_free_to_rename: !family.is_pinned,
        is_of_library: members.iter().all(|id| id.0 != SOLUTION),
        position: order.iter().position(|&unit| members.iter().any(|id| id.0 == unit)),
    }
}

/// Whether it is called without its name, or is an extension that cannot be told from a member.
fn is_pinned(usage: &Usage, id: DeclarationId) -> bool {
    let (unit, declaration) = (usage.lookup.unit(id.0), usage.lookup.declaration(id));
    let name = &declaration.name;
    if name == "main" || declaration.modifier(&unit.code, "operator").is_some() {
        return true;
    }
    if !declaration.is_extension {
        return false;
    }
    // In its own body, the name is often that of the member that it wraps.
    let mut body = declaration.name_token + 1..declaration.tokens.end;
    body.any(|token| unit.code.word(token) == name)
        || usage.units.iter().any(|&other| has_member(usage, other, name))
}

/// Whether a Kotlin file has a function of this name below its top level, or a class's property.
fn has_member(usage: &Usage, id: UnitId, name: &str) -> bool {
    let unit = usage.lookup.unit(id);
    let mut values = unit.locals().declarations(Space::Value, name).iter();
    !unit.locals().declarations(Space::Function, name).is_empty()
        || values.any(|&value| {
            let mut holders = unit.declarations.iter().filter(|it| it.tokens.contains(&value));
            matches!(unit.code.before(value), "val" | "var")
                && holders.any(|holder| holder.kind == DeclarationKind::Class)
        })
}

/// Whether it is a class whose `toString` the compiler writes, with the class's name in it.
pub fn prints_its_name(usage: &Usage, id: DeclarationId) -> bool {
    let (unit, class) = (usage.lookup.unit(id.0), usage.lookup.declaration(id));
    let code = &unit.code;
    let is_generated = code.before(class.name_token) == "record"
        || class.modifier(code, "data").is_some()
        || class.modifier(code, "value").is_some();
    let mut methods = unit.locals().declarations(Space::Function, "toString").iter();
    let has_own = methods.any(|&method| {
        class.tokens.contains(&method)
            && code.brackets_around(method).count() == 1
            && code.word(method + 2) == ")"
    });
    class.kind == DeclarationKind::Class && is_generated && !has_own
}
