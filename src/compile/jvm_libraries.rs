//! The other files that a Java or Kotlin source needs, and which of them its compiler must be told of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::language::jvm::{
    Dialect, Grain, Places, SOLUTION, Unit, UnitId, Usage, declarations_of,
};
use crate::language::{Language, Template};
use crate::model::Source;

pub struct LibraryFile {
    /// Its name among the copies, in the folder of its package.
    pub name: PathBuf,
    pub path: PathBuf,
    /// Whether the compiler would not find it by itself, as `javac` finds a class's namesake.
    pub is_argument: bool,
    pub has_main: bool,
}

/// The files that the source at `main` uses, if it is in Java or Kotlin.
pub fn used_by(
    source: &Source,
    main: &Path,
    language: &Language,
    flags: &Template,
) -> Vec<LibraryFile> {
    let Some(dialect) = language.jvm_dialect() else { return Vec::new() };
    let libraries = match &source.only_libraries {
        Some(entries) => entries.clone(),
        None if source.isolated => Vec::new(),
        None => language.class_path_entries(flags),
    };
    if source.isolated && libraries.is_empty() {
        return Vec::new();
    }
    let solution = Unit::new(main, files::read_text(main).unwrap_or_default(), dialect);
    let places = Places { is_near: !source.isolated, libraries, provided: Vec::new() };
    let usage = Usage::of(solution, places, Grain::File);
    let solution = usage.lookup.unit(SOLUTION);
    let among_flags = language.sources_among(flags);

    let hard_to_find = holders_of_other_classes(&usage);

    let mut used = Vec::new();
    for &id in usage.units.iter().filter(|&&id| id != SOLUTION) {
        let unit = usage.lookup.unit(id);
        if among_flags.iter().any(|given| unit.path.starts_with(given)) {
            continue;
        }
        let is_found = dialect == Dialect::Java && !hard_to_find.contains(&id);
        let folder: PathBuf = unit.package.split_terminator('.').collect();
        used.push(LibraryFile {
            name: folder.join(files::file_name(&unit.path)),
            path: unit.path.clone(),
            is_argument: !is_found && !redeclares(&unit, &solution),
            has_main: unit.has_main,
        });
    }
    used
}

/// The files from which another uses a class that they are not named after.
fn holders_of_other_classes(usage: &Usage) -> HashSet<UnitId> {
    let mut holders = HashSet::new();
    for (&(user, _), references) in &usage.used {
        for id in references.iter().flat_map(|reference| declarations_of(&reference.meaning)) {
            let stem = files::stem(&usage.lookup.unit(id.0).path);
            if id.0 != user && usage.lookup.declaration(id).name != stem {
                holders.insert(id.0);
            }
        }
    }
    holders
}

/// Whether the two files cannot be compiled together. The solution may well build without the other.
fn redeclares(unit: &Unit, solution: &Unit) -> bool {
    let mut shared = unit.declarations.iter().filter(|it| it.name != "main");
    unit.package == solution.package
        && shared.any(|other| {
            solution.declarations.iter().any(|own| {
                let are_private = own.modifier(&solution.code, "private").is_some()
                    && other.modifier(&unit.code, "private").is_some();
                own.clashes_with(other) && !are_private
            })
        })
}

/// The class that holds the top-level functions of the Kotlin file `main`, whose copy is called `name`.
pub fn kotlin_file_class(main: &Path, name: &Path) -> String {
    let unit = Unit::new(main, files::read_text(main).unwrap_or_default(), Dialect::Kotlin);
    let code = &unit.code;
    let mut class = files::stem(name) + "Kt";
    class[..1].make_ascii_uppercase();
    if class.starts_with(|first: char| first.is_ascii_digit()) {
        class.insert(0, '_');
    }
    if let Some(annotation) = (0..unit.body_start).find(|&index| code.word(index) == "JvmName") {
        class = code.word(annotation + 2).trim_matches('"').to_owned();
    }
    format!("{}.{class}", unit.package).trim_start_matches('.').to_owned()
}
