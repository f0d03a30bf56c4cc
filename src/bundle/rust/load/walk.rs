//! Walks the syntax tree of one file. It removes the code that conditions exclude, and lists the
//! items that stand for other files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::conditions::Conditions;
use super::in_macros::{ModuleInCall, modules_in_call, tests_in_rules};
use crate::bundle::rust::syntax::{Edits, bytes_of, has_attribute, name_of};
use crate::files;

/// A file of items.
pub struct ModuleFile {
    pub path: PathBuf,
    /// The folder in which a `mod name;` of that file looks for `name.rs`.
    submodule_folder: PathBuf,
}

impl ModuleFile {
    /// A file whose modules lie beside it: the root of a crate, a `mod.rs`, or a file that
    /// `#[path]` or `include!` names.
    pub fn with_modules_beside(path: PathBuf) -> Self {
        Self { submodule_folder: files::folder_of(&path).to_owned(), path }
    }

    /// The file that `mod name;` means in this folder. Whether it exists is not checked.
    fn named(name: &str, folder: &Path) -> Self {
        let mod_rs = folder.join(name).join("mod.rs");
        if mod_rs.is_file() {
            return Self::with_modules_beside(mod_rs);
        }
        Self { path: folder.join(format!("{name}.rs")), submodule_folder: folder.join(name) }
    }
}

/// A `mod name;`.
pub struct ModuleDeclaration {
    pub name: String,
    pub name_byte: usize,
    pub semicolon_bytes: Range<usize>,
    /// There is none if the file depends on a condition that the online judge decides.
    pub file: Option<ModuleFile>,
    /// Whether the online judge decides if the module exists.
    pub is_conditional: bool,
    /// Whether it lies outside all the inline modules of its file.
    pub is_top_level: bool,
}

/// An `include!` in the place of an item.
pub struct IncludedItems {
    pub bytes: Range<usize>,
    /// The token of the word `include`.
    pub call: usize,
    /// Whether the online judge decides if the items exist.
    pub is_conditional: bool,
}

/// An item that stands for another file.
pub enum FileReference {
    Module(ModuleDeclaration),
    Include(IncludedItems),
}

/// What a walk has found in a file.
#[derive(Default)]
pub struct Findings {
    /// The items to inline, in the order of the text.
    pub references: Vec<FileReference>,
    /// The bytes of the excluded code and of the `include!` items, none of which will remain.
    pub replaced_bytes: Vec<Range<usize>>,
    /// The bytes of each macro that has `#[macro_export]`.
    pub exported_macro_bytes: Vec<Range<usize>>,
}

/// Whether a walk could find anything in a file. Most files of a library need no syntax tree, which
/// takes far longer to make than the tokens do.
pub fn needs_walk(conditions: Conditions) -> bool {
    let tokens = conditions.tokens;
    tokens.indices().any(|index| {
        matches!(tokens.at(index), "mod" | "include" | "macro_export")
            || conditions.is_excluded(index)
    })
}

/// Walks `tree`, which is the syntax of `file`. Excluded code and `#[path]` attributes are removed
/// through `edits`.
pub fn walk<'a>(
    tree: &syn::File,
    file: &ModuleFile,
    conditions: Conditions<'a>,
    edits: &mut Edits<'a>,
) -> Findings {
    let scope = Scope {
        submodule_folder: file.submodule_folder.clone(),
        path_attribute_folder: files::folder_of(&file.path).to_owned(),
        is_top_level: true,
    };
    let may_exclude = conditions.tokens.indices().any(|index| conditions.is_excluded(index));
    let mut walker =
        Walker { conditions, edits, may_exclude, scope, findings: Findings::default() };
    walker.visit_file(tree);
    walker.findings
}

/// The file or the inline module that the walk is in.
struct Scope {
    /// Where `mod name;` looks for its file.
    submodule_folder: PathBuf,
    /// What the value of `#[path]` is relative to.
    path_attribute_folder: PathBuf,
    is_top_level: bool,
}

struct Walker<'a, 'edits> {
    conditions: Conditions<'a>,
    edits: &'edits mut Edits<'a>,
    /// Whether anything in the file is excluded. Finding where a node starts takes long, so that is
    /// not done otherwise.
    may_exclude: bool,
    scope: Scope,
    findings: Findings,
}

impl Walker<'_, '_> {
    /// The first token of a node, which is the start of its attributes if it has any.
    fn first_token(&self, node: &impl Spanned) -> usize {
        self.conditions.tokens.first_from(bytes_of(node).start)
    }

    fn is_excluded(&self, node: &impl Spanned) -> bool {
        if !self.may_exclude {
            return false;
        }
        let bytes = bytes_of(node);
        !bytes.is_empty()
            && self.conditions.is_excluded(self.conditions.tokens.first_from(bytes.start))
    }

    /// What the module's `#[path]` names, if it certainly has one.
    fn explicit_path(&self, module: &syn::ItemMod) -> Option<PathBuf> {
        let tokens = self.conditions.tokens;
        let attributes = self.conditions.attributes_at(self.first_token(module));
        let attribute = attributes.iter().find(|attribute| tokens.at(attribute.start) == "path")?;
        Some(self.scope.path_attribute_folder.join(tokens.string_value(attribute.start + 2)?))
    }

    /// Whether the module has a `#[path]` under a condition that the online judge decides.
    fn has_conditional_path(&self, module: &syn::ItemMod) -> bool {
        let tokens = self.conditions.tokens;
        let attributes = self.conditions.attributes_at(self.first_token(module));
        attributes.into_iter().any(|mut attribute| {
            tokens.at(attribute.start) == "cfg_attr"
                && attribute.any(|index| tokens.at(index) == "path")
        })
    }

    /// The file of a `mod name;`, unless the online judge decides which it is.
    fn file_of(&self, module: &syn::ItemMod) -> Option<ModuleFile> {
        if self.has_conditional_path(module) {
            return None;
        }
        Some(match self.explicit_path(module) {
            Some(path) => ModuleFile::with_modules_beside(path),
            None => ModuleFile::named(&name_of(&module.ident), &self.scope.submodule_folder),
        })
    }

    /// Lists the `mod name;` among the arguments of a macro such as `cfg_if!`. Their files are taken
    /// to be where they would be without the macro. One whose file is not there is left as it is.
    fn find_modules_in_call(&mut self, arguments: usize) {
        let tokens = self.conditions.tokens;
        for ModuleInCall { keyword, explicit_path } in modules_in_call(tokens, arguments) {
            let name = tokens.name(keyword + 1);
            let file = match explicit_path {
                Some(path) => {
                    ModuleFile::with_modules_beside(self.scope.path_attribute_folder.join(path))
                }
                None => ModuleFile::named(name, &self.scope.submodule_folder),
            };
            if file.path.is_file() {
                self.findings.replaced_bytes.push(tokens.bytes_between(keyword, keyword + 2));
                self.findings.references.push(FileReference::Module(ModuleDeclaration {
                    name: name.to_owned(),
                    name_byte: tokens.bytes(keyword + 1).start,
                    semicolon_bytes: tokens.bytes(keyword + 2),
                    file: Some(file),
                    is_conditional: false,
                    is_top_level: false,
                }));
            }
        }
    }

    /// Walks a `mod name { ... }`, inside which files are looked for in a folder of that name.
    fn walk_inline_module(&mut self, module: &syn::ItemMod) {
        let usual_folder = self.scope.submodule_folder.join(name_of(&module.ident));
        let folder = self.explicit_path(module).unwrap_or(usual_folder);
        let inner = Scope {
            submodule_folder: folder.clone(),
            path_attribute_folder: folder,
            is_top_level: false,
        };
        let outer = std::mem::replace(&mut self.scope, inner);
        visit::visit_item_mod(self, module);
        self.scope = outer;
    }
}

/// Defines a visitor method for each kind of node that conditions can exclude. A row names the
/// method, the node's type, and the method of [`Edits`] that removes such a node.
macro_rules! visit_unless_excluded {
    ($($method:ident($node:ident) => $remove:ident;)*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            if self.is_excluded(node) {
                self.edits.$remove(bytes_of(node));
                self.findings.replaced_bytes.push(bytes_of(node));
            } else {
                visit::$method(self, node);
            }
        }
    )*};
}

impl Visit<'_> for Walker<'_, '_> {
    visit_unless_excluded! {
        visit_item(Item) => remove_with_comments;
        visit_impl_item(ImplItem) => remove_with_comments;
        visit_trait_item(TraitItem) => remove_with_comments;
        visit_stmt(Stmt) => remove_with_comments;
        visit_arm(Arm) => remove_with_comments;
        visit_field(Field) => remove_with_comma;
        visit_field_value(FieldValue) => remove_with_comma;
        visit_variant(Variant) => remove_with_comma;
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if has_attribute(&item.attrs, "macro_export") {
            self.findings.exported_macro_bytes.push(bytes_of(&item.mac));
        }
        let tokens = self.conditions.tokens;
        let call = tokens.within(&bytes_of(&item.mac.path)).end - 1;
        if tokens.at(call) == "include" {
            let is_conditional = self.conditions.is_conditional(self.first_token(item));
            let items = IncludedItems { bytes: bytes_of(item), call, is_conditional };
            self.findings.references.push(FileReference::Include(items));
            self.findings.replaced_bytes.push(bytes_of(item));
        } else if item.ident.is_some() {
            for bytes in tests_in_rules(self.conditions, call + 3) {
                self.edits.remove_with_comments(bytes.clone());
                self.findings.replaced_bytes.push(bytes);
            }
        } else {
            self.find_modules_in_call(call + 2);
        }
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        for attribute in &module.attrs {
            if attribute.path().is_ident("path") {
                self.edits.remove(bytes_of(attribute));
            }
        }
        let Some(semicolon) = &module.semi else { return self.walk_inline_module(module) };
        let declaration = ModuleDeclaration {
            name: name_of(&module.ident),
            name_byte: bytes_of(&module.ident).start,
            semicolon_bytes: bytes_of(semicolon),
            file: self.file_of(module),
            is_conditional: self.conditions.is_conditional(self.first_token(module)),
            is_top_level: self.scope.is_top_level,
        };
        self.findings.references.push(FileReference::Module(declaration));
    }
}
