//! Chooses the name of each declaration in the export, where all share one package and one list of
//! imports.
//!
//! A declaration keeps its name unless an earlier one has it, or the name would then mean something
//! else somewhere. A name of the JDK that has become ambiguous is written in full.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::language::jvm::{
    DeclarationId, DeclarationKind, Dialect, Meaning, Reference, SOLUTION, Space, Unit, UnitId,
    Usage, jdk,
};

pub struct Names {
    of_declarations: HashMap<DeclarationId, String>,
    /// The simple names from outside that are written in full wherever their origin is known.
    in_full: HashSet<String>,
}

/// For each simple name that means something outside, its full names. `None` is an unknown one.
type Origins = HashMap<String, BTreeSet<Option<String>>>;

impl Names {
    /// `required` is a class that has to get a certain name.
    pub fn choose(
        usage: &Usage,
        order: &[UnitId],
        required: Option<(DeclarationId, &str)>,
    ) -> Self {
        let origins = origins(usage);
        let mut names = Self { of_declarations: HashMap::new(), in_full: HashSet::new() };
        let hidden = hidden_declarations(usage);
        // The declarations that have been given each name.
        let mut holders: HashMap<String, Vec<DeclarationId>> = HashMap::new();
        if let Some((class, name)) = required {
            names.of_declarations.insert(class, name.to_owned());
            holders.insert(name.to_owned(), vec![class]);
        }
        let libraries = order.iter().filter(|&&unit| unit != SOLUTION);
        for &unit in [SOLUTION].iter().chain(libraries) {
            let mut ids: Vec<DeclarationId> = usage.used_in(unit).map(|(id, _)| *id).collect();
            ids.retain(|id| !names.of_declarations.contains_key(id));
            ids.sort_by_key(|&id| &usage.lookup.declaration(id).name);
            // A file's overloads keep one name between them.
            let declared = |id: &DeclarationId| usage.lookup.declaration(*id);
            for overloads in
                ids.chunk_by(|first, second| declared(first).name == declared(second).name)
            {
                let mut name = declared(&overloads[0]).name.clone();
                let is_taken = overloads.iter().any(|id| {
                    let mut others = holders.get(&name).into_iter().flatten().map(declared);
                    let own = declared(id);
                    let captures = own.kind != DeclarationKind::Function
                        && !own.is_extension
                        && usage.units.len() > 1
                        && origins.get(&name).is_some_and(|it| it.contains(&None));
                    captures
                        || hidden.contains(id)
                        || others.any(|it| (it.kind, &it.signature) == (own.kind, &own.signature))
                });
                if is_taken && !name.is_empty() {
                    name = fresh_name(usage, &name, &holders);
                }
                holders.entry(name.clone()).or_default().extend(overloads);
                names.of_declarations.extend(overloads.iter().map(|&id| (id, name.clone())));
            }
        }
        for (name, known) in &origins {
            if holders.contains_key(name) || is_ambiguous(usage, name, known) {
                names.in_full.insert(name.clone());
            }
        }
        names
    }

    pub fn of(&self, id: DeclarationId) -> &str {
        &self.of_declarations[&id]
    }

    /// Whether an import of just this name from outside would disturb another file.
    pub fn forbids_import_of(&self, name: &str) -> bool {
        self.in_full.contains(name)
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.of_declarations.values().any(|own| own == name)
    }

    /// How `reference`, which is in `unit`, is written in the export, unless it stays as it is.
    pub fn spelling(&self, unit: &Unit, reference: &Reference) -> Option<String> {
        match &reference.meaning {
            Meaning::Declared(ids) if !reference.is_doubtful => Some(self.of(ids[0]).to_owned()),
            Meaning::Member(class, path) => Some(format!("{}.{path}", self.of(*class))),
            Meaning::Outside(Some(full))
                if self.in_full.contains(unit.code.word(reference.tokens.start)) =>
            {
                Some(full.clone())
            }
            _ => None,
        }
    }
}

fn origins(usage: &Usage) -> Origins {
    let mut origins = Origins::new();
    for (&(unit, _), references) in &usage.used {
        let unit = usage.lookup.unit(unit);
        for reference in references {
            if let Meaning::Outside(full) = &reference.meaning {
                let name = unit.code.word(reference.tokens.start).to_owned();
                origins.entry(name).or_default().insert(full.clone());
            }
        }
    }
    origins
}

/// Whether the imports of all the files together could give `name` a meaning beside its `known` ones.
fn is_ambiguous(usage: &Usage, name: &str, known: &BTreeSet<Option<String>>) -> bool {
    if usage.units.len() == 1 {
        return false;
    }
    let mut all = known.clone();
    for unit in usage.units.iter().map(|&id| &usage.lookup.path.units[id]) {
        for import in &unit.imports {
            if import.name() == Some(name) && usage.lookup.path.is_outside(&import.path) {
                all.insert(Some(import.path.clone()));
            } else if import.is_wildcard && jdk::supplies(&import.path, name) {
                all.insert(Some(format!("{}.{name}", import.path)));
            }
        }
    }
    all.len() > 1
}

/// The declarations that are reached by a longer name or an alias where a local name hides their own.
fn hidden_declarations(usage: &Usage) -> HashSet<DeclarationId> {
    let mut hidden = HashSet::new();
    for (&(unit, _), references) in &usage.used {
        let unit = usage.lookup.unit(unit);
        for reference in references {
            let id = match &reference.meaning {
                Meaning::Declared(ids) => ids[0],
                Meaning::Member(class, _) => *class,
                Meaning::Package | Meaning::Outside(_) => continue,
            };
            let (name, at) = (&usage.lookup.declaration(id).name, reference.tokens.start);
            let mut spaces = vec![Space::Type, Space::Value];
            if unit.code.dialect == Dialect::Kotlin {
                spaces.push(Space::Function);
            }
            let is_respelt = unit.code.word(at) != name || reference.tokens.len() > 1;
            if is_respelt && spaces.iter().any(|&space| unit.locals().hides(space, name, at)) {
                hidden.insert(id);
            }
        }
    }
    hidden
}

/// `name` with the least number after it that no file mentions and no declaration has.
fn fresh_name(usage: &Usage, name: &str, holders: &HashMap<String, Vec<DeclarationId>>) -> String {
    let mut number = 2;
    loop {
        let fresh = match name.strip_suffix('`') {
            Some(quoted) => format!("{quoted}{number}`"),
            None => format!("{name}{number}"),
        };
        let is_mentioned = usage.units.iter().any(|&id| usage.lookup.unit(id).mentions(&fresh));
        if !is_mentioned && !holders.contains_key(&fresh) {
            return fresh;
        }
        number += 1;
    }
}
