//! Chooses the crates of a bundle: the solution, and the local crates that it names, directly or
//! through each other. A dependency that no code names is never read.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cfg::Features;
use super::link::Crate;
use super::load::{CrateSettings, Loader};
use super::manifest::{Dependency, Packages};
use super::syntax::{Tokens, crate_names};
use crate::bundle::sources::location;
use crate::{files, text};

/// The index of the solution's package among the packages, if it has one.
const OWN_PACKAGE: usize = 0;

/// A local library that some crate is allowed to use.
struct Library {
    /// What the code of that crate calls it.
    name: String,
    /// The index of its package.
    package: usize,
}

/// Loads the solution at `path` and its libraries, breadth first and each only once. The solution
/// is the first of the crates returned.
pub fn load_crates(path: &Path, packages: &Packages, loader: &mut Loader) -> Result<Vec<Crate>> {
    let Some(own_package) = packages.0.get(OWN_PACKAGE) else {
        return Ok(vec![load_solution(path, files::folder_of(path), &Features::new(), loader)?]);
    };
    let mut crates = vec![load_solution(path, &own_package.folder, &own_package.features, loader)?];
    let mut next = 0;
    while next < crates.len() {
        for library in available_libraries(&crates[next], packages) {
            if crate_names(&crates[next].tokens).contains(library.name.as_str()) {
                refuse_procedural_macros(&library, packages, path, &loader.inputs.paths)?;
                let index = find_or_load(&library, &mut crates, packages, loader)?;
                crates[next].externs.insert(library.name, index);
            }
        }
        next += 1;
    }
    Ok(crates)
}

fn load_solution(
    path: &Path,
    package_folder: &Path,
    features: &Features,
    loader: &mut Loader,
) -> Result<Crate> {
    let settings =
        CrateSettings { features, callers_features: features, package_folder, is_solution: true };
    // The solution is the root of the bundle, so it has no module of its own.
    Ok(Crate::new(String::new(), OWN_PACKAGE, loader.load_crate(path, settings)?)?)
}

/// The path dependencies of a crate. The solution also has the library of its own package.
fn available_libraries(user: &Crate, packages: &Packages) -> Vec<Library> {
    let package = &packages[user.package];
    let mut libraries = Vec::new();
    for (key, dependency) in &package.dependencies {
        if let Dependency::Local(index) = dependency {
            libraries.push(Library { name: packages.crate_name(key, dependency), package: *index });
        }
    }
    if !user.is_library() && package.library_root().is_file() {
        libraries.push(Library { name: package.library_name(), package: user.package });
    }
    libraries
}

/// The index of a library among `crates`, to which it is added if it is new.
fn find_or_load(
    library: &Library,
    crates: &mut Vec<Crate>,
    packages: &Packages,
    loader: &mut Loader,
) -> Result<usize> {
    let position =
        crates.iter().position(|known| known.is_library() && known.package == library.package);
    if let Some(index) = position {
        return Ok(index);
    }
    let package = &packages[library.package];
    let settings = CrateSettings {
        features: &package.features,
        callers_features: &packages[OWN_PACKAGE].features,
        package_folder: &package.folder,
        is_solution: false,
    };
    let text = loader.load_crate(&package.library_root(), settings)?;
    crates.push(Crate::new(library.name.clone(), library.package, text)?);
    Ok(crates.len() - 1)
}

/// Fails if the library consists of procedural macros, which only a crate of their own can define.
fn refuse_procedural_macros(
    library: &Library,
    packages: &Packages,
    solution: &Path,
    inputs: &[PathBuf],
) -> Result<()> {
    if !packages[library.package].is_procedural() {
        return Ok(());
    }
    let name = &library.name;
    let mention = inputs.iter().find_map(|input| first_mention(name, input));
    bail!(
        "{}: `{name}` is a crate of procedural macros, which cannot be inlined; \
         write out what they make",
        mention.unwrap_or_else(|| text::path(solution))
    );
}

/// The location of the first token of a Rust file that is `name`.
fn first_mention(name: &str, file: &Path) -> Option<String> {
    let tokens = Tokens::new(files::read_text(file).ok()?).ok()?;
    let index = tokens.indices().find(|&index| tokens.name(index) == name)?;
    Some(location(file, tokens.line_number(tokens.bytes(index).start)))
}
