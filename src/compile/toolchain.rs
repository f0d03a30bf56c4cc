//! Finds the programs that a language builds and runs with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::installation::installations_of;
use super::shim;
use super::wrapper::Wrapped;
use crate::cache::Cache;
use crate::digest::Digest;
use crate::language::{Language, Template};
use crate::{files, os};

/// The folders of a sandboxed compiler's search path, after those of its own toolchain.
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// A compiler is followed through this many wrapper scripts in a row.
const WRAPPER_DEPTH: usize = 3;

/// The first of a language's programs that is not installed.
pub struct Missing {
    pub program: String,
}

/// The programs that a language builds and runs with.
#[derive(Default)]
pub struct Toolchain {
    /// What `{compiler}` stands for.
    pub compiler: Option<PathBuf>,
    /// The program that starts the `compile` command, unless that is a placeholder.
    pub build_tool: Option<PathBuf>,
    /// The program that starts the `run` command, unless that is a placeholder.
    pub runtime: Option<PathBuf>,
    /// Whether it is the machine's default, because the version that the folder asks for is not installed.
    pub is_stand_in: bool,
}

impl Toolchain {
    /// The toolchain that a shell in `folder` would use. Old contests often ask for a version that is long
    /// gone, so failing that, it is the one that a shell would use anywhere else.
    pub fn find(language: &Language, folder: &Path, cache: &Cache) -> Result<Self, Missing> {
        Self::chosen_in(language, folder, cache).or_else(|missing| {
            let root = folder.ancestors().last().unwrap_or(folder);
            let default = Self::chosen_in(language, root, cache).or(Err(missing))?;
            Ok(Self { is_stand_in: true, ..default })
        })
    }

    fn chosen_in(language: &Language, folder: &Path, cache: &Cache) -> Result<Self, Missing> {
        let mut toolchain = Self::default();
        if !language.compiler.is_empty() {
            let compiler = find_compiler(language, folder, cache);
            toolchain.compiler = Some(required(compiler, &language.compiler)?);
        }
        if let Some(name) = named_program(&language.compile) {
            toolchain.build_tool = Some(required(toolchain.find_tool(name), name)?);
        }
        if let Some(name) = named_program(&language.run) {
            toolchain.runtime = Some(required(toolchain.find_tool(name), name)?);
        }
        Ok(toolchain)
    }

    /// The program called `name` in the compiler's own installation, as `java` is in `javac`'s, or
    /// else on the search path.
    pub fn find_tool(&self, name: &str) -> Option<PathBuf> {
        if let Some(compiler) = &self.compiler
            && let Ok(real_compiler) = os::real_path(compiler)
        {
            let beside = os::program_file(&real_compiler.with_file_name(name));
            if beside.is_file() {
                return Some(beside);
            }
        }
        os::find_program(name)
    }

    fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.compiler, &self.build_tool, &self.runtime].into_iter().flatten()
    }

    /// A digest that changes when any of its programs does, or one that they hand on to.
    pub fn digest(&self) -> Digest {
        let mut programs: Vec<PathBuf> = self.programs().cloned().collect();
        // A link may lead to a wrapper such as ccache, which hands on to a program of the same name.
        if self.programs().any(|program| program.is_symlink()) {
            for name in self.programs().filter_map(|program| program.file_name()) {
                programs.extend(which::which_all(name).into_iter().flatten());
            }
        }
        Wrapped::follow(programs, WRAPPER_DEPTH).digest()
    }

    /// What a sandboxed program has to read to use the toolchain.
    pub fn installations(&self) -> Vec<PathBuf> {
        installations_of(&Wrapped::follow(self.programs().cloned(), 1).programs)
    }

    /// A value of `PATH` for the sandbox's clean environment.
    pub fn search_path(&self) -> OsString {
        let own_folders = self.programs().map(|program| files::folder_of(program));
        std::env::join_paths(own_folders.chain(SYSTEM_PATH.map(Path::new))).unwrap_or_default()
    }
}

fn required(found: Option<PathBuf>, name: &str) -> Result<PathBuf, Missing> {
    found.ok_or_else(|| Missing { program: name.to_owned() })
}

/// The language's compiler on the search path, or the one behind it if it is a shim. A shim with
/// nothing behind it is passed over.
fn find_compiler(language: &Language, folder: &Path, cache: &Cache) -> Option<PathBuf> {
    let mut found = os::find_programs(language.compiler.as_ref()).into_iter();
    match &language.locate {
        Some(locate) => found.find_map(|shim| shim::real_program(&shim, locate, folder, cache)),
        None => found.next(),
    }
}

/// The first word of `command`, unless it holds a placeholder.
fn named_program(command: &Template) -> Option<&String> {
    command.0.first().filter(|word| !word.contains('{'))
}
