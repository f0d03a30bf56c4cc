//! Works out a program's files: their names for the compiler, and which one starts the program.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::jvm_libraries;
use super::staging::{self, NamedFiles};
use crate::language::entry_points::{MAIN_STEMS, Main};
use crate::language::java::Outline;
use crate::language::jvm::Dialect;
use crate::language::{Language, Template, dependencies, go};
use crate::model::{Graders, Source};
use crate::process::Access;
use crate::{files, os, text};

/// A program's files, as its compiler is to see them.
#[derive(Default)]
pub struct Layout {
    /// Every file that the compiler may need.
    pub files: NamedFiles,
    /// The names that are given to the compiler. The one that starts the program comes first.
    pub sources: Vec<PathBuf>,
    /// The user's folder that the compiler runs in. There is none if it gets copies of the files.
    pub in_place: Option<PathBuf>,
    /// The folder of the Go package that is built, if that stands for the sources.
    go_package: Option<PathBuf>,
    /// The Go source that is built in place, with the whole project around it.
    go_source: Option<PathBuf>,
    /// The package's folder of files that are built with the program, if there is one.
    pub included: Option<PathBuf>,
    /// The class that starts the program, if the compiler cannot tell it from a library's `main`.
    pub start_class: Option<String>,
}

impl Layout {
    /// The layout of `source`, which is the file or folder at `path`. `start` is the file that is
    /// known to start it, or else `path` again.
    pub fn of(source: &Source, path: &Path, start: &Path, language: &Language) -> Result<Self> {
        let mut layout = Self { included: included_folder(source, language), ..Self::default() };
        layout.choose_place(source, path, language);
        let is_folder = path.is_dir();
        if is_folder {
            layout.add_folder(path, language)?;
        } else {
            if !source.isolated {
                layout.add_dependencies(path, language);
            }
            layout.add_main_file(source, path, language);
        }
        for resource in &source.resources {
            let name = name_below_root(source, resource).unwrap_or_else(|| own_name(resource));
            if source.companions.contains(resource) && !layout.sources.contains(&name) {
                layout.sources.push(name.clone());
            }
            layout.files.entry(name).or_insert(resource.clone());
        }
        if let Some(included) = layout.included.clone() {
            layout.add_folder(&included, language)?;
        }

        ensure!(
            !layout.sources.is_empty(),
            "{} holds no {} source",
            text::path(path),
            language.title
        );
        layout.put_main_first(source, start, language);
        layout.add_graders(&source.graders, language);
        if language.go_modules {
            layout.keep_main_package(is_folder);
        }
        Ok(layout)
    }

    /// Adds what a lone Java or Kotlin source uses from its folder, its packages and the source path.
    pub fn add_jvm_libraries(
        &mut self,
        source: &Source,
        main: &Path,
        language: &Language,
        flags: &Template,
    ) {
        for library in jvm_libraries::used_by(source, main, language, flags) {
            let real = os::real_path(&library.path).unwrap_or(library.path);
            let known = self.files.iter().find(|(_, file)| **file == real);
            let mut name = known.map_or(library.name, |(name, _)| name.clone());
            // Two files of one Kotlin package may have the same name.
            if self.files.get(&name).is_some_and(|file| *file != real) {
                if language.named_by_class {
                    continue;
                }
                name = Path::new(&format!("library-{}", self.files.len())).join(name);
            }
            self.files.insert(name.clone(), real);
            if library.is_argument && !self.sources.contains(&name) {
                self.sources.push(name);
                if library.has_main && language.jvm_dialect() == Some(Dialect::Kotlin) {
                    self.start_class =
                        Some(jvm_libraries::kotlin_file_class(main, &self.sources[0]));
                }
            }
        }
    }

    /// The user's file that starts the program.
    pub fn main_file(&self) -> &Path {
        &self.files[&self.sources[0]]
    }

    /// What `{sources}` stands for when the program is compiled.
    pub fn arguments(&self) -> &[PathBuf] {
        self.go_package.as_ref().map_or(&self.sources, std::slice::from_ref)
    }

    /// Every file that the compiler may read, as far as that is known without asking it.
    pub fn readable_files(&self) -> Vec<PathBuf> {
        let mut readable: Vec<PathBuf> = self.files.values().cloned().collect();
        readable.extend(self.go_source.iter().flat_map(|source| go::project_files(source)));
        readable
    }

    /// The folder where the names of [`Self::files`] start from, for a build in `build_folder`.
    pub fn source_folder(&self, build_folder: &Path) -> PathBuf {
        self.in_place.clone().unwrap_or_else(|| build_folder.join("src"))
    }

    /// What a sandbox has to allow for the files to be read where the user keeps them. That is
    /// nothing if they are copied.
    pub fn access_in_place(&self) -> Access {
        let Some(folder) = &self.in_place else { return Access::default() };
        let mut list = vec![folder.clone()];
        list.extend(self.go_source.iter().flat_map(|source| go::project_folders(source)));
        Access { read: self.readable_files(), list, write: Vec::new() }
    }

    /// Has the files copied, unless one lies outside the program's folder.
    pub fn prefer_copies(&mut self) {
        if self.files.keys().all(|name| name.is_relative()) {
            self.in_place = None;
        }
    }

    /// Decides whether the compiler runs where the user keeps the files, or gets copies.
    fn choose_place(&mut self, source: &Source, path: &Path, language: &Language) {
        if source.isolated || self.included.is_some() || !source.resources.is_empty() {
            return;
        }
        if source.graders.files.iter().any(|file| language.reads(file)) {
            return;
        }
        let folder = if path.is_dir() { path } else { files::folder_of(path) };
        if language.go_modules && go::builds_in_place(path) {
            self.go_source = Some(path.to_owned());
            self.in_place = Some(folder.to_owned());
        } else if !language.staged && !path.is_dir() {
            self.in_place = Some(folder.to_owned());
        }
    }

    /// Adds the files below `folder`, in place of any that have the same names.
    fn add_folder(&mut self, folder: &Path, language: &Language) -> Result<()> {
        for (name, file) in staging::named_files_below(folder)? {
            if language.compiles(&name) && !self.sources.contains(&name) {
                self.sources.push(name.clone());
            }
            self.files.insert(name, file);
        }
        Ok(())
    }

    /// Adds the graders and headers of `language`, in place of any files that have the same names. The
    /// first grader then starts the program.
    fn add_graders(&mut self, graders: &Graders, language: &Language) {
        let solution = self.main_file().to_owned();
        let own_files: Vec<_> = graders.files.iter().filter(|file| language.reads(file)).collect();
        let mut sources: Vec<PathBuf> = own_files.iter().map(|file| own_name(file)).collect();
        sources.retain(|name| language.compiles(name));
        if sources.contains(&self.sources[0]) {
            self.sources[0] = format!("solution.{}", language.extensions[0]).into();
            self.files.insert(self.sources[0].clone(), solution.clone());
        }
        let takes_all_sources = language.compile.0.iter().any(|word| word == "{sources}");
        if !sources.is_empty() && !takes_all_sources {
            for module in &graders.module_names {
                let name = format!("{module}.{}", language.extensions[0]);
                self.files.insert(name.into(), solution.clone());
            }
        }
        self.files.extend(own_files.into_iter().map(|file| (own_name(file), file.clone())));
        self.sources.retain(|name| !sources.contains(name));
        self.sources.splice(..0, sources);
    }

    /// Adds the files that `main` seems to use. Those outside its folder cannot be copied along.
    fn add_dependencies(&mut self, main: &Path, language: &Language) {
        for file in dependencies::used_by(main, language) {
            if language.named_by_class {
                self.add_class_file(file, main);
            } else if let Ok(name) = file.strip_prefix(files::folder_of(main)) {
                self.files.insert(name.to_owned(), file);
            } else if self.in_place.is_some() {
                self.files.insert(file.clone(), file);
            }
        }
    }

    /// Adds a Java file in the folder of its package, if it lies there already or else beside `main`.
    fn add_class_file(&mut self, file: PathBuf, main: &Path) {
        let name = Outline::of_file(&file).package_folder().join(own_name(&file));
        let is_in_its_place = Outline::of_file(main).root(main).join(&name).is_file();
        if is_in_its_place || file.parent() == main.parent() {
            self.files.entry(name).or_insert(file);
        }
    }

    fn add_main_file(&mut self, source: &Source, main: &Path, language: &Language) {
        let is_renamed = language.staged && self.in_place.is_none();
        let name = if is_renamed { acceptable_name(main, language) } else { own_name(main) };
        let name = name_below_root(source, main).unwrap_or(name);
        self.files.insert(name.clone(), main.to_owned());
        self.sources.push(name);
    }

    /// Sorts the sources so that the one that starts the program comes first.
    fn put_main_first(&mut self, source: &Source, start: &Path, language: &Language) {
        self.sources.sort_by_cached_key(|name| {
            let file = &self.files[name];
            let usual_place = MAIN_STEMS.iter().position(|usual| files::stem(name) == *usual);
            let is_usual_at_top = usual_place.is_some() && name.components().count() == 1;
            let main = if language.named_by_class {
                Main::of_file(file)
            } else if is_usual_at_top || file == start {
                Main::Certain
            } else {
                Main::None
            };
            Reverse(Claim {
                is_named_by_package: source.entry.as_ref().is_some_and(|it| is_entry(name, it)),
                main,
                usual_name: usual_place.map(Reverse),
                is_known_start: file == start,
            })
        });
    }

    /// Go builds one folder as a package, and finds the others by their imports. A package in a module
    /// is named by its folder, so that Go itself chooses among its files.
    fn keep_main_package(&mut self, is_folder: bool) {
        let main = self.sources[0].clone();
        self.sources.retain(|name| {
            *name == main || (name.parent() == main.parent() && go::is_buildable_name(name))
        });
        let has_module =
            self.go_source.is_some() || self.files.contains_key(Path::new(go::MODULE_FILE));
        if is_folder && has_module {
            self.go_package = Some(Path::new(".").join(files::folder_of(&main)));
        }
    }
}

/// A source's claim to start the program. The greatest wins, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    is_named_by_package: bool,
    main: Main,
    /// Its place among the [`MAIN_STEMS`]. By this a package's driver wins over the solution.
    usual_name: Option<Reverse<usize>>,
    is_known_start: bool,
}

/// Whether a package's `entry`, which is a file or a class such as `pkg.Main`, means the source `name`.
fn is_entry(name: &Path, entry: &str) -> bool {
    name == Path::new(entry)
        || files::stem(name) == entry
        || name.with_extension("").ends_with(entry.replace('.', "/"))
}

/// The folder of files that a package builds with programs of `language`, or else with all.
pub fn included_folder(source: &Source, language: &Language) -> Option<PathBuf> {
    for (code, folder) in &source.includes {
        if language.is_called(code) {
            return Some(folder.clone());
        }
    }
    source.includes.get("default").cloned()
}

fn name_below_root(source: &Source, file: &Path) -> Option<PathBuf> {
    Some(file.strip_prefix(source.resource_root.as_ref()?).ok()?.to_owned())
}

/// Whether one of the graders of `source` is written in `language`.
pub fn has_grader(source: &Source, language: &Language) -> bool {
    source.graders.files.iter().any(|file| language.compiles(file))
}

fn own_name(file: &Path) -> PathBuf {
    file.file_name().unwrap_or_default().into()
}

/// A name for `file` that its compiler will not object to.
fn acceptable_name(file: &Path, language: &Language) -> PathBuf {
    let mut stem = files::stem(file);
    if !stem.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        stem = "main".to_owned();
    }
    let mut folder = PathBuf::new();
    if language.named_by_class {
        let outline = Outline::of_file(file);
        folder = outline.package_folder();
        let namesake = outline.classes.iter().find(|class| **class == files::stem(file));
        stem = outline.public_class.as_ref().or(namesake).cloned().unwrap_or(stem);
    }
    folder.join(format!("{stem}.{}", language.extensions[0]))
}
