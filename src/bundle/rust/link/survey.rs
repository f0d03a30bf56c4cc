//! Lists what linking needs to know of a crate: its scopes, their names, and its macros.

use std::collections::HashSet;
use std::ops::Range;

use crate::bundle::rust::syntax::{
    Import, Item, Kind, Tokens, UseTree, inner_attributes, item_around,
};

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

/// An `extern crate` statement.
pub struct ExternCrate {
    pub name: String,
    /// The name after `as`.
    pub alias: Option<String>,
    pub bytes: Range<usize>,
    pub is_public: bool,
    /// The bytes of its `#[macro_use]`.
    pub macro_use_bytes: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Survey {
    /// The braces of each module with all between them. A module comes before those inside it.
    module_bytes: Vec<Range<usize>>,
    /// The names of the modules at any depth.
    pub module_names: HashSet<String>,
    pub bindings: Vec<Binding>,
    /// In the order of the text.
    use_statement_bytes: Vec<Range<usize>>,
    pub extern_crates: Vec<ExternCrate>,
    pub exported_macros: Vec<ExportedMacro>,
    /// The names of the macros that are not exported.
    pub private_macros: HashSet<String>,
}

impl Survey {
    /// Surveys a crate in one pass. What lies inside macros is left out.
    pub fn of(tokens: &Tokens) -> Self {
        let whole = Scope { bytes: 0..tokens.text.len(), conditions: String::new() };
        let mut surveyor = Surveyor { tokens, survey: Self::default() };
        surveyor.survey_scope(tokens.indices(), &whole);
        surveyor.survey
    }

    /// A number for the innermost module around a byte. There is none in the root of the crate.
    pub fn module_at(&self, byte: usize) -> Option<usize> {
        self.module_bytes.iter().rposition(|module| module.contains(&byte))
    }

    pub fn is_in_use_statement(&self, byte: usize) -> bool {
        let next = self.use_statement_bytes.partition_point(|statement| statement.end <= byte);
        self.use_statement_bytes.get(next).is_some_and(|statement| statement.contains(&byte))
    }

    /// The names that are bound in the root of the crate, outside any block.
    pub fn names_at_root(&self) -> impl Iterator<Item = &str> {
        let at_root = self.bindings.iter().filter(|binding| binding.scope_bytes.start == 0);
        at_root.map(|binding| binding.name.as_str())
    }
}

/// The crate, a module or a block.
struct Scope {
    bytes: Range<usize>,
    /// The `#[cfg]` attributes of the modules around it, one on each line.
    conditions: String,
}

struct Surveyor<'a> {
    tokens: &'a Tokens,
    survey: Survey,
}

impl Surveyor<'_> {
    fn survey_scope(&mut self, range: Range<usize>, scope: &Scope) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            let is_named = tokens.is_name(index + 1);
            match tokens.at(index) {
                _ if tokens.is_in_macro(index) => {}
                "{" => {
                    self.survey_braces(index, scope);
                    index = tokens.partner(index);
                }
                "mod" | "struct" | "enum" | "union" | "trait" | "type" if is_named => {
                    self.add_declaration(index, scope);
                }
                // `use<T>` lists what an `impl Trait` captures.
                "use" if tokens.at(index + 1) != "<" => self.add_use_statement(index, scope),
                "extern" if tokens.at(index + 1) == "crate" => self.add_extern_crate(index),
                "macro_rules" if tokens.is(index + 3, Kind::Open) => self.add_macro(index, scope),
                _ => {}
            }
            index += 1;
        }
    }

    /// Surveys the module or block that starts at the brace `open`.
    fn survey_braces(&mut self, open: usize, outer: &Scope) {
        let tokens = self.tokens;
        let bytes = tokens.bytes_between(open, tokens.partner(open));
        let mut conditions = outer.conditions.clone();
        if tokens.before(open, 2) == "mod" {
            self.survey.module_bytes.push(bytes.clone());
            conditions += &self.conditions_of(&item_around(tokens, open - 2));
            conditions += &self.conditions_among(inner_attributes(tokens, open + 1));
        }
        self.survey_scope(tokens.inside(open), &Scope { bytes, conditions });
    }

    /// The attribute of this name that an item certainly has. One under `cfg_attr` does not count.
    fn attribute_named(&self, name: &str, item: &Item) -> Option<Range<usize>> {
        let mut attributes = item.attributes(self.tokens).into_iter();
        attributes.find(|attribute| self.tokens.at(attribute.start + 2) == name)
    }

    fn conditions_of(&self, item: &Item) -> String {
        self.conditions_among(item.attributes(self.tokens))
    }

    /// The `cfg` attributes among these, as outer ones on a line each.
    fn conditions_among(&self, attributes: Vec<Range<usize>>) -> String {
        let tokens = self.tokens;
        let mut conditions = String::new();
        for attribute in attributes {
            let bracket = tokens.partner(attribute.end - 1);
            if tokens.at(bracket + 1) == "cfg" {
                conditions += &format!("#{}\n", tokens.text_of(&(bracket..attribute.end)));
            }
        }
        conditions
    }

    fn add_declaration(&mut self, keyword: usize, scope: &Scope) {
        let name = self.tokens.name(keyword + 1).to_owned();
        if self.tokens.at(keyword) == "mod" {
            self.survey.module_names.insert(name.clone());
        }
        self.survey.bindings.push(Binding {
            name,
            scope_bytes: scope.bytes.clone(),
            declaration_bytes: self.tokens.bytes(keyword + 1),
            imported_path: None,
        });
    }

    fn add_use_statement(&mut self, keyword: usize, scope: &Scope) {
        let tree = UseTree::after(self.tokens, keyword);
        let bytes = self.tokens.bytes_between(keyword, tree.tokens.end - 1);
        for Import { path, name, .. } in tree.imports(self.tokens) {
            let Some(name) = name else { continue };
            self.survey.bindings.push(Binding {
                name,
                scope_bytes: scope.bytes.clone(),
                declaration_bytes: bytes.clone(),
                imported_path: Some(path),
            });
        }
        self.survey.use_statement_bytes.push(bytes);
    }

    fn add_extern_crate(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let statement = item_around(tokens, keyword);
        let macro_use = self.attribute_named("macro_use", &statement);
        let has_alias = tokens.at(keyword + 3) == "as";
        self.survey.extern_crates.push(ExternCrate {
            name: tokens.name(keyword + 2).to_owned(),
            alias: has_alias.then(|| tokens.at(keyword + 4).to_owned()),
            bytes: tokens.bytes_with_documentation(&statement.tokens),
            is_public: statement.is_public(tokens),
            macro_use_bytes: macro_use.map(|attribute| tokens.bytes_of_all(&attribute)),
        });
    }

    fn add_macro(&mut self, keyword: usize, scope: &Scope) {
        let definition = item_around(self.tokens, keyword);
        let name = self.tokens.name(keyword + 2).to_owned();
        if self.attribute_named("macro_export", &definition).is_some() {
            let conditions = scope.conditions.clone() + &self.conditions_of(&definition);
            let name_bytes = self.tokens.bytes(keyword + 2);
            self.survey.exported_macros.push(ExportedMacro { name, name_bytes, conditions });
        } else {
            self.survey.private_macros.insert(name);
        }
    }
}
