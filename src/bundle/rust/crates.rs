//! Chooses the crates of a bundle: the solution, and the libraries that it names, directly or
//! through each other. A dependency that no code names is never read.

use std::path::Path;

use anyhow::Result;

use super::cfg::Features;
use super::link::{Crate, FASTOUT_PACKAGE};
use super::load::{CrateSettings, Loader};
use super::manifest::{Dependency, OWN_PACKAGE, Packages};
use super::procedural::stand_in_for;
use super::syntax::crate_names;
use crate::files;

/// A library that some crate is allowed to use.
struct Library {
    /// What the code of that crate calls it.
    name: String,
    /// The index of its package.
    package: usize,
}

/// Loads the solution at `path` and its libraries, breadth first and each only once. The solution
/// is the first of the crates returned.
pub fn load_crates(path: &Path, packages: &Packages, loader: &mut Loader) -> Result<Vec<Crate>> {
    let mut crates = vec![load_solution(path, packages, loader)?];
    let mut next = 0;
    while next < crates.len() && !packages.list.is_empty() {
        let mut libraries = available_libraries(&crates[next], packages);
        let names = crate_names(&crates[next].tokens);
        libraries.retain(|library| names.contains(library.name.as_str()));
        for library in libraries {
            let known =
                crates.iter().position(|it| it.is_library() && it.package == library.package);
            let index = known.unwrap_or(crates.len());
            if known.is_none() {
                crates.push(load_library(&library, path, packages, loader)?);
            }
            crates[next].externs.insert(library.name, index);
        }
        next += 1;
    }
    Ok(crates)
}

fn load_solution(path: &Path, packages: &Packages, loader: &mut Loader) -> Result<Crate> {
    let (package_folder, features) = match packages.list.get(OWN_PACKAGE) {
        Some(package) => (package.folder.as_path(), &package.features),
        None => (files::folder_of(path), &Features::new()),
    };
    let settings = CrateSettings {
        features,
        callers_features: features,
        package_folder,
        is_solution: true,
        is_published: false,
    };
    let text = loader.load_crate(path, settings)?;
    // The solution is the root of the bundle, so it has no module of its own.
    Ok(Crate::new(String::new(), OWN_PACKAGE, packages.own_edition(), text)?)
}

/// The dependencies of a crate that can be inlined. The solution also has the library of its own package.
fn available_libraries(user: &Crate, packages: &Packages) -> Vec<Library> {
    let package = &packages[user.package];
    let mut libraries = Vec::new();
    for (key, dependency) in &package.dependencies {
        if let &Dependency::Inlined(index) = dependency {
            libraries.push(Library { name: packages.crate_name(key, index), package: index });
        }
    }
    if !user.is_library() && package.library_root().is_file() {
        libraries.push(Library { name: package.library_name(), package: user.package });
    }
    libraries
}

fn load_library(
    library: &Library,
    solution: &Path,
    packages: &Packages,
    loader: &mut Loader,
) -> Result<Crate> {
    let package = &packages[library.package];
    let settings = CrateSettings {
        features: &package.features,
        callers_features: &packages[OWN_PACKAGE].features,
        package_folder: &package.folder,
        is_solution: false,
        is_published: package.is_published(),
    };
    let text = if package.is_procedural() {
        stand_in_for(package, solution, loader)?
    } else {
        loader.load_crate(&package.library_root(), settings)?
    };
    let mut loaded = Crate::new(library.name.clone(), library.package, package.edition(), text)?;
    loaded.is_published = package.is_published();
    loaded.defines_fastout = package.name() == FASTOUT_PACKAGE;
    Ok(loaded)
}
