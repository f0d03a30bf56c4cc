//! Reads a repetition such as `$($name:ident),*`, in a pattern or in a template.

use std::ops::Range;

use super::fragment::end_of_token_tree;
use crate::bundle::rust::syntax::{Kind, Tokens};

pub struct Repetition {
    /// The tokens between its brackets.
    pub body: Range<usize>,
    /// The tokens that stand between two rounds. There may be none.
    pub separator: Range<usize>,
    pub may_be_empty: bool,
    pub may_repeat: bool,
    /// The token after it.
    pub end: usize,
}

impl Repetition {
    /// The repetition that starts at this token, if one does.
    pub fn at(tokens: &Tokens, dollar: usize) -> Option<Self> {
        if tokens.at(dollar) != "$" || tokens.at(dollar + 1) != "(" {
            return None;
        }
        let after_body = tokens.after_tree(dollar + 1);
        let mut operator = after_body;
        if !is_operator(tokens, operator) {
            operator = end_of_token_tree(tokens, operator);
        }
        if !is_operator(tokens, operator) {
            return None;
        }
        Some(Self {
            body: tokens.inside(dollar + 1),
            separator: after_body..operator,
            may_be_empty: tokens.at(operator) != "+",
            may_repeat: tokens.at(operator) != "?",
            end: operator + 1,
        })
    }

    /// The names of the variables in its body, at any depth.
    pub fn variables<'a>(&self, tokens: &'a Tokens) -> Vec<&'a str> {
        self.body.clone().filter_map(|index| variable_at(tokens, index)).collect()
    }
}

fn is_operator(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.at(index), "*" | "+" | "?")
}

/// The `name` of the `$name` that starts at this token, if one does.
pub fn variable_at(tokens: &Tokens, dollar: usize) -> Option<&str> {
    let is_variable = tokens.at(dollar) == "$" && tokens.is(dollar + 1, Kind::Word);
    is_variable.then(|| tokens.at(dollar + 1))
}
