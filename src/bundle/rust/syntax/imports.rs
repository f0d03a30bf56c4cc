//! Splits a `use` statement into its imports.

use std::ops::Range;

use super::tokens::Tokens;

/// What follows `use`, or one branch of that between braces.
pub struct UseTree {
    pub tokens: Range<usize>,
    /// The `{` that it ends in, if it has branches of its own.
    pub brace: Option<usize>,
}

/// One name, or one `*`, that a `use` statement imports.
pub struct Import {
    /// The whole path that is imported, without a final `self` or `*`.
    pub path: Vec<String>,
    /// The name that it is imported under. A `*` has none.
    pub name: Option<String>,
    /// The tokens of the innermost branch that it is written in.
    pub tokens: Range<usize>,
}

impl UseTree {
    /// The tree of the statement whose word `use` is the token `keyword`.
    pub fn after(tokens: &Tokens, keyword: usize) -> Self {
        let mut end = keyword + 1;
        while !matches!(tokens.at(end), ";" | "}" | "") {
            end = tokens.after_tree(end);
        }
        Self::among(tokens, keyword + 1..end)
    }

    fn among(tokens: &Tokens, range: Range<usize>) -> Self {
        Self { brace: range.clone().find(|&index| tokens.at(index) == "{"), tokens: range }
    }

    /// The trees between its braces.
    pub fn branches(&self, tokens: &Tokens) -> Vec<Self> {
        let Some(brace) = self.brace else { return Vec::new() };
        tokens.arguments(brace).into_iter().map(|range| Self::among(tokens, range)).collect()
    }

    /// Its imports, in the order in which they are written.
    pub fn imports(&self, tokens: &Tokens) -> Vec<Import> {
        let mut imports = Vec::new();
        self.add_imports(tokens, Vec::new(), &mut imports);
        imports
    }

    /// Adds the imports of this branch, which the segments in `path` lead to.
    fn add_imports(&self, tokens: &Tokens, mut path: Vec<String>, imports: &mut Vec<Import>) {
        let mut index = self.tokens.start;
        while index < self.tokens.end && !matches!(tokens.at(index), "{" | "*" | "as") {
            // A `self` adds nothing unless it starts the path.
            if tokens.is_name(index) && (tokens.at(index) != "self" || path.is_empty()) {
                path.push(tokens.name(index).to_owned());
            }
            index += 1;
        }
        let name = match tokens.at(index) {
            "{" => {
                for branch in self.branches(tokens) {
                    branch.add_imports(tokens, path.clone(), imports);
                }
                return;
            }
            "*" => None,
            "as" => Some(tokens.name(index + 1).to_owned()),
            _ => path.last().cloned(),
        };
        imports.push(Import { path, name, tokens: self.tokens.clone() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_is_split_into_its_imports() {
        let cases: [(&str, &[&str]); _] = [
            ("use a::b;", &["a::b as b"]),
            ("use self::r#mod as c;", &["self::mod as c"]),
            ("use a::{self, b::{c, *}};", &["a as a", "a::b::c as c", "a::b as *"]),
            ("use {::a, b as _};", &["a as a", "b as _"]),
            ("use a::{};", &[]),
        ];
        for (statement, expected) in cases {
            let tokens = Tokens::new(statement.to_owned()).unwrap();
            let mut found = Vec::new();
            for Import { path, name, .. } in UseTree::after(&tokens, 0).imports(&tokens) {
                found.push(format!("{} as {}", path.join("::"), name.as_deref().unwrap_or("*")));
            }
            assert_eq!(found, expected, "{statement}");
        }
    }
}
