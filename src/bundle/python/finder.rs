//! Finds the user's module that a name means, by the rules of Python's own path finder.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::imports::Import;
use super::module::Module;
use super::standard::{is_preloaded, is_standard};
use super::sys_path::{self, Position};
use crate::bundle::sources::MAX_INLINED_BYTES;
use crate::online_judge::OnlineJudge;
use crate::{files, os, text};

/// The extensions of the modules that are not sources.
const COMPILED_EXTENSIONS: [&str; 4] = ["so", "pyd", "pyc", "pyx"];
/// How deep below a package its modules are looked for. Links could make folders endless.
const MAX_DEPTH: usize = 8;

#[derive(Clone)]
pub enum Found {
    Source(Rc<Module>),
    /// The module is the user's, but this file holds it in a form that cannot be inlined.
    Compiled(PathBuf),
    /// It is standard, installed, provided by the online judge, or missing.
    Elsewhere,
}

pub struct Finder<'a> {
    main: PathBuf,
    judge: Option<&'a OnlineJudge>,
    /// The folders of `sys.path` that come before the standard library, and those after it.
    early_folders: Vec<PathBuf>,
    late_folders: Vec<PathBuf>,
    modules: HashMap<String, Rc<Module>>,
    /// The `__path__` of each package that has been found.
    package_folders: HashMap<String, Vec<PathBuf>>,
    /// The compiled modules of each folder that has been searched.
    compiled: HashMap<PathBuf, Vec<PathBuf>>,
    bytes_read: usize,
}

impl<'a> Finder<'a> {
    /// A finder for the program `main`, whose `sys.path` starts with `folders`.
    pub fn new(main: &Path, folders: Vec<PathBuf>, judge: Option<&'a OnlineJudge>) -> Self {
        Self {
            main: os::real_path(main).unwrap_or_else(|_| main.to_owned()),
            judge,
            early_folders: folders,
            late_folders: Vec::new(),
            modules: HashMap::new(),
            package_folders: HashMap::new(),
            compiled: HashMap::new(),
            bytes_read: 0,
        }
    }

    /// Every folder in which top-level modules are looked for.
    pub fn folders(&self) -> Vec<PathBuf> {
        [self.early_folders.as_slice(), &self.late_folders].concat()
    }

    /// Searches the folders that `module` puts on `sys.path` from now on. A relative one may start
    /// from the solution's folder or from the current one. The result has the lines whose changes
    /// could not be followed.
    pub fn follow_sys_path(&mut self, module: &Module) -> Vec<usize> {
        let file = os::real_path(&module.path).unwrap_or_default();
        let changes = sys_path::changes(&module.code, &module.imports, &file, &self.main);
        for addition in changes.additions {
            let beside_solution = files::folder_of(&self.main).join(&addition.folder);
            let folders = [beside_solution, addition.folder].into_iter();
            let folders = folders.filter_map(|folder| os::real_path(&folder).ok());
            if addition.position == Position::First {
                self.early_folders.splice(..0, folders);
            } else {
                self.late_folders.extend(folders);
            }
        }
        changes.unclear_lines
    }

    pub fn is_provided(&self, name: &str) -> bool {
        self.judge.is_some_and(|judge| judge.provides_python_module(name))
    }

    /// The module with this full name, if it is a source of the user's.
    pub fn source(&mut self, name: &str) -> Result<Option<Rc<Module>>> {
        Ok(if let Found::Source(module) = self.find(name)? { Some(module) } else { None })
    }

    pub fn find(&mut self, name: &str) -> Result<Found> {
        if let Some(module) = self.modules.get(name) {
            return Ok(Found::Source(module.clone()));
        }
        if !name.split('.').all(is_module_name) || is_preloaded(name) || self.is_provided(name) {
            return Ok(Found::Elsewhere);
        }
        let (folders, last_part) = match name.rsplit_once('.') {
            Some((package, last_part)) => (self.folders_of(package)?, last_part),
            None if is_standard(name) && !name.starts_with('_') => {
                (self.early_folders.clone(), name)
            }
            None => (self.folders(), name),
        };
        let stems: Vec<PathBuf> = folders.iter().map(|folder| folder.join(last_part)).collect();
        for stem in &stems {
            let (init, file) = (stem.join("__init__.py"), stem.with_added_extension("py"));
            if is_source(&init) {
                let package = self.read(name, &init, true)?;
                self.package_folders.insert(name.to_owned(), search_path(&package, stem, &stems));
                return Ok(Found::Source(package));
            }
            // A solution called `queue.py` that imports `queue` means the standard module.
            if is_source(&file) && !(is_standard(name) && files::is_same_file(&file, &self.main)) {
                return Ok(Found::Source(self.read(name, &file, false)?));
            }
            if let Some(compiled) = self.compiled_module(stem) {
                return Ok(Found::Compiled(compiled));
            }
        }
        // Folders without `__init__.py` make a package together, but hide no other module.
        let portions: Vec<PathBuf> = stems.into_iter().filter(|stem| holds_sources(stem)).collect();
        if portions.is_empty() || (is_standard(name) && !name.starts_with('_') && name == last_part)
        {
            return Ok(Found::Elsewhere);
        }
        let package = self.read(name, &portions[0], true)?;
        self.package_folders.insert(name.to_owned(), portions);
        Ok(Found::Source(package))
    }

    /// The modules below `package`, at any depth.
    pub fn descendants(&mut self, package: &str) -> Result<Vec<Rc<Module>>> {
        let mut descendants = Vec::new();
        let mut unlisted = vec![package.to_owned()];
        while let Some(parent) = unlisted.pop() {
            let entries = self.folders_of(&parent)?.into_iter().flat_map(|it| files::list(&it));
            let stems: BTreeSet<String> = entries.map(|entry| files::stem(&entry)).collect();
            for stem in stems.iter().filter(|stem| !stem.starts_with("__")) {
                let Some(module) = self.source(&format!("{parent}.{stem}"))? else { continue };
                if module.is_package && module.name.matches('.').count() < MAX_DEPTH {
                    unlisted.push(module.name.clone());
                }
                descendants.push(module);
            }
        }
        Ok(descendants)
    }

    /// `start`, and the modules that it imports by the imports that `follows` picks, and so on.
    pub fn closure(
        &mut self,
        start: Rc<Module>,
        follows: fn(&Import) -> bool,
    ) -> Result<Vec<Rc<Module>>> {
        let mut seen = HashSet::from([start.name.clone()]);
        let mut closure = vec![start];
        let mut next = 0;
        while let Some(module) = closure.get(next).cloned() {
            next += 1;
            for import in module.imports.named.iter().filter(|import| follows(import)) {
                let Some(target) = module.target_of(import) else { continue };
                let member = import.member.as_ref().map(|member| format!("{target}.{member}"));
                for name in member.into_iter().chain([target]) {
                    // A module's own packages are loaded before it, and not because of it.
                    let is_own_package = module.name.starts_with(&format!("{name}."));
                    if !is_own_package && seen.insert(name.clone()) {
                        closure.extend(self.source(&name)?);
                    }
                }
            }
        }
        Ok(closure)
    }

    fn folders_of(&mut self, package: &str) -> Result<Vec<PathBuf>> {
        self.find(package)?;
        Ok(self.package_folders.get(package).cloned().unwrap_or_default())
    }

    fn read(&mut self, name: &str, path: &Path, is_package: bool) -> Result<Rc<Module>> {
        let module = Rc::new(Module::read(name, path, is_package)?);
        self.bytes_read += module.code.source.len();
        ensure!(
            self.bytes_read <= MAX_INLINED_BYTES,
            "with {}, its modules have more than 16 MiB; import less",
            text::path(path)
        );
        self.modules.insert(name.to_owned(), module.clone());
        Ok(module)
    }

    /// The file of a compiled module, whose name may be `fast.cpython-311-x86_64-linux-gnu.so`.
    fn compiled_module(&mut self, stem: &Path) -> Option<PathBuf> {
        let folder = files::folder_of(stem);
        let compiled = self.compiled.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries = files::list(folder);
            entries.retain(|file| COMPILED_EXTENSIONS.contains(&files::extension(file).as_str()));
            entries
        });
        compiled.iter().find(|file| file.file_prefix() == stem.file_name()).cloned()
    }
}

/// `import_module` takes names that are no identifiers, such as `2-sat`.
fn is_module_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '-')
}

/// A link that only looks like a source could bring any file into an export.
fn is_source(file: &Path) -> bool {
    file.is_file() && os::real_path(file).is_ok_and(|real| files::extension(&real) == "py")
}

fn holds_sources(folder: &Path) -> bool {
    folder.is_dir()
        && files::walk(folder, MAX_DEPTH).flatten().any(|file| files::extension(&file) == "py")
}

/// The folders that hold the modules of `package`, which lies in `own_folder`.
///
/// If the package changes its `__path__`, the folders that its strings name are tried in their order.
/// If it lists its folder to do so, all of that is tried. `pkgutil.extend_path` adds the `namesakes`.
fn search_path(package: &Module, own_folder: &Path, namesakes: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = vec![own_folder.to_owned()];
    if !package.extends_path() {
        return folders;
    }
    if package.code.mentions(&["extend_path"]) {
        folders.extend_from_slice(namesakes);
    }
    let named = package.code.strings().map(|name| own_folder.join(name.trim_start_matches('/')));
    folders.extend(named);
    if package.search_on_disk().is_some() {
        let below = files::walk(own_folder, MAX_DEPTH).flatten();
        folders
            .extend(below.map(|file| files::folder_of(&file).to_owned()).collect::<BTreeSet<_>>());
    }
    folders.retain(|folder| folder.is_dir());
    folders
}
