//! Joins `use` items that follow each other into one, which spells each shared prefix once.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bundle::rust::syntax::{Kind, Tokens, UseTree};

/// Several `use` items as one.
pub struct JoinedImports {
    /// What goes between the first `use` and the last `;`.
    pub tree: String,
    /// The token of that `;`.
    pub semicolon: usize,
}

/// Joins the items at the start of `range`, as long as they are imports with no attribute or `pub`.
pub fn join_imports(tokens: &Tokens, range: Range<usize>) -> Option<JoinedImports> {
    let starts_item = matches!(tokens.before(range.start, 1), "" | ";" | "{" | "}");
    if !starts_item || tokens.at(range.start) != "use" || tokens.is_in_macro(range.start) {
        return None;
    }
    let mut trees = Vec::new();
    let mut keyword = range.start;
    while tokens.at(keyword) == "use" {
        let tree = UseTree::after(tokens, keyword).tokens;
        if tree.end >= range.end {
            break;
        }
        keyword = tree.end + 1;
        trees.push(tree);
    }
    if trees.len() < 2 {
        return None;
    }
    Some(JoinedImports { tree: join_trees(tokens, trees), semicolon: keyword - 1 })
}

/// One tree that imports the same as all of `trees`.
fn join_trees(tokens: &Tokens, mut trees: Vec<Range<usize>>) -> String {
    let mut branches = Vec::new();
    let mut by_prefix: BTreeMap<&str, Vec<Range<usize>>> = BTreeMap::new();
    trees.reverse();
    while let Some(tree) = trees.pop() {
        let first = tokens.at(tree.start);
        if first == "{" {
            trees.extend(tokens.arguments(tree.start).into_iter().rev());
        } else if tokens.at(tree.start + 1) != "::" {
            branches.push(spell(tokens, tree));
        } else {
            by_prefix.entry(first).or_default().push(tree.start + 2..tree.end);
        }
    }
    for (prefix, rests) in by_prefix {
        branches.push(format!("{prefix}::{}", join_trees(tokens, rests)));
    }
    match &branches[..] {
        // `self` can be imported only in braces.
        [only] if only.split(' ').next() != Some("self") => only.clone(),
        _ => format!("{{{}}}", branches.join(",")),
    }
}

/// The tokens of a tree, with a space only between two words.
fn spell(tokens: &Tokens, tree: Range<usize>) -> String {
    let mut text = String::new();
    for index in tree {
        if !text.is_empty() && tokens.is(index - 1, Kind::Word) && tokens.is(index, Kind::Word) {
            text.push(' ');
        }
        text += tokens.at(index);
    }
    text
}
