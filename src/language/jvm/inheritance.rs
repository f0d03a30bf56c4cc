//! Finds what Java classes inherit. An inherited member hides imports and top-level classes.

use std::rc::Rc;

use super::classes::{Access, Member};
use super::declarators::{Space, body_after};
use super::jdk;
use super::lookup::{Ancestor, ClassId, DeclarationId, Lookup, Meaning};
use super::source_path::UnitId;

/// Whether a name is a member of some class around it.
pub enum Membership {
    Yes,
    No,
    /// One of them descends from this class, whose members are not known.
    Unknown(String),
}

impl Lookup {
    /// Whether the name at `token` of the file `user` is a member of a class around it.
    pub(super) fn membership(&mut self, user: UnitId, token: usize, space: Space) -> Membership {
        let unit = self.unit(user);
        let name = unit.code.word(token);
        let mut membership = Membership::No;
        for body in unit.code.brackets_around(token) {
            if !unit.classes().contains_key(&body) {
                continue;
            }
            let class = ClassId { unit: user, body };
            if !self.members_named(class, user, space, name).is_empty() {
                return Membership::Yes;
            }
            for ancestor in self.ancestors(class).iter() {
                let Ancestor::Outside(outside) = ancestor else { continue };
                match jdk::bequeaths(outside, name, space == Space::Function) {
                    Some(true) => return Membership::Yes,
                    Some(false) => {}
                    None => membership = Membership::Unknown(outside.clone()),
                }
            }
        }
        membership
    }

    /// The members called `name` that `class` has or inherits from the user's classes, and that the
    /// file `user` may use. Each comes with its file.
    pub(super) fn members_named(
        &mut self,
        class: ClassId,
        user: UnitId,
        space: Space,
        name: &str,
    ) -> Vec<(UnitId, Member)> {
        let mut found = Vec::new();
        for owner in [class].into_iter().chain(self.own_ancestors(class)) {
            let unit = &self.path.units[owner.unit];
            let declared = &unit.classes()[&owner.body];
            for member in &declared.members {
                let is_visible = match member.access {
                    Access::Private => owner == class && owner.unit == user,
                    Access::Package => unit.package == self.path.units[user].package,
                    Access::Open => true,
                };
                let stays_in_interface = owner != class
                    && declared.keyword(&unit.code) == "interface"
                    && member.space == Space::Function
                    && member.is_static;
                let is_named = member.space == space && unit.code.word(member.name) == name;
                if is_named && is_visible && !stays_in_interface {
                    found.push((owner.unit, *member));
                }
            }
        }
        found
    }

    /// The class at the dotted `path` inside a top-level class, which may be empty.
    pub(super) fn class_at(&self, top: DeclarationId, path: &str) -> Option<ClassId> {
        let body = body_after(&self.path.units[top.0].code, self.declaration(top).name_token)?;
        self.nested_class(ClassId { unit: top.0, body }, path)
    }

    fn nested_class(&self, mut class: ClassId, path: &str) -> Option<ClassId> {
        let unit = &self.path.units[class.unit];
        for part in path.split_terminator('.') {
            let mut members = unit.classes().get(&class.body)?.members.iter();
            let nested =
                members.find(|it| it.space == Space::Type && unit.code.word(it.name) == part)?;
            class.body = body_after(&unit.code, nested.name)?;
        }
        unit.classes().contains_key(&class.body).then_some(class)
    }

    /// The user's classes that `class` descends from. They are known for each class that is used.
    pub fn known_ancestors(&self, class: ClassId) -> Vec<ClassId> {
        let mut own = Vec::new();
        for ancestor in self.ancestors.get(&class).into_iter().flat_map(|all| all.iter()) {
            if let Ancestor::Own(id) = ancestor {
                own.push(*id);
            }
        }
        own
    }

    /// Whether `class` descends from one that has no source here, apart from `Object`.
    pub(super) fn has_outside_ancestor(&mut self, class: ClassId) -> bool {
        self.ancestors(class).iter().any(|ancestor| match ancestor {
            Ancestor::Own(_) => false,
            Ancestor::Outside(name) => name != "java.lang.Object",
        })
    }

    fn own_ancestors(&mut self, class: ClassId) -> Vec<ClassId> {
        self.ancestors(class);
        self.known_ancestors(class)
    }

    /// All that `class` extends or implements, directly or not.
    pub(super) fn ancestors(&mut self, class: ClassId) -> Rc<[Ancestor]> {
        if let Some(known) = self.ancestors.get(&class) {
            return known.clone();
        }
        // The search may come back to this class, through an import or in faulty code.
        self.ancestors.insert(class, Rc::new([]));
        let unit = self.unit(class.unit);
        let declared = &unit.classes()[&class.body];
        let mut found = vec![Ancestor::Outside("java.lang.Object".to_owned())];
        if declared.keyword(&unit.code) == "enum" {
            found.push(Ancestor::Outside("java.lang.Enum".to_owned()));
        }
        for &token in &declared.supertypes {
            let parent = self.supertype(class.unit, token);
            let mut line = vec![parent.clone()];
            if let Ancestor::Own(parent) = parent {
                line.extend(self.ancestors(parent).iter().cloned());
            }
            line.retain(|ancestor| !found.contains(ancestor));
            found.extend(line);
        }
        self.ancestors.insert(class, found.into());
        self.ancestors[&class].clone()
    }

    /// The class whose name starts at `token` of the file `user`.
    fn supertype(&mut self, user: UnitId, token: usize) -> Ancestor {
        let unit = self.unit(user);
        let parts = unit.code.dotted_name(token);
        let written = Ancestor::Outside(parts.join("."));
        let Some((first, rest)) = parts.split_first() else { return written };
        let rest = rest.join(".");
        if let Some(near) = self.class_in_sight(user, token) {
            return self.nested_class(near, &rest).map_or(written, Ancestor::Own);
        }
        let class = match self.simple(user, Space::Type, first) {
            Meaning::Declared(ids) => self.class_at(ids[0], &rest),
            Meaning::Member(top, path) => self.class_at(top, &format!("{path}.{rest}")),
            Meaning::Outside(Some(full)) if rest.is_empty() => return Ancestor::Outside(full),
            _ => match self.qualified(user, &parts) {
                Some((count, ids)) => self.class_at(ids[0], &parts[count..].join(".")),
                None => None,
            },
        };
        class.map_or(written, Ancestor::Own)
    }

    /// The local, nested or inherited class that the simple name at `token` means, if any.
    fn class_in_sight(&mut self, user: UnitId, token: usize) -> Option<ClassId> {
        let unit = self.unit(user);
        let (code, name) = (&unit.code, unit.code.word(token));
        for open in code.brackets_around(token) {
            for &local in unit.locals().declarations(Space::Type, name) {
                if code.tokens[local].around == Some(open) {
                    return Some(ClassId { unit: user, body: body_after(code, local)? });
                }
            }
            if unit.classes().contains_key(&open) {
                let around = ClassId { unit: user, body: open };
                if let Some(&(owner, member)) =
                    self.members_named(around, user, Space::Type, name).first()
                {
                    let body = body_after(&self.path.units[owner].code, member.name)?;
                    return Some(ClassId { unit: owner, body });
                }
            }
        }
        None
    }
}
