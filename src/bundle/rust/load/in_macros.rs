//! Finds the modules and tests that lie inside macros, where a syntax tree does not show them.

use std::ops::Range;

use super::conditions::Conditions;
use crate::bundle::rust::expand::{Repetition, rules_in};
use crate::bundle::rust::syntax::{ItemKind, Tokens, item_at};

/// A `mod name;` among the arguments of a macro.
pub struct ModuleInCall {
    /// The token of the word `mod`.
    pub keyword: usize,
    /// The value of a `#[path]` that stands directly before it.
    pub explicit_path: Option<String>,
}

/// The modules that are declared inside the bracket at `arguments`.
pub fn modules_in_call(tokens: &Tokens, arguments: usize) -> Vec<ModuleInCall> {
    let mut modules = Vec::new();
    for keyword in tokens.inside(arguments) {
        if tokens.at(keyword) == "mod" && tokens.at(keyword + 2) == ";" {
            let start = if tokens.before(keyword, 1) == "pub" { keyword - 1 } else { keyword };
            // These tokens are `path = "..." ]`.
            let has_path = tokens.before(start, 4) == "path";
            let explicit_path = if has_path { tokens.string_value(start - 2) } else { None };
            modules.push(ModuleInCall { keyword, explicit_path });
        }
    }
    modules
}

/// The bytes of each module or function that a macro makes only for tests. `rules` is the bracket
/// that opens its definition.
pub fn tests_in_rules(conditions: Conditions, rules: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for rule in rules_in(conditions.tokens, rules) {
        find_tests(conditions, rule.template, &mut found);
    }
    found
}

fn find_tests(conditions: Conditions, template: Range<usize>, found: &mut Vec<Range<usize>>) {
    let tokens = conditions.tokens;
    let mut index = template.start;
    while index < template.end {
        if let Some(repetition) = Repetition::at(tokens, index) {
            find_tests(conditions, repetition.body, found);
            index = repetition.end;
            continue;
        }
        let item = item_at(tokens, index..template.end);
        let is_whole =
            matches!(item.kind, ItemKind::Module | ItemKind::Function) && item.body.is_some();
        // Any other condition may be meant for the features of the macro's caller.
        let is_for_tests = (index..item.keyword).any(|token| tokens.at(token) == "test");
        if is_whole && is_for_tests && conditions.is_excluded(index) {
            found.push(tokens.bytes_with_documentation(&item.tokens));
        }
        index = item.tokens.end;
    }
}
