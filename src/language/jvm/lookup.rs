//! Finds the user's declarations by their packages and names, and what each import means.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::declarations::{Declaration, DeclarationKind};
use super::declarators::Space;
use super::lexer::Dialect;
use super::source_path::{SOLUTION, SourcePath, UnitId};
use super::unit::{Import, Unit};
use crate::files;

/// A top-level declaration: its file, and its index there.
pub type DeclarationId = (UnitId, usize);

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// Top-level declarations of the user's. There are several only for Kotlin's overloads.
    Declared(Vec<DeclarationId>),
    /// Something inside a class of the user's, with the dotted path from the class to it.
    Member(DeclarationId, String),
    /// A package of the user's.
    Package,
    /// Anything else, with its full name if that is known.
    Outside(Option<String>),
}

/// What else a name may mean, where only types could tell.
#[derive(Clone)]
pub enum Rival {
    /// This Java method, which another static import brings in on equal terms.
    Import(String),
    /// This Java method, which is called if the one that was chosen does not apply.
    Fallback(String),
    /// A member that is inherited from this Java class.
    Inherited(String),
}

/// A Java class at any depth: its file, and the brace that opens its body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId {
    pub unit: UnitId,
    pub body: usize,
}

#[derive(Clone, PartialEq)]
pub enum Ancestor {
    Own(ClassId),
    /// A class that has no source here, by its full name if that is known.
    Outside(String),
}

pub struct Lookup {
    pub path: SourcePath,
    /// For each package that has been searched, the declarations that have each name.
    indexes: HashMap<String, HashMap<String, Vec<DeclarationId>>>,
    pub(super) imports: HashMap<UnitId, Rc<[Meaning]>>,
    /// The simple names that have been looked up in each file.
    pub(super) meanings: HashMap<(UnitId, Space, String), Meaning>,
    pub(super) ancestors: HashMap<ClassId, Rc<[Ancestor]>>,
    /// The Kotlin files that are known to be in the build, whose overloads therefore count.
    pub(super) built_together: BTreeSet<UnitId>,
}

impl Lookup {
    pub fn new(path: SourcePath) -> Self {
        Self {
            path,
            indexes: HashMap::new(),
            imports: HashMap::new(),
            meanings: HashMap::new(),
            ancestors: HashMap::new(),
            built_together: BTreeSet::from([SOLUTION]),
        }
    }

    pub fn unit(&self, id: UnitId) -> Rc<Unit> {
        self.path.units[id].clone()
    }

    pub fn declaration(&self, (unit, index): DeclarationId) -> &Declaration {
        &self.path.units[unit].declarations[index]
    }

    /// What each import of a file means.
    pub fn imports(&mut self, user: UnitId) -> Rc<[Meaning]> {
        if !self.imports.contains_key(&user) {
            let meanings = self.unit(user).imports.iter().map(|it| self.import(user, it)).collect();
            self.imports.insert(user, meanings);
        }
        self.imports[&user].clone()
    }

    fn import(&mut self, user: UnitId, import: &Import) -> Meaning {
        if self.path.dialect() == Dialect::Kotlin {
            self.path.search_below_solution(&import.path);
        }
        let parts: Vec<&str> = import.path.split('.').collect();
        if import.is_wildcard && !import.is_static && !self.path.units_of(&import.path).is_empty() {
            return Meaning::Package;
        }
        let mut found = self.qualified(user, &parts);
        // Only Kotlin can import from the default package.
        if found.is_none()
            && self.path.dialect() == Dialect::Kotlin
            && !self.path.is_outside(&import.path)
        {
            found =
                Some((1, self.in_package(user, "", parts[0]))).filter(|(_, ids)| !ids.is_empty());
        }
        match found {
            Some((count, ids)) if count == parts.len() && !import.is_wildcard => {
                Meaning::Declared(ids)
            }
            Some((count, ids)) => Meaning::Member(ids[0], parts[count..].join(".")),
            None => Meaning::Outside(Some(import.path.clone())),
        }
    }

    /// The declarations that a name such as `graphs.Tree.Node` starts with, after the number of its
    /// parts that name them.
    pub fn qualified(
        &mut self,
        user: UnitId,
        parts: &[&str],
    ) -> Option<(usize, Vec<DeclarationId>)> {
        for count in 1..parts.len() {
            let found = self.in_package(user, &parts[..count].join("."), parts[count]);
            if !found.is_empty() {
                return Some((count + 1, found));
            }
        }
        None
    }

    /// The file's own package, and the user's packages that it imports whole.
    pub(super) fn visible_packages(&mut self, user: UnitId) -> Vec<String> {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let whole =
            unit.imports.iter().zip(meanings.iter()).filter(|(_, it)| **it == Meaning::Package);
        [unit.package.clone()].into_iter().chain(whole.map(|(it, _)| it.path.clone())).collect()
    }

    pub(super) fn in_unit(&self, unit: UnitId, name: &str) -> Vec<DeclarationId> {
        let declarations = self.path.units[unit].declarations.iter().enumerate();
        declarations.filter(|(_, it)| it.name == name).map(|(index, _)| (unit, index)).collect()
    }

    /// The class `name` of `package`, if it is in the solution's file or in one that is named after it.
    pub(super) fn named_class(&mut self, package: &str, name: &str) -> Option<DeclarationId> {
        if self.path.units[SOLUTION].package == package
            && let Some(&class) = self.in_unit(SOLUTION, name).first()
        {
            return Some(class);
        }
        let namesake = self.path.namesake(package, name)?;
        self.in_unit(namesake, name).first().copied()
    }

    /// The declarations called `name` in `package` that the file `user` may mean, the likeliest first.
    pub(super) fn in_package(
        &mut self,
        user: UnitId,
        package: &str,
        name: &str,
    ) -> Vec<DeclarationId> {
        if self.path.dialect() == Dialect::Java
            && let Some(class) = self.named_class(package, name)
        {
            return vec![class];
        }
        if !self.indexes.contains_key(package) {
            let mut index: HashMap<String, Vec<DeclarationId>> = HashMap::new();
            for &unit in self.path.units_of(package).iter() {
                for (place, declaration) in self.path.units[unit].declarations.iter().enumerate() {
                    index.entry(declaration.name.clone()).or_default().push((unit, place));
                }
            }
            self.indexes.insert(package.to_owned(), index);
        }
        let mut found = self.indexes[package].get(name).cloned().unwrap_or_default();
        found.retain(|&id| id.0 == user || self.is_shared(id, user));
        found.sort_by_key(|&(id, _)| {
            let unit = &self.path.units[id];
            (id != SOLUTION, files::stem(&unit.path) != name, unit.has_main)
        });
        found
    }

    /// Whether the file `user` may use a declaration of another file. Another solution shares its
    /// declarations only with a file that mentions the class that it is named after.
    fn is_shared(&self, id: DeclarationId, user: UnitId) -> bool {
        let (unit, declaration) = (&self.path.units[id.0], self.declaration(id));
        if declaration.name == "main" || declaration.modifier(&unit.code, "private").is_some() {
            return false;
        }
        if !self.path.is_other_solution(id.0) {
            return true;
        }
        let stem = files::stem(&unit.path);
        let has_class = self
            .in_unit(id.0, &stem)
            .iter()
            .any(|&it| self.declaration(it).kind == DeclarationKind::Class);
        let user_unit = &self.path.units[user];
        has_class
            && user_unit.mentions(&stem)
            && self.in_unit(user, &stem).is_empty()
            && !user_unit.locals().declares(&stem)
    }
}
