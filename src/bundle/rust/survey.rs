//! What linking needs to know of a crate: its scopes, the names bound in them, and its macros.

use std::collections::HashSet;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use super::tokens::{Tokens, bytes_of, name_of};

/// One name, or one `*`, of a `use`.
pub struct Import {
    /// Without a final `self`.
    pub path: Vec<String>,
    /// `None` for `*`.
    pub name: Option<String>,
    pub bytes: Range<usize>,
}

pub fn imports(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let extended = |ident: &syn::Ident| {
        let last = Some(name_of(ident)).filter(|name| name != "self" || prefix.is_empty());
        prefix.iter().cloned().chain(last).collect::<Vec<_>>()
    };
    let (path, name) = match tree {
        UseTree::Path(step) => return imports(&step.tree, &extended(&step.ident)),
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|it| imports(it, prefix)).collect();
        }
        UseTree::Name(leaf) => (extended(&leaf.ident), extended(&leaf.ident).pop()),
        UseTree::Rename(leaf) => (extended(&leaf.ident), Some(name_of(&leaf.rename))),
        UseTree::Glob(_) => (prefix.to_vec(), None),
    };
    vec![Import { path, name, bytes: bytes_of(tree) }]
}

/// A name that could hide a crate's.
pub struct Binding {
    pub name: String,
    /// The module or block that it holds in, and the item that binds it.
    pub scope: Range<usize>,
    pub item: Range<usize>,
    /// For an import, what it imports.
    pub path: Option<Vec<String>>,
}

pub struct ExportedMacro {
    pub name: String,
    pub name_bytes: Range<usize>,
    /// The `#[cfg]` attributes on it and around it.
    pub conditions: String,
}

#[derive(Default)]
pub struct Survey {
    /// The insides of modules, outer ones first.
    modules: Vec<Range<usize>>,
    pub module_names: HashSet<String>,
    pub bindings: Vec<Binding>,
    pub uses: Vec<Range<usize>>,
    pub extern_crates: Vec<syn::ItemExternCrate>,
    pub exported: Vec<ExportedMacro>,
    /// The names of macros that are not exported.
    pub private_macros: HashSet<String>,
}

impl Survey {
    pub fn of(tokens: &Tokens, file: &syn::File) -> Self {
        let mut surveyor = Surveyor {
            tokens,
            scope: 0..tokens.text.len(),
            conditions: String::new(),
            survey: Self::default(),
        };
        surveyor.visit_file(file);
        surveyor.survey
    }

    /// The innermost module around a byte; none at the crate's root.
    pub fn module_at(&self, byte: usize) -> Option<usize> {
        self.modules.iter().rposition(|module| module.contains(&byte))
    }
}

struct Surveyor<'a> {
    tokens: &'a Tokens,
    scope: Range<usize>,
    conditions: String,
    survey: Survey,
}

impl Surveyor<'_> {
    fn conditions_with(&self, attributes: &[syn::Attribute]) -> String {
        let own = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        own.fold(self.conditions.clone(), |all, attribute| {
            format!("{all}#[{}]\n", &self.tokens.text[bytes_of(&attribute.meta)])
        })
    }

    fn bind(&mut self, name: String, item: Range<usize>, path: Option<Vec<String>>) {
        self.survey.bindings.push(Binding { name, scope: self.scope.clone(), item, path });
    }
}

impl Visit<'_> for Surveyor<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(syn::ItemMod { ident, .. })
            | Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. })
            | Item::Trait(syn::ItemTrait { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => {
                self.bind(name_of(ident), bytes_of(ident), None)
            }
            Item::Use(statement) => {
                self.survey.uses.push(bytes_of(statement));
                for Import { path, name, .. } in imports(&statement.tree, &[]) {
                    name.into_iter()
                        .for_each(|it| self.bind(it, bytes_of(statement), Some(path.clone())));
                }
            }
            Item::ExternCrate(statement) => self.survey.extern_crates.push(statement.clone()),
            Item::Macro(syn::ItemMacro { ident: Some(ident), attrs, .. }) => {
                if attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
                    let (name, name_bytes) = (name_of(ident), bytes_of(ident));
                    let conditions = self.conditions_with(attrs);
                    self.survey.exported.push(ExportedMacro { name, name_bytes, conditions });
                } else {
                    self.survey.private_macros.insert(name_of(ident));
                }
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.survey.module_names.insert(name_of(&module.ident));
        let Some((braces, _)) = &module.content else { return };
        let (inside, conditions) =
            (braces.span.join().byte_range(), self.conditions_with(&module.attrs));
        self.survey.modules.push(inside.clone());
        let outside = std::mem::replace(&mut self.scope, inside);
        let conditions = std::mem::replace(&mut self.conditions, conditions);
        visit::visit_item_mod(self, module);
        (self.scope, self.conditions) = (outside, conditions);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let outside =
            std::mem::replace(&mut self.scope, block.brace_token.span.join().byte_range());
        visit::visit_block(self, block);
        self.scope = outside;
    }
}
