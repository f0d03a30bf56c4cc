//! Drops what the solution does not reach.
//!
//! The solution's own file is live, and so is whatever a live item names. Types are not inferred:
//! a live type keeps all its trait impls, and every method whose name live code has anywhere. So
//! nothing goes that a name in the remaining code could have meant.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use syn::{Item, UseTree};

use super::edits::Edits;
use super::outline::{Node, Outline, Role};
use super::tokens::{Kind, PathUse, Tokens, bytes_of};

pub fn prune(tokens: &Tokens, file: &syn::File, outline: &Outline) -> String {
    let live = Reach::of(tokens, outline);
    let mut edits = Edits::new(tokens);
    let mut dead_imports = HashSet::new();
    for (node, _) in outline.nodes.iter().zip(live).filter(|(_, is_live)| !is_live) {
        match node.role {
            Role::Import { .. } => _ = dead_imports.insert(node.bytes.clone()),
            _ => edits.remove_with_comments(node.bytes.clone()),
        }
    }
    prune_imports(&file.items, &dead_imports, &mut edits);
    edits.apply()
}

fn prune_imports(items: &[Item], dead: &HashSet<Range<usize>>, edits: &mut Edits) {
    for item in items {
        match item {
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
                prune_imports(items, dead, edits)
            }
            Item::Use(statement) if prune_tree(&statement.tree, dead, edits) => {
                edits.remove_with_comments(bytes_of(item));
            }
            _ => {}
        }
    }
}

/// Removes the dead branches, and says whether that is all of them.
fn prune_tree(tree: &UseTree, dead: &HashSet<Range<usize>>, edits: &mut Edits) -> bool {
    match tree {
        UseTree::Path(step) => prune_tree(&step.tree, dead, edits),
        UseTree::Group(group) => {
            let (gone, kept): (Vec<_>, Vec<_>) =
                group.items.iter().partition(|branch| prune_tree(branch, dead, edits));
            gone.iter().for_each(|branch| edits.remove_listed(bytes_of(branch)));
            // A last name needs no braces, unless it is `self`.
            if let [UseTree::Name(last)] = kept[..]
                && last.ident != "self"
            {
                edits.replace(bytes_of(group), last.ident.to_string());
            }
            kept.is_empty()
        }
        leaf => dead.contains(&bytes_of(leaf)),
    }
}

struct Reach<'a> {
    tokens: &'a Tokens,
    outline: &'a Outline,
    /// By node.
    live: Vec<bool>,
    /// Nodes that are needed, and yet to be read.
    pending: Vec<usize>,
    /// Every name in live code.
    words: HashSet<&'a str>,
    macros: HashMap<&'a str, Vec<usize>>,
    /// Modules with live code in them or below them.
    active: BTreeSet<usize>,
    /// Modules that code holds by name, as after a `use` in a block. Any word may be one of their items.
    loose: BTreeSet<usize>,
    /// The pairs of a macro and a module in which its rules have been read.
    expanded: HashSet<(usize, usize)>,
}

impl<'a> Reach<'a> {
    fn of(tokens: &'a Tokens, outline: &'a Outline) -> Vec<bool> {
        let mut reach = Self {
            tokens,
            outline,
            live: vec![false; outline.nodes.len()],
            pending: Vec::new(),
            words: HashSet::new(),
            macros: HashMap::new(),
            active: BTreeSet::new(),
            loose: BTreeSet::new(),
            expanded: HashSet::new(),
        };
        for (index, node) in outline.nodes.iter().enumerate() {
            if let Role::Macro(name) = &node.role {
                reach.macros.entry(name).or_default().push(index);
            }
        }
        loop {
            let before = (reach.loose.len(), reach.expanded.len());
            reach.follow_macros();
            reach.follow_loose();
            let implied =
                (0..outline.nodes.len()).filter(|&it| !reach.live[it] && reach.is_implied(it));
            reach.pending.extend(implied.collect::<Vec<_>>());
            let mut has_grown = false;
            while let Some(index) = reach.pending.pop() {
                if !std::mem::replace(&mut reach.live[index], true) {
                    has_grown = true;
                    reach.read(index);
                }
            }
            if !has_grown && before == (reach.loose.len(), reach.expanded.len()) {
                return reach.live;
            }
        }
    }

    fn names(&self, path: &PathUse) -> Vec<&'a str> {
        path.segments.iter().map(|&index| self.tokens.name(index)).collect()
    }

    /// Marks all that a live node needs.
    fn read(&mut self, index: usize) {
        let (tokens, modules) = (self.tokens, &self.outline.modules);
        let node = &self.outline.nodes[index];
        self.pending.extend(modules[node.module].parent.map(|(_, node)| node));
        match &node.role {
            Role::Module(_) => return,
            Role::Import { path, .. } => {
                self.outline.resolve(node.module, path, &mut self.pending);
                // A macro is in scope by its place in the text, not by its module.
                let macros = self.macros.get(path.concat().as_str());
                return self.pending.extend(macros.into_iter().flatten());
            }
            Role::Member { owner, .. } => self.pending.push(*owner),
            _ => {}
        }
        self.active
            .extend(std::iter::successors(Some(node.module), |&it| Some(modules[it].parent?.0)));
        for token in node.tokens.clone() {
            if tokens.is(token, Kind::Word) {
                self.words.insert(tokens.name(token));
            }
            if tokens.is_call(token)
                || (tokens.list[token].in_macro && tokens.is(token, Kind::Word))
            {
                self.pending.extend(self.macros.get(tokens.name(token)).into_iter().flatten());
            }
        }
        self.follow_paths(node, node.module);
    }

    fn follow_paths(&mut self, node: &Node, module: usize) {
        let tokens = self.tokens;
        for path in tokens.paths(node.tokens.clone()) {
            let (names, first) = (self.names(&path), path.segments[0]);
            let mut trail = Vec::new();
            let meaning = self.outline.resolve(module, &names, &mut trail);
            let may_be_module = tokens.at(first + 1) == "::"
                || tokens.before(first, 1) == "use"
                || (tokens.list[first].in_macro && !["self", "super", "crate"].contains(&names[0]));
            // Otherwise it is a variable that shares a module's name.
            if may_be_module || !meaning.items.is_empty() || meaning.modules.is_empty() {
                self.pending.extend(trail);
                self.loose.extend(meaning.modules.iter().filter(|_| may_be_module));
            }
        }
        let literals = node
            .tokens
            .clone()
            .filter(|&it| tokens.is(it, Kind::Literal) && tokens.list[it].in_macro);
        for name in literals.flat_map(|literal| captured(tokens.at(literal))) {
            self.words.insert(name);
            self.outline.resolve(module, &[name], &mut self.pending);
        }
    }

    /// The names in a macro's rules are looked up wherever it is called.
    fn follow_macros(&mut self) {
        let macros: Vec<usize> =
            self.macros.values().flatten().copied().filter(|&it| self.live[it]).collect();
        for index in macros {
            for module in self.active.clone() {
                if self.expanded.insert((index, module)) {
                    self.follow_paths(&self.outline.nodes[index], module);
                }
            }
        }
    }

    fn follow_loose(&mut self) {
        let outline = self.outline;
        for module in self.loose.clone().into_iter().flat_map(|it| outline.with_globbed(it)) {
            for name in
                outline.modules[module].names.keys().filter(|it| self.words.contains(it.as_str()))
            {
                self.loose.extend(outline.resolve(module, &[name], &mut self.pending).modules);
            }
        }
    }

    /// For each path among `tokens` that surely means a type or trait of the bundle, whether it is live.
    fn types_among(&self, tokens: Range<usize>, module: usize, except: &[String]) -> Vec<bool> {
        let is_type =
            |&index: &usize| matches!(self.outline.nodes[index].role, Role::Type | Role::Trait(_));
        let liveness = |path: &PathUse| {
            let names = self.names(path);
            let items = self.outline.resolve(module, &names, &mut Vec::new()).items;
            (!items.is_empty()
                && items.iter().all(is_type)
                && !except.iter().any(|it| it == names[0]))
            .then(|| items.iter().any(|&index| self.live[index]))
        };
        self.tokens.paths(tokens).iter().filter_map(liveness).collect()
    }

    fn is_reached(&self, module: usize) -> bool {
        self.outline.modules[module].parent.is_none_or(|(_, node)| self.live[node])
    }

    /// Whether an `impl` could apply: none of the types and traits in its subject is dead.
    fn applies(&self, node: &Node) -> bool {
        let Role::Impl { subject, parameters, .. } = &node.role else { return false };
        let types = self.types_among(subject.clone(), node.module, parameters);
        if types.is_empty() {
            // It is for an alias, or for a type that a macro makes.
            let top = std::iter::successors(Some(node.module), |&it| {
                Some(self.outline.modules[it].parent?.0)
            });
            return top.take(2).any(|module| module > 0 && self.is_reached(module));
        }
        !types.contains(&false)
    }

    fn may_be_called(&self, index: usize) -> bool {
        matches!(&self.outline.nodes[index].role, Role::Trait(members)
            if members.iter().any(|member| self.words.contains(member.as_str())))
    }

    /// Whether a node is needed though nothing names it.
    fn is_implied(&self, index: usize) -> bool {
        let Outline { nodes, modules, imported } = self.outline;
        let node = &nodes[index];
        match &node.role {
            Role::Module(inner) => modules[*inner].is_own,
            _ if modules[node.module].is_own => true,
            Role::Linked => true,
            Role::Plain | Role::Type | Role::Macro(_) => false,
            Role::Trait(_) => self.is_reached(node.module) && self.may_be_called(index),
            Role::Impl { is_inherent, .. } => !is_inherent && self.applies(node),
            Role::Member { owner, name } => {
                name.as_deref().is_none_or(|name| self.words.contains(name))
                    && self.applies(&nodes[*owner])
            }
            // A trait has to be in scope for its methods, and any name from outside could be one.
            Role::Import { path, is_glob, is_public } => {
                let meaning = &imported[index];
                let is_unknown = meaning.items.is_empty()
                    && path.last().is_some_and(|name| name.starts_with(char::is_uppercase));
                (if *is_public {
                    self.is_reached(node.module)
                } else {
                    self.active.contains(&node.module)
                }) && (*is_glob
                    || is_unknown
                    || meaning.items.iter().any(|&it| self.may_be_called(it)))
            }
            // In a module that nothing names, it can still implement a trait for a live type.
            Role::Opaque => {
                let called = node.tokens.clone().filter(|&token| self.tokens.is_call(token));
                let rules =
                    called.filter_map(|token| self.macros.get(self.tokens.name(token))).flatten();
                let mut texts = rules.map(|&it| &nodes[it]).chain([node]);
                self.is_reached(node.module)
                    || texts.any(|it| {
                        self.types_among(it.tokens.clone(), node.module, &[]).contains(&true)
                    })
            }
        }
    }
}

/// The words between braces in a literal, which a format string takes from its scope.
fn captured(literal: &str) -> impl Iterator<Item = &str> {
    let insides = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.flat_map(|inside| inside.split(|next: char| !next.is_alphanumeric() && next != '_'))
}
