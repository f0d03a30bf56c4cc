//! The names that are declared inside a file's top-level declarations, and where each can be seen.
//!
//! They hide the names of other files. Without this, a variable `B` would seem to use `B.java`.
//! A name is taken to be seen in all of its block.

use std::collections::HashMap;
use std::ops::Range;

use super::declarations::Declaration;
use super::declarators::{Space, declared_in_java, declared_in_kotlin};
use super::lexer::{Code, Dialect, Kind};

#[derive(Default)]
pub struct Locals {
    /// The tokens that declare names.
    declaring: HashMap<usize, Space>,
    /// The ranges of tokens in which each name is seen, in order and apart from each other.
    scopes: HashMap<(Space, String), Vec<Range<usize>>>,
    /// The tokens that declare each name.
    by_name: HashMap<(Space, String), Vec<usize>>,
}

impl Locals {
    pub fn of(code: &Code, declarations: &[Declaration]) -> Self {
        let mut locals = Self::default();
        for declaration in declarations {
            for index in declaration.tokens.clone() {
                let declared = match code.dialect {
                    Dialect::Java => declared_in_java(code, index),
                    Dialect::Kotlin => declared_in_kotlin(code, index),
                };
                for (token, space) in declared {
                    if token != declaration.name_token && code.is_name(token) {
                        locals.declaring.insert(token, space);
                        let scope = scope_of(code, token).unwrap_or(declaration.tokens.clone());
                        let key = (space, code.word(token).to_owned());
                        locals.by_name.entry(key.clone()).or_default().push(token);
                        locals.scopes.entry(key).or_default().push(scope);
                    }
                }
            }
        }
        for scopes in locals.scopes.values_mut() {
            scopes.sort_by_key(|scope| scope.start);
            scopes.dedup_by(|next, kept| {
                let overlaps = next.start <= kept.end;
                if overlaps {
                    kept.end = kept.end.max(next.end);
                }
                overlaps
            });
        }
        locals
    }

    pub fn is_declared_at(&self, token: usize) -> bool {
        self.declaring.contains_key(&token)
    }

    pub fn space_declared_at(&self, token: usize) -> Option<Space> {
        self.declaring.get(&token).copied()
    }

    /// The tokens that declare a local `name`, anywhere in the file.
    pub fn declarations(&self, space: Space, name: &str) -> &[usize] {
        self.by_name.get(&(space, name.to_owned())).map_or(&[], Vec::as_slice)
    }

    /// Whether `name` is a local type or value anywhere in the file.
    pub fn declares(&self, name: &str) -> bool {
        [Space::Type, Space::Value]
            .iter()
            .any(|&it| self.scopes.contains_key(&(it, name.to_owned())))
    }

    /// Whether a local `name` is seen at `token`.
    pub fn hides(&self, space: Space, name: &str, token: usize) -> bool {
        self.scopes.get(&(space, name.to_owned())).is_some_and(|scopes| {
            scopes
                .get(scopes.partition_point(|it| it.end <= token))
                .is_some_and(|it| it.start <= token)
        })
    }
}

/// Where the name that `token` declares is seen, unless that is the whole top-level declaration.
pub fn scope_of(code: &Code, token: usize) -> Option<Range<usize>> {
    let open = code.tokens[token].around?;
    let close = code.tokens[open].last;
    if code.word(open) != "(" {
        return Some(open..close);
    }
    // A name in Kotlin's `val (a, b)` or `{ (a, b) -> }` lasts to the end of the block, and so does
    // one in Java's `if (!(a instanceof B b))`.
    let is_unpacked = matches!(code.before(open), "val" | "var" | "(" | "!")
        || (code.dialect == Dialect::Kotlin && code.word(close + 1) == "->");
    if is_unpacked {
        return scope_of(code, open);
    }
    // A parameter is seen in the rest of its statement.
    let mut end = close;
    for index in code.siblings(close + 1) {
        let word = code.word(index);
        if word == ";" || (index > close + 1 && starts_kotlin_statement(code, index)) {
            break;
        }
        end = code.tokens[index].last;
        if word == "{" && code.dialect == Dialect::Java {
            break;
        }
    }
    Some(open..end + 1)
}

/// Whether the token at `index` starts a Kotlin line that does not continue the one before.
pub fn starts_kotlin_statement(code: &Code, index: usize) -> bool {
    if code.dialect != Dialect::Kotlin || !code.tokens[index].starts_line {
        return false;
    }
    let before = code.before(index);
    let is_unfinished = before == "else"
        || (code.tokens[index - 1].kind == Kind::Mark && !matches!(before, ")" | "]" | "}"));
    let is_branch = matches!(code.before_brackets(index), "if" | "for" | "while");
    let continues = matches!(code.word(index), "." | "?" | "{" | ":" | "=" | "&" | "|" | "else");
    !(is_unfinished || is_branch || continues)
}

#[cfg(test)]
mod tests {
    use super::super::declarations::declarations;
    use super::Dialect::{Java, Kotlin};
    use super::*;

    #[test]
    fn a_local_name_hides_others_only_in_its_scope() {
        let cases = [
            (Java, "class A { void f() { int a = 1, X; HERE(); } }", true),
            (Java, "class A { void f(List<int[]> X) { HERE(); } }", true),
            (Java, "class A { void f(int X) {} void g() { HERE(); } }", false),
            (Java, "class A { void f() { for (int X : a) HERE(); } }", true),
            (Java, "class A { void f() { g((a, X) -> HERE); } }", true),
            (Java, "class A { void f() { g(a > X, HERE); return X; } }", false),
            (Java, "class A<X> { void f() { HERE(); } }", true),
            (Java, "class A { <B extends C<B>, X> void f() { HERE(); } }", true),
            (Java, "enum A { B(1), X; int f = HERE; }", true),
            (Kotlin, "fun f(X: Int) =\n  1 +\n  HERE", true),
            (Kotlin, "class A { fun f(X: Int) = 1\n fun g() = HERE }", false),
            (Kotlin, "fun f() { val (a, X) = g()\n h()\n HERE }", true),
            (Kotlin, "fun f() { for ((a, X) in g()) { HERE } }", true),
            (Kotlin, "val f = g { a, X -> HERE }", true),
            (Kotlin, "val f = when (a) { X -> HERE }", false),
        ];
        for (dialect, text, expected) in cases {
            let code = Code::new(text.to_owned(), dialect);
            let locals = Locals::of(&code, &declarations(&code, 0));
            let here = (0..code.tokens.len()).find(|&index| code.word(index) == "HERE").unwrap();
            let is_hidden =
                [Space::Type, Space::Value].iter().any(|&it| locals.hides(it, "X", here));
            assert_eq!(is_hidden, expected, "{text}");
        }
    }
}
