//! Lists the names that a bundle declares outside its macros.

use std::collections::HashSet;
use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Ident, ImplItem, Item, TraitItem};

use crate::bundle::rust::syntax::{Tokens, bytes_of};

#[derive(Default)]
pub struct Declarations {
    /// The names of variables and fields.
    pub values: HashSet<String>,
    /// The names of items and generic parameters, including those of modules.
    pub items: HashSet<String>,
    pub modules: HashSet<String>,
    /// The names that several items have.
    pub repeated: HashSet<String>,
    /// The names of variants, of external crates, and of the items that the linker sees.
    pub fixed: HashSet<String>,
    /// The names of the types that derive `Debug`, and of their fields.
    pub shown_by_debug: HashSet<String>,
    /// The tokens that declare a member of a trait or an `impl`.
    pub member_tokens: HashSet<usize>,
    pub inherent_impls: Vec<InherentImpl>,
}

/// An `impl` of no trait.
pub struct InherentImpl {
    /// The last name in the path of its type.
    pub type_name: String,
    pub members: Vec<InherentMember>,
}

/// A method or a constant of such an `impl`.
pub struct InherentMember {
    /// The token of its name.
    pub name: usize,
    pub tokens: Range<usize>,
    /// How it takes `self`, such as `&mut self`, if it does.
    pub receiver: Option<String>,
}

impl Declarations {
    /// `file` is the syntax tree of `tokens`.
    pub fn of(tokens: &Tokens, file: &syn::File) -> Self {
        let mut collector = Collector { tokens, derives_debug: false, found: Self::default() };
        collector.visit_file(file);
        collector.found
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains(name) || self.items.contains(name)
    }
}

struct Collector<'a> {
    tokens: &'a Tokens,
    /// Whether the current item derives `Debug`.
    derives_debug: bool,
    found: Declarations,
}

impl Collector<'_> {
    fn token_of(&self, ident: &Ident) -> usize {
        self.tokens.first_from(ident.span().byte_range().start)
    }

    fn add_item(&mut self, ident: &Ident, attributes: &[syn::Attribute]) {
        let name = ident.to_string();
        let indices = attributes.iter().flat_map(|it| self.tokens.within(&bytes_of(it)));
        let words: Vec<&str> = indices.map(|index| self.tokens.at(index)).collect();
        self.derives_debug = words.contains(&"Debug");
        if self.derives_debug {
            self.found.shown_by_debug.insert(name.clone());
        }
        if words.contains(&"no_mangle") {
            self.found.fixed.insert(name.clone());
        }
        if let Some(earlier) = self.found.items.replace(name) {
            self.found.repeated.insert(earlier);
        }
    }

    fn add_inherent_impl(&mut self, block: &syn::ItemImpl) {
        let syn::Type::Path(self_type) = &*block.self_ty else { return };
        let Some(last) = self_type.path.segments.last() else { return };
        let members = block.items.iter().filter_map(|member| self.describe(member)).collect();
        self.found.inherent_impls.push(InherentImpl { type_name: last.ident.to_string(), members });
    }

    fn describe(&self, member: &ImplItem) -> Option<InherentMember> {
        let mut receiver = None;
        if let ImplItem::Fn(method) = member {
            receiver = method.sig.receiver().map(|it| self.tokens.text[bytes_of(it)].to_owned());
        }
        let tokens = self.tokens.within(&bytes_of(member));
        Some(InherentMember { name: self.token_of(name_of_member(member)?), tokens, receiver })
    }
}

fn name_of_member(member: &ImplItem) -> Option<&Ident> {
    match member {
        ImplItem::Fn(method) => Some(&method.sig.ident),
        ImplItem::Const(constant) => Some(&constant.ident),
        ImplItem::Type(alias) => Some(&alias.ident),
        _ => None,
    }
}

impl Visit<'_> for Collector<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Fn(function) => self.add_item(&function.sig.ident, &function.attrs),
            Item::Const(syn::ItemConst { ident, attrs, .. })
            | Item::Static(syn::ItemStatic { ident, attrs, .. })
            | Item::Struct(syn::ItemStruct { ident, attrs, .. })
            | Item::Enum(syn::ItemEnum { ident, attrs, .. })
            | Item::Union(syn::ItemUnion { ident, attrs, .. })
            | Item::Trait(syn::ItemTrait { ident, attrs, .. })
            | Item::Type(syn::ItemType { ident, attrs, .. }) => self.add_item(ident, attrs),
            Item::Mod(module) => {
                self.add_item(&module.ident, &[]);
                self.found.modules.insert(module.ident.to_string());
            }
            Item::ExternCrate(import) => _ = self.found.fixed.insert(import.ident.to_string()),
            Item::Impl(block) if block.trait_.is_none() => self.add_inherent_impl(block),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, member: &ImplItem) {
        if let Some(name) = name_of_member(member) {
            self.found.member_tokens.insert(self.token_of(name));
        }
        visit::visit_impl_item(self, member);
    }

    fn visit_trait_item(&mut self, member: &TraitItem) {
        let name = match member {
            TraitItem::Fn(method) => &method.sig.ident,
            TraitItem::Const(constant) => &constant.ident,
            TraitItem::Type(alias) => &alias.ident,
            _ => return,
        };
        self.found.member_tokens.insert(self.token_of(name));
        visit::visit_trait_item(self, member);
    }

    fn visit_foreign_item(&mut self, item: &syn::ForeignItem) {
        match item {
            syn::ForeignItem::Fn(function) => {
                self.found.fixed.insert(function.sig.ident.to_string())
            }
            syn::ForeignItem::Static(variable) => {
                self.found.fixed.insert(variable.ident.to_string())
            }
            _ => return,
        };
        visit::visit_foreign_item(self, item);
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.found.fixed.insert(variant.ident.to_string());
        visit::visit_variant(self, variant);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        if let Some(ident) = &field.ident {
            self.found.values.insert(ident.to_string());
            if self.derives_debug {
                self.found.shown_by_debug.insert(ident.to_string());
            }
        }
        visit::visit_field(self, field);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // A capitalised name in a pattern is a constant or a variant, which may come from outside.
        let name = pattern.ident.to_string();
        if name.starts_with(char::is_lowercase) {
            self.found.values.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_generic_param(&mut self, parameter: &syn::GenericParam) {
        if let syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) = parameter
        {
            self.found.items.insert(ident.to_string());
        }
        visit::visit_generic_param(self, parameter);
    }
}
