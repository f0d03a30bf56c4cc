//! Finds the methods and associated constants whose every use is known without inferring a type.
//!
//! Those uses are `Type::name`, and `self.name()` or `Self::name` inside an `impl` of that type. An
//! inherent member comes before one of a trait there, so the word cannot mean anything else.

use std::collections::HashSet;

use super::declarations::{Declarations, InherentImpl};
use super::uses::{Use, Uses};
use crate::bundle::rust::syntax::Tokens;

/// The names of the members that are used in no other way.
pub fn private_members<'a>(
    tokens: &'a Tokens,
    declarations: &Declarations,
    uses: &Uses,
) -> HashSet<&'a str> {
    let mut members_of_types = HashSet::new();
    let mut impl_around: Vec<Option<&InherentImpl>> = vec![None; tokens.len()];
    for block in &declarations.inherent_impls {
        impl_around[block.tokens.clone()].fill(Some(block));
        for &member in &block.members {
            members_of_types.insert((block.type_name.as_str(), tokens.at(member)));
        }
    }

    let mut names: HashSet<&str> = members_of_types.iter().map(|&(_, name)| name).collect();
    for index in tokens.indices().filter(|&index| uses.by_token[index] == Use::Member) {
        let name = tokens.at(index);
        let owner = owner_of(tokens, index, impl_around[index]);
        if !owner.is_some_and(|owner| members_of_types.contains(&(owner, name))) {
            names.remove(name);
        }
    }
    names
}

/// The type whose member this token is, if the text shows that.
fn owner_of<'a>(
    tokens: &'a Tokens,
    index: usize,
    around: Option<&'a InherentImpl>,
) -> Option<&'a str> {
    match (tokens.before(index, 2), tokens.before(index, 1)) {
        ("self", ".") | ("Self", "::") => Some(&around?.type_name),
        (type_name, "::") => Some(type_name),
        _ if around?.members.contains(&index) => Some(&around?.type_name),
        _ => None,
    }
}
