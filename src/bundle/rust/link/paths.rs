//! Rewrites the paths of one crate, so that they mean the same when the libraries are modules.
//!
//! Only the first name of a path ever changes: `crate`, the name of a library, or the name of an
//! exported macro. Each of those costs a search through the crate's bindings and modules.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::parsed::{Crate, STANDARD_CRATES};
use super::survey::Binding;
use crate::bundle::rust::edition::Edition;
use crate::bundle::rust::syntax::{Edits, PathUse, paths_among};

/// Knows what the first name of a path can mean in one crate, and rewrites it.
pub struct PathRewriter<'a> {
    crates: &'a [Crate],
    own: &'a Crate,
    /// The index of each library that the crate can name, by that name.
    libraries: BTreeMap<String, usize>,
    /// The exported macros that the crate can call without importing them, and their libraries.
    macros: HashMap<&'a str, &'a Crate>,
    /// The real names of the crates that are not inlined, by the names that `extern crate` gives them.
    outside_names: HashMap<String, String>,
    /// Whether imports and paths with a leading `::` start at the root of the crate, as in edition
    /// 2015, and will no longer do so.
    has_paths_from_root: bool,
}

impl<'a> PathRewriter<'a> {
    /// A rewriter for `own`, which is one of `crates` and becomes part of a file of this `edition`.
    pub fn new(crates: &'a [Crate], own: &'a Crate, edition: Edition) -> Self {
        let mut rewriter = Self {
            crates,
            own,
            libraries: own.externs.clone(),
            macros: HashMap::new(),
            outside_names: HashMap::new(),
            has_paths_from_root: own.edition == Edition(2015)
                && (own.is_library() || edition != own.edition),
        };
        if own.is_library() {
            rewriter.add_macros_of(own);
        }
        rewriter
    }

    /// The index of the library that the crate knows by this name.
    pub fn library_named(&self, name: &str) -> Option<usize> {
        self.libraries.get(name).copied()
    }

    /// Gives a library another name, as `extern crate a as b` does.
    pub fn add_library_name(&mut self, name: String, library: usize) {
        self.libraries.insert(name, library);
    }

    /// Gives another name to a crate that is not inlined.
    pub fn add_outside_name(&mut self, alias: String, real_name: String) {
        self.outside_names.insert(alias, real_name);
    }

    /// Puts the exported macros of a library in scope, as `#[macro_use]` does. The crate's private
    /// macros and the macros that are in scope already keep their names.
    pub fn add_macros_of(&mut self, library: &'a Crate) {
        for exported in &library.survey.exported_macros {
            if !self.own.survey.private_macros.contains(&exported.name) {
                self.macros.entry(&exported.name).or_insert(library);
            }
        }
    }

    /// Rewrites every path of the crate that needs it.
    pub fn rewrite_all(&self, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        for path in paths_among(tokens, tokens.indices()) {
            self.rewrite(&path, edits);
        }
    }

    fn rewrite(&self, path: &PathUse, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        let name = tokens.name(path.first());
        if name == "crate" {
            return self.rewrite_crate_keyword(path, edits);
        }
        // This is a macro's variable, or the name in `extern crate`.
        if matches!(tokens.before(path.first(), 1), "$" | "crate") {
            return;
        }
        if let Some(library) = self.library_named(name)
            && (!self.is_lone_name(path) || self.is_imported(path))
        {
            self.rewrite_library_name(path, &self.crates[library].module, edits);
        } else if let Some(library) = self.macros.get(name)
            && self.is_lone_name(path)
            && !path.is_global
        {
            self.rewrite_macro_name(path, library, edits);
        } else if let Some(real_name) = self.outside_names.get(name)
            && !self.is_lone_name(path)
        {
            self.rewrite_outside_name(path, real_name, edits);
        } else if self.has_paths_from_root && (path.is_global || self.is_imported(path)) {
            self.rewrite_path_from_root(path, edits);
        }
    }

    /// Makes a path that starts with another name for a crate start with its real one.
    fn rewrite_outside_name(&self, path: &PathUse, real_name: &str, edits: &mut Edits) {
        let bytes = self.bytes_of_start(path);
        if path.is_global || !self.is_hidden(self.own.tokens.name(path.first()), bytes.start) {
            edits.replace(bytes, real_name);
        }
    }

    /// Spells out the root that a path of edition 2015 starts from, unless it starts with a crate.
    fn rewrite_path_from_root(&self, path: &PathUse, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        let name = tokens.name(path.first());
        let is_alias = tokens.before(path.first(), 1) == "as";
        let is_crate = STANDARD_CRATES.contains(&name)
            || self.own.survey.extern_crates.iter().any(|statement| statement.name == name);
        if is_alias || is_crate || matches!(name, "self" | "super") {
            return;
        }
        let root = if self.own.is_library() {
            format!("crate::{}", self.own.module)
        } else {
            "crate".to_owned()
        };
        edits.replace(self.bytes_of_start(path), format!("{root}::{}", tokens.at(path.first())));
    }

    /// In a library, makes `crate` and `$crate` lead to its module.
    fn rewrite_crate_keyword(&self, path: &PathUse, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        let first = path.first();
        // Any other `crate` is that of `pub(crate)` or `extern crate`.
        let is_path = matches!(tokens.at(first + 1), "::" | "as") || tokens.before(first, 1) == "$";
        if self.own.is_library() && is_path {
            edits.replace(tokens.bytes(first), format!("crate::{}", self.own.module));
        }
    }

    /// Makes a path that starts with the name of a library lead to that library's `module`.
    fn rewrite_library_name(&self, path: &PathUse, module: &str, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        let name = tokens.name(path.first());
        let bytes = self.bytes_of_start(path);
        // The solution's root has the module in scope. A macro's rules may be expanded elsewhere.
        let works_as_written = !self.own.is_library()
            && name == module
            && !tokens.is_in_macro_rules(path.first())
            && self.own.survey.module_at(bytes.start).is_none();
        if !path.is_global && (works_as_written || self.is_hidden(name, bytes.start)) {
            return;
        }
        edits.replace(bytes, format!("crate::{module}"));

        // `use name;` and `use name::{self};` have to go on binding that name.
        let imports_library_itself = self.is_lone_name(path)
            || (path.segments.len() == 2 && tokens.at(path.last()) == "self");
        if imports_library_itself && name != module {
            edits.insert(tokens.bytes(path.last()).end, self.alias_to_keep_name(path));
        }
    }

    /// Makes a call or an import of one of the exported macros of `library` use its unique name.
    fn rewrite_macro_name(&self, path: &PathUse, library: &Crate, edits: &mut Edits) {
        let tokens = &self.own.tokens;
        let first = path.first();
        let name = tokens.name(first);
        let bytes = tokens.bytes(first);
        let unique_path = format!("crate::{}", library.unique_macro_name(name));
        // Before a library defines its macro, the name is that of an import or a standard macro.
        let is_in_scope = library.module != self.own.module
            || self.is_exported_before(name, bytes.start)
            || tokens.is_in_macro_rules(first);
        if tokens.is_macro_call(first) && is_in_scope {
            edits.replace(bytes, unique_path);
        } else if self.is_imported(path) && tokens.before(first, 1) != "as" {
            edits.replace(bytes, unique_path + &self.alias_to_keep_name(path));
        }
    }

    /// The bytes of a path's first name, with any `::` before it.
    fn bytes_of_start(&self, path: &PathUse) -> Range<usize> {
        let start = if path.is_global { path.first() - 1 } else { path.first() };
        self.own.tokens.bytes_between(start, path.first())
    }

    fn is_lone_name(&self, path: &PathUse) -> bool {
        self.own.tokens.at(path.first() + 1) != "::"
    }

    fn is_imported(&self, path: &PathUse) -> bool {
        self.own.survey.is_in_use_statement(self.bytes_of_start(path).start)
    }

    /// Whether the crate defines an exported macro of this name before this byte.
    fn is_exported_before(&self, name: &str, byte: usize) -> bool {
        let mut macros = self.own.survey.exported_macros.iter();
        macros.any(|exported| exported.name == name && exported.name_bytes.start < byte)
    }

    /// The ` as name` with which a rewritten import binds its original name. It is empty if the
    /// import has an `as` of its own.
    fn alias_to_keep_name(&self, path: &PathUse) -> String {
        let tokens = &self.own.tokens;
        if tokens.at(path.last() + 1) == "as" {
            return String::new();
        }
        format!(" as {}", tokens.name(path.first()))
    }

    /// Whether a module or type hides the library of this name from the code at this byte.
    fn is_hidden(&self, name: &str, byte: usize) -> bool {
        let survey = &self.own.survey;
        survey.bindings.iter().any(|binding| {
            binding.name == name
                && binding.scope_bytes.contains(&byte)
                && !binding.declaration_bytes.contains(&byte)
                && survey.module_at(binding.declaration_bytes.start) == survey.module_at(byte)
                && self.can_hide_library(binding)
        })
    }

    /// Whether a binding is in the namespace of crates. An imported function or macro is not, so an
    /// import counts only if it looks like that of a crate or a module.
    fn can_hide_library(&self, binding: &Binding) -> bool {
        let Some([first, .., last]) = binding.imported_path.as_deref() else { return true };
        STANDARD_CRATES.contains(&first.as_str())
            || self.crates.iter().any(|any_crate| any_crate.survey.module_names.contains(last))
    }
}
