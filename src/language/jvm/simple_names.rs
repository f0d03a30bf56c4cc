//! Finds what a name without dots means in a file, where no local name hides it.

use super::declarators::Space;
use super::jdk;
use super::lexer::Dialect;
use super::lookup::{DeclarationId, Lookup, Meaning};
use super::source_path::UnitId;
use super::unit::Unit;

/// How many classes are searched for an inherited member. Faulty code may inherit in a circle.
const MAX_SUPERCLASSES: usize = 16;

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
            candidates.extend(self.in_package(user, &package, name));
        }
        let mut visible: Vec<DeclarationId> = Vec::new();
        for id in candidates {
            if !visible.iter().any(|&it| self.declaration(it).clashes_with(self.declaration(id))) {
                visible.push(id);
            }
        }
        if visible.is_empty() {
            return self
                .through_wildcards(user, Space::Type, name)
                .unwrap_or(Meaning::Outside(None));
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

    /// What the wildcard imports of the user's classes and of the JDK bring in as `name`.
    fn through_wildcards(&mut self, user: UnitId, space: Space, name: &str) -> Option<Meaning> {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let mut owners = if space == Space::Type { vec!["java.lang"] } else { Vec::new() };
        for (import, meaning) in unit.imports.iter().zip(meanings.iter()) {
            if !import.is_wildcard {
                continue;
            }
            if let Meaning::Member(class, path) = meaning
                && let Some(member) = self.member(*class, path, space, name)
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

    /// The member `name` of `class`, or of the class at `path` inside it, if it has or inherits one.
    fn member(
        &mut self,
        class: DeclarationId,
        path: &str,
        space: Space,
        name: &str,
    ) -> Option<Meaning> {
        let mut unit_id = class.0;
        let mut token = self.declaration(class).name_token;
        for part in path.split_terminator('.') {
            token = member_token(&self.unit(unit_id), token, Space::Type, part)?;
        }
        for _ in 0..MAX_SUPERCLASSES {
            let unit = self.unit(unit_id);
            if member_token(&unit, token, space, name).is_some() {
                let path = format!("{path}.{name}").trim_start_matches('.').to_owned();
                return Some(Meaning::Member(class, path));
            }
            let mut header = unit.code.siblings(token).take_while(|&it| unit.code.word(it) != "{");
            let parent = header.find(|&it| unit.code.before(it) == "extends")?;
            let Meaning::Declared(parents) = self.parent_class(unit_id, unit.code.word(parent))
            else {
                return None;
            };
            (unit_id, token) = (parents[0].0, self.declaration(parents[0]).name_token);
        }
        None
    }

    /// The class `name` as far as it can be found without the members of other classes.
    fn parent_class(&mut self, user: UnitId, name: &str) -> Meaning {
        let mut classes = self.in_unit(user, name);
        for package in self.visible_packages(user) {
            classes.extend(self.named_class(&package, name));
        }
        let imported = self.java_import(user, Space::Type, name);
        imported.unwrap_or(if classes.is_empty() {
            Meaning::Outside(None)
        } else {
            Meaning::Declared(classes)
        })
    }
}

/// The token that declares the member `name` of the class that is named at `class`.
fn member_token(unit: &Unit, class: usize, space: Space, name: &str) -> Option<usize> {
    if !unit.mentions(name) {
        return None;
    }
    let mut members = unit.locals().importable_members(&unit.code, class).into_iter();
    members.find(|&(own, token)| own == space && unit.code.word(token) == name).map(|it| it.1)
}
