//! One language, as a row of `languages.toml` defines it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::jvm::Dialect;
use super::template::Template;
use crate::model::TimeFactor;

/// A language. Each field but `name` and `users_keys` is a key of the table, and
/// docs/languages.md lists them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// The name of its row, in lower case.
    #[serde(skip_deserializing)]
    pub name: String,
    /// Its name in messages.
    pub title: String,
    /// The extensions of its sources, without dots. There is at least one.
    pub extensions: Vec<String>,
    /// The extensions of files that sources use, but that are not compiled on their own.
    pub headers: Vec<String>,
    /// Its other names, Kattis's codes among them.
    pub aliases: Vec<String>,
    /// A word of the `#!` line that chooses this language over others with the same extension.
    pub shebang: Option<String>,

    /// The program that `{compiler}` stands for.
    pub compiler: String,
    pub locate: Option<Locate>,
    /// Flags that an online judge sets. They come before `flags`, so that changing those keeps them.
    pub judge_flags: Template,
    /// Flags that this operating system needs. They too come before `flags`.
    pub system_flags: Template,
    pub flags: Template,
    /// For a built-in flag that an old compiler may not know, the one to try next.
    pub older_flags: BTreeMap<String, String>,
    /// Flags that follow `flags` in a debug build.
    pub debug_flags: Template,
    /// Flags that are used if the linker has the libraries for them, and never in a debug build.
    pub optional_flags: Template,
    /// Flags that give a debugger or a profiler the lines of the source.
    pub symbol_flags: Template,
    /// The flags with which the compiler defines a name.
    pub define_flags: DefineFlags,
    /// The command that builds or checks a source. It is empty if there is nothing to do.
    pub compile: Template,
    pub precompile: Option<Precompile>,
    /// Whether `compile` lists the files that it reads on its standard output.
    pub prints_inputs: bool,
    /// A command that lists the files and folders that `compile` reads. It may be empty.
    pub list_inputs: Template,
    /// The environment variables that the compiler obeys. If they are not given, it may obey any.
    pub compiler_variables: Option<Vec<String>>,
    /// The files that the compiler looks for in a source's folder and in all above it.
    pub project_files: Vec<String>,
    /// The files that the compiler looks for in the user's configuration folder.
    pub user_files: Vec<String>,

    /// The command that runs a program. It is never empty.
    pub run: Template,
    /// The command that is used in place of `run` when a package names the entry point.
    pub run_entry: Option<Template>,
    /// Flags that an online judge sets. They come before `run_flags`.
    pub judge_run_flags: Template,
    pub run_flags: Template,
    /// Flags that follow `run_flags` in a debug build.
    pub debug_run_flags: Template,
    /// The flags with which the runtime defines a name.
    pub define_run_flags: DefineFlags,
    /// What the time limits of its solutions are multiplied by. It has no bearing on a build.
    #[serde(skip_serializing)]
    pub time_factor: TimeFactor,
    /// The environment variables that a program gets.
    pub env: BTreeMap<String, String>,
    /// The variables that a debug build gets as well.
    pub debug_env: BTreeMap<String, String>,
    /// The flags of a frugal run, in which the collector keeps garbage within the memory limit.
    pub frugal_flags: Template,
    /// The variables that a frugal run gets as well.
    pub frugal_env: BTreeMap<String, String>,

    /// Whether the compiler minds a file's name or folder, and so gets a copy.
    pub staged: bool,
    /// Whether a file is named after its public class, as in Java.
    pub named_by_class: bool,
    /// Whether its programs recurse on the system's stack. On Windows, that is then enlarged in each
    /// executable that is built, or in a copy of the runtime.
    pub native_stack: bool,
    /// Whether Cargo builds a source that is a program of a Cargo project.
    pub cargo: bool,
    /// Whether a source is built within its Go module, and a folder is one package.
    pub go_modules: bool,
    /// [`Self::bundler`] supplies the default.
    bundler: Option<BundlerKind>,
    /// [`Self::dependency_finder`] supplies the default.
    dependency_finder: Option<DependencyFinder>,

    /// What its runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    /// What a stub prints that stands in the compiler's place until that is installed.
    pub stub_signs: Vec<String>,
    /// How to install it, for the message that says it is missing.
    pub install: String,

    /// The keys that `judge.toml` sets for it.
    #[serde(skip_deserializing)]
    pub users_keys: Vec<String>,
}

/// How to ask a version manager's shim where the real compiler is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    /// The arguments that make the shim print a path.
    pub args: Template,
    /// The way from that path to the compiler.
    pub then: Option<String>,
}

/// The flags that define `{name}`, without a `{value}` and with one. They may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefineFlags {
    pub bare: Template,
    pub with_value: Template,
}

/// A header that is worth compiling ahead of the sources that include it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub command: Template,
}

/// The values of the key `bundler`: the ways in which a solution becomes one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BundlerKind {
    /// Modules and local crates are inlined.
    Rust,
    /// Local headers are inlined, in C and in C++.
    C,
    /// Local modules and packages are inlined, in Python 3.
    Python,
    /// The classes that are used are merged.
    Java,
    /// The top-level declarations that are used are merged.
    Kotlin,
    /// The source has to be one file already.
    None,
}

/// The values of the key `dependency_finder`. Each of them follows the lines that look like imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DependencyFinder {
    Imports,
    C,
    Classes,
    Python,
    JavaScript,
    Shell,
}

impl DependencyFinder {
    /// Whether it reads import statements closely enough to tell just which files they mean.
    pub fn lists_modules(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }
}

/// The bundler of a language that names none, by the first of these extensions that it has.
const DEFAULT_BUNDLERS: [(&str, BundlerKind); 6] = [
    ("rs", BundlerKind::Rust),
    ("c", BundlerKind::C),
    ("cpp", BundlerKind::C),
    ("py", BundlerKind::Python),
    ("java", BundlerKind::Java),
    ("kt", BundlerKind::Kotlin),
];

/// The dependency finder of a language that names none, in the same way.
const DEFAULT_FINDERS: [(&str, DependencyFinder); 5] = [
    ("c", DependencyFinder::C),
    ("cpp", DependencyFinder::C),
    ("py", DependencyFinder::Python),
    ("js", DependencyFinder::JavaScript),
    ("sh", DependencyFinder::Shell),
];

impl Language {
    /// Whether `path` is a source of this language, in any letter case. `a.C` is C++, not C.
    pub fn compiles(&self, path: &Path) -> bool {
        let extension = extension_of(path);
        if self.has_extension(extension) {
            return true;
        }
        extension != "C" && self.has_extension(&extension.to_lowercase())
    }

    /// Whether `path` is a source or a header of this language.
    pub fn reads(&self, path: &Path) -> bool {
        let extension = extension_of(path);
        self.compiles(path)
            || self.headers.iter().any(|header| header.eq_ignore_ascii_case(extension))
    }

    /// Whether `name` is its name or one of its aliases, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
            || self.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name))
    }

    /// The value of an environment variable, as its programs see it.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.env.get(name).map(OsString::from).or_else(|| std::env::var_os(name))
    }

    /// The entries of a variable such as `PYTHONPATH`, as absolute paths.
    pub fn search_path(&self, name: &str) -> Vec<PathBuf> {
        let list = self.variable(name).unwrap_or_default();
        std::env::split_paths(&list).filter_map(|entry| std::path::absolute(entry).ok()).collect()
    }

    pub fn is_set_by_user(&self, key: &str) -> bool {
        self.users_keys.iter().any(|set| set == key)
    }

    /// Whether its programs run from their sources.
    pub fn is_script(&self) -> bool {
        self.run.0.iter().any(|word| word.contains("{source"))
    }

    /// The bundler that it names, or else the one that suits its extensions.
    pub fn bundler(&self) -> BundlerKind {
        if let Some(named) = self.bundler {
            return named;
        }
        let row = DEFAULT_BUNDLERS.iter().find(|(extension, _)| self.has_extension(extension));
        row.map_or(BundlerKind::None, |(_, bundler)| *bundler)
    }

    /// Whether it is Java or Kotlin, as its bundler says.
    pub fn jvm_dialect(&self) -> Option<Dialect> {
        match self.bundler() {
            BundlerKind::Java => Some(Dialect::Java),
            BundlerKind::Kotlin => Some(Dialect::Kotlin),
            _ => None,
        }
    }

    /// The dependency finder that it names, or else the one that suits its other keys.
    pub fn dependency_finder(&self) -> DependencyFinder {
        if let Some(named) = self.dependency_finder {
            return named;
        }
        if self.named_by_class {
            return DependencyFinder::Classes;
        }
        let row = DEFAULT_FINDERS.iter().find(|(extension, _)| self.has_extension(extension));
        row.map_or(DependencyFinder::Imports, |(_, finder)| *finder)
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|own| own == extension)
    }
}

/// The extension of `path`, with its letter case kept. It is empty if there is none.
fn extension_of(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}
