//! What is known to be live so far, and the rules for code that is needed without being named.
//!
//! No path leads to an `impl`, a method or an imported trait, and yet the program needs them. Each
//! rule here that holds goes on holding as more code becomes live, so the order in which the rules
//! are tried makes no difference to the result.

use std::collections::{BTreeSet, HashSet};

use super::subjects::{Meanings, Subject, subjects_of};
use crate::bundle::rust::outline::{Import, Module, Outline, ROOT, Role};
use crate::bundle::rust::syntax::Tokens;

/// Which modules can import a name.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Public,
    /// Only those inside the module that has the name.
    Private,
}

pub struct Liveness<'a> {
    outline: &'a Outline,
    subjects: Vec<Subject>,
    /// For each module, itself and the modules that get its names through `*` imports.
    viewers: Vec<Vec<usize>>,
    /// Whether each node is live.
    pub is_live: Vec<bool>,
    /// Every name that live code could be using for a method or an associated constant.
    pub member_names: HashSet<&'a str>,
    /// Those of them that the code of each module has, counting the macros that it calls.
    pub member_names_by_module: Vec<HashSet<&'a str>>,
    /// The modules that have live code other than imports, in them or in a module inside them.
    pub modules_with_code: BTreeSet<usize>,
}

impl<'a> Liveness<'a> {
    /// The state in which nothing is live yet.
    pub fn new(tokens: &Tokens, outline: &'a Outline) -> Self {
        let mut viewers = vec![Vec::new(); outline.modules.len()];
        for viewer in 0..outline.modules.len() {
            for source in outline.with_glob_sources(viewer) {
                viewers[source].push(viewer);
            }
        }
        Self {
            outline,
            subjects: subjects_of(tokens, outline),
            viewers,
            is_live: vec![false; outline.nodes.len()],
            member_names: HashSet::new(),
            member_names_by_module: vec![HashSet::new(); outline.modules.len()],
            modules_with_code: BTreeSet::new(),
        }
    }

    /// Whether the code that is live so far needs this node even if no path names it.
    pub fn is_implied(&self, index: usize) -> bool {
        let Outline { nodes, modules, .. } = self.outline;
        let node = &nodes[index];
        let is_in_own_file = match node.role {
            Role::Module(inner) => modules[inner].is_own,
            _ => modules[node.module].is_own,
        };
        if is_in_own_file {
            return true;
        }
        match &node.role {
            Role::UsedExternally => true,
            Role::Plain => self.is_about_live_type(index),
            Role::Module(_) | Role::Alias | Role::Type => false,
            Role::Macro(_) | Role::Call(_) => false,
            Role::Trait { .. } => self.is_trait_called(index, node.module, Reach::Public),
            Role::Impl(head) => !head.trait_tokens.is_empty() && self.could_apply(index),
            Role::Member { owner, name } => self.is_member_needed(*owner, name.as_deref()),
            Role::Import(import) => self.is_import_needed(index, import),
            Role::Opaque => self.is_module_live(node.module) || self.is_about_live_type(index),
        }
    }

    /// Whether a member of `owner` with this name is one that a trait of the bundle declares. The
    /// trait and all its impls must then agree on whether they have it.
    pub fn is_member_of_own_trait(&self, owner: usize, name: &str) -> bool {
        let mut traits = self.subjects[owner].traits.iter().chain([&owner]);
        traits.any(|&node| self.members_of_trait(node).iter().any(|member| member == name))
    }

    /// The names of the members of this node if it is a trait, and otherwise none.
    pub fn members_of_trait(&self, index: usize) -> &'a [String] {
        match &self.outline.nodes[index].role {
            Role::Trait { members } => members,
            _ => &[],
        }
    }

    /// Whether a node could hold an `impl` for a live type, which counts wherever it is written.
    fn is_about_live_type(&self, index: usize) -> bool {
        self.subjects[index].paths.iter().any(|path| self.is_any_live(path))
    }

    fn is_any_live(&self, nodes: &Meanings) -> bool {
        nodes.iter().any(|&node| self.is_live[node])
    }

    /// Whether the module's declaration stays in the bundle.
    fn is_module_live(&self, module: usize) -> bool {
        let declaration = self.outline.modules[module].declaration;
        declaration.is_none_or(|declaration| self.is_live[declaration.node])
    }

    /// Whether the node is a trait with a member that is called wherever the names of `module` are
    /// seen: in that module, or in one that imports `*` from it.
    fn is_trait_called(&self, index: usize, module: usize, reach: Reach) -> bool {
        let members = self.members_of_trait(index);
        self.viewers[module].iter().any(|&viewer| {
            let names = &self.member_names_by_module[viewer];
            members.iter().any(|member| names.contains(member.as_str()))
                && (reach == Reach::Public
                    || Module::is_within(&self.outline.modules, viewer, module))
        })
    }

    /// Whether an `impl` could apply to anything: no type or trait in its subject is dead.
    fn could_apply(&self, index: usize) -> bool {
        let paths = &self.subjects[index].paths;
        if !paths.is_empty() {
            return paths.iter().all(|path| self.is_any_live(path));
        }
        // The subject is a type that an opaque macro makes. For want of better
        // knowledge, the `impl` stays if its module does, or if that module's parent does and is
        // not the root.
        let mut module_and_parent =
            self.outline.ancestors(self.outline.nodes[index].module).take(2);
        module_and_parent.any(|module| module != ROOT && self.is_module_live(module))
    }

    /// Whether the member of `owner` that has this name must stay. One without a name could be
    /// anything.
    fn is_member_needed(&self, owner: usize, name: Option<&str>) -> bool {
        let is_called = name.is_none_or(|name| self.member_names.contains(name));
        if let Role::Impl(head) = &self.outline.nodes[owner].role
            && head.trait_tokens.is_empty()
        {
            return is_called && self.could_apply(owner);
        }
        // Code outside the bundle may call any member of a trait from outside.
        self.is_live[owner]
            && (is_called || !self.is_member_of_own_trait(owner, name.unwrap_or_default()))
    }

    /// Whether an import could be bringing into scope a name or a trait that live code uses.
    fn is_import_needed(&self, index: usize, import: &Import) -> bool {
        let module = self.outline.nodes[index].module;
        let imported = &self.outline.imported[index];
        let reach = if import.is_public { Reach::Public } else { Reach::Private };
        if imported.items.iter().any(|&item| self.is_trait_called(item, module, reach)) {
            return true;
        }
        let could_have_users = if import.is_public {
            self.is_module_live(module)
        } else {
            self.modules_with_code.contains(&module)
        };
        if import.is_glob {
            return could_have_users && self.could_glob_offer_anything(index);
        }
        // Any capitalised name from outside the bundle could be that of a trait.
        could_have_users
            && imported.items.is_empty()
            && import.path.last().is_some_and(|name| name.starts_with(char::is_uppercase))
    }

    /// Whether a `*` import leads, perhaps through others, to a live module or to something that is
    /// no module of the bundle.
    fn could_glob_offer_anything(&self, index: usize) -> bool {
        let Outline { modules, imported, .. } = self.outline;
        let mut sources =
            imported[index].modules.iter().flat_map(|&it| self.outline.with_glob_sources(it));
        imported[index].modules.is_empty()
            || sources.any(|source| {
                self.is_module_live(source)
                    || modules[source].globs.iter().any(|&glob| imported[glob].modules.is_empty())
            })
    }
}
