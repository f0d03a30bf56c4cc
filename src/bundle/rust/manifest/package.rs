//! The packages of a solution, as the rest of the bundler sees them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::Table;

use crate::bundle::rust::cfg::Features;
use crate::bundle::rust::edition::Edition;
use crate::language::cargo::{self, Workspace};

/// The index of the solution's package among the packages, if it has one.
pub const OWN_PACKAGE: usize = 0;

/// A package whose code can be inlined, as the solution uses it.
pub struct Package {
    pub folder: PathBuf,
    /// The features that are turned on.
    pub features: Features,
    /// The dependencies that are in use, by the name that the manifest gives them.
    pub dependencies: BTreeMap<String, Dependency>,
    /// What Cargo says of the package.
    pub metadata: cargo_metadata::Package,
    workspace_root: PathBuf,
}

#[derive(Clone)]
pub enum Dependency {
    /// A package that is inlined if it is used, by its index in [`Packages`].
    Inlined(usize),
    /// A crate of a registry or of a git repository that the online judge has to provide.
    Imported {
        /// Its entry for a manifest.
        entry: Table,
        /// What code calls it.
        crate_name: String,
    },
}

#[derive(Default)]
pub struct Packages {
    /// The solution's package, and then those that can be inlined with it.
    pub list: Vec<Package>,
    /// Why Cargo could not find the crates of registries and git repositories, if it could not.
    pub resolution_fault: Option<String>,
}

impl std::ops::Index<usize> for Packages {
    type Output = Package;

    fn index(&self, index: usize) -> &Package {
        &self.list[index]
    }
}

impl Package {
    /// The package in `folder`, with no feature or dependency in use yet.
    pub(super) fn new(
        folder: PathBuf,
        metadata: &cargo_metadata::Package,
        workspace: &Workspace,
    ) -> Self {
        Self {
            folder,
            features: Features::new(),
            dependencies: BTreeMap::new(),
            metadata: metadata.clone(),
            workspace_root: workspace.root().to_owned(),
        }
    }

    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// What code calls its library.
    pub fn library_name(&self) -> String {
        cargo::library_name_of(&self.metadata)
    }

    /// The file that its library starts at, or would start at if it had one.
    pub fn library_root(&self) -> PathBuf {
        match cargo::library_of(&self.metadata) {
            Some(library) => library.src_path.clone().into(),
            None => self.folder.join("src/lib.rs"),
        }
    }

    pub fn edition(&self) -> Edition {
        Edition::parse(self.metadata.edition.as_str())
    }

    /// Whether it comes from a registry or a git repository, and so is not the user's own.
    pub fn is_published(&self) -> bool {
        self.metadata.source.is_some()
    }

    /// Whether its library consists of procedural macros.
    pub fn is_procedural(&self) -> bool {
        self.metadata.targets.iter().any(|target| target.is_proc_macro())
    }

    pub fn has_build_script(&self) -> bool {
        self.metadata.targets.iter().any(|target| target.is_custom_build())
    }

    pub fn lock_file(&self) -> Option<PathBuf> {
        Some(self.workspace_root.join("Cargo.lock")).filter(|file| file.is_file())
    }
}

impl Packages {
    /// The edition that the solution is written in.
    pub fn own_edition(&self) -> Edition {
        self.list.get(OWN_PACKAGE).map_or(Edition::USUAL, Package::edition)
    }

    /// What a package's code calls the package at `index`, which its manifest lists under `key`.
    pub fn crate_name(&self, key: &str, index: usize) -> String {
        if self[index].name() == key { self[index].library_name() } else { key.replace('-', "_") }
    }
}
