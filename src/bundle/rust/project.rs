//! Works out what a bundle still needs from Cargo: registry crates, and an edition.
//!
//! The user is warned of whatever the online judge will have to provide or will do differently.

use toml::Table;

use super::edition::Edition;
use super::manifest::{Dependency, Package, Packages};
use super::syntax::{Tokens, crate_names};
use crate::bundle::candidate::Candidate;
use crate::bundle::stage::Project;
use crate::online_judge::OnlineJudge;

/// A finished bundle, with what it was made for and from.
pub struct CargoNeeds<'a> {
    pub tokens: &'a Tokens,
    pub edition: Edition,
    pub judge: Option<&'a OnlineJudge>,
    pub packages: &'a Packages,
    /// The package of each crate in the bundle, starting with the solution's. It is empty for a file
    /// outside any Cargo project.
    pub kept: &'a [&'a Package],
}

impl CargoNeeds<'_> {
    /// Adds to `candidate` the manifests that it was made from, the warnings that they give rise to,
    /// and a project to compile it in if bare `rustc` would not do.
    pub fn add_to(&self, candidate: &mut Candidate) {
        for package in self.kept.iter().filter(|package| !package.is_published()) {
            candidate.inputs.push(package.folder.join("Cargo.toml"));
            self.warn_of_differences(package, &mut candidate.warnings);
        }
        let dependencies = self.registry_crates_named();
        self.report_imports(&dependencies, candidate);
        if !dependencies.is_empty() || self.edition != Edition::USUAL {
            let lock_file = self.kept.first().and_then(|package| package.lock_file());
            let edition = self.edition.to_string();
            candidate.project = Some(Project { edition, dependencies, lock_file });
        }
    }

    /// Warns of the ways in which one of the user's packages is built differently in the bundle.
    fn warn_of_differences(&self, package: &Package, warnings: &mut Vec<String>) {
        let (name, edition) = (package.name(), self.edition);
        let mut differences = Vec::new();
        if package.edition() != edition {
            differences.push(format!(
                "{name} is written for edition {}, and becomes part of a file of edition {edition}",
                package.edition()
            ));
        }
        if package.has_build_script() {
            differences.push(format!("the build script of {name} is left out"));
        }
        // The solution's package comes twice if its library is bundled too.
        differences.retain(|difference| !warnings.contains(difference));
        warnings.extend(differences);
    }

    /// Names the crates that stay imports, unless the online judge is known to provide them.
    fn report_imports(&self, dependencies: &Table, candidate: &mut Candidate) {
        let mut names: Vec<&str> = dependencies.keys().map(String::as_str).collect();
        names.retain(|name| !self.judge.is_some_and(|judge| judge.provides_crate(name)));
        if names.is_empty() {
            return;
        }
        let names = names.join(", ");
        let Some(judge) = self.judge else {
            candidate.warnings.push(format!("left as imports, for the judge to provide: {names}"));
            return;
        };
        let title = &judge.title;
        candidate.refusals.push(format!("{title} lacks {names}, whose source Cargo did not find"));
        candidate.warnings.extend(self.packages.resolution_fault.clone());
    }

    /// The manifest entries of the registry and git crates that the bundle's code names. Where
    /// several packages depend on one crate, the first entry counts.
    fn registry_crates_named(&self) -> Table {
        let names = crate_names(self.tokens);
        let mut entries = Table::new();
        for package in self.kept {
            for (key, dependency) in &package.dependencies {
                if let Dependency::Imported { entry, crate_name } = dependency
                    && names.contains(crate_name.as_str())
                {
                    entries.entry(key).or_insert(entry.clone().into());
                }
            }
        }
        entries
    }
}
