//! The modules and items of a bundle, and what a path in one of its modules may mean.
//!
//! The lookup ignores privacy, shadowing and namespaces. So it may find more than the compiler
//! would, but never less, which is the safe side for pruning.
//!
//! Modules and nodes are referred to by their indices in [`Outline::modules`] and
//! [`Outline::nodes`].

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::bundle::rust::syntax::ImplHead;

/// The index of the root module.
pub const ROOT: usize = 0;

/// A part of the bundle that is kept or dropped as a whole: an item, one import of a `use`
/// statement, or a member of a trait or an `impl`. The items in a function are part of it.
pub struct Node {
    pub role: Role,
    /// The module that it lies in.
    pub module: usize,
    /// The node of the macro call that made it. Without one, it is written in the text.
    pub maker: Option<usize>,
    /// The tokens that go if it is dropped.
    pub tokens: Range<usize>,
    /// The tokens whose names it needs. They leave out any nodes inside it.
    pub code: Range<usize>,
    /// The token of the name that it declares.
    pub declared_name: Option<usize>,
}

/// The kinds of nodes, as far as pruning treats them differently.
pub enum Role {
    /// The declaration of the module that has this index.
    Module(usize),
    /// A function, constant or static, which is needed only where it is named.
    Plain,
    /// A type alias.
    Alias,
    /// A struct, enum or union.
    Type,
    Trait {
        /// The names of its methods and constants.
        members: Vec<String>,
    },
    Macro(Macro),
    Import(Import),
    Impl(ImplHead),
    /// A member of a trait or an `impl`.
    Member {
        /// The node of that trait or `impl`.
        owner: usize,
        /// Only a method or a constant has a name here.
        name: Option<String>,
    },
    /// A macro call whose expansion is known.
    Call(Call),
    /// Any other macro call or the like, which could define anything.
    Opaque,
    /// An item that the linker or the runtime uses, though no code names it.
    UsedExternally,
}

pub struct Import {
    pub path: Vec<String>,
    /// Whether the path is followed by `*`.
    pub is_glob: bool,
    pub is_public: bool,
}

/// The definition of a macro.
pub struct Macro {
    /// The bracket that opens its rules.
    pub rules: usize,
    /// The module throughout which its bare name is in scope.
    pub scope: usize,
    /// Whether the online judge decides if it exists.
    pub is_conditional: bool,
}

pub struct Call {
    /// The node of its macro, unless a path or an import leads to that.
    pub definition: Option<usize>,
    /// The nodes of all that it makes.
    pub products: Range<usize>,
}

/// Where a module is declared.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub parent_module: usize,
    pub node: usize,
}

#[derive(Default)]
pub struct Module {
    /// Every module but the root has one.
    pub declaration: Option<Declaration>,
    /// Whether it is the root, or is written out in the solution's own file.
    pub is_own: bool,
    /// Its path from the root, such as `algo::graphs`.
    pub path: String,
    /// The nodes that bind each name in it.
    pub names: HashMap<String, Vec<usize>>,
    /// The nodes of its `*` imports.
    pub globs: Vec<usize>,
}

impl Module {
    /// Whether the module `inner` is `outer` or lies somewhere inside it.
    pub fn is_within(modules: &[Self], mut inner: usize, outer: usize) -> bool {
        while inner != outer {
            let Some(declaration) = modules[inner].declaration else { return false };
            inner = declaration.parent_module;
        }
        true
    }
}

/// Everything that a path may lead to.
#[derive(Clone, Default, PartialEq)]
pub struct Referents {
    /// Nodes other than imports and modules.
    pub items: BTreeSet<usize>,
    pub modules: BTreeSet<usize>,
}

/// The result of following a path.
#[derive(Default)]
pub struct Resolution {
    pub referents: Referents,
    /// The nodes that the path's segments name, including modules and imports. The path needs all
    /// of them in order to compile.
    pub nodes_named: Vec<usize>,
}

pub struct Outline {
    /// A module comes before those inside it.
    pub modules: Vec<Module>,
    pub nodes: Vec<Node>,
    /// What each node imports. That is nothing unless the node is an import.
    pub imported: Vec<Referents>,
    /// The nodes that define a macro of each name.
    macros: HashMap<String, Vec<usize>>,
}

impl Outline {
    /// Makes an outline of these modules and nodes, and resolves its imports.
    ///
    /// Imports may lead through each other in any order, so all are resolved again and again until
    /// none changes. That ends because meanings only grow. It takes about as many rounds as the
    /// longest chain of imports has links.
    pub(super) fn new(
        modules: Vec<Module>,
        nodes: Vec<Node>,
        macros: HashMap<String, Vec<usize>>,
    ) -> Self {
        let imported = vec![Referents::default(); nodes.len()];
        let mut outline = Self { modules, nodes, imported, macros };
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for (index, node) in outline.nodes.iter().enumerate() {
                if let Role::Import(import) = &node.role {
                    let mut referents = outline.resolve(node.module, &import.path).referents;
                    if let [name] = &import.path[..] {
                        referents.items.extend(outline.macros_in_scope(name, node.module));
                    }
                    has_grown |= referents != outline.imported[index];
                    outline.imported[index] = referents;
                }
            }
        }
        outline
    }

    /// The nodes of the macros that code in `module` may mean by this bare name. A macro is in scope
    /// by its place in the text, whatever is imported.
    pub fn macros_in_scope(&self, name: &str, module: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for &node in self.macros.get(name).into_iter().flatten() {
            if let Role::Macro(definition) = &self.nodes[node].role
                && Module::is_within(&self.modules, module, definition.scope)
            {
                found.push(node);
            }
        }
        found
    }

    pub fn parent(&self, module: usize) -> Option<usize> {
        Some(self.modules[module].declaration?.parent_module)
    }

    /// `module`, its parent, and so on up to the root.
    pub fn ancestors(&self, module: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(module), |&module| self.parent(module))
    }

    /// `module`, and the modules whose names it gets through `*` imports, directly or not.
    pub fn with_glob_sources(&self, module: usize) -> Vec<usize> {
        let mut found = vec![module];
        let mut next = 0;
        while let Some(&module) = found.get(next) {
            for &glob in &self.modules[module].globs {
                for &source in &self.imported[glob].modules {
                    if !found.contains(&source) {
                        found.push(source);
                    }
                }
            }
            next += 1;
        }
        found
    }

    /// What `path` may mean where it is written in `module`.
    pub fn resolve(&self, module: usize, path: &[impl AsRef<str>]) -> Resolution {
        let mut resolution = Resolution::default();
        resolution.referents.modules.insert(module);
        for segment in path {
            // Each segment leads on from the modules found so far. The items found so far stay,
            // because whatever follows a type is one of its members.
            for module in std::mem::take(&mut resolution.referents.modules) {
                let modules = &mut resolution.referents.modules;
                match segment.as_ref() {
                    "crate" => modules.extend([ROOT]),
                    "self" => modules.extend([module]),
                    "super" => modules.extend(self.parent(module)),
                    name => self.look_up(module, name, &mut resolution),
                }
            }
        }
        resolution
    }

    /// Adds to `resolution` all that has this name in `module`.
    fn look_up(&self, module: usize, name: &str, resolution: &mut Resolution) {
        let Resolution { referents, nodes_named } = resolution;
        for source in self.with_glob_sources(module) {
            let Some(nodes) = self.modules[source].names.get(name) else { continue };
            for &node in nodes {
                nodes_named.push(node);
                match self.nodes[node].role {
                    Role::Module(inner) => referents.modules.extend([inner]),
                    Role::Import(_) => {
                        referents.items.extend(&self.imported[node].items);
                        referents.modules.extend(&self.imported[node].modules);
                    }
                    _ => referents.items.extend([node]),
                }
            }
        }
    }
}
