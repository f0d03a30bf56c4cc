//! One module of the user's, and what its text shows about the way it loads others.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::code::Code;
use super::effects::has_effects;
use super::imports::{Import, Imports, absolute_name};
use super::statements::Runs;
use super::tokens::{Kind, Token, words};
use crate::bundle::sources::{location, read_source};

/// The functions of `pkgutil` that list a package's modules.
const MODULE_WALKERS: [&str; 2] = ["iter_modules", "walk_packages"];
/// The functions that list a folder on disk.
const FOLDER_LISTERS: [&str; 7] =
    ["listdir", "scandir", "walk", "glob", "iglob", "rglob", "iterdir"];
/// The functions that load a module from a file on disk.
pub const FILE_LOADERS: [&str; 4] =
    ["spec_from_file_location", "SourceFileLoader", "run_path", "find_module"];

pub struct Module {
    /// Its full dotted name. The solution's is `__main__`.
    pub name: String,
    /// Its source, or else the folder of a package that has no `__init__.py`.
    pub path: PathBuf,
    pub is_package: bool,
    pub code: Code,
    pub imports: Imports,
    has_effects: OnceCell<bool>,
}

impl Module {
    pub fn read(name: &str, path: &Path, is_package: bool) -> Result<Self> {
        let source = if path.is_dir() { Vec::new() } else { read_source(path)? };
        let code = Code::new(&source, name == "__main__");
        let imports = Imports::of(&code);
        Ok(Self {
            name: name.to_owned(),
            path: path.to_owned(),
            is_package,
            code,
            imports,
            has_effects: OnceCell::new(),
        })
    }

    /// The name of its file within an export, such as `graphs/__init__.py`.
    pub fn file_name(&self) -> String {
        self.name.replace('.', "/") + if self.is_package { "/__init__.py" } else { ".py" }
    }

    pub fn location(&self, line_number: usize) -> String {
        location(&self.path, line_number)
    }

    /// The package that its relative imports start from. It is empty outside all packages.
    pub fn package(&self) -> &str {
        if self.is_package {
            return &self.name;
        }
        self.name.rsplit_once('.').map_or("", |(package, _)| package)
    }

    /// The full name of the module that one of its imports names.
    pub fn target_of(&self, import: &Import) -> Option<String> {
        absolute_name(&import.module, self.package())
    }

    /// Whether it is a package that imports a module only when somebody asks for a name in it.
    pub fn is_lazy(&self) -> bool {
        self.is_package && self.code.mentions(&["__getattr__"]) && !self.walks_modules()
    }

    /// Whether it asks which modules there are in order to import them.
    pub fn walks_modules(&self) -> bool {
        let imports_them = self.imports.computed_at.is_some()
            || self.code.mentions(&["__all__"])
            || self.code.mentions(&FILE_LOADERS);
        self.uses_pkgutil() || (imports_them && self.folder_lister().is_some())
    }

    pub fn uses_pkgutil(&self) -> bool {
        self.code.mentions(&MODULE_WALKERS)
    }

    /// The call with which it looks for modules on disk, which works only if they are files.
    pub fn search_on_disk(&self) -> Option<&Token> {
        if !self.walks_modules() && !self.extends_path() {
            return None;
        }
        self.folder_lister().or_else(|| self.code.find(&FILE_LOADERS))
    }

    fn folder_lister(&self) -> Option<&Token> {
        if !self.code.mentions(&["__file__", "__path__"]) {
            return None;
        }
        self.code.find(&FOLDER_LISTERS)
    }

    /// Whether it is a package that changes `__path__`, the list of folders that hold its modules.
    pub fn extends_path(&self) -> bool {
        self.is_package && self.code.live_statements().any(|tokens| tokens[0].is("__path__"))
    }

    /// Whether `import` only hands on what another module of the same library defines.
    pub fn is_re_export(&self, import: &Import) -> bool {
        let library = self.name.split('.').next();
        self.is_package
            && import.runs == Runs::Always
            && self.target_of(import).is_some_and(|target| target.split('.').next() == library)
    }

    /// The names that its top level may give values to, apart from those of star imports.
    pub fn defined_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for statement in self.code.statements.iter().filter(|it| it.runs <= Runs::Maybe) {
            let tokens = self.code.tokens_of(statement);
            let targets = match tokens {
                [keyword, name, ..] if keyword.is("def") || keyword.is("class") => {
                    std::slice::from_ref(name)
                }
                [keyword, _, name, ..] if keyword.is("async") => std::slice::from_ref(name),
                _ => {
                    let equals = tokens.iter().rposition(|it| it.is("=") && it.nesting == 0);
                    &tokens[..equals.unwrap_or(0)]
                }
            };
            names.extend(
                targets.iter().filter(|it| it.kind == Kind::Name).map(|it| it.text.clone()),
            );
        }
        for tokens in self.code.live_statements().filter(|tokens| tokens[0].is("global")) {
            names.extend(tokens[1..].iter().map(|token| token.text.clone()));
        }
        names.extend(self.imports.named.iter().map(|import| import.bound_name().to_owned()));
        names
    }

    /// The names that it may ask another module for. A package's strings and re-exports do not
    /// count, since they list what it offers.
    pub fn used_names(&self) -> Vec<&str> {
        let re_exports = self.imports.named.iter().filter(|import| self.is_re_export(import));
        let re_exports: HashSet<usize> = re_exports.map(|import| import.statement).collect();
        let mut names = Vec::new();
        for (index, statement) in self.code.statements.iter().enumerate() {
            if statement.runs == Runs::Never
                || re_exports.contains(&index)
                || self.code.is_docstring(statement)
            {
                continue;
            }
            for token in self.code.tokens_of(statement) {
                if token.kind != Kind::Text || token.is_formatted() || !self.is_package {
                    names.extend(words(&token.text));
                }
            }
        }
        names
    }

    /// Whether loading it seems to change anything outside it.
    pub fn has_effects(&self) -> bool {
        *self.has_effects.get_or_init(|| has_effects(&self.code, &self.imports))
    }
}
