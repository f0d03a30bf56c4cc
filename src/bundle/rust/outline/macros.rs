//! Finds the rules that a macro call means, while the outline is still being made.

use std::collections::HashMap;

use crate::bundle::rust::syntax::{Kind, Tokens};

/// The definitions of macros in a whole bundle, for the calls that reach a macro by a path or an
/// import. Those may come before the definition, so paths cannot be followed yet, and the macro is
/// known by its last name alone.
pub struct MacrosByName(HashMap<String, Vec<usize>>);

impl MacrosByName {
    pub fn of(tokens: &Tokens) -> Self {
        let mut rules: HashMap<String, Vec<usize>> = HashMap::new();
        for index in tokens.indices() {
            if tokens.at(index) == "macro_rules"
                && tokens.is(index + 3, Kind::Open)
                && !tokens.is_in_macro(index)
            {
                rules.entry(tokens.name(index + 2).to_owned()).or_default().push(index + 3);
            }
        }
        for index in tokens.indices() {
            if tokens.at(index + 1) == "as"
                && let Some(renamed) = rules.get(tokens.name(index)).cloned()
            {
                rules.entry(tokens.name(index + 2).to_owned()).or_default().extend(renamed);
            }
        }
        Self(rules)
    }

    /// The bracket that opens the rules of the macro with this name, if only one can have it.
    pub fn rules_of(&self, name: &str) -> Option<usize> {
        let (&first, others) = self.0.get(name)?.split_first()?;
        others.iter().all(|&other| other == first).then_some(first)
    }
}
