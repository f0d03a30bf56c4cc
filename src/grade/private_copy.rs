//! A copy of one student's sources in the cache, and the programs that are made of them.
//!
//! A program is built from just those of the student's files that it uses. So a broken file for one
//! problem does not harm another, and no `#include` or `import` reaches anybody else's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::c_sources;
use super::hand_in::{HandIn, HandedFile};
use super::other_names::other_names;
use crate::cache::Cache;
use crate::digest::Digest;
use crate::files;
use crate::language::entry_points::can_start;
use crate::language::{DependencyFinder, Language, Languages, dependencies};
use crate::model::{Origin, Source};
use crate::units::{MIB, show_size};

const MAX_SOURCE_BYTES: u64 = 16 * MIB;

/// Every `name` here is a file's path within what the student has handed in.
pub struct PrivateCopy<'a> {
    root: PathBuf,
    /// The sources and headers, by their paths from the root.
    files: BTreeMap<PathBuf, CopiedFile>,
    /// Why each of the other sources could not be copied.
    faults: BTreeMap<PathBuf, String>,
    languages: &'a Languages,
}

#[derive(Clone)]
struct CopiedFile {
    original: PathBuf,
    /// This differs from its path in the copy if that is one of its [`other_names`].
    name: PathBuf,
    digest: Digest,
}

/// What one student has written for one problem.
pub struct StudentProgram<'a> {
    /// The name of the file that starts it.
    pub name: PathBuf,
    /// The names of its other files.
    pub other_names: Vec<PathBuf>,
    pub language: &'a Language,
    pub source: Source,
    /// A digest of the names and the content of all its files.
    pub digest: Digest,
}

impl<'a> PrivateCopy<'a> {
    pub fn new(hand_in: &HandIn, languages: &'a Languages, cache: &Cache) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut faults = BTreeMap::new();
        for (name, file) in &hand_in.files {
            if let HandedFile::At(original) = file
                && languages.is_read_by_any(name)
            {
                match CopiedFile::new(original, name) {
                    Ok(copied) => _ = files.insert(name.clone(), copied),
                    Err(fault) => _ = faults.insert(name.clone(), fault),
                }
            }
        }
        let originals = files.iter().map(|(name, file)| (name.as_path(), file.original.as_path()));
        let others = other_names(&originals.collect()).into_iter();
        let others: Vec<_> = others.map(|(other, name)| (other, files[name].clone())).collect();
        files.extend(others);
        let key = Vec::from_iter(files.iter().map(|(path, file)| (path.as_os_str(), file.digest)));
        let root = cache.folder("students", &key, |root| copy_into(root, &files, languages))?;
        Ok(Self { root, files, faults, languages })
    }

    /// Why the source `name` is not here, as the rest of a sentence that starts with that name.
    pub fn fault_of(&self, name: &Path) -> Option<&String> {
        self.faults.get(name)
    }

    /// Whether the source `name` does more than declare things for others to use.
    pub fn can_start(&self, name: &Path) -> bool {
        let file = self.root.join(name);
        self.languages.of_path(name).is_none_or(|language| can_start(&file, language))
    }

    /// The program that starts at the source `name`. The sources that are `spare` may be compiled
    /// with it though it does not import them.
    pub fn program(
        &self,
        name: &Path,
        language: &'a Language,
        spare: &BTreeSet<&Path>,
    ) -> StudentProgram<'a> {
        let mut used = self.imported_by(name, language);
        let mut companions = BTreeSet::new();
        // A companion may have headers of its own, which need further companions.
        while let Some(&next) =
            self.companions(name, language, &used, spare).difference(&companions).next()
        {
            companions.insert(next);
            used.insert(next);
            used.extend(self.imported_by(next, language));
        }
        used.remove(name);

        // Java's files are laid out by their packages, wherever the student has put them.
        let keeps_folders =
            !language.named_by_class && used.iter().any(|file| file.parent() != name.parent());
        let source = Source {
            language: Some(language.name.clone()),
            resources: used.iter().map(|file| self.root.join(file)).collect(),
            resource_root: keeps_folders.then(|| self.root.clone()),
            companions: companions.iter().map(|file| self.root.join(file)).collect(),
            isolated: true,
            ..Source::new(Origin::Path(self.root.join(name)))
        };
        let all_files = [name].into_iter().chain(used.iter().copied());
        let contents = all_files.map(|it| (it.as_os_str(), self.files[it].digest));
        StudentProgram {
            name: name.to_owned(),
            other_names: used.iter().map(|&file| self.files[file].name.clone()).collect(),
            language,
            source,
            digest: Digest::of(&Vec::from_iter(contents)),
        }
    }

    /// The language of the source `name`, which a `#!` line may choose.
    pub fn language_of(&self, name: &Path) -> Option<&'a Language> {
        self.languages.of_program(&self.root.join(name)).ok().flatten()
    }

    /// The student's files that the source at `path` imports or includes, directly or not.
    fn imported_by(&self, path: &Path, language: &Language) -> BTreeSet<&Path> {
        let mut imported = BTreeSet::new();
        for file in dependencies::used_by(&self.root.join(path), language) {
            if let Ok(inside) = file.strip_prefix(&self.root)
                && let Some((known, _)) = self.files.get_key_value(inside)
            {
                imported.insert(known.as_path());
            }
        }
        imported
    }

    /// Whether the source `user` imports or includes the file `name`, directly or not.
    pub fn imports(&self, user: &Path, name: &Path) -> bool {
        let Some(language) = self.languages.of_path(user) else { return false };
        self.imported_by(user, language).iter().any(|&path| self.files[path].name == name)
    }

    /// Whether the source `name` imports none of the student's other files.
    pub fn is_self_contained(&self, name: &Path) -> bool {
        self.languages.of_path(name).is_none_or(|it| self.imported_by(name, it).is_empty())
    }

    fn code_of(&self, path: &Path) -> String {
        files::read_text(&self.root.join(path)).unwrap_or_default()
    }

    /// Whether the C or C++ source at `path` has to be linked with `main`, which has `used` these.
    fn is_linked_with(
        &self,
        path: &Path,
        main: &Path,
        used: &BTreeSet<&Path>,
        language: &Language,
    ) -> bool {
        let (code, main_code) = (self.code_of(path), self.code_of(main));
        let mut users: Vec<String> = used.iter().map(|user| self.code_of(user)).collect();
        users.push(main_code.clone());
        let mut included = users.iter().flat_map(|user| c_sources::includes(user));
        if included.any(|it| Path::new(it).file_name() == path.file_name()) {
            return false;
        }
        // Where a grader has the `main`, an older version of the solution looks like a helper.
        let own_functions = c_sources::defined_functions(&main_code);
        if !self.can_start(main) && !own_functions.is_disjoint(&c_sources::defined_functions(&code))
        {
            return false;
        }
        let headers: BTreeSet<&PathBuf> = used.iter().map(|&it| &self.files[it].name).collect();
        let mut own_files = self.imported_by(path, language).into_iter().chain([path]);
        own_files.any(|it| headers.contains(&self.files[it].name))
            || users.iter().any(|user| c_sources::calls_into(user, &code))
    }

    /// The sources that the compiler must be given besides `main`, which is known to have `used` these.
    fn companions(
        &self,
        main: &Path,
        language: &Language,
        used: &BTreeSet<&Path>,
        spare: &BTreeSet<&Path>,
    ) -> BTreeSet<&Path> {
        let mut companions = BTreeSet::new();
        if !language.compile.has_placeholder("sources") {
            return companions;
        }
        for path in self.files.keys().map(PathBuf::as_path).filter(|it| language.compiles(it)) {
            if path == main || self.can_start(path) {
                continue;
            }
            let is_needed = match language.dependency_finder() {
                DependencyFinder::C => {
                    let is_called = c_sources::calls_into(&self.code_of(main), &self.code_of(path));
                    (spare.contains(path) || is_called)
                        && self.is_linked_with(path, main, used, language)
                }
                DependencyFinder::Classes => used.contains(path),
                // The files of a package need not import each other.
                _ => spare.contains(path) && path.parent() == main.parent(),
            };
            if is_needed {
                companions.insert(path);
            }
        }
        companions
    }
}

impl CopiedFile {
    fn new(original: &Path, name: &Path) -> Result<Self, String> {
        if original.metadata().is_ok_and(|it| it.len() > MAX_SOURCE_BYTES) {
            return Err(format!("is larger than the limit of {}", show_size(MAX_SOURCE_BYTES)));
        }
        let digest =
            Digest::of_file(original).map_err(|cause| format!("cannot be read: {cause}"))?;
        Ok(Self { original: original.to_owned(), name: name.to_owned(), digest })
    }
}

fn copy_into(
    root: &Path,
    files: &BTreeMap<PathBuf, CopiedFile>,
    languages: &Languages,
) -> Result<()> {
    for (path, file) in files {
        // javac refuses a whole file for one letter of a comment that is not in UTF-8.
        let content = if languages.of_path(path).is_some_and(|language| language.named_by_class) {
            files::read_text(&file.original)?.into_bytes()
        } else {
            files::read_bytes(&file.original)?
        };
        let copy = root.join(path);
        fs::create_dir_all(files::folder_of(&copy))
            .and_then(|()| fs::write(&copy, content))
            .with_context(|| files::cannot_write(&copy))?;
    }
    Ok(())
}
