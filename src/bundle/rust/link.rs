//! Joins crates into one: each library becomes a top-level module, and paths are made to suit.
//!
//! An exported macro lands in the root whatever module defines it. So it gets a name that clashes
//! with nothing there, and its library's module offers it under the old one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use syn::Item;

use super::edits::Edits;
use super::survey::{Binding, Survey};
use super::tokens::{PathUse, Tokens, bytes_of, name_of};

/// What a library offers is no longer public, so the compiler would call the rest of it unused.
const ALLOW_UNUSED: &str = "#[allow(unused)]\n";
/// Crate attributes that only hold at the root, and those that mean nothing on a module.
const HOISTED: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];
const CRATE_ONLY: [&str; 5] = ["no_std", "no_builtins", "crate_name", "crate_type", "doc"];
/// One crate's strictness is not meant for another.
const STRICTNESS: [&str; 3] = ["warn", "deny", "forbid"];

pub struct Crate {
    /// The name of its module; empty for the solution.
    pub module: String,
    /// The crates that it uses, by its own names for them.
    pub externs: BTreeMap<String, usize>,
    pub tokens: Tokens,
    file: syn::File,
    survey: Survey,
}

impl Crate {
    pub fn new(module: String, text: String) -> syn::Result<Self> {
        let tokens = Tokens::new(text)?;
        let file = tokens.parse()?;
        Ok(Self {
            module,
            externs: BTreeMap::new(),
            survey: Survey::of(&tokens, &file),
            tokens,
            file,
        })
    }

    fn exported_name(&self, name: &str) -> String {
        format!("__{}_{name}", self.module)
    }
}

/// What libraries need to have in the root.
#[derive(Default)]
struct Hoisted {
    /// By name, where only one can hold, and else by text.
    attributes: BTreeMap<String, String>,
    items: BTreeSet<String>,
}

/// The text of the bundle. The solution is the first crate, and `inlined` are its own modules that
/// came from other files.
pub fn link(crates: &mut [Crate], inlined: &[String]) -> syn::Result<String> {
    let at_root = crates[0].survey.bindings.iter().filter(|it| it.scope.start == 0);
    let mut taken: Vec<String> = at_root.map(|binding| binding.name.clone()).collect();
    taken.extend(["std", "core", "alloc"].map(String::from));
    for library in &mut crates[1..] {
        while taken.contains(&library.module) {
            library.module += "_lib";
        }
        taken.push(library.module.clone());
    }

    let mut hoisted = Hoisted::default();
    let mut libraries = String::new();
    for (index, Crate { module, .. }) in crates.iter().enumerate().skip(1) {
        let text = Linker::new(crates, index).rewrite(&mut hoisted);
        libraries += &format!("\n{ALLOW_UNUSED}mod {module} {{\n{}\n}}\n", text.trim());
    }
    let solution = Crate::new(String::new(), Linker::new(crates, 0).rewrite(&mut hoisted))?;
    Ok(arrange(&solution, inlined, &libraries, &hoisted))
}

/// Puts the solution's own code first, as far as the textual scope of macros allows.
fn arrange(solution: &Crate, inlined: &[String], libraries: &str, hoisted: &Hoisted) -> String {
    let Crate { tokens, file, survey, .. } = solution;
    let mut edits = Edits::new(tokens);
    edits.insert(0, hoisted.attributes.values().cloned().collect::<String>());
    let mut macros = survey.private_macros.iter().chain(survey.exported.iter().map(|it| &it.name));
    let would_leak = macros.any(|name| {
        let calls =
            libraries.match_indices(&format!("{name}!")).map(|(at, _)| at).collect::<Vec<_>>();
        calls.iter().any(|&at| {
            !libraries[..at].ends_with(|it: char| it.is_alphanumeric() || "_:".contains(it))
        })
    });
    if let Some(first) = file.items.first().filter(|_| would_leak) {
        edits.insert(bytes_of(first).start, format!("{}\n", libraries.trim_start()));
    }

    let mut rest = String::new();
    for (index, item) in file.items.iter().enumerate() {
        let Item::Mod(module) = item else { continue };
        if !inlined.contains(&name_of(&module.ident)) {
            continue;
        }
        let lends_macros = |item: &Item| match item {
            Item::Macro(item) => item.ident.is_some(),
            Item::Mod(item) => item.attrs.iter().any(|it| it.path().is_ident("macro_use")),
            _ => false,
        };
        let bytes = bytes_of(item);
        if file.items[index..].iter().any(lends_macros) {
            edits.insert(bytes.start, ALLOW_UNUSED);
        } else {
            rest += &format!("\n{ALLOW_UNUSED}{}\n", &tokens.text[bytes.clone()]);
            edits.remove(bytes);
        }
    }
    rest.extend(hoisted.items.iter().map(|item| format!("\n{ALLOW_UNUSED}{item}\n")));
    format!("{}\n{rest}{}", edits.apply().trim_end(), if would_leak { "" } else { libraries })
}

/// Rewrites one crate.
struct Linker<'a> {
    crates: &'a [Crate],
    own: &'a Crate,
    externs: BTreeMap<String, usize>,
    /// The macros that it can call with no import, and their crates.
    macros: HashMap<&'a str, &'a Crate>,
    edits: Edits<'a>,
}

impl<'a> Linker<'a> {
    fn new(crates: &'a [Crate], index: usize) -> Self {
        let own = &crates[index];
        let mut externs = own.externs.clone();
        externs.extend((index > 0).then(|| ("self".to_owned(), index)));
        let mut linker =
            Self { crates, own, externs, macros: HashMap::new(), edits: Edits::new(&own.tokens) };
        if index > 0 {
            linker.adopt_macros(own);
        }
        linker
    }

    fn adopt_macros(&mut self, from: &'a Crate) {
        let names = from.survey.exported.iter().map(|exported| exported.name.as_str());
        for name in names.filter(|name| !self.own.survey.private_macros.contains(*name)) {
            self.macros.entry(name).or_insert(from);
        }
    }

    fn is_library(&self) -> bool {
        !self.own.module.is_empty()
    }

    fn rewrite(mut self, hoisted: &mut Hoisted) -> String {
        let Crate { tokens, survey, file, .. } = self.own;
        file.attrs.iter().for_each(|attribute| self.crate_attribute(attribute, hoisted));
        survey.extern_crates.iter().for_each(|statement| self.extern_crate(statement, hoisted));
        self.externs.remove("self");
        tokens.paths(0..tokens.list.len()).iter().for_each(|path| self.path(path));

        let mut offers = BTreeSet::new();
        for exported in survey.exported.iter().filter(|_| !self.own.module.is_empty()) {
            let (name, unique) =
                (&tokens.text[exported.name_bytes.clone()], self.own.exported_name(&exported.name));
            offers.insert(format!("{}pub use crate::{unique} as {name};\n", exported.conditions));
            self.edits.replace(exported.name_bytes.clone(), unique);
        }
        // Calls of its own macros have their paths by now.
        for index in
            (0..tokens.list.len()).filter(|&index| tokens.at(index) == "local_inner_macros")
        {
            if tokens.before(index, 2) == "macro_export" && !self.own.module.is_empty() {
                self.edits.replace(tokens.bytes(index - 1, tokens.list[index - 1].partner), "");
            }
        }
        format!("{}\n{}", self.edits.apply(), offers.into_iter().collect::<String>())
    }

    fn crate_attribute(&mut self, attribute: &syn::Attribute, hoisted: &mut Hoisted) {
        let bytes = bytes_of(attribute);
        let text = &self.own.tokens.text[bytes.clone()];
        let is_among = |names: &[&str]| {
            text.starts_with('#') && names.iter().any(|name| attribute.path().is_ident(name))
        };
        if self.crates.len() > 1 && is_among(&HOISTED) {
            let key = if is_among(&["feature"]) {
                text
            } else {
                &self.own.tokens.text[bytes_of(attribute.path())]
            };
            hoisted.attributes.insert(key.to_owned(), format!("{text}\n"));
            self.edits.remove(bytes);
        } else if (self.crates.len() > 1 && is_among(&STRICTNESS))
            || (self.is_library() && is_among(&CRATE_ONLY))
        {
            self.edits.remove(bytes);
        }
    }

    fn extern_crate(&mut self, statement: &syn::ItemExternCrate, hoisted: &mut Hoisted) {
        let (bytes, original) = (bytes_of(statement), name_of(&statement.ident));
        let name = statement.rename.as_ref().map_or(original.clone(), |(_, name)| name.to_string());
        let macro_use = statement.attrs.iter().find(|it| it.path().is_ident("macro_use"));
        let Some(&index) = self.externs.get(&original) else {
            // Only at the root does it reach every module.
            if let Some(attribute) = macro_use.filter(|_| self.is_library()) {
                hoisted.items.insert(format!("#[macro_use]\nextern crate {original} as _;"));
                self.edits.remove(bytes_of(attribute));
            }
            let is_at_root =
                self.crates[0].survey.extern_crates.iter().any(|it| it.ident == "alloc");
            if original == "alloc" && !is_at_root {
                hoisted.items.insert("extern crate alloc;".to_owned());
            }
            return;
        };
        let target = &self.crates[index];
        if macro_use.is_some() {
            self.adopt_macros(target);
        }
        self.externs.insert(name.clone(), index);
        if !self.is_library()
            && self.own.survey.module_at(bytes.start).is_none()
            && name == target.module
        {
            return self.edits.remove(bytes);
        }
        let visibility =
            if matches!(statement.vis, syn::Visibility::Inherited) { "" } else { "pub(crate) " };
        let module = &target.module;
        self.edits
            .replace(bytes, format!("{ALLOW_UNUSED}{visibility}use crate::{module} as {name};"));
    }

    /// Whether a module or type of the same name hides the crate at this byte.
    fn is_hidden(&self, name: &str, byte: usize) -> bool {
        let survey = &self.own.survey;
        // An import of a function or macro hides nothing, as those have names of their own.
        let is_module = |path: &Vec<String>| {
            path.len() == 1
                || ["std", "core", "alloc"].contains(&path[0].as_str())
                || self
                    .crates
                    .iter()
                    .any(|it| it.survey.module_names.contains(&path[path.len() - 1]))
        };
        survey.bindings.iter().any(|Binding { name: bound, scope, item, path }| {
            bound == name
                && scope.contains(&byte)
                && !item.contains(&byte)
                && survey.module_at(item.start) == survey.module_at(byte)
                && path.as_ref().is_none_or(is_module)
        })
    }

    fn path(&mut self, path: &PathUse) {
        let Crate { tokens, survey, module, .. } = self.own;
        let (first, last) = (path.segments[0], path.segments[path.segments.len() - 1]);
        let (name, token) = (tokens.name(first), &tokens.list[first]);
        let bytes = tokens.bytes(first - usize::from(path.is_global), first);
        let is_lone = tokens.at(first + 1) != "::";
        let is_imported = || survey.uses.iter().any(|statement| statement.contains(&bytes.start));
        let keeping_name =
            if tokens.at(last + 1) == "as" { String::new() } else { format!(" as {name}") };

        if name == "crate" {
            if self.is_library()
                && (!is_lone || tokens.before(first, 1) == "$" || tokens.at(first + 1) == "as")
            {
                self.edits.replace(token.bytes.clone(), format!("crate::{module}"));
            }
        } else if tokens.before(first, 1) == "$" || tokens.before(first, 1) == "crate" {
            // A macro's variable, or the name in `extern crate`.
        } else if let Some(&index) = self.externs.get(name).filter(|_| !is_lone || is_imported()) {
            let target = &self.crates[index].module;
            let is_in_scope = !self.is_library()
                && target == name
                && !token.in_rules
                && survey.module_at(bytes.start).is_none();
            if path.is_global || !(is_in_scope || self.is_hidden(name, bytes.start)) {
                self.edits.replace(bytes, format!("crate::{target}"));
                if target != name
                    && (is_lone || (path.segments.len() == 2 && tokens.at(last) == "self"))
                {
                    self.edits.insert(tokens.list[last].bytes.end, keeping_name);
                }
            }
        } else if let Some(&owner) = self.macros.get(name).filter(|_| is_lone && !path.is_global) {
            // Before its definition, the name is that of an import or of a standard macro.
            let is_defined = owner.module != *module
                || survey
                    .exported
                    .iter()
                    .any(|it| it.name == name && it.name_bytes.start < bytes.start);
            let unique = format!("crate::{}", owner.exported_name(name));
            if tokens.is_call(first) && (is_defined || token.in_rules) {
                self.edits.replace(bytes, unique);
            } else if is_imported() && tokens.before(first, 1) != "as" {
                self.edits.replace(bytes, unique + &keeping_name);
            }
        }
    }
}
