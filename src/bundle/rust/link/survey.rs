//! Lists what linking needs to know of a crate: its scopes, their names, and its macros.

use std::collections::HashSet;
use std::ops::Range;

use syn::Item;
use syn::visit::{self, Visit};

use crate::bundle::rust::syntax::{Import, Tokens, UseTree, bytes_of, has_attribute, name_of};

/// A module, type, trait or import, whose name could hide a crate of the same name.
pub struct Binding {
    pub name: String,
    /// The module or block in which the name is bound.
    pub scope_bytes: Range<usize>,
    /// The declared name, or the whole `use` statement.
    pub declaration_bytes: Range<usize>,
    /// For an import, the path that it imports.
    pub imported_path: Option<Vec<String>>,
}

/// A macro that has `#[macro_export]`.
pub struct ExportedMacro {
    pub name: String,
    pub name_bytes: Range<usize>,
    /// The `#[cfg]` attributes of the macro and of the modules around it, one on each line.
    pub conditions: String,
}

#[derive(Default)]
pub struct Survey {
    /// The braces of each module with all between them. A module comes before those inside it.
    module_bytes: Vec<Range<usize>>,
    /// The names of the modules at any depth.
    pub module_names: HashSet<String>,
    pub bindings: Vec<Binding>,
    use_statement_bytes: Vec<Range<usize>>,
    pub extern_crates: Vec<syn::ItemExternCrate>,
    pub exported_macros: Vec<ExportedMacro>,
    /// The names of the macros that are not exported.
    pub private_macros: HashSet<String>,
}

impl Survey {
    /// Surveys `file`, which is the syntax tree of `tokens`.
    pub fn of(tokens: &Tokens, file: &syn::File) -> Self {
        let mut surveyor = Surveyor {
            tokens,
            scope_bytes: 0..tokens.text.len(),
            conditions: String::new(),
            survey: Self::default(),
        };
        surveyor.visit_file(file);
        surveyor.survey
    }

    /// A number for the innermost module around a byte. There is none in the root of the crate.
    pub fn module_at(&self, byte: usize) -> Option<usize> {
        self.module_bytes.iter().rposition(|module| module.contains(&byte))
    }

    pub fn is_in_use_statement(&self, byte: usize) -> bool {
        self.use_statement_bytes.iter().any(|statement| statement.contains(&byte))
    }

    /// The names that are bound in the root of the crate, outside any block.
    pub fn names_at_root(&self) -> impl Iterator<Item = &str> {
        let at_root = self.bindings.iter().filter(|binding| binding.scope_bytes.start == 0);
        at_root.map(|binding| binding.name.as_str())
    }

    /// The names of all the macros that the crate defines.
    pub fn macro_names(&self) -> impl Iterator<Item = &String> {
        let exported = self.exported_macros.iter().map(|exported| &exported.name);
        self.private_macros.iter().chain(exported)
    }
}

struct Surveyor<'a> {
    tokens: &'a Tokens,
    /// The innermost module or block around the current node.
    scope_bytes: Range<usize>,
    /// The `#[cfg]` attributes of the modules around the current node, one on each line.
    conditions: String,
    survey: Survey,
}

impl Surveyor<'_> {
    /// The current conditions, followed by those among `attributes`.
    fn conditions_with(&self, attributes: &[syn::Attribute]) -> String {
        let mut conditions = self.conditions.clone();
        for attribute in attributes {
            if attribute.path().is_ident("cfg") {
                conditions += &format!("#[{}]\n", &self.tokens.text[bytes_of(&attribute.meta)]);
            }
        }
        conditions
    }

    fn add_declaration(&mut self, ident: &syn::Ident) {
        self.survey.bindings.push(Binding {
            name: name_of(ident),
            scope_bytes: self.scope_bytes.clone(),
            declaration_bytes: bytes_of(ident),
            imported_path: None,
        });
    }

    fn add_use_statement(&mut self, statement: &syn::ItemUse) {
        let bytes = bytes_of(statement);
        let keyword = self.tokens.first_from(statement.use_token.span.byte_range().start);
        for Import { path, name, .. } in UseTree::after(self.tokens, keyword).imports(self.tokens) {
            let Some(name) = name else { continue };
            self.survey.bindings.push(Binding {
                name,
                scope_bytes: self.scope_bytes.clone(),
                declaration_bytes: bytes.clone(),
                imported_path: Some(path),
            });
        }
        self.survey.use_statement_bytes.push(bytes);
    }

    fn add_macro(&mut self, ident: &syn::Ident, attributes: &[syn::Attribute]) {
        let name = name_of(ident);
        if has_attribute(attributes, "macro_export") {
            let conditions = self.conditions_with(attributes);
            let exported = ExportedMacro { name, name_bytes: bytes_of(ident), conditions };
            self.survey.exported_macros.push(exported);
        } else {
            self.survey.private_macros.insert(name);
        }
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
            | Item::Type(syn::ItemType { ident, .. }) => self.add_declaration(ident),
            Item::Use(statement) => self.add_use_statement(statement),
            Item::ExternCrate(statement) => self.survey.extern_crates.push(statement.clone()),
            Item::Macro(syn::ItemMacro { ident: Some(ident), attrs, .. }) => {
                self.add_macro(ident, attrs);
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.survey.module_names.insert(name_of(&module.ident));
        let Some((braces, _)) = &module.content else { return };
        let bytes = braces.span.join().byte_range();
        self.survey.module_bytes.push(bytes.clone());

        let conditions = self.conditions_with(&module.attrs);
        let outer_conditions = std::mem::replace(&mut self.conditions, conditions);
        let outer_scope = std::mem::replace(&mut self.scope_bytes, bytes);
        visit::visit_item_mod(self, module);
        self.scope_bytes = outer_scope;
        self.conditions = outer_conditions;
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let bytes = block.brace_token.span.join().byte_range();
        let outer_scope = std::mem::replace(&mut self.scope_bytes, bytes);
        visit::visit_block(self, block);
        self.scope_bytes = outer_scope;
    }
}
