//! Follows dependencies and features from the solution's package.
//!
//! Cargo reads the manifests, and says which version of each published crate is meant. It could
//! also resolve the features, but it would add those that tests and other members of the workspace
//! ask for. So that is done here.

use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::DependencyKind;
use toml::{Table, Value};

use super::package::{Dependency, Package, Packages};
use crate::compile::{Builder, CargoReader};
use crate::language::Language;
use crate::language::cargo::{self, MANIFEST, ProgramTarget, Project, Workspace};
use crate::online_judge::OnlineJudge;
use crate::{files, text};

/// The packages of the solution at `source`. There are none unless it is a program of a Cargo
/// project, and Cargo is installed. Published crates are among them only if `judge` lacks them.
pub fn packages_around(
    source: &Path,
    language: &Language,
    judge: Option<&OnlineJudge>,
    builder: Builder,
) -> Result<Packages> {
    if let Some(project) = Project::around(source)
        && project.may_have_file_as_program()
        && let Some(reader) = CargoReader::new(builder, language, source)
    {
        let mut resolver = Resolver { reader, project, judge, graph: None, packages: Vec::new() };
        resolver.add_solution()?;
        let resolution_fault = resolver.graph.and_then(Result::err).map(|it| format!("{it:#}"));
        return Ok(Packages { list: resolver.packages, resolution_fault });
    }
    Ok(Packages::default())
}

/// Its methods take packages by their indices in `packages`.
struct Resolver<'a> {
    reader: CargoReader<'a>,
    /// The project around the solution.
    project: Project<'a>,
    judge: Option<&'a OnlineJudge>,
    /// The workspace with all its dependencies. For that, Cargo may use the network and write
    /// `Cargo.lock`, so it is asked only once a published crate is met.
    graph: Option<Result<Workspace>>,
    packages: Vec<Package>,
}

impl Resolver<'_> {
    /// Adds the package that has the solution as a program, if one has, and all that it needs.
    fn add_solution(&mut self) -> Result<()> {
        let project = self.project;
        let Some(package) = self.read_package(project)? else { return Ok(()) };
        let real_source = files::resolve(project.file)?;
        let Some(program) = ProgramTarget::find(&package.metadata, &real_source) else {
            return Ok(());
        };
        let is_example = program.is_example();
        let required_features = program.required_features().to_vec();

        let index = self.add(package)?;
        if is_example {
            self.use_required_dependencies(index, DependencyKind::Development)?;
        }
        for feature in &required_features {
            self.enable(index, feature)?;
        }
        self.enable(index, "default")?;
        self.settle_weak_features()
    }

    /// The nearest package of `project`, unless its manifest only lists a workspace's members.
    fn read_package(&mut self, project: Project) -> Result<Option<Package>> {
        let workspace = self.reader.read(project)?;
        let Some(metadata) = workspace.package(&project.manifest()) else { return Ok(None) };
        Ok(Some(Package::new(project.package_folder.to_owned(), metadata, &workspace)))
    }

    /// Adds `package` and the dependencies that it always has, and returns its index.
    fn add(&mut self, package: Package) -> Result<usize> {
        let index = self.packages.len();
        self.packages.push(package);
        self.use_required_dependencies(index, DependencyKind::Normal)?;
        Ok(index)
    }

    fn index_of(&self, folder: &Path) -> Option<usize> {
        self.packages.iter().position(|package| package.folder == folder)
    }

    /// The index of the user's own package in `folder`, which is added if it is new.
    fn find_or_add(&mut self, folder: &Path) -> Result<usize> {
        let folder = files::resolve(folder)?;
        if let Some(index) = self.index_of(&folder) {
            return Ok(index);
        }
        let manifest = folder.join(MANIFEST);
        let project = Project::around(&manifest)
            .filter(|project| project.package_folder == folder)
            .with_context(|| files::cannot_read(&manifest))?;
        let package = self
            .read_package(project)?
            .with_context(|| format!("{} describes no package", text::path(&manifest)))?;
        self.add(package)
    }

    /// Brings in the dependencies of one `kind` that are not optional.
    fn use_required_dependencies(&mut self, user: usize, kind: DependencyKind) -> Result<()> {
        for declared in cargo::dependencies_of(&self.packages[user].metadata, kind) {
            if !declared.optional {
                self.use_dependency(user, &declared)?;
            }
        }
        Ok(())
    }

    /// Brings in a dependency that the package `user` declares, with the features that it asks for.
    fn use_dependency(&mut self, user: usize, declared: &cargo_metadata::Dependency) -> Result<()> {
        let key = cargo::key_of(declared).to_owned();
        let dependency = match &declared.path {
            Some(folder) if !self.packages[user].is_published() => {
                Dependency::Inlined(self.find_or_add(folder.as_std_path())?)
            }
            _ => self.published_dependency(user, declared)?,
        };
        let Dependency::Inlined(index) = dependency else {
            self.packages[user].dependencies.entry(key).or_insert(dependency);
            return Ok(());
        };
        self.packages[user].dependencies.insert(key, dependency);
        for feature in &declared.features {
            self.enable(index, feature)?;
        }
        if declared.uses_default_features {
            self.enable(index, "default")?;
        }
        Ok(())
    }

    /// What becomes of a crate that Cargo has to fetch. It is inlined if the online judge is known
    /// not to provide it under that name.
    fn published_dependency(
        &mut self,
        user: usize,
        declared: &cargo_metadata::Dependency,
    ) -> Result<Dependency> {
        let key = cargo::key_of(declared);
        let is_renamed = key != declared.name;
        let is_lacking = self.judge.is_some_and(|judge| is_renamed || !judge.provides_crate(key));
        let mut crate_name = key.replace('-', "_");
        match self.published_package(user, declared) {
            Some(package) if is_lacking => {
                let known = self.index_of(&package.folder);
                return known.map_or_else(|| self.add(package), Ok).map(Dependency::Inlined);
            }
            Some(package) if !is_renamed => crate_name = package.library_name(),
            _ => {}
        }
        Ok(Dependency::Imported { entry: cargo::manifest_entry_of(declared), crate_name })
    }

    /// The package that Cargo has chosen for a dependency of `user`, if it can tell.
    fn published_package(
        &mut self,
        user: usize,
        declared: &cargo_metadata::Dependency,
    ) -> Option<Package> {
        let graph = self.graph.get_or_insert_with(|| self.reader.resolve(self.project));
        let graph = graph.as_ref().ok()?;
        let manifest = self.packages[user].metadata.manifest_path.as_std_path();
        let metadata = graph.chosen_for(manifest, declared)?;
        let folder = files::resolve(files::folder_of(metadata.manifest_path.as_std_path())).ok()?;
        Some(Package::new(folder, metadata, graph))
    }

    /// Turns on an entry of a feature list: `feature`, `dep:name`, `name/feature` or `name?/feature`.
    fn enable(&mut self, index: usize, entry: &str) -> Result<()> {
        let Some((name, feature)) = entry.split_once('/') else {
            let is_new = self.packages[index].features.insert(entry.to_owned());
            return if is_new { self.enable_implied(index, entry) } else { Ok(()) };
        };
        let is_weak = name.ends_with('?');
        if !is_weak {
            self.enable(index, name)?;
        }
        match self.packages[index].dependencies.get_mut(name.trim_end_matches('?')) {
            Some(&mut Dependency::Inlined(other)) => self.enable(other, feature)?,
            Some(Dependency::Imported { entry, .. }) => add_feature(entry, feature),
            None => {}
        }
        Ok(())
    }

    /// Turns on what `feature` stands for: the entries of its list, or else a dependency.
    fn enable_implied(&mut self, index: usize, feature: &str) -> Result<()> {
        let metadata = &self.packages[index].metadata;
        if let Some(implied) = metadata.features.get(feature).cloned() {
            for entry in &implied {
                self.enable(index, entry)?;
            }
            return Ok(());
        }
        let key = feature.strip_prefix("dep:").unwrap_or(feature);
        let declared = cargo::dependencies_of(metadata, DependencyKind::Normal);
        match declared.iter().find(|dependency| cargo::key_of(dependency) == key) {
            Some(dependency) => self.use_dependency(index, dependency),
            None => Ok(()),
        }
    }

    /// Goes over the features until they stop growing, because `name?/feature` takes effect only
    /// once something else has brought in `name`.
    fn settle_weak_features(&mut self) -> Result<()> {
        loop {
            let count_before = self.feature_count();
            for index in 0..self.packages.len() {
                for feature in self.packages[index].features.clone() {
                    self.enable_implied(index, &feature)?;
                }
            }
            if self.feature_count() == count_before {
                return Ok(());
            }
        }
    }

    fn feature_count(&self) -> usize {
        self.packages.iter().map(|package| package.features.len()).sum()
    }
}

/// Adds `feature` to those that a dependency's entry in a manifest asks for.
fn add_feature(entry: &mut Table, feature: &str) {
    let listed = entry.entry("features").or_insert(Value::Array(Vec::new()));
    if let Value::Array(features) = listed
        && !features.contains(&feature.into())
    {
        features.push(feature.into());
    }
}
