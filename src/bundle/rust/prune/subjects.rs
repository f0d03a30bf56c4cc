//! Works out which of the bundle's types and traits an `impl` or an opaque item is about.

use std::ops::Range;

use crate::bundle::rust::outline::{Node, Outline, Role};
use crate::bundle::rust::syntax::{ImplHead, Tokens, after_generics, item_at, paths_among};

/// How many aliases in a row are followed to the types that they stand for.
const MAX_ALIAS_DEPTH: usize = 4;

/// The nodes that one path may mean, all of which are types or traits.
pub type Meanings = Vec<usize>;

#[derive(Default)]
pub struct Subject {
    /// The paths that mean a type or trait of the bundle.
    pub paths: Vec<Meanings>,
    /// For an `impl` of one of the bundle's traits, the nodes that this trait may be.
    pub traits: Meanings,
}

/// The subject of each node. It is empty unless the node is an `impl`, or may have one in it.
pub fn subjects_of(tokens: &Tokens, outline: &Outline) -> Vec<Subject> {
    let finder = Finder { tokens, outline };
    outline.nodes.iter().map(|node| finder.subject_of(node)).collect()
}

struct Finder<'a> {
    tokens: &'a Tokens,
    outline: &'a Outline,
}

impl Finder<'_> {
    fn subject_of(&self, node: &Node) -> Subject {
        match &node.role {
            Role::Impl(head) => self.subject_of_impl(head, node.module),
            Role::Plain => Subject { paths: self.types_of_inner_impls(node), traits: Vec::new() },
            Role::Opaque => Subject { paths: self.types_in_opaque(node), traits: Vec::new() },
            _ => Subject::default(),
        }
    }

    fn subject_of_impl(&self, head: &ImplHead, module: usize) -> Subject {
        let parameters: Vec<&str> =
            head.parameters.iter().map(|&it| self.tokens.name(it)).collect();
        let mut paths = Vec::new();
        for code in [head.trait_tokens.clone(), head.type_tokens.clone()] {
            let (outermost, arguments) = self.split_at_arguments(code);
            paths.extend(self.types_among(outermost, module, &parameters, 0));
            // A call of an inherent member may leave all the arguments to be inferred.
            if !head.trait_tokens.is_empty() {
                paths.extend(self.types_in_arguments(arguments, module, &parameters));
            }
        }

        let mut traits = Vec::new();
        if let Some(path) = paths_among(self.tokens, head.trait_tokens.clone()).first() {
            traits.extend(self.outline.resolve(module, &path.names(self.tokens)).referents.items);
        }
        Subject { paths, traits }
    }

    /// The types from outside a function that an `impl` inside it is for.
    fn types_of_inner_impls(&self, function: &Node) -> Vec<Meanings> {
        let tokens = self.tokens;
        let mut paths = Vec::new();
        for keyword in function.code.clone() {
            // Anywhere else, the word is that of an `impl Trait` type.
            let starts_item = tokens.at(keyword) == "impl"
                && matches!(tokens.before(keyword, 1), "{" | "}" | ";" | "]" | "unsafe");
            if starts_item && let Some(body) = item_at(tokens, keyword..function.code.end).body {
                let head = ImplHead::between(tokens, keyword, body);
                let (outermost, _) = self.split_at_arguments(head.type_tokens);
                paths.extend(self.types_among(outermost, function.module, &[], 0));
            }
        }
        paths
    }

    /// Splits a type or a trait such as `A<B, C>` before its generic arguments.
    fn split_at_arguments(&self, code: Range<usize>) -> (Range<usize>, Range<usize>) {
        let split = code.clone().find(|&index| self.tokens.at(index) == "<").unwrap_or(code.end);
        (code.start..split, split..code.end)
    }

    /// The types among generic arguments that code cannot use without naming them.
    fn types_in_arguments(
        &self,
        code: Range<usize>,
        module: usize,
        parameters: &[&str],
    ) -> Vec<Meanings> {
        // `<A as B>::C` may be any type at all.
        if code.clone().any(|index| self.tokens.at(index) == "as") {
            return Vec::new();
        }
        let mut paths = self.types_among(code, module, parameters, 0);
        // The compiler may infer a marker, as it does `M` in `T: Print<M>`.
        paths.retain(|meanings| !meanings.iter().any(|&item| self.is_marker(item)));
        paths
    }

    /// The types and traits that an opaque node names, or that a macro which it calls does.
    fn types_in_opaque(&self, node: &Node) -> Vec<Meanings> {
        let mut paths = self.types_among(node.code.clone(), node.module, &[], 0);
        for path in paths_among(self.tokens, node.code.clone()) {
            if !self.tokens.is_macro_call(path.last()) {
                continue;
            }
            let names = path.names(self.tokens);
            let mut macros = self.outline.macros_in_scope(names[0], node.module);
            macros.extend(self.outline.resolve(node.module, &names).referents.items);
            for definition in macros {
                let rules = self.outline.nodes[definition].code.clone();
                paths.extend(self.types_among(rules, node.module, &[], 0));
            }
        }
        paths
    }

    /// The paths in `code` that can only mean types or traits of the bundle in `module`. An alias
    /// counts as what it stands for, and a path that starts with one of `parameters` not at all.
    fn types_among(
        &self,
        code: Range<usize>,
        module: usize,
        parameters: &[&str],
        alias_depth: usize,
    ) -> Vec<Meanings> {
        let mut found = Vec::new();
        for path in paths_among(self.tokens, code) {
            let names = path.names(self.tokens);
            if parameters.contains(&names[0]) {
                continue;
            }
            let items = Vec::from_iter(self.outline.resolve(module, &names).referents.items);
            if let [only] = items[..]
                && matches!(self.outline.nodes[only].role, Role::Alias)
            {
                found.extend(self.types_behind(&self.outline.nodes[only], alias_depth + 1));
            } else if !items.is_empty() && items.iter().all(|&item| self.is_type_or_trait(item)) {
                found.push(items);
            }
        }
        found
    }

    /// The outermost type in the definition of an alias.
    fn types_behind(&self, alias: &Node, depth: usize) -> Vec<Meanings> {
        let Some(name) = alias.declared_name else { return Vec::new() };
        if depth > MAX_ALIAS_DEPTH {
            return Vec::new();
        }
        let equals_sign = after_generics(self.tokens, name + 1);
        let parameters = Vec::from_iter((name + 1..equals_sign).map(|it| self.tokens.name(it)));
        let (outermost, _) = self.split_at_arguments(equals_sign..alias.code.end);
        self.types_among(outermost, alias.module, &parameters, depth)
    }

    /// Whether a node is a type without fields or variants.
    fn is_marker(&self, index: usize) -> bool {
        let node = &self.outline.nodes[index];
        let (Role::Type, Some(name)) = (&node.role, node.declared_name) else { return false };
        let after_name = (self.tokens.at(name + 1), self.tokens.at(name + 2));
        matches!(after_name, (";", _) | ("{", "}") | ("(", ")"))
    }

    fn is_type_or_trait(&self, index: usize) -> bool {
        matches!(self.outline.nodes[index].role, Role::Type | Role::Trait { .. })
    }
}
