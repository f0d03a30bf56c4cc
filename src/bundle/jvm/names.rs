//! Chooses the name of each declaration in the export, where all share one package and one list of
//! imports.
//!
//! A declaration keeps its name unless one with a better claim has it, or the name would then mean
//! something else somewhere. A name of the JDK that has become ambiguous is written in full.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::captures::{Use, uses_by_name};
use super::families::{Family, families};
use crate::language::jvm::{
    DeclarationId, Dialect, Meaning, Reference, Space, Unit, UnitId, Usage, jdk,
};

pub struct Names {
    dialect: Dialect,
    of_declarations: HashMap<DeclarationId, String>,
    /// The simple names from outside that are written in full wherever their origin is known.
    in_full: HashSet<String>,
}

/// What becomes of a Kotlin function that might capture calls which could not see it.
#[derive(Clone, Copy, PartialEq)]
pub enum Captors {
    Rename,
    Keep,
}

/// For each simple name that means something outside, its full names. `None` is an unknown one.
type Origins = HashMap<String, BTreeSet<Option<String>>>;

/// What decides whether a family can keep its name.
struct Chooser<'a> {
    usage: &'a Usage,
    captors: Captors,
    origins: Origins,
    hidden: HashSet<DeclarationId>,
    uses: HashMap<String, Vec<Use<'a>>>,
    /// The declarations that have been given each name.
    holders: HashMap<String, Vec<DeclarationId>>,
}

impl Chooser<'_> {
    /// Gives a family its own name if it can keep that, and otherwise a new one.
    fn name(&mut self, family: &Family) {
        let may_avoid_captures = self.captors == Captors::Rename && !family.is_pinned;
        let must_change = family.members.iter().any(|&id| self.clashes(id))
            || (may_avoid_captures && self.changes_a_call(family));
        let mut name = family.name.clone();
        if must_change && !name.is_empty() {
            name = fresh_name(self.usage, &name, &self.holders);
        }
        self.holders.entry(name).or_default().extend(&family.members);
    }

    fn holders_of(&self, name: &str) -> &[DeclarationId] {
        self.holders.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a declaration could not be compiled or reached under its name, or would hide
    /// something that cannot be written in full.
    fn clashes(&self, id: DeclarationId) -> bool {
        let lookup = &self.usage.lookup;
        let own = lookup.declaration(id);
        let mut holders = self.holders_of(&own.name).iter().map(|&it| lookup.declaration(it));
        let is_taken = holders.any(|it| it.kind == own.kind && it.signature == own.signature);
        let hides_unknown = !own.can_be_overloaded()
            && self.usage.units.len() > 1
            && self.origins.get(&own.name).is_some_and(|origins| origins.contains(&None));
        is_taken || hides_unknown || self.hidden.contains(&id)
    }

    /// Whether some Kotlin call might go elsewhere if the family kept its name.
    fn changes_a_call(&self, family: &Family) -> bool {
        let holders = self.holders_of(&family.name);
        for found in self.uses.get(&family.name).into_iter().flatten() {
            let meant = found.overloads().first();
            let is_of_family = meant.is_some_and(|id| family.members.contains(id));
            if is_of_family && found.is_hidden_by_import(self.usage, &family.name) {
                return true;
            }
            let captors = if is_of_family {
                holders
            } else if meant.is_none_or(|id| holders.contains(id)) {
                &family.members
            } else {
                // It is of a family that has been renamed, or whose turn is yet to come.
                continue;
            };
            if captors.iter().any(|&captor| found.may_be_captured_by(self.usage, captor)) {
                return true;
            }
        }
        false
    }

    fn finish(self) -> Names {
        let dialect = self.usage.lookup.path.dialect();
        let mut names = Names { dialect, of_declarations: HashMap::new(), in_full: HashSet::new() };
        for (name, known) in &self.origins {
            if self.holders.contains_key(name) || is_ambiguous(self.usage, name, known) {
                names.in_full.insert(name.clone());
            }
        }
        for (name, holders) in self.holders {
            names.of_declarations.extend(holders.into_iter().map(|id| (id, name.clone())));
        }
        names
    }
}

impl Names {
    /// `required` is a class that has to get a certain name.
    pub fn choose(
        usage: &Usage,
        order: &[UnitId],
        required: Option<(DeclarationId, &str)>,
        captors: Captors,
    ) -> Self {
        let mut chooser = Chooser {
            usage,
            captors,
            origins: origins(usage),
            hidden: hidden_declarations(usage),
            uses: uses_by_name(usage),
            holders: HashMap::new(),
        };
        let mut families = families(usage, order);
        if let Some((class, name)) = required {
            chooser.holders.insert(name.to_owned(), vec![class]);
            for family in &mut families {
                family.members.retain(|&member| member != class);
            }
            families.retain(|family| !family.members.is_empty());
        }
        for family in &families {
            chooser.name(family);
        }
        chooser.finish()
    }

    pub fn of(&self, id: DeclarationId) -> &str {
        &self.of_declarations[&id]
    }

    /// Whether an import of just this name from outside is left out, as it would disturb another file.
    pub fn drops_import_of(&self, name: &str) -> bool {
        // Kotlin's functions cannot be written in full, and may be overloaded.
        if self.dialect == Dialect::Kotlin && !name.starts_with(char::is_uppercase) {
            return false;
        }
        self.in_full.contains(name) || self.of_declarations.values().any(|own| own == name)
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
            if let Meaning::Outside(full) = &reference.meaning
                && !reference.has_receiver
            {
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
    let is_kotlin = usage.lookup.path.dialect() == Dialect::Kotlin;
    let heeds_wildcards = !(is_kotlin && jdk::is_kotlin_built_in(name));
    for unit in usage.units.iter().map(|&id| &usage.lookup.path.units[id]) {
        for import in &unit.imports {
            if import.name() == Some(name) && usage.lookup.path.is_outside(&import.path) {
                all.insert(Some(import.path.clone()));
            } else if heeds_wildcards && import.is_wildcard && jdk::supplies(&import.path, name) {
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
