//! Finds the live nodes of a bundle, by following names from live code until nothing more is found.
//!
//! The search goes in rounds. A round first asks which nodes the live code implies, and then marks
//! those and all that they name, depth first. Every live node is read once, and a macro once for
//! each module that calls it. Every dead node is reconsidered in each round, and there is about one
//! round for each step of the longest chain of method calls.

use std::collections::{BTreeSet, HashSet};

use super::liveness::Liveness;
use crate::bundle::rust::outline::{Node, Outline, Role};
use crate::bundle::rust::syntax::{
    Kind, PathUse, Tokens, format_captures, in_custom_macros, paths_among,
};

/// Whether each node of the outline is live.
pub fn find_live_nodes(tokens: &Tokens, outline: &Outline) -> Vec<bool> {
    let mut search = Search {
        tokens,
        outline,
        liveness: Liveness::new(tokens, outline),
        pending: Vec::new(),
        pending_expansions: Vec::new(),
        nodes_marked: 0,
        words: HashSet::new(),
        open_modules: BTreeSet::new(),
        expansions: HashSet::new(),
    };
    loop {
        let progress_before = search.progress();
        search.follow_open_modules();
        search.add_implied_nodes();
        search.mark_pending_nodes();
        if search.progress() == progress_before {
            return search.liveness.is_live;
        }
    }
}

/// A module in which a macro may be called, so that the names in its rules are looked up there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Expansion {
    macro_node: usize,
    module: usize,
}

/// A module at which a path in live code ends, as it does in a `use` inside a function. What the
/// code takes from such a module is unknown, so any live word may name one of its items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OpenModule {
    opened: usize,
    /// The module of that code.
    user: usize,
}

struct Search<'a> {
    tokens: &'a Tokens,
    outline: &'a Outline,
    liveness: Liveness<'a>,
    /// Nodes that are needed, and may not be marked as live yet.
    pending: Vec<usize>,
    /// The expansions whose names have yet to be followed.
    pending_expansions: Vec<Expansion>,
    nodes_marked: usize,
    /// Every word in live code.
    words: HashSet<&'a str>,
    open_modules: BTreeSet<OpenModule>,
    /// Every expansion that has been found.
    expansions: HashSet<Expansion>,
}

impl<'a> Search<'a> {
    /// A number that grows whenever the search learns anything.
    fn progress(&self) -> usize {
        self.nodes_marked + self.open_modules.len() + self.expansions.len()
    }

    /// Takes from each open module whatever has the name of a live word, and the traits whose
    /// methods its user could be calling.
    fn follow_open_modules(&mut self) {
        let outline = self.outline;
        for OpenModule { opened, user } in self.open_modules.clone() {
            for module in outline.with_glob_sources(opened) {
                for name in outline.modules[module].names.keys() {
                    let resolution = outline.resolve(module, &[name]);
                    let items = resolution.referents.items;
                    if self.words.contains(name.as_str()) {
                        self.pending.extend(resolution.nodes_named);
                        self.open(resolution.referents.modules, user);
                        self.call_macros(items, user);
                    } else if items.iter().any(|&item| self.is_trait_called_in(user, item)) {
                        self.pending.extend(resolution.nodes_named);
                    }
                }
            }
        }
    }

    fn is_trait_called_in(&self, module: usize, node: usize) -> bool {
        let names = &self.liveness.member_names_by_module[module];
        self.liveness.members_of_trait(node).iter().any(|member| names.contains(member.as_str()))
    }

    fn open(&mut self, modules: BTreeSet<usize>, user: usize) {
        self.open_modules.extend(modules.into_iter().map(|opened| OpenModule { opened, user }));
    }

    /// Notes that `module` may call any macro among these nodes.
    fn call_macros(&mut self, nodes: impl IntoIterator<Item = usize>, module: usize) {
        for macro_node in nodes {
            let expansion = Expansion { macro_node, module };
            let is_macro = matches!(self.outline.nodes[macro_node].role, Role::Macro(_));
            if is_macro && self.expansions.insert(expansion) {
                self.pending.push(macro_node);
                self.pending_expansions.push(expansion);
            }
        }
    }

    fn add_implied_nodes(&mut self) {
        for index in 0..self.outline.nodes.len() {
            if !self.liveness.is_live[index] && self.liveness.is_implied(index) {
                self.pending.push(index);
            }
        }
    }

    /// Marks the pending nodes as live, along with all that they need in turn.
    fn mark_pending_nodes(&mut self) {
        let nodes = &self.outline.nodes;
        loop {
            if let Some(Expansion { macro_node, module }) = self.pending_expansions.pop() {
                self.read_code(&nodes[macro_node], module);
                continue;
            }
            let Some(index) = self.pending.pop() else { return };
            if !self.liveness.is_live[index] {
                self.liveness.is_live[index] = true;
                self.nodes_marked += 1;
                self.add_needs_of(index, &nodes[index]);
            }
        }
    }

    /// Adds to the pending nodes all that a live node needs.
    fn add_needs_of(&mut self, index: usize, node: &'a Node) {
        let outline = self.outline;
        self.pending.extend(outline.modules[node.module].declaration.map(|it| it.node));
        self.pending.extend(node.maker);
        match &node.role {
            // The rules of a macro need nothing until it is called.
            Role::Module(_) | Role::Macro(_) => {}
            Role::Import(import) => {
                self.pending.extend(outline.resolve(node.module, &import.path).nodes_named);
                self.pending.extend(&outline.imported[index].items);
            }
            Role::Call(call) => {
                self.pending.extend(call.products.clone().chain(call.definition));
                for path in paths_among(self.tokens, node.code.clone()) {
                    let names = path.names(self.tokens);
                    self.pending.extend(outline.resolve(node.module, &names).nodes_named);
                }
            }
            Role::Member { owner, name } => {
                self.pending.push(*owner);
                if let Some(name) = name
                    && self.liveness.is_member_of_own_trait(*owner, name)
                {
                    self.liveness.member_names.insert(name);
                }
                self.read_code(node, node.module);
            }
            _ => self.read_code(node, node.module),
        }
    }

    /// Follows all the names in a node, as they are meant in `module`.
    fn read_code(&mut self, node: &Node, module: usize) {
        let tokens = self.tokens;
        self.liveness.modules_with_code.extend(self.outline.ancestors(module));
        let is_in_custom_macro = in_custom_macros(tokens, node.code.clone());
        for (token, &is_given_to_macro) in node.code.clone().zip(&is_in_custom_macro) {
            if tokens.is(token, Kind::Word) && node.declared_name != Some(token) {
                self.read_word(token, is_given_to_macro, module);
            } else if tokens.is(token, Kind::Literal) && tokens.is_in_macro(token) {
                self.read_format_string(tokens.at(token), module);
            }
        }
        for path in paths_among(tokens, node.code.clone()) {
            if node.declared_name != Some(path.first()) && tokens.at(path.first()) != "_" {
                self.follow_path(&path, is_in_custom_macro[path.first() - node.code.start], module);
            }
        }
    }

    fn read_word(&mut self, token: usize, is_given_to_macro: bool, module: usize) {
        let word = self.tokens.name(token);
        self.words.insert(word);
        if is_given_to_macro || could_name_member(self.tokens, token) {
            self.liveness.member_names.insert(word);
            self.liveness.member_names_by_module[module].insert(word);
        }
        // A macro may be given the name of another macro to call, and a function may import one.
        let is_imported = self.tokens.before(token, 1) == "use";
        if is_given_to_macro || is_imported || self.tokens.is_macro_call(token) {
            self.call_macros(self.outline.macros_in_scope(word, module), module);
        }
    }

    fn read_format_string(&mut self, literal: &'a str, module: usize) {
        for name in format_captures(literal) {
            self.words.insert(name);
            self.pending.extend(self.outline.resolve(module, &[name]).nodes_named);
        }
    }

    fn follow_path(&mut self, path: &PathUse, is_given_to_macro: bool, module: usize) {
        let resolution = self.outline.resolve(module, &path.names(self.tokens));
        let referents = resolution.referents;
        let leads_only_to_modules = referents.items.is_empty() && !referents.modules.is_empty();
        if self.could_mean_module(path, is_given_to_macro) {
            self.open(referents.modules, module);
        } else if leads_only_to_modules {
            // This is a variable that happens to have the name of a module.
            return;
        }
        self.pending.extend(resolution.nodes_named);
        self.call_macros(referents.items, module);
    }

    /// Whether a path stands where the name of a module could.
    fn could_mean_module(&self, path: &PathUse, is_given_to_macro: bool) -> bool {
        let tokens = self.tokens;
        let first = path.first();
        let is_keyword = matches!(tokens.name(first), "self" | "super" | "crate");
        tokens.at(first + 1) == "::"
            || tokens.before(first, 1) == "use"
            || (is_given_to_macro && !is_keyword)
    }
}

/// Whether a word stands where a method or an associated constant is used, or is defined by an
/// `impl` inside a function or a macro.
fn could_name_member(tokens: &Tokens, token: usize) -> bool {
    match tokens.before(token, 1) {
        "." => matches!(tokens.at(token + 1), "(" | "::") || tokens.is_in_macro_rules(token),
        "::" | "fn" | "const" => true,
        _ => false,
    }
}
