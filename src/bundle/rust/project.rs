//! Works out what a bundle still needs from Cargo: registry crates, and an edition.
//!
//! The user is warned of whatever the online judge will have to provide or will do differently.

use toml::Table;

use super::manifest::{Dependency, Package, USUAL_EDITION};
use super::syntax::{Tokens, crate_names};
use crate::bundle::candidate::Candidate;
use crate::bundle::stage::Project;

/// Adds to `candidate` the manifests that it was made from, the warnings that they give rise to,
/// and a project to compile it in if bare `rustc` would not do.
///
/// `packages` has the package of each crate in the `bundle`, starting with the solution's. It is
/// empty for a file outside any Cargo project.
pub fn add_cargo_needs(candidate: &mut Candidate, packages: &[&Package], bundle: &Tokens) {
    let Some(own_package) = packages.first() else { return };
    let edition = own_package.edition();
    for package in packages {
        candidate.inputs.push(package.folder.join("Cargo.toml"));
        warn_of_differences(package, edition, &mut candidate.warnings);
    }

    let dependencies = registry_crates_named(packages, bundle);
    if !dependencies.is_empty() {
        let names: Vec<&str> = dependencies.keys().map(String::as_str).collect();
        let names = names.join(", ");
        candidate.warnings.push(format!("left as imports, for the judge to provide: {names}"));
    }
    if !dependencies.is_empty() || edition != USUAL_EDITION {
        let lock_file = own_package.lock_file();
        candidate.project = Some(Project { edition: edition.to_owned(), dependencies, lock_file });
    }
}

/// Warns of the ways in which a package is built differently as part of a file of this edition.
fn warn_of_differences(package: &Package, edition: &str, warnings: &mut Vec<String>) {
    let name = package.name();
    if package.edition() != edition {
        warnings.push(format!(
            "{name} is written for edition {}, and becomes part of a file of edition {edition}",
            package.edition()
        ));
    }
    // The solution's package comes twice if its library is bundled too.
    let warning = format!("the build script of {name} is left out");
    if package.has_build_script() && !warnings.contains(&warning) {
        warnings.push(warning);
    }
}

/// The manifest entries of the registry and git crates that the bundle's code names. Where several
/// packages depend on one crate, the first entry counts.
fn registry_crates_named(packages: &[&Package], bundle: &Tokens) -> Table {
    let mut entries = Table::new();
    for package in packages {
        for (key, dependency) in &package.dependencies {
            if let Dependency::Registry(entry) = dependency
                && crate_names(bundle).contains(key.replace('-', "_").as_str())
            {
                entries.entry(key).or_insert(entry.clone().into());
            }
        }
    }
    entries
}
