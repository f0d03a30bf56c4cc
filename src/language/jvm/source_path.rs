//! Finds and reads the files of a package, each at most once and only when they are asked for.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::jdk;
use super::lexer::Dialect;
use super::unit::Unit;
use crate::{files, os};

/// How deep below a library's folder, and how many, files are looked at.
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 20_000;

/// An index into [`SourcePath::units`]. The solution's is [`SOLUTION`].
pub type UnitId = usize;
pub const SOLUTION: UnitId = 0;

/// Where a solution's other files may be.
#[derive(Default)]
pub struct Places {
    /// Whether they may be beside it, or in the folders of packages around it.
    pub is_near: bool,
    /// The folders of libraries, and single files of them.
    pub libraries: Vec<PathBuf>,
    /// The packages that are to be left as imports, each with its subpackages.
    pub provided: Vec<String>,
}

pub struct SourcePath {
    pub units: Vec<Rc<Unit>>,
    places: Places,
    /// The folder that the solution's packages start from.
    own_root: PathBuf,
    by_real_path: HashMap<PathBuf, UnitId>,
    packages: HashMap<String, Rc<[UnitId]>>,
    /// The files at any depth below each folder that has been walked.
    trees: HashMap<PathBuf, Rc<[UnitId]>>,
}

impl SourcePath {
    pub fn new(solution: Unit, places: Places) -> Self {
        Self {
            own_root: solution.root().to_owned(),
            by_real_path: os::real_path(&solution.path)
                .into_iter()
                .map(|it| (it, SOLUTION))
                .collect(),
            units: vec![Rc::new(solution)],
            places,
            packages: HashMap::new(),
            trees: HashMap::new(),
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.units[SOLUTION].code.dialect
    }

    /// Whether a dotted name lies in a package that is standard or provided.
    pub fn is_outside(&self, name: &str) -> bool {
        let dotted = format!("{name}.");
        jdk::is_standard(name)
            || self.places.provided.iter().any(|it| dotted.starts_with(&format!("{it}.")))
    }

    /// The file where `javac` would look for the class `name` of `package`.
    pub fn namesake(&mut self, package: &str, name: &str) -> Option<UnitId> {
        for folder in self.folders_of(package) {
            let file = folder.join(name).with_added_extension(self.extension());
            if let Some(id) = self.read(&file).filter(|&id| self.units[id].package == package) {
                return Some(id);
            }
        }
        None
    }

    /// The files of `package`. Those in its folders come before those elsewhere in a library.
    pub fn units_of(&mut self, package: &str) -> Rc<[UnitId]> {
        if let Some(known) = self.packages.get(package) {
            return known.clone();
        }
        let mut ids = vec![SOLUTION];
        for file in self.folders_of(package).iter().flat_map(|folder| files::list(folder)) {
            ids.extend(self.read(&file));
        }
        if !self.is_outside(package) {
            for library in self.places.libraries.clone() {
                ids.extend(self.tree(&library).iter());
            }
        }
        let mut seen = BTreeSet::new();
        ids.retain(|&id| self.units[id].package == package && seen.insert(id));
        self.packages.entry(package.to_owned()).or_insert(ids.into()).clone()
    }

    /// Looks below the solution's folder for an imported Kotlin package, whose folder may have any name.
    pub fn search_below_solution(&mut self, imported: &str) {
        let parent = imported.rsplit_once('.').map_or(imported, |(parent, _)| parent);
        let prefixes = imported.match_indices('.').map(|(end, _)| &imported[..end]);
        let prefixes: Vec<&str> = prefixes.chain([parent, imported]).collect();
        if !self.places.is_near
            || self.is_outside(imported)
            || prefixes.iter().any(|package| !self.units_of(package).is_empty())
        {
            return;
        }
        let below = self.tree(&self.own_root.clone());
        for package in prefixes {
            let ids = below.iter().copied().filter(|&id| self.units[id].package == package);
            self.packages.insert(package.to_owned(), ids.collect());
        }
    }

    /// Whether some package's name may start with `part`. This reads no file beside the solution.
    pub fn may_start_package(&mut self, part: &str) -> bool {
        let starts = |package: &str| package.split('.').next() == Some(part);
        if self.roots().iter().any(|root| root.join(part).is_dir()) {
            return true;
        }
        if part.starts_with(char::is_lowercase) && !jdk::is_standard(part) {
            for library in self.places.libraries.clone() {
                self.tree(&library);
            }
        }
        self.units.iter().any(|unit| starts(&unit.package))
    }

    /// Whether the file shares the solution's folder and package, as its drafts may.
    pub fn is_neighbour(&self, id: UnitId) -> bool {
        let (unit, solution) = (&self.units[id], &self.units[SOLUTION]);
        let (folder, own_folder) = (files::folder_of(&unit.path), files::folder_of(&solution.path));
        unit.package == solution.package
            && same_file::is_same_file(folder, own_folder).unwrap_or(false)
    }

    /// Whether the file is another solution, whose helpers are its own business.
    pub fn is_other_solution(&self, id: UnitId) -> bool {
        let (unit, solution) = (&self.units[id], &self.units[SOLUTION]);
        let folder = files::folder_of(&unit.path);
        let is_in_library =
            !self.is_neighbour(id) && self.places.libraries.iter().any(|it| it == folder);
        id != SOLUTION && unit.has_main && unit.package == solution.package && !is_in_library
    }

    fn extension(&self) -> &'static str {
        if self.dialect() == Dialect::Java { "java" } else { "kt" }
    }

    fn roots(&self) -> Vec<PathBuf> {
        let mut roots = self.places.libraries.clone();
        if self.places.is_near {
            roots.insert(0, self.own_root.clone());
        }
        roots
    }

    fn folders_of(&self, package: &str) -> Vec<PathBuf> {
        if self.is_outside(package) {
            return Vec::new();
        }
        let below: PathBuf = package.split_terminator('.').collect();
        let mut folders: Vec<PathBuf> = self.roots().iter().map(|root| root.join(&below)).collect();
        let beside = files::folder_of(&self.units[SOLUTION].path).to_owned();
        if self.places.is_near && !folders.contains(&beside) {
            folders.insert(1, beside);
        }
        folders
    }

    fn tree(&mut self, folder: &Path) -> Rc<[UnitId]> {
        if let Some(known) = self.trees.get(folder) {
            return known.clone();
        }
        let mut below: Vec<PathBuf> =
            files::walk(folder, MAX_DEPTH).take(MAX_ENTRIES).flatten().collect();
        below.sort();
        let ids = below.iter().filter_map(|file| self.read(file)).collect();
        self.trees.entry(folder.to_owned()).or_insert(ids).clone()
    }

    fn read(&mut self, file: &Path) -> Option<UnitId> {
        if files::extension(file) != self.extension() {
            return None;
        }
        // A link that only looks like a source could lead a sandboxed compiler anywhere.
        let real =
            os::real_path(file).ok().filter(|it| files::extension(it) == self.extension())?;
        if let Some(&known) = self.by_real_path.get(&real) {
            return Some(known);
        }
        self.units.push(Rc::new(Unit::new(file, files::read_text(file).ok()?, self.dialect())));
        self.by_real_path.insert(real, self.units.len() - 1);
        Some(self.units.len() - 1)
    }
}
