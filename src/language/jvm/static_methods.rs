//! Chooses the class of a Java method that is called without one, where several static imports
//! bring in its name.
//!
//! `javac` tries imports by name before wildcards, and fixed lists of parameters before variable
//! ones. What is left it decides by types, and that is reported as a [`Rival`].

use super::calls::{Parameters, argument_count};
use super::declarators::Space;
use super::jdk;
use super::lookup::{Lookup, Meaning, Rival};
use super::source_path::UnitId;
use super::unit::Import;

/// The methods of one import that can take a call's arguments.
struct Offer {
    meaning: Meaning,
    full_name: String,
    rank: Rank,
}

/// The least is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_wildcard: bool,
    is_variadic: bool,
}

impl Lookup {
    /// What the call at `token` of the file `user` means, and what else it may mean.
    pub(super) fn static_method(&mut self, user: UnitId, token: usize) -> (Meaning, Option<Rival>) {
        let (unit, meanings) = (self.unit(user), self.imports(user));
        let name = unit.code.word(token);
        let count = argument_count(&unit.code, token).unwrap_or_default();
        let mut offers: Vec<Offer> = Vec::new();
        for (import, meaning) in unit.imports.iter().zip(meanings.iter()) {
            if import.is_static && import.name().is_none_or(|imported| imported == name) {
                offers.extend(self.offer(user, import, meaning, name, count));
            }
        }
        offers.sort_by_key(|offer| (offer.rank, is_outside(offer)));
        let Some(best) = offers.first() else { return (Meaning::Outside(None), None) };
        let Some(next) = offers.iter().find(|offer| offer.meaning != best.meaning) else {
            return (best.meaning.clone(), None);
        };
        // These imports all stay in the export, so the compiler still chooses.
        if offers.iter().all(|offer| is_outside(offer) && offer.rank.is_wildcard) {
            return (Meaning::Outside(None), None);
        }
        let rival = if next.rank == best.rank { Rival::Import } else { Rival::Fallback };
        (best.meaning.clone(), Some(rival(next.full_name.clone())))
    }

    /// What an import with this `meaning` has for a call of `name` with `count` arguments.
    fn offer(
        &mut self,
        user: UnitId,
        import: &Import,
        meaning: &Meaning,
        name: &str,
        count: usize,
    ) -> Option<Offer> {
        let owner = if import.is_wildcard { &import.path } else { parent_of(&import.path) };
        let full_name = format!("{owner}.{name}");
        let (meaning, is_variadic) = if let Meaning::Member(top, path) = meaning {
            let path = if import.is_wildcard { path } else { parent_of(path) };
            let class = self.class_at(*top, path)?;
            let mut fitting = Vec::new();
            for (unit, method) in self.members_named(class, user, Space::Function, name) {
                let parameters = Parameters::of(&self.path.units[unit].code, method.name);
                if method.is_static && parameters.accept(Some(count)) {
                    fitting.push(parameters.is_variadic);
                }
            }
            // A class may have the method from outside, and then only an import by name shows it.
            if fitting.is_empty() && !import.is_wildcard && self.has_outside_ancestor(class) {
                fitting.push(true);
            }
            let path = format!("{path}.{name}").trim_start_matches('.').to_owned();
            (Meaning::Member(*top, path), fitting.into_iter().min()?)
        } else {
            (Meaning::Outside(Some(full_name.clone())), outside_fit(import, owner, name, count)?)
        };
        let rank = Rank { is_wildcard: import.is_wildcard, is_variadic };
        Some(Offer { meaning, full_name, rank })
    }
}

/// If the class `owner` from outside can take the call, whether that needs variable arguments.
fn outside_fit(import: &Import, owner: &str, name: &str, count: usize) -> Option<bool> {
    if jdk::has_method(owner, name, Some(count)) {
        Some(false)
    } else if jdk::has_method(owner, name, None) {
        Some(true)
    } else if !import.is_wildcard && !jdk::supplies(owner, name) {
        // Nothing is known of the class, but the import shows that it has the name.
        Some(false)
    } else {
        None
    }
}

fn is_outside(offer: &Offer) -> bool {
    matches!(offer.meaning, Meaning::Outside(_))
}

/// A dotted name without its last part.
fn parent_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(parent, _)| parent)
}
