//! Takes the nodes that are not live out of a bundle's text.

use std::collections::HashSet;
use std::ops::Range;

use super::reach::find_live_nodes;
use crate::bundle::rust::outline::{Outline, Role};
use crate::bundle::rust::syntax::{Edits, Item, ItemKind, Tokens, UseTree, items_among};

/// The text of `tokens` without the code that the solution does not reach. `outline` must have been
/// made from the same tokens.
pub fn prune(tokens: &Tokens, outline: &Outline) -> String {
    let mut remover = Remover { tokens, edits: Edits::new(tokens), dead_imports: HashSet::new() };
    for (node, is_live) in outline.nodes.iter().zip(find_live_nodes(tokens, outline)) {
        if is_live || node.maker.is_some() {
            continue;
        }
        if let Role::Import(_) = node.role {
            remover.dead_imports.insert(node.tokens.clone());
        } else {
            remover.remove_item(&node.tokens);
        }
    }
    remover.remove_dead_imports(tokens.indices());
    remover.edits.apply()
}

struct Remover<'a> {
    tokens: &'a Tokens,
    edits: Edits<'a>,
    /// The tokens of each import that is not live. How much goes with it depends on the other
    /// imports of its statement.
    dead_imports: HashSet<Range<usize>>,
}

impl Remover<'_> {
    fn remove_item(&mut self, item: &Range<usize>) {
        self.edits.remove_with_comments(self.tokens.bytes_with_documentation(item));
    }

    /// Removes the dead imports among some items, and in the modules among them.
    fn remove_dead_imports(&mut self, items: Range<usize>) {
        for item in items_among(self.tokens, items) {
            match (item.kind, item.body) {
                (ItemKind::Module, Some(body)) => {
                    self.remove_dead_imports(self.tokens.inside(body))
                }
                (ItemKind::Use, _) => self.trim_statement(&item),
                _ => {}
            }
        }
    }

    fn trim_statement(&mut self, statement: &Item) {
        let tree = UseTree::after(self.tokens, statement.keyword);
        if self.is_dead(&tree) {
            self.remove_item(&statement.tokens);
        } else {
            self.remove_dead_branches(&tree);
        }
    }

    /// Whether a branch of a `use` statement has no live import.
    fn is_dead(&self, tree: &UseTree) -> bool {
        tree.imports(self.tokens).iter().all(|import| self.dead_imports.contains(&import.tokens))
    }

    /// Removes the dead parts of a branch that has a live import.
    fn remove_dead_branches(&mut self, tree: &UseTree) {
        let tokens = self.tokens;
        let Some(brace) = tree.brace else { return };
        let mut kept = Vec::new();
        for branch in tree.branches(tokens) {
            if self.is_dead(&branch) {
                self.edits.remove_with_comma(tokens.bytes_with_documentation(&branch.tokens));
            } else {
                self.remove_dead_branches(&branch);
                kept.push(branch.tokens);
            }
        }
        // A single name needs no braces, unless it is `self`.
        if let [only] = &kept[..]
            && only.len() == 1
            && tokens.at(only.start) != "self"
        {
            let braces = tokens.bytes_between(brace, tokens.partner(brace));
            self.edits.replace(braces, tokens.at(only.start));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::rust::outline::outline_of;

    /// What is left of a library when the solution's `main` has this body, with single spaces.
    fn pruned(library: &str, main: &str) -> String {
        let solution = format!("fn main() {{ {main} }}");
        let mut tokens = Tokens::new(format!("{solution} mod lib {{ {library} }}")).unwrap();
        let outline = outline_of(&mut tokens, &["lib".to_owned()]);
        let text = prune(&tokens, &outline);
        let module = text.strip_prefix(&solution).unwrap().trim();
        let inside = module.trim_start_matches("mod lib {").strip_suffix('}').unwrap_or_default();
        inside.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_what_the_solution_could_need_is_kept() {
        // Each case has the library, the body of `main`, and what is left of the library.
        let cases = [
            ("fn a() { b() } fn b() {} fn c() {}", "lib::a()", "fn a() { b() } fn b() {}"),
            ("fn a() {}", "let lib = 1;", ""),
            ("fn a() {} fn b() {}", "use lib::*; b()", "fn b() {}"),
            ("#[no_mangle] fn a() {} fn b() {}", "", "#[no_mangle] fn a() {}"),
            (
                "struct A; impl A { fn x() {} fn y() {} } struct B; impl B { fn x() {} }",
                "lib::A.x()",
                "struct A; impl A { fn x() {} }",
            ),
            (
                "struct A; impl Drop for A {} struct B(u8); impl From<B> for A {}",
                "lib::A",
                "struct A; impl Drop for A {}",
            ),
            (
                "use std::mem::{swap, take}; use std::io::Write; fn a() { take() }",
                "lib::a()",
                "use std::mem::take; use std::io::Write; fn a() { take() }",
            ),
            (
                "const N: u8 = 1; const M: u8 = 2; fn a() { print!(\"{N}\") }",
                "lib::a()",
                "const N: u8 = 1; fn a() { print!(\"{N}\") }",
            ),
            (
                "#![macro_use] macro_rules! m { () => { lib::a() } } macro_rules! n {} fn a() {}",
                "m!()",
                "#![macro_use] macro_rules! m { () => { lib::a() } } fn a() {}",
            ),
            ("/** A. */ fn a() {} /** B. */ fn b() {}", "lib::a()", "/** A. */ fn a() {}"),
            (
                "struct A; struct B(u8); impl A<B> { fn x() {} }",
                "lib::A::x()",
                "struct A; struct B(u8); impl A<B> { fn x() {} }",
            ),
            (
                "struct A; fn f() { impl Drop for A {} }",
                "lib::A",
                "struct A; fn f() { impl Drop for A {} }",
            ),
            ("mod m { fn b() {} } use m::*; fn a() {}", "lib::a()", "fn a() {}"),
            (
                "thread_local!(static A: u8 = 1); thread_local!(static B: u8 = 2);",
                "lib::B",
                "thread_local!(static B: u8 = 2);",
            ),
            ("struct A; struct B(u8); type C = B; impl From<C> for A {}", "lib::A", "struct A;"),
            (
                "trait T<M> {} enum M {} impl T<M> for u8 {}",
                "lib::T",
                "trait T<M> {} enum M {} impl T<M> for u8 {}",
            ),
        ];
        for (library, main, expected) in cases {
            assert_eq!(pruned(library, main), expected, "{main}");
        }
    }

    #[test]
    fn an_impl_stays_however_its_type_is_spelt() {
        let libraries = [
            "struct A<T>(T); mod a { mod b { type B<T> = crate::lib::A<T>; impl Drop for B<u8> {} } }",
            "struct A<T>(T); struct B(u8); trait C {} impl Drop for A<<B as C>::D> {}",
        ];
        for library in libraries {
            assert_eq!(pruned(library, "lib::A"), library);
        }
    }

    #[test]
    fn a_trait_keeps_the_members_that_are_called_where_it_is_in_scope() {
        let library = "trait T { fn x(); fn y(); } impl T for u8 { fn x() {} fn y() {} }";
        let cases = [
            ("1.x()", ""),
            ("use lib::*; a.x", ""),
            ("use lib::*; 1.x()", "trait T { fn x(); } impl T for u8 { fn x() {} }"),
            ("<u8 as lib::T>::y()", "trait T { fn y(); } impl T for u8 { fn y() {} }"),
            ("impl lib::T for () { fn x() {} fn y() {} }", library),
        ];
        for (main, expected) in cases {
            let kept = pruned(library, main);
            assert_eq!(kept, expected, "{main}");
        }
    }

    #[test]
    fn a_macro_call_stays_if_anything_that_it_makes_is_needed() {
        let define = "macro_rules! m { ($t:ident, $f:ident) => { struct $t; fn $f() {} } }";
        let library = format!("{define} m!(A, a); m!(B, b); impl A {{ fn x() {{}} }} fn c() {{}}");
        assert_eq!(pruned(&library, "lib::b()"), format!("{define} m!(B, b);"));
        assert_eq!(pruned(&library, "lib::c().x()"), "fn c() {}");

        // An `impl` that a macro makes has all its members, so the trait must have them too.
        let library = "trait T { fn x(); fn y(); } \
            macro_rules! m { ($t:ty) => { impl T for $t { fn x() {} fn y() {} } } } m!(u8);";
        assert_eq!(pruned(library, "use lib::T; 1.x()"), library);
    }
}
