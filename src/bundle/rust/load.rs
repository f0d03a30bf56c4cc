//! Reads a crate into one text: modules and included files inlined, tests and features settled.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::Literal;
use syn::visit::{self, Visit};

use super::cfg::{Conditions, Features};
use super::edits::Edits;
use super::tokens::{Tokens, bytes_of, name_of};
use crate::bundle::{MAX_INLINED_BYTES, place, read_bytes};
use crate::{files, text};

/// Stands, with a number, for what cannot be bundled. That is a fault only if the solution reaches it.
const OBSTACLE: &str = "cannot_be_bundled_";

#[derive(Default)]
pub struct Loader {
    pub inputs: Vec<PathBuf>,
    /// The top-level modules of the solution that came from other files.
    pub inlined: Vec<String>,
    obstacles: Vec<String>,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    bytes_read: usize,
}

/// What the files of one crate share.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub features: &'a Features,
    /// An exported macro's conditions are decided where it is called.
    pub callers_features: &'a Features,
    pub package_folder: &'a Path,
    pub is_solution: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Items, whose modules lie beside the file.
    Root,
    /// Items, whose modules lie in a folder named after the file.
    Leaf,
    Expression,
}

impl Loader {
    pub fn load(&mut self, root: &Path, setting: Setting) -> Result<String> {
        self.file(root, Form::Root, setting)
    }

    /// Fails if the bundle has kept anything that could not be inlined.
    pub fn check(&self, bundle: &Tokens) -> Result<()> {
        let obstacle = |index| {
            self.obstacles.get(bundle.at(index).strip_prefix(OBSTACLE)?.parse::<usize>().ok()?)
        };
        (0..bundle.list.len()).find_map(obstacle).map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }

    /// Records a file as an input, and gives its real path.
    fn admit(&mut self, path: &Path) -> Result<PathBuf> {
        let real = files::resolve(path)?;
        let metadata = fs::metadata(&real)?;
        self.bytes_read += metadata.len() as usize;
        ensure!(metadata.is_file(), "{} is not a file", text::path(path));
        ensure!(self.bytes_read <= MAX_INLINED_BYTES, "the sources come to more than 16 MiB");
        self.inputs.push(real.clone());
        Ok(real)
    }

    fn data(&mut self, path: &Path) -> Result<Vec<u8>> {
        fs::read(self.admit(path)?).with_context(|| format!("cannot read {}", text::path(path)))
    }

    fn file(&mut self, path: &Path, form: Form, setting: Setting) -> Result<String> {
        let real = self.admit(path)?;
        ensure!(!self.open.contains(&real), "{} includes itself", text::path(path));
        let mut text = String::from_utf8_lossy(&read_bytes(path)?).replace("\r\n", "\n");
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.drain(..text.find('\n').unwrap_or(text.len()));
        }
        let located =
            |fault: syn::Error| anyhow!("{}: {fault}", place(&real, fault.span().start().line));
        let tokens = Tokens::new(text).map_err(located)?;
        let items = (form != Form::Expression).then(|| tokens.parse::<syn::File>());
        let items = items.transpose().map_err(located)?;
        let conditions = Conditions { tokens: &tokens, features: setting.features };
        if tokens.at(1) == "!" && conditions.exclude(0) {
            return Ok(String::new());
        }

        self.open.push(real.clone());
        let beside = files::folder_of(path);
        let mut reader = Reader {
            loader: self,
            setting,
            conditions,
            path,
            edits: Edits::new(&tokens),
            modules_folder: if form == Form::Leaf {
                path.with_extension("")
            } else {
                beside.into()
            },
            paths_folder: beside.to_owned(),
            depth: 0,
            done: Vec::new(),
            exported: Vec::new(),
        };
        items.inspect(|file| reader.visit_file(file));
        reader.scan();
        let text = reader.edits.apply();
        self.open.pop();
        Ok(text)
    }
}

/// Edits one file.
struct Reader<'a> {
    loader: &'a mut Loader,
    setting: Setting<'a>,
    conditions: Conditions<'a>,
    path: &'a Path,
    edits: Edits<'a>,
    /// Where `mod name;` is looked up, and what `#[path]` starts from.
    modules_folder: PathBuf,
    paths_folder: PathBuf,
    /// How many inline modules are open.
    depth: usize,
    /// The bytes that need no more looking at, and those of exported macros.
    done: Vec<Range<usize>>,
    exported: Vec<Range<usize>>,
}

impl Reader<'_> {
    /// The text, or else a macro call that stands for the fault.
    fn or_obstacle(&mut self, text: Result<String>, byte: usize) -> String {
        text.unwrap_or_else(|fault| {
            let place = place(self.path, self.conditions.tokens.line(byte));
            self.loader.obstacles.push(format!("{place}: {fault:#}"));
            format!("{OBSTACLE}{}! {{}}", self.loader.obstacles.len() - 1)
        })
    }

    /// Removes a node if its attributes exclude it.
    fn drops(&mut self, node: &impl syn::spanned::Spanned, is_listed: bool) -> bool {
        let bytes = bytes_of(node);
        if bytes.is_empty() || !self.conditions.exclude(self.conditions.tokens.within(&bytes).start)
        {
            return false;
        }
        self.done.push(bytes.clone());
        if is_listed {
            self.edits.remove_listed(bytes)
        } else {
            self.edits.remove_with_comments(bytes)
        }
        true
    }

    fn module_text(&mut self, name: &str, explicit: Option<PathBuf>) -> Result<String> {
        let leaf = self.modules_folder.join(format!("{name}.rs"));
        let root = self.modules_folder.join(name).join("mod.rs");
        match explicit {
            Some(path) => self.loader.file(&path, Form::Root, self.setting),
            None if root.is_file() => self.loader.file(&root, Form::Root, self.setting),
            None => self.loader.file(&leaf, Form::Leaf, self.setting),
        }
    }

    /// The value of a file name: a literal, or `concat!` of those and the package's folder.
    fn file_name(&self, argument: Range<usize>) -> Option<String> {
        let tokens = self.conditions.tokens;
        let inner = || tokens.is_call(argument.start).then(|| tokens.arguments(argument.start + 2));
        match tokens.at(argument.start) {
            "concat" => inner()?.into_iter().map(|part| self.file_name(part)).collect(),
            "env" if tokens.string(inner()?.first()?.start)? == "CARGO_MANIFEST_DIR" => {
                self.setting.package_folder.to_str().map(str::to_owned)
            }
            _ => tokens.string(argument.start),
        }
    }

    /// What the call of `include!`, `include_str!` or `include_bytes!` at this token stands for.
    fn included(&mut self, index: usize, form: Form) -> Result<String> {
        let tokens = self.conditions.tokens;
        let name = tokens.arguments(index + 2).pop().and_then(|name| self.file_name(name));
        let name = name.context("this file's name is known only to the build; write it out")?;
        let path = files::folder_of(self.path).join(name);
        Ok(match (tokens.at(index), form) {
            ("include_str", _) => {
                Literal::string(str::from_utf8(&self.loader.data(&path)?)?).to_string()
            }
            ("include_bytes", _) => Literal::byte_string(&self.loader.data(&path)?).to_string(),
            (_, Form::Expression) => {
                let text = self.loader.file(&path, form, self.setting)?;
                // Brackets that are not needed draw a warning.
                let is_single = matches!(
                    syn::parse_str(&text),
                    Ok(syn::Expr::Array(_)
                        | syn::Expr::Lit(_)
                        | syn::Expr::Tuple(_)
                        | syn::Expr::Call(_)
                        | syn::Expr::Macro(_))
                );
                if is_single {
                    format!("{}\n", text.trim())
                } else {
                    format!("({}\n)", text.trim())
                }
            }
            _ => self.loader.file(&path, form, self.setting)?,
        })
    }

    /// Deals with what may stand anywhere, even in a macro's tokens.
    fn scan(&mut self) {
        let tokens = self.conditions.tokens;
        let mut is_done = vec![false; tokens.list.len()];
        self.done.iter().for_each(|bytes| is_done[tokens.within(bytes)].fill(true));
        for (index, token) in tokens.list.iter().enumerate() {
            if is_done[index] {
                continue;
            }
            let is_exported = self.exported.iter().any(|bytes| bytes.contains(&token.bytes.start));
            let Setting { features, callers_features, .. } = self.setting;
            let features = if is_exported { callers_features } else { features };
            Conditions { tokens, features }.settle(index, &mut self.edits);

            let (text, last) = match tokens.at(index) {
                "include" | "include_str" | "include_bytes" if tokens.is_call(index) => {
                    (self.included(index, Form::Expression), tokens.list[index + 2].partner)
                }
                "env" if tokens.is_call(index) => (
                    Err(anyhow!(
                        "`env!` reads a variable that the judge lacks; write its value out"
                    )),
                    tokens.list[index + 2].partner,
                ),
                "mod" if token.in_macro && !token.in_rules && tokens.at(index + 2) == ";" => (
                    Err(anyhow!(
                        "a module's file cannot be inlined in a macro; declare it outside"
                    )),
                    index + 2,
                ),
                _ => continue,
            };
            let mut first = index;
            while tokens.before(first, 1) == "::" {
                first -= 1 + usize::from(tokens.is_name(first.wrapping_sub(2)));
            }
            is_done[index..=last].fill(true);
            let text = self.or_obstacle(text, token.bytes.start);
            self.edits.replace(tokens.bytes(first, last), text);
        }
    }
}

/// Visits nodes unless their attributes exclude them.
macro_rules! visit_unless_dropped {
    ($($method:ident($node:ident, listed: $is_listed:literal);)*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            if !self.drops(node, $is_listed) {
                visit::$method(self, node);
            }
        }
    )*};
}

impl Visit<'_> for Reader<'_> {
    visit_unless_dropped! {
        visit_item(Item, listed: false);
        visit_impl_item(ImplItem, listed: false);
        visit_trait_item(TraitItem, listed: false);
        visit_stmt(Stmt, listed: false);
        visit_arm(Arm, listed: false);
        visit_field(Field, listed: true);
        visit_field_value(FieldValue, listed: true);
        visit_variant(Variant, listed: true);
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        let tokens = self.conditions.tokens;
        if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
            self.exported.push(bytes_of(&item.mac));
        }
        let name = tokens.within(&bytes_of(&item.mac.path)).end - 1;
        if tokens.at(name) == "include" {
            let bytes = bytes_of(item);
            let text = match self.conditions.are_open(tokens.within(&bytes).start) {
                true => Err(anyhow!("a condition cannot be put on included items; use a module")),
                false => self.included(name, Form::Root),
            };
            let text = self.or_obstacle(text, bytes.start);
            self.edits.replace(bytes.clone(), text);
            self.done.push(bytes);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let (tokens, name) = (self.conditions.tokens, name_of(&item.ident));
        let start = bytes_of(&item.ident).start;
        let first = tokens.within(&bytes_of(item)).start;
        let said = self.conditions.in_force(first);
        let explicit = said.iter().find(|said| tokens.at(said.start) == "path");
        let explicit =
            explicit.and_then(|said| Some(self.paths_folder.join(tokens.string(said.start + 2)?)));
        for attribute in item.attrs.iter().filter(|attribute| attribute.path().is_ident("path")) {
            self.edits.remove(bytes_of(attribute));
        }
        let Some(semicolon) = &item.semi else {
            let inside = explicit.unwrap_or_else(|| self.modules_folder.join(&name));
            let modules = std::mem::replace(&mut self.modules_folder, inside.clone());
            let paths = std::mem::replace(&mut self.paths_folder, inside);
            self.depth += 1;
            visit::visit_item_mod(self, item);
            self.depth -= 1;
            (self.modules_folder, self.paths_folder) = (modules, paths);
            return;
        };
        let has_open_path = said.iter().any(|said| {
            tokens.at(said.start) == "cfg_attr"
                && said.clone().any(|index| tokens.at(index) == "path")
        });
        let text = match has_open_path {
            true => Err(anyhow!("this module's file depends on the target; declare one for each")),
            false => self.module_text(&name, explicit),
        };
        // The judge may well not need it, as with `#[cfg(local)] mod debug;`.
        if text.is_err() && self.conditions.are_open(first) {
            return;
        }
        let text = self.or_obstacle(text, start);
        self.edits.replace(bytes_of(semicolon), format!(" {{\n{}\n}}", text.trim()));
        if self.setting.is_solution && self.loader.open.len() == 1 && self.depth == 0 {
            self.loader.inlined.push(name);
        }
    }
}
