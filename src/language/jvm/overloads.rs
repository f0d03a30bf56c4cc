//! Narrows the Kotlin declarations that are visible under a name to those that one use can mean.
//!
//! Kotlin looks at a file's imports of the name, then at its package, then at its wildcard imports.
//! It takes the best overload of the first of those levels that has one that applies.

use super::calls::Parameters;
use super::declarations::DeclarationKind;
use super::declarators::{Space, is_among};
use super::lexer::Code;
use super::lookup::{DeclarationId, Lookup, Meaning};
use super::mention::Mention;
use super::source_path::UnitId;

/// Types that have no subtypes.
const FINAL_TYPES: &str = "Boolean Char String Float Double Byte Short Int Long BooleanArray \
    CharArray ByteArray ShortArray IntArray LongArray FloatArray DoubleArray";
/// One literal can be of any of these types.
const INTEGER_TYPES: &str = "Byte Short Int Long";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    ImportByName,
    OwnPackage,
    Wildcard,
}

impl Lookup {
    /// Those of the `visible` declarations that a mention in the file `user` may mean.
    pub(super) fn overloads(
        &self,
        user: UnitId,
        mention: &Mention,
        mut visible: Vec<DeclarationId>,
    ) -> Vec<DeclarationId> {
        visible.retain(|&id| mention.fits(self.declaration(id), &self.path.units[id.0].code));
        if self.is_answered_by_own_file(user, mention, &visible) {
            visible.retain(|&id| !self.is_bystander(user, id));
        }
        let mut reachable = visible.clone();
        for &near in &visible {
            reachable.retain(|&far| {
                self.level(user, far) <= self.level(user, near) || !self.covers(mention, near, far)
            });
        }
        reachable
    }

    /// One of `overloads` that a nearer one hides from the file `user`, though both may apply.
    pub fn outranked(&self, user: UnitId, overloads: &[DeclarationId]) -> Option<DeclarationId> {
        for &near in overloads {
            for &far in overloads {
                if self.level(user, near) < self.level(user, far) && self.may_overlap(near, far) {
                    return Some(far);
                }
            }
        }
        None
    }

    /// Whether an operator is in sight of the file `user`. One with none of its symbols sees none.
    pub fn sees_operator(&self, user: UnitId, operator: DeclarationId) -> bool {
        let key = (user, Space::Value, self.declaration(operator).name.clone());
        matches!(self.meanings.get(&key), Some(Meaning::Declared(ids)) if ids.contains(&operator))
    }

    fn level(&self, user: UnitId, id: DeclarationId) -> Level {
        let (unit, package) = (&self.path.units[user], &self.path.units[id.0].package);
        let full_name = format!("{package}.{}", self.declaration(id).name);
        let full_name = full_name.trim_start_matches('.');
        if unit.imports.iter().any(|import| !import.is_wildcard && import.path == full_name) {
            Level::ImportByName
        } else if *package == unit.package {
            Level::OwnPackage
        } else {
            Level::Wildcard
        }
    }

    /// Whether the file `user` itself declares something that the mention can mean.
    fn is_answered_by_own_file(
        &self,
        user: UnitId,
        mention: &Mention,
        visible: &[DeclarationId],
    ) -> bool {
        let unit = &self.path.units[user];
        let (code, name) = (&unit.code, unit.code.word(mention.token));
        for &id in visible.iter().filter(|id| id.0 == user) {
            let own = self.declaration(id);
            let is_called_value =
                own.kind == DeclarationKind::Property && mention.arguments.is_some();
            if !is_called_value || holds_function(code, own.name_token) {
                return true;
            }
        }
        let values = unit.locals().declarations(Space::Value, name);
        let is_local_lambda = unit.locals().hides(Space::Value, name, mention.token)
            && values.iter().any(|&value| holds_function(code, value));
        !mention.has_receiver && (is_local_lambda || mention.fits_local_function(unit))
    }

    /// Whether a declaration is in a file beside the solution that nothing else brings into the build.
    fn is_bystander(&self, user: UnitId, id: DeclarationId) -> bool {
        id.0 != user
            && !self.built_together.contains(&id.0)
            && self.path.is_neighbour(id.0)
            && self.level(user, id) == Level::OwnPackage
    }

    /// Whether the function `wide` is sure to apply to the mention if `narrow` does.
    fn covers(&self, mention: &Mention, wide: DeclarationId, narrow: DeclarationId) -> bool {
        let (Some(wide), Some(narrow)) = (self.types_taken(wide), self.types_taken(narrow)) else {
            return false;
        };
        mention.arguments.is_some()
            && wide.len() == narrow.len()
            && wide.iter().zip(&narrow).all(|(wide, narrow)| includes(wide, narrow))
    }

    /// Whether some call may apply to both declarations.
    fn may_overlap(&self, first: DeclarationId, second: DeclarationId) -> bool {
        let (Some(first), Some(second)) = (self.types_taken(first), self.types_taken(second))
        else {
            return false;
        };
        !first.iter().zip(&second).any(|(first, second)| are_disjoint(first, second))
    }

    /// The types of the receiver, which may be empty, and of the parameters. Only a function or an
    /// extension has them.
    fn types_taken(&self, id: DeclarationId) -> Option<Vec<String>> {
        let (code, declaration) = (&self.path.units[id.0].code, self.declaration(id));
        if !declaration.can_be_overloaded() {
            return None;
        }
        let mut types = vec![declaration.receiver(code)];
        types.extend(Parameters::of(code, declaration.name_token).types);
        Some(types)
    }
}

/// Whether the variable that is declared at `name` is seen to hold something that can be called.
fn holds_function(code: &Code, name: usize) -> bool {
    matches!(code.word(name + 2), "(" | "{" | "fun" | "::" | "DeepRecursiveFunction")
}

/// Whether it is certain that no argument is of both types.
fn are_disjoint(first: &str, second: &str) -> bool {
    let are_integers = is_among(first, INTEGER_TYPES) && is_among(second, INTEGER_TYPES);
    first != second
        && !are_integers
        && is_among(first, FINAL_TYPES)
        && is_among(second, FINAL_TYPES)
}

/// Whether it is certain that every value of the type `narrow` is of the type `wide`. An empty type
/// is the receiver of what is not an extension.
fn includes(wide: &str, narrow: &str) -> bool {
    if wide.is_empty() || narrow.is_empty() {
        return wide == narrow;
    }
    let is_final = is_among(narrow, FINAL_TYPES);
    wide == "Any?" || (is_final && (wide == "Any" || wide == narrow))
}
