//! Finds the methods and associated constants whose every use is known without inferring a type.
//!
//! Those uses are `Type::name` and `Self::name`, where an inherent member comes before one of a
//! trait. So it does in `self.name()`, but only if it takes `self` just as its caller does.
//! Otherwise, a method of a trait such as `Ord::max` may be a closer match.

use std::collections::{HashMap, HashSet};

use super::declarations::{Declarations, InherentMember};
use super::uses::{Use, Uses};
use crate::bundle::rust::syntax::Tokens;

/// A member of an inherent `impl`, with the name of its type.
#[derive(Clone, Copy)]
struct Owned<'a> {
    type_name: &'a str,
    member: &'a InherentMember,
}

/// The names of the members that are used in no other way.
pub fn private_members<'a>(
    tokens: &'a Tokens,
    declarations: &Declarations,
    uses: &Uses,
) -> HashSet<&'a str> {
    let mut members = HashMap::new();
    let mut member_around: Vec<Option<Owned>> = vec![None; tokens.len()];
    for block in &declarations.inherent_impls {
        let type_name = block.type_name.as_str();
        // Types are told apart only by their names.
        if declarations.repeated.contains(type_name) {
            continue;
        }
        for member in &block.members {
            member_around[member.tokens.clone()].fill(Some(Owned { type_name, member }));
            members.insert((type_name, tokens.at(member.name)), member);
        }
    }

    let mut names: HashSet<&str> = members.keys().map(|&(_, name)| name).collect();
    for index in tokens.indices().filter(|&index| uses.by_token[index] == Use::Member) {
        let name = tokens.at(index);
        let is_certain =
            match (tokens.before(index, 2), tokens.before(index, 1), member_around[index]) {
                ("self", ".", Some(caller)) => members
                    .get(&(caller.type_name, name))
                    .is_some_and(|called| called.receiver == caller.member.receiver),
                ("Self", "::", Some(caller)) => members.contains_key(&(caller.type_name, name)),
                (type_name, "::", _) => members.contains_key(&(type_name, name)),
                (_, _, around) => around.is_some_and(|declared| declared.member.name == index),
            };
        if !is_certain {
            names.remove(name);
        }
    }
    names
}
