//! Reads a `#define`.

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
