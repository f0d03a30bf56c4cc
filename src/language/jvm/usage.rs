//! Finds all the declarations that a solution uses, directly or through others.
//!
//! It is a search of the graph of references, which reads each declaration once.

use std::collections::{BTreeMap, BTreeSet};

use super::declarations::DeclarationKind;
use super::declarators::{Space, is_among};
use super::lexer::Dialect;
use super::lookup::{DeclarationId, Lookup, Meaning};
use super::references::{Reference, references};
use super::source_path::{Places, SOLUTION, SourcePath, UnitId};
use super::unit::Unit;

/// Kotlin's operator functions, after the token that calls them without their names.
const OPERATORS: [(&str, &str); 13] = [
    ("+", "plus unaryPlus inc plusAssign"),
    ("-", "minus unaryMinus dec minusAssign"),
    ("*", "times timesAssign"),
    ("/", "div divAssign"),
    ("%", "rem remAssign"),
    ("!", "not"),
    ("<", "compareTo"),
    (">", "compareTo"),
    ("..", "rangeTo rangeUntil"),
    ("[", "get set"),
    ("in", "contains iterator next hasNext"),
    ("by", "getValue setValue provideDelegate"),
    (
        "(",
        "invoke component1 component2 component3 component4 component5 component6 component7 component8",
    ),
];

/// How much of a file is used once a part of it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// All of it, as a compiler needs.
    File,
    Declaration,
}

pub struct Usage {
    pub lookup: Lookup,
    /// The declarations that are used, with their references. All of the solution's are.
    pub used: BTreeMap<DeclarationId, Vec<Reference>>,
    /// The files that hold them.
    pub units: BTreeSet<UnitId>,
}

impl Usage {
    pub fn of(solution: Unit, places: Places, grain: Grain) -> Self {
        let lookup = Lookup::new(SourcePath::new(solution, places));
        if lookup.path.dialect() == Dialect::Java {
            return Self::search(lookup, grain);
        }
        // A Kotlin file that joins the build brings its overloads, which may use further files.
        let mut usage = Self::search(lookup, Grain::File);
        while !usage.units.is_subset(&usage.lookup.built_together) {
            usage.lookup.built_together.extend(&usage.units);
            usage = Self::search(usage.lookup, Grain::File);
        }
        if grain == Grain::File { usage } else { Self::search(usage.lookup, grain) }
    }

    fn search(lookup: Lookup, grain: Grain) -> Self {
        let mut usage = Self { lookup, used: BTreeMap::new(), units: BTreeSet::new() };
        let mut operators = BTreeSet::new();
        let mut unread = usage.enter(SOLUTION, grain, &mut operators);
        while let Some(id) = unread.pop() {
            if !usage.used.contains_key(&id) {
                if !usage.units.contains(&id.0) {
                    unread.extend(usage.enter(id.0, grain, &mut operators));
                }
                let references = references(&mut usage.lookup, id);
                unread.extend(references.iter().flat_map(|it| declarations_of(&it.meaning)));
                usage.used.insert(id, references);
            }
            if unread.is_empty() {
                unread.extend(operators.extract_if(.., |&operator| usage.may_apply(operator)));
            }
        }
        usage
    }

    /// Notes that a file is used, and returns the declarations that are used for that alone.
    fn enter(
        &mut self,
        id: UnitId,
        grain: Grain,
        operators: &mut BTreeSet<DeclarationId>,
    ) -> Vec<DeclarationId> {
        self.units.insert(id);
        let unit = self.lookup.unit(id);
        let is_kotlin = unit.code.dialect == Dialect::Kotlin;
        let mut used = Vec::new();
        if id == SOLUTION || grain == Grain::File {
            used.extend((0..unit.declarations.len()).map(|index| (id, index)));
        }
        for import in self.lookup.imports(id).iter() {
            // A Kotlin export still imports the members of objects, so it needs those objects.
            if grain == Grain::File || (is_kotlin && matches!(import, Meaning::Member(..))) {
                used.extend(declarations_of(import));
            }
        }
        for (_, names) in OPERATORS.iter().filter(|(token, _)| is_kotlin && unit.mentions(token)) {
            for name in names.split(' ') {
                operators.extend(declarations_of(&self.lookup.simple(id, Space::Value, name)));
            }
        }
        used
    }

    /// Whether a function is an operator, and all of the user's classes that it takes are used.
    fn may_apply(&mut self, id: DeclarationId) -> bool {
        let unit = self.lookup.unit(id.0);
        let function = &unit.declarations[id.1];
        for word in &function.signature {
            for class in declarations_of(&self.lookup.simple(id.0, Space::Value, word)) {
                let is_class = self.lookup.declaration(class).kind == DeclarationKind::Class;
                let is_alias = self
                    .lookup
                    .declaration(class)
                    .modifier(&self.lookup.unit(class.0).code, "typealias")
                    .is_some();
                if is_class && !is_alias && !self.used.contains_key(&class) {
                    return false;
                }
            }
        }
        function.modifier(&unit.code, "operator").is_some()
    }

    /// The files that are used, each after those that it uses unless they use it too. The solution's
    /// is the last.
    pub fn units_in_order(&self) -> Vec<UnitId> {
        let mut order = Vec::new();
        let mut seen = BTreeSet::from([SOLUTION]);
        let mut starts = Vec::from_iter(self.units.iter().copied());
        starts.sort_by_cached_key(|&id| {
            let unit = self.lookup.unit(id);
            (unit.package.clone(), unit.path.file_name().map(ToOwned::to_owned))
        });
        for id in starts {
            self.visit(id, &mut seen, &mut order);
        }
        order.push(SOLUTION);
        order
    }

    fn visit(&self, id: UnitId, seen: &mut BTreeSet<UnitId>, order: &mut Vec<UnitId>) {
        if !seen.insert(id) {
            return;
        }
        for (_, references) in self.used_in(id) {
            for (unit, _) in references.iter().flat_map(|it| declarations_of(&it.meaning)) {
                self.visit(unit, seen, order);
            }
        }
        order.push(id);
    }

    /// What each import of a file that is used means.
    pub fn imports_of(&self, unit: UnitId) -> &[Meaning] {
        &self.lookup.imports[&unit]
    }

    /// Every reference in the declarations that are used, with its file.
    pub fn references(&self) -> impl Iterator<Item = (UnitId, &Reference)> {
        self.used.iter().flat_map(|(id, references)| references.iter().map(|it| (id.0, it)))
    }

    /// The declarations of one file that are used, in order and with their references.
    pub fn used_in(&self, unit: UnitId) -> impl Iterator<Item = (&DeclarationId, &Vec<Reference>)> {
        self.used.range((unit, 0)..(unit + 1, 0))
    }
}

/// The user's top-level declarations that `meaning` is or lies in.
pub fn declarations_of(meaning: &Meaning) -> Vec<DeclarationId> {
    match meaning {
        Meaning::Declared(ids) => ids.clone(),
        Meaning::Member(class, _) => vec![*class],
        Meaning::Package | Meaning::Outside(_) => Vec::new(),
    }
}

/// The tokens that call the Kotlin operator `name`.
pub fn signs_of_operator(name: &str) -> Vec<&'static str> {
    OPERATORS.iter().filter(|(_, names)| is_among(name, names)).map(|(sign, _)| *sign).collect()
}
