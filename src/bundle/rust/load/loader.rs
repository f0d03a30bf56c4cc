//! Loads a file, with the text of every file that it refers to in the place of the reference.
//!
//! Each file is edited in two passes. The first follows its syntax tree, and deals with items. The
//! second goes over its tokens, and deals with what may stand anywhere, even inside a macro. A file
//! is read once for each reference to it, and the limit on the total size bounds the work.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::Literal;

use super::conditions::Conditions;
use super::documentation::{documentation_attributes, documentation_comments};
use super::include::{as_operand, included_name};
use super::inputs::{Inputs, read_code};
use super::obstacles::Obstacles;
use super::walk::{
    FileReference, Findings, IncludedItems, ModuleDeclaration, ModuleFile, needs_walk, walk,
};
use crate::bundle::rust::cfg::Features;
use crate::bundle::rust::syntax::{Edits, SyntaxError, Tokens};
use crate::bundle::sources::location;
use crate::{files, text};

/// What the files of one crate share.
#[derive(Clone, Copy)]
pub struct CrateSettings<'a> {
    pub features: &'a Features,
    /// The features for the conditions in an exported macro, which are decided where it is called.
    pub callers_features: &'a Features,
    /// The value of `CARGO_MANIFEST_DIR`.
    pub package_folder: &'a Path,
    pub is_solution: bool,
    /// Whether the crate comes from a registry or a git repository.
    pub is_published: bool,
}

/// Loads the crates of one bundle, and remembers what later stages need to know of their files.
#[derive(Default)]
pub struct Loader {
    pub inputs: Inputs,
    pub obstacles: Obstacles,
    /// The names of the solution's top-level modules that came from other files.
    pub inlined_modules: Vec<String>,
    /// The real paths of the files that are being loaded, outermost first.
    open_files: Vec<PathBuf>,
}

/// A file of Rust code to load.
#[derive(Clone, Copy)]
enum CodeFile<'a> {
    Items(&'a ModuleFile),
    /// A file that `include!` puts in the place of an expression.
    Expression(&'a Path),
}

impl Loader {
    /// The text of the crate whose root file is at `root`.
    pub fn load_crate(&mut self, root: &Path, settings: CrateSettings) -> Result<String> {
        let file = ModuleFile::with_modules_beside(root.to_owned());
        self.load(CodeFile::Items(&file), settings)
    }

    /// The text of one file with all that it refers to inlined.
    fn load(&mut self, file: CodeFile, settings: CrateSettings) -> Result<String> {
        let path = match file {
            CodeFile::Items(module) => &module.path,
            CodeFile::Expression(path) => path,
        };
        let real_path = self.inputs.add(path)?;
        ensure!(!self.open_files.contains(&real_path), "{} includes itself", text::path(path));
        let tokens = Tokens::new(read_code(path)?).map_err(|fault| locate(&fault, &real_path))?;

        let conditions = Conditions { tokens: &tokens, features: settings.features };
        let mut edits = Edits::new(&tokens);
        let mut findings = Findings::default();
        if let CodeFile::Items(module) = file
            && needs_walk(conditions)
        {
            let tree = tokens.parse_file().map_err(|fault| locate(&fault, &real_path))?;
            findings = walk(&tree, module, conditions, &mut edits);
        }
        // An inner attribute such as `#![cfg(test)]` excludes the whole file.
        if tokens.at(1) == "!" && conditions.is_excluded(0) {
            return Ok(String::new());
        }

        self.open_files.push(real_path);
        let mut editor = FileEditor { loader: self, settings, path, tokens: &tokens, edits };
        editor.remove_documentation(&mut findings);
        editor.inline_items(&findings);
        editor.rewrite_tokens(&findings);
        let text = editor.edits.apply();
        self.open_files.pop();
        Ok(text)
    }
}

/// A syntax error with the file and line that it is on.
fn locate(fault: &SyntaxError, path: &Path) -> anyhow::Error {
    anyhow!("{}: {fault}", location(path, fault.line_number))
}

/// Tokens that cannot stay in a bundle as they are.
struct Replacement {
    last_token: usize,
    /// What takes their place, or the reason why nothing can.
    text: Result<String>,
}

/// Edits one file.
struct FileEditor<'a> {
    loader: &'a mut Loader,
    settings: CrateSettings<'a>,
    path: &'a Path,
    tokens: &'a Tokens,
    edits: Edits<'a>,
}

impl FileEditor<'_> {
    /// Removes the documentation that the build makes, and all that of a published crate. That is
    /// often most of the crate, and can be read where the crate is published.
    fn remove_documentation(&mut self, findings: &mut Findings) {
        let is_published = self.settings.is_published;
        for bytes in documentation_attributes(self.tokens, is_published) {
            self.edits.remove(bytes.clone());
            findings.replaced_bytes.push(bytes);
        }
        if is_published {
            for bytes in documentation_comments(self.tokens) {
                self.edits.remove(bytes);
            }
        }
    }

    /// The first pass, which inlines modules and included items.
    fn inline_items(&mut self, findings: &Findings) {
        for reference in &findings.references {
            match reference {
                FileReference::Module(module) => self.inline_module(module),
                FileReference::Include(items) => self.inline_included_items(items),
            }
        }
    }

    /// Turns `mod name;` into `mod name { ... }`.
    fn inline_module(&mut self, module: &ModuleDeclaration) {
        let text = match &module.file {
            Some(file) => self.loader.load(CodeFile::Items(file), self.settings),
            None => Err(anyhow!("this module's file depends on the target; declare one for each")),
        };
        // The online judge may well not need the module, as with `#[cfg(local)] mod debug;`.
        if text.is_err() && module.is_conditional {
            return;
        }
        let text = self.text_or_placeholder(text, module.name_byte);
        self.edits.replace(module.semicolon_bytes.clone(), format!(" {{\n{}\n}}", text.trim()));

        let is_in_main_file = self.settings.is_solution && self.loader.open_files.len() == 1;
        if is_in_main_file && module.is_top_level {
            self.loader.inlined_modules.push(module.name.clone());
        }
    }

    fn inline_included_items(&mut self, items: &IncludedItems) {
        let text = self.load_included_items(items);
        let text = self.text_or_placeholder(text, items.bytes.start);
        self.edits.replace(items.bytes.clone(), text);
    }

    fn load_included_items(&mut self, items: &IncludedItems) -> Result<String> {
        ensure!(!items.is_conditional, "a condition cannot be put on included items; use a module");
        let file = ModuleFile::with_modules_beside(self.included_path(items.call)?);
        self.loader.load(CodeFile::Items(&file), self.settings)
    }

    /// The second pass, which rewrites conditions and the macro calls that read from outside.
    fn rewrite_tokens(&mut self, findings: &Findings) {
        let tokens = self.tokens;
        let mut is_replaced = vec![false; tokens.len()];
        for bytes in &findings.replaced_bytes {
            is_replaced[tokens.within(bytes)].fill(true);
        }
        for index in tokens.indices() {
            if is_replaced[index] {
                continue;
            }
            self.rewrite_condition(index, findings);
            if let Some(Replacement { last_token, text }) = self.replacement_at(index) {
                is_replaced[index..=last_token].fill(true);
                let text = self.text_or_placeholder(text, tokens.bytes(index).start);
                let first_token = start_of_path(tokens, index);
                self.edits.replace(tokens.bytes_between(first_token, last_token), text);
            }
        }
    }

    /// Rewrites the condition that starts at this token, if one does.
    fn rewrite_condition(&mut self, index: usize, findings: &Findings) {
        let byte = self.tokens.bytes(index).start;
        let is_exported = findings.exported_macro_bytes.iter().any(|bytes| bytes.contains(&byte));
        let features =
            if is_exported { self.settings.callers_features } else { self.settings.features };
        Conditions { tokens: self.tokens, features }.rewrite(index, &mut self.edits);
    }

    /// The replacement for what starts at this token, if it depends on a file or on the build.
    fn replacement_at(&mut self, index: usize) -> Option<Replacement> {
        let tokens = self.tokens;
        if tokens.is_macro_call(index) {
            let text = match tokens.at(index) {
                "include" => self.included_expression(index),
                "include_str" => self.included_string(index),
                "include_bytes" => self.included_bytes(index),
                "env" => Err(anyhow!(
                    "`env!` reads a variable that the judge lacks; write its value out"
                )),
                _ => return None,
            };
            return Some(Replacement { last_token: tokens.partner(index + 2), text });
        }
        let declares_module = tokens.at(index) == "mod" && tokens.at(index + 2) == ";";
        if declares_module && tokens.is_in_macro(index) && !tokens.is_in_macro_rules(index) {
            let fault = anyhow!(
                "this module's file cannot be found from inside a macro; declare it outside"
            );
            return Some(Replacement { last_token: index + 2, text: Err(fault) });
        }
        None
    }

    fn included_expression(&mut self, call: usize) -> Result<String> {
        let path = self.included_path(call)?;
        Ok(as_operand(&self.loader.load(CodeFile::Expression(&path), self.settings)?))
    }

    fn included_string(&mut self, call: usize) -> Result<String> {
        let data = self.loader.inputs.read_data(&self.included_path(call)?)?;
        Ok(Literal::string(str::from_utf8(&data)?).to_string())
    }

    fn included_bytes(&mut self, call: usize) -> Result<String> {
        let data = self.loader.inputs.read_data(&self.included_path(call)?)?;
        Ok(Literal::byte_string(&data).to_string())
    }

    /// The file that is included by the macro call whose name is the token `call`.
    fn included_path(&self, call: usize) -> Result<PathBuf> {
        let name = included_name(self.tokens, call, self.settings.package_folder)
            .context("this file's name is known only to the build; write it out")?;
        Ok(files::folder_of(self.path).join(name))
    }

    /// The text, or else a placeholder for the fault, which is blamed on the line of this byte.
    fn text_or_placeholder(&mut self, text: Result<String>, byte: usize) -> String {
        text.unwrap_or_else(|fault| {
            let location = location(self.path, self.tokens.line_number(byte));
            self.loader.obstacles.add(format!("{location}: {fault:#}"))
        })
    }
}

/// The first token of the path that ends at this token, as `std` is in `std::include_str`.
fn start_of_path(tokens: &Tokens, mut index: usize) -> usize {
    while tokens.before(index, 1) == "::" {
        index -= 1;
        if tokens.is_name(index.wrapping_sub(1)) {
            index -= 1;
        }
    }
    index
}
