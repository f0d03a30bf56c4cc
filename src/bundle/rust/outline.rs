//! The items of a bundle, and what a name in one of its modules may mean.
//!
//! Lookup ignores privacy, shadowing and namespaces, so it finds too much but never too little.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use syn::{ImplItem, Item, TraitItem};

use super::survey::{Import, imports};
use super::tokens::{Tokens, bytes_of, name_of};

/// Attributes that make an item count though nothing names it.
const LINKED: [&str; 6] =
    ["no_mangle", "export_name", "link_section", "used", "global_allocator", "panic_handler"];

pub enum Role {
    /// The index of the module.
    Module(usize),
    /// A function, constant, static or alias.
    Plain,
    /// A struct, enum or union.
    Type,
    /// With the names of its members.
    Trait(Vec<String>),
    Macro(String),
    Import {
        path: Vec<String>,
        is_glob: bool,
        is_public: bool,
    },
    /// `subject` is the tokens of its trait and type.
    Impl {
        subject: Range<usize>,
        parameters: Vec<String>,
        is_inherent: bool,
    },
    /// Of an inherent `impl`. A macro call there has no name.
    Member {
        owner: usize,
        name: Option<String>,
    },
    /// A macro call or the like, which could define anything.
    Opaque,
    Linked,
}

pub struct Node {
    pub role: Role,
    pub module: usize,
    pub bytes: Range<usize>,
    /// The tokens whose names it needs.
    pub tokens: Range<usize>,
}

#[derive(Default)]
pub struct Module {
    /// Its parent, and its node there. The root has neither.
    pub parent: Option<(usize, usize)>,
    /// Set for the root, and for modules that are written in the solution's own file.
    pub is_own: bool,
    pub path: String,
    pub names: HashMap<String, Vec<usize>>,
    globs: Vec<usize>,
}

/// What a path leads to.
#[derive(Clone, Default, PartialEq)]
pub struct Meaning {
    /// Nodes other than imports and modules.
    pub items: BTreeSet<usize>,
    pub modules: BTreeSet<usize>,
}

pub struct Outline {
    pub modules: Vec<Module>,
    pub nodes: Vec<Node>,
    /// By node, for imports.
    pub imported: Vec<Meaning>,
}

impl Outline {
    /// `foreign` are the top-level modules that are not written in the solution's own file.
    pub fn of(tokens: &Tokens, file: &syn::File, foreign: &[String]) -> Self {
        let root = Module { is_own: true, ..Module::default() };
        let mut outline = Self { modules: vec![root], nodes: Vec::new(), imported: Vec::new() };
        file.items.iter().for_each(|item| outline.add_item(tokens, item, 0, foreign));
        outline.imported.resize(outline.nodes.len(), Meaning::default());
        // Imports lead through each other in any order, and their meanings only grow.
        loop {
            let mut has_grown = false;
            for (index, node) in outline.nodes.iter().enumerate() {
                if let Role::Import { path, .. } = &node.role {
                    let meaning = outline.resolve(node.module, path, &mut Vec::new());
                    has_grown |= meaning != outline.imported[index];
                    outline.imported[index] = meaning;
                }
            }
            if !has_grown {
                return outline;
            }
        }
    }

    fn add(&mut self, name: Option<String>, node: Node) -> usize {
        let index = self.nodes.len();
        if let Some(name) = name {
            self.modules[node.module].names.entry(name).or_default().push(index);
        }
        self.nodes.push(node);
        index
    }

    fn add_item(&mut self, tokens: &Tokens, item: &Item, module: usize, foreign: &[String]) {
        let bytes = bytes_of(item);
        let all = tokens.within(&bytes);
        let node = |role, tokens| Node { role, module, bytes: bytes.clone(), tokens };
        let (ident, role) = match item {
            Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                let (name, inner) = (name_of(ident), self.modules.len());
                let index = self.add(Some(name.clone()), node(Role::Module(inner), 0..0));
                let outer = &self.modules[module];
                self.modules.push(Module {
                    parent: Some((module, index)),
                    is_own: outer.is_own && !(module == 0 && foreign.contains(&name)),
                    path: if module == 0 { name } else { format!("{}::{name}", outer.path) },
                    ..Module::default()
                });
                return items.iter().for_each(|item| self.add_item(tokens, item, inner, foreign));
            }
            Item::Use(statement) => {
                let is_public = !matches!(statement.vis, syn::Visibility::Inherited);
                for Import { path, name, bytes } in imports(&statement.tree, &[]) {
                    let is_glob = name.is_none();
                    let role = Role::Import { path, is_glob, is_public };
                    let index = self.add(name, Node { role, module, bytes, tokens: 0..0 });
                    self.modules[module].globs.extend(is_glob.then_some(index));
                }
                return;
            }
            Item::Impl(block) => return self.add_impl(tokens, block, module),
            Item::Fn(item) => (Some(&item.sig.ident), Role::Plain),
            Item::Const(item) if item.ident != "_" => (Some(&item.ident), Role::Plain),
            Item::Static(syn::ItemStatic { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => (Some(ident), Role::Plain),
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. }) => (Some(ident), Role::Type),
            Item::Trait(item) => {
                let members = item.items.iter().filter_map(|member| match member {
                    TraitItem::Fn(member) => Some(name_of(&member.sig.ident)),
                    TraitItem::Const(member) => Some(name_of(&member.ident)),
                    _ => None,
                });
                (Some(&item.ident), Role::Trait(members.collect()))
            }
            Item::Macro(syn::ItemMacro { ident: Some(ident), .. }) => {
                (Some(ident), Role::Macro(name_of(ident)))
            }
            _ => (None, Role::Opaque),
        };
        let head = ident.map_or(0..0, |ident| tokens.within(&(bytes.start..bytes_of(ident).start)));
        let has = |words: &[&str]| head.clone().any(|index| words.contains(&tokens.at(index)));
        let index =
            self.add(ident.map(name_of), node(if has(&LINKED) { Role::Linked } else { role }, all));
        if let Some(ident) = ident.filter(|_| has(&["macro_export"])) {
            self.modules[0].names.entry(name_of(ident)).or_default().push(index);
        }
    }

    fn add_impl(&mut self, tokens: &Tokens, block: &syn::ItemImpl, module: usize) {
        let (bytes, of_type) = (bytes_of(block), bytes_of(&block.self_ty));
        let start = block.trait_.as_ref().map_or(of_type.start, |(path, _)| bytes_of(path).start);
        let is_inherent = block.trait_.is_none();
        let types = block.generics.type_params().map(|it| &it.ident);
        let parameters =
            types.chain(block.generics.const_params().map(|it| &it.ident)).map(name_of).collect();
        let role =
            Role::Impl { subject: tokens.within(&(start..of_type.end)), parameters, is_inherent };
        let end =
            if is_inherent { block.brace_token.span.open().byte_range().start } else { bytes.end };
        let owner = self
            .add(None, Node { role, module, tokens: tokens.within(&(bytes.start..end)), bytes });
        for member in block.items.iter().filter(|_| is_inherent) {
            let name = match member {
                ImplItem::Fn(member) => Some(name_of(&member.sig.ident)),
                ImplItem::Const(member) => Some(name_of(&member.ident)),
                _ => None,
            };
            let (role, bytes) = (Role::Member { owner, name }, bytes_of(member));
            self.add(None, Node { role, module, tokens: tokens.within(&bytes), bytes });
        }
    }

    /// `module`, and those whose names it gets through `*`.
    pub fn with_globbed(&self, module: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![module], 0);
        while let Some(&module) = found.get(next) {
            for &glob in &self.modules[module].globs {
                for other in &self.imported[glob].modules {
                    found.extend((!found.contains(other)).then_some(other));
                }
            }
            next += 1;
        }
        found
    }

    /// What `path` may mean in `module`. The nodes that it names on its way are added to `trail`.
    pub fn resolve(
        &self,
        module: usize,
        path: &[impl AsRef<str>],
        trail: &mut Vec<usize>,
    ) -> Meaning {
        let mut meaning = Meaning { modules: [module].into(), ..Meaning::default() };
        for segment in path {
            // Items stay: what follows a type is one of its members.
            for module in std::mem::take(&mut meaning.modules) {
                match segment.as_ref() {
                    "crate" => meaning.modules.extend([0]),
                    "self" => meaning.modules.extend([module]),
                    "super" => meaning.modules.extend(self.modules[module].parent.map(|it| it.0)),
                    name => self.look_up(module, name, &mut meaning, trail),
                }
            }
        }
        meaning
    }

    fn look_up(&self, module: usize, name: &str, meaning: &mut Meaning, trail: &mut Vec<usize>) {
        for module in self.with_globbed(module) {
            for &index in self.modules[module].names.get(name).into_iter().flatten() {
                trail.push(index);
                match self.nodes[index].role {
                    Role::Module(inner) => meaning.modules.extend([inner]),
                    Role::Import { .. } => {
                        meaning.items.extend(&self.imported[index].items);
                        meaning.modules.extend(&self.imported[index].modules);
                    }
                    _ => meaning.items.extend([index]),
                }
            }
        }
    }
}
