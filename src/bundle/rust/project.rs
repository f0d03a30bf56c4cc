//! Works out what a bundle still needs from Cargo: registry crates, and an edition.
//!
//! The user is warned of whatever the online judge will have to provide or will do differently.

use std::collections::BTreeSet;

use toml::Table;

use super::edition::Edition;
use super::manifest::{Dependency, Package, Packages};
use super::syntax::{Tokens, crate_names};
use crate::bundle::candidate::Candidate;
use crate::bundle::stage::Project;
use crate::online_judge::OnlineJudge;
use crate::text;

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
        let mut own_packages = self.kept.to_vec();
        own_packages.retain(|package| !package.is_published());
        candidate.inputs.extend(own_packages.iter().map(|it| it.folder.join("Cargo.toml")));
        candidate.warnings.extend(self.differences_of(&own_packages));
        let dependencies = self.registry_crates_named();
        self.report_imports(&dependencies, candidate);
        if !dependencies.is_empty() || self.edition != Edition::USUAL {
            let lock_file = self.kept.first().and_then(|package| package.lock_file());
            let edition = self.edition.to_string();
            candidate.project = Some(Project { edition, dependencies, lock_file });
        }
    }

    /// The ways in which the user's own packages are built differently as part of the bundle.
    fn differences_of(&self, packages: &[&Package]) -> Vec<String> {
        // The solution's package comes twice if its library is bundled too.
        let mut of_other_editions = BTreeSet::new();
        let mut with_build_scripts = BTreeSet::new();
        for package in packages {
            if package.edition() != self.edition {
                of_other_editions.insert(format!("{} ({})", package.name(), package.edition()));
            }
            if package.has_build_script() {
                with_build_scripts.insert(package.name());
            }
        }
        let mut differences = Vec::new();
        if !of_other_editions.is_empty() {
            differences.push(format!(
                "the export has edition {}, unlike {}; `judge run --bundled` shows whether it \
                 still behaves the same",
                self.edition,
                text::some_of(&Vec::from_iter(of_other_editions))
            ));
        }
        for name in with_build_scripts {
            differences.push(format!("the build script of {name} is left out"));
        }
        differences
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
