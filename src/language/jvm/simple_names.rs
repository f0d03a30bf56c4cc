//! Finds what a name without dots means in a file, where no local name hides it.

use super::declarators::Space;
use super::jdk;
use super::lexer::Dialect;
use super::lookup::{DeclarationId, Lookup, Meaning};
use super::source_path::UnitId;
use super::unit::Unit;

impl Lookup {
    /// What the simple `name` means in the file `user`. Kotlin's names are all in [`Space::Value`].
    pub fn simple(&mut self, user: UnitId, space: Space, name: &str) -> Meaning {
        let key = (user, space, name.to_owned());
        if let Some(known) = self.meanings.get(&key) {
            return known.clone();
        }
        let meaning = match (self.path.dialect(), space) {
            (Dialect::Kotlin, _) => self.in_kotlin(user, name),
            (Dialect::Java, Space::Type) => self.java_type(user, name),
            (Dialect::Java, _) => self.java_import(user, space, name).unwrap_or_else(|| {
                self.through_wildcards(user, space, name).unwrap_or(Meaning::Outside(None))
            }),
        };
        self.meanings.entry(key).or_insert(meaning).clone()
    }

    /// Every overload that is visible, the nearest first. One hides those with the same signature.
    fn in_kotlin(&mut self, user: UnitId, name: &str) -> Meaning {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let mut candidates = Vec::new();
        for (import, meaning) in unit.imports.iter().zip(meanings.iter()) {
            match meaning {
                _ if import.name() != Some(name) => {}
                Meaning::Declared(ids) => candidates.extend(ids),
                Meaning::Outside(_) if name.starts_with(char::is_uppercase) => {
                    return meaning.clone();
                }
                _ => {}
            }
        }
        candidates.extend(self.in_unit(user, name));
        for package in self.visible_packages(user) {
            if package == unit.package || !jdk::is_kotlin_built_in(name) {
                candidates.extend(self.in_package(user, &package, name));
            }
        }
        let mut visible: Vec<DeclarationId> = Vec::new();
        for id in candidates {
            if !visible.iter().any(|&it| self.declaration(it).clashes_with(self.declaration(id))) {
                visible.push(id);
            }
        }
        if visible.is_empty() {
            return Meaning::Outside(standard_in_kotlin(&unit, name));
        }
        Meaning::Declared(visible)
    }

    /// The order is that of `javac`. Last come the classes that it would not find by their names.
    fn java_type(&mut self, user: UnitId, name: &str) -> Meaning {
        if let Some(&own) = self.in_unit(user, name).first() {
            return Meaning::Declared(vec![own]);
        }
        if let Some(imported) = self.java_import(user, Space::Type, name) {
            return imported;
        }
        let packages = self.visible_packages(user);
        for package in &packages {
            if let Some(class) = self.named_class(package, name) {
                return Meaning::Declared(vec![class]);
            }
        }
        if let Some(imported) = self.through_wildcards(user, Space::Type, name) {
            return imported;
        }
        if name.starts_with(char::is_uppercase) {
            for package in &packages {
                if let Some(&class) = self.in_package(user, package, name).first() {
                    return Meaning::Declared(vec![class]);
                }
            }
        }
        Meaning::Outside(None)
    }

    /// What an import of just this `name` brings in.
    fn java_import(&mut self, user: UnitId, space: Space, name: &str) -> Option<Meaning> {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let mut imports = unit.imports.iter().zip(meanings.iter());
        let (_, meaning) = imports
            .find(|(it, _)| it.name() == Some(name) && (it.is_static || space == Space::Type))?;
        Some(meaning.clone())
    }

    /// What Java's wildcard imports of the user's classes and of the JDK bring in as `name`.
    fn through_wildcards(&mut self, user: UnitId, space: Space, name: &str) -> Option<Meaning> {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let mut owners = if space == Space::Type { vec!["java.lang"] } else { Vec::new() };
        for (import, meaning) in unit.imports.iter().zip(meanings.iter()) {
            if !import.is_wildcard {
                continue;
            }
            if let Meaning::Member(class, path) = meaning
                && let Some(member) = self.member(user, *class, path, space, name)
            {
                return Some(member);
            }
            if import.is_static == (space != Space::Type) && !owners.contains(&import.path.as_str())
            {
                owners.push(&import.path);
            }
        }
        owners.retain(|owner| jdk::supplies(owner, name));
        match owners[..] {
            [] => None,
            [owner] => Some(Meaning::Outside(Some(format!("{owner}.{name}")))),
            _ => Some(Meaning::Outside(None)),
        }
    }

    /// The static member `name` of the class at `path` in `top`, if the file `user` can import one.
    fn member(
        &mut self,
        user: UnitId,
        top: DeclarationId,
        path: &str,
        space: Space,
        name: &str,
    ) -> Option<Meaning> {
        let class = self.class_at(top, path)?;
        if !self.members_named(class, user, space, name).iter().any(|(_, it)| it.is_static) {
            return None;
        }
        Some(Meaning::Member(top, format!("{path}.{name}").trim_start_matches('.').to_owned()))
    }
}

/// The full name of the class of Java or Kotlin that `name` means in a Kotlin file, if that is known.
fn standard_in_kotlin(unit: &Unit, name: &str) -> Option<String> {
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    let mut wildcards = unit.imports.iter().filter(|import| import.is_wildcard);
    match wildcards.find(|import| jdk::supplies(&import.path, name)) {
        Some(import) if !jdk::is_kotlin_built_in(name) => Some(format!("{}.{name}", import.path)),
        _ => jdk::kotlin_default(name),
    }
}
