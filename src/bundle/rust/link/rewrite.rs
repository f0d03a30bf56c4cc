//! Rewrites one crate so that it can share a file with the others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::fastout::expand_fastout;
use super::migrate::{migrate, needs_static_mut_refs};
use super::parsed::{Crate, STANDARD_CRATES};
use super::paths::PathRewriter;
use super::survey::ExternCrate;
use crate::bundle::rust::edition::Edition;
use crate::bundle::rust::syntax::{Edits, inner_attributes};

/// What a library offers is not public in a bundle, so the compiler would warn of all that the
/// solution does not use.
pub const ALLOW_UNUSED: &str = "#[allow(unused)]\n";
/// The crate attributes that have an effect only in the root, and are moved there.
const ROOT_ATTRIBUTES: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];
/// The crate attributes that mean nothing on a module, and are removed from libraries.
const CRATE_ONLY_ATTRIBUTES: [&str; 5] =
    ["no_std", "no_builtins", "crate_name", "crate_type", "doc"];
/// The lint levels that are removed, because one crate's strictness is not meant for another.
const STRICT_LINT_LEVELS: [&str; 3] = ["warn", "deny", "forbid"];

/// What the crates need to have in the root of the bundle.
#[derive(Default)]
pub struct RootAdditions {
    /// Inner attributes, each with its line feed. The key is the name of a limit, of which only one
    /// can hold, or the whole text of an attribute of which there may be many.
    pub attributes: BTreeMap<String, String>,
    /// `extern crate` items for crates that are not inlined.
    pub items: BTreeSet<String>,
}

impl RootAdditions {
    fn allow(&mut self, lint: &str) {
        let attribute = format!("#![allow({lint})]\n");
        self.attributes.insert(attribute.clone(), attribute);
    }
}

/// The text of `crates[index]` as it has to be in the bundle. The solution is `crates[0]`.
pub fn rewrite_crate(
    crates: &[Crate],
    index: usize,
    edition: Edition,
    root: &mut RootAdditions,
) -> String {
    let own = &crates[index];
    if needs_static_mut_refs(&own.tokens, own.edition, edition) {
        root.allow("static_mut_refs");
    }
    let paths = PathRewriter::new(crates, own, edition);
    let mut rewriter = Rewriter { crates, index, own, paths, root, edits: Edits::new(&own.tokens) };
    for attribute in inner_attributes(&own.tokens, 0) {
        rewriter.rewrite_crate_attribute(&attribute);
    }
    // These statements bring names into scope, so they come before the paths.
    for statement in &own.survey.extern_crates {
        rewriter.rewrite_extern_crate(statement);
    }
    rewriter.paths.rewrite_all(&mut rewriter.edits);
    migrate(&own.tokens, own.edition, edition, &mut rewriter.edits);
    let has_fastout = crates.iter().any(|library| library.defines_fastout);
    if has_fastout && expand_fastout(&own.tokens, &mut rewriter.edits) {
        // Nothing uses the import of the attribute now.
        rewriter.root.allow("unused_imports");
    }

    let mut reexports = String::new();
    if own.is_library() {
        reexports = rewriter.rename_exported_macros();
        rewriter.remove_local_inner_macros();
    }
    format!("{}\n{reexports}", rewriter.edits.apply())
}

struct Rewriter<'a> {
    crates: &'a [Crate],
    /// The index of `own` among `crates`.
    index: usize,
    own: &'a Crate,
    paths: PathRewriter<'a>,
    root: &'a mut RootAdditions,
    edits: Edits<'a>,
}

impl Rewriter<'_> {
    /// Moves a crate's inner attribute to the root, removes it, or leaves it.
    fn rewrite_crate_attribute(&mut self, attribute: &Range<usize>) {
        let has_libraries = self.crates.len() > 1;
        if !has_libraries {
            return;
        }
        let tokens = &self.own.tokens;
        let (bytes, text) = (tokens.bytes_of_all(attribute), tokens.text_of(attribute));
        // It starts with `#![`.
        let name = tokens.at(attribute.start + 3);
        if ROOT_ATTRIBUTES.contains(&name) {
            let key = if name == "feature" { text } else { name };
            self.root.attributes.insert(key.to_owned(), format!("{text}\n"));
            self.edits.remove(bytes);
        } else if STRICT_LINT_LEVELS.contains(&name)
            || (self.own.is_library() && CRATE_ONLY_ATTRIBUTES.contains(&name))
        {
            self.edits.remove(bytes);
        }
    }

    fn rewrite_extern_crate(&mut self, statement: &ExternCrate) {
        if statement.name == "self" && self.own.is_library() {
            return self.import_module_instead(statement, self.index);
        }
        match self.paths.library_named(&statement.name) {
            Some(library) => self.import_module_instead(statement, library),
            None => self.declare_in_root(statement),
        }
    }

    /// Turns the `extern crate` of an inlined library into a `use` of its module.
    fn import_module_instead(&mut self, statement: &ExternCrate, library: usize) {
        let name = statement.alias.clone().unwrap_or(statement.name.clone());
        if statement.macro_use_bytes.is_some() {
            self.paths.add_macros_of(&self.crates[library]);
        }
        // In a path, `self` goes on meaning the current module.
        if name != "self" {
            self.paths.add_library_name(name.clone(), library);
        }

        let bytes = statement.bytes.clone();
        let module = &self.crates[library].module;
        let is_in_root = !self.own.is_library() && self.own.survey.module_at(bytes.start).is_none();
        if is_in_root && name == *module {
            // In the bundle's root, the library's module has this name already and needs no import.
            return self.edits.remove(bytes);
        }
        let visibility = if statement.is_public { "pub(crate) " } else { "" };
        let import = format!("{ALLOW_UNUSED}{visibility}use crate::{module} as {name};");
        self.edits.replace(bytes, import);
    }

    /// Repeats in the root an `extern crate` of a crate that is not inlined, where that is needed.
    /// Only from the root do its macros, or the name `alloc`, reach every module.
    fn declare_in_root(&mut self, statement: &ExternCrate) {
        let name = &statement.name;
        if self.own.is_library()
            && let Some(macro_use_bytes) = &statement.macro_use_bytes
        {
            // The macros of the standard crates are in scope already.
            if !STANDARD_CRATES.contains(&name.as_str()) {
                self.root.items.insert(format!("#[macro_use]\nextern crate {name} as _;"));
            }
            self.edits.remove(macro_use_bytes.clone());
        }
        // Only in the root of a crate does `as` give another crate a name for all the modules.
        if let Some(alias) = &statement.alias
            && self.own.is_library()
            && self.own.survey.module_at(statement.bytes.start).is_none()
        {
            self.paths.add_outside_name(alias.clone(), name.clone());
        }
        let in_solution = &self.crates[0].survey.extern_crates;
        if name == "alloc" && !in_solution.iter().any(|statement| statement.name == "alloc") {
            self.root.items.insert("extern crate alloc;".to_owned());
        }
    }

    /// Gives a library's exported macros their unique names. Returns the `pub use` statements that
    /// offer them under their original names.
    fn rename_exported_macros(&mut self) -> String {
        let mut reexports = BTreeSet::new();
        for exported in &self.own.survey.exported_macros {
            let as_written = &self.own.tokens.text[exported.name_bytes.clone()];
            let unique = self.own.unique_macro_name(&exported.name);
            let conditions = &exported.conditions;
            reexports.insert(format!("{conditions}pub use crate::{unique} as {as_written};\n"));
            self.edits.replace(exported.name_bytes.clone(), unique);
        }
        reexports.into_iter().collect()
    }

    /// Turns `#[macro_export(local_inner_macros)]` into `#[macro_export]`. The calls in a macro's
    /// rules have been given their full paths, which is what that option stood for.
    fn remove_local_inner_macros(&mut self) {
        let tokens = &self.own.tokens;
        for index in tokens.indices() {
            if tokens.at(index) == "local_inner_macros" && tokens.before(index, 2) == "macro_export"
            {
                let open = index - 1;
                self.edits.replace(tokens.bytes_between(open, tokens.partner(open)), "");
            }
        }
    }
}
