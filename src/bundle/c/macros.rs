//! Reads a `#define`, and finds the calls of some macros.

use std::collections::{HashMap, HashSet};

use super::scan::Line;
use super::tokens::{Token, tokens_of};

pub struct Macro<'a> {
    pub name: &'a str,
    /// The names of its parameters, if it is called like a function.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    /// The macro that `line` defines, if it defines one.
    pub fn of_line(line: &'a Line) -> Option<Self> {
        if line.directive()?.name != "define" {
            return None;
        }
        let tokens = tokens_of(line);
        let [_hash, _define, name, rest @ ..] = &tokens[..] else { return None };
        if !rest.first().is_some_and(|token| token.text == "(" && !token.follows_space) {
            return Some(Self { name: name.text, parameters: None, body: rest.to_vec() });
        }
        let end = rest.iter().position(|token| token.text == ")")?;
        let words = rest[..end].iter().filter(|token| token.is_word());
        let parameters = words.map(|token| token.text).chain(["__VA_ARGS__"]).collect();
        Some(Self { name: name.text, parameters: Some(parameters), body: rest[end + 1..].to_vec() })
    }

    pub fn has_parameter(&self, word: &str) -> bool {
        self.parameters.as_ref().is_some_and(|parameters| parameters.contains(&word))
    }

    /// The words of its body, apart from its parameters.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        let words = self.body.iter().filter(|token| token.is_word()).map(|token| token.text);
        words.filter(|word| !self.has_parameter(word))
    }

    /// For each `##` that can make a name, a text that every such name contains. That is empty if
    /// both sides are parameters.
    pub fn pasted_fragments(&self) -> Vec<&'a str> {
        let mut fragments = Vec::new();
        for [left, operator, right] in self.body.array_windows() {
            if operator.text != "##" || left.text == "," {
                continue;
            }
            let fixed = [left.text, right.text].into_iter().find(|side| !self.has_parameter(side));
            fragments.push(fixed.unwrap_or_default());
        }
        fragments
    }
}

/// The names of the macros of `lines` that pass a test, and of those that use such a macro, directly
/// or through others.
pub fn macros_leading_to<'a>(
    lines: impl Iterator<Item = &'a Line>,
    test: fn(&Macro) -> bool,
) -> HashSet<&'a str> {
    let mut unvisited = Vec::new();
    let mut users_of_word: HashMap<&str, Vec<&str>> = HashMap::new();
    for definition in lines.filter_map(Macro::of_line) {
        if test(&definition) {
            unvisited.push(definition.name);
        }
        for word in definition.words() {
            users_of_word.entry(word).or_default().push(definition.name);
        }
    }
    let mut names = HashSet::new();
    while let Some(name) = unvisited.pop() {
        names.insert(name);
        unvisited.extend(users_of_word.remove(name).unwrap_or_default());
    }
    names
}

/// Follows the calls of some macros from line to line.
pub struct CallTracker<'a> {
    macros: &'a HashSet<&'a str>,
    /// Whether the last token was the name of one of the macros.
    follows_name: bool,
    /// How many parentheses of a call are open.
    depth: usize,
}

impl<'a> CallTracker<'a> {
    pub fn new(macros: &'a HashSet<&'a str>) -> Self {
        Self { macros, follows_name: false, depth: 0 }
    }

    /// Reads the `tokens` of the next line, and returns whether any of them is part of a call.
    pub fn read_line(&mut self, tokens: &[Token]) -> bool {
        let mut has_call = false;
        for token in tokens {
            if token.text == "(" && (self.follows_name || self.depth > 0) {
                self.depth += 1;
            }
            self.follows_name = self.macros.contains(token.text);
            has_call |= self.follows_name || self.depth > 0;
            if token.text == ")" && self.depth > 0 {
                self.depth -= 1;
            }
        }
        has_call
    }
}
