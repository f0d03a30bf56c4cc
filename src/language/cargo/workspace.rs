//! What Cargo says of a workspace's packages, and of what it has built.

use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Dependency, Metadata, Package, Target, TargetKind};

use crate::{files, os};

/// The arguments that make Cargo print what [`Workspace::parse`] reads. With `--no-deps` it resolves
/// nothing, so it neither uses the network nor writes `Cargo.lock`.
pub const METADATA_ARGS: [&str; 3] = ["metadata", "--no-deps", "--format-version=1"];

/// The arguments that make it list every dependency too, which it fetches if it has to.
pub const RESOLVING_ARGS: [&str; 2] = ["metadata", "--format-version=1"];

/// A workspace's own packages, and perhaps their dependencies. A package that is in no workspace
/// counts as one.
pub struct Workspace(Metadata);

impl Workspace {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).map(Self).context("cannot read Cargo's metadata")
    }

    /// The folder of the workspace's own manifest and lock file.
    pub fn root(&self) -> &Path {
        self.0.workspace_root.as_std_path()
    }

    /// The package that `manifest` describes. There is none if it only lists a workspace's members.
    pub fn package(&self, manifest: &Path) -> Option<&Package> {
        let mut packages = self.0.packages.iter();
        packages.find(|package| files::is_same_file(package.manifest_path.as_std_path(), manifest))
    }

    pub fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.0.packages.iter().map(|package| package.manifest_path.as_std_path())
    }

    /// The package that Cargo has chosen for a dependency which `manifest` declares. There is none
    /// unless it was asked to resolve dependencies, and found that one to be in use.
    pub fn chosen_for(&self, manifest: &Path, declared: &Dependency) -> Option<&Package> {
        let exact = self.0.packages.iter().find(|package| package.manifest_path == manifest);
        let user = exact.or_else(|| self.package(manifest))?;
        let node = self.0.resolve.as_ref()?.nodes.iter().find(|node| node.id == user.id)?;
        for edge in &node.deps {
            let package = &self.0[&edge.pkg];
            let crate_name = match &declared.rename {
                Some(name) => name.replace('-', "_"),
                None => library_name_of(package),
            };
            if *package.name == declared.name && edge.name == crate_name {
                return Some(package);
            }
        }
        None
    }

    /// The program, of any package, that starts at `real_source`. That path has no links in it.
    pub fn program(&self, real_source: &Path) -> Option<ProgramTarget<'_>> {
        self.0.packages.iter().find_map(|package| ProgramTarget::find(package, real_source))
    }
}

/// A binary or an example of a package.
pub struct ProgramTarget<'a> {
    package: &'a Package,
    target: &'a Target,
}

impl<'a> ProgramTarget<'a> {
    /// The program of `package` that starts at `real_source`. That path has no links in it.
    pub fn find(package: &'a Package, real_source: &Path) -> Option<Self> {
        let target = package.targets.iter().find(|target| {
            matches!(target.kind[..], [TargetKind::Bin | TargetKind::Example])
                && os::real_path(target.src_path.as_std_path())
                    .is_ok_and(|path| path == real_source)
        })?;
        Some(Self { package, target })
    }

    pub fn manifest(&self) -> &Path {
        self.package.manifest_path.as_std_path()
    }

    /// Whether it is an example, and so may use the package's dev-dependencies.
    pub fn is_example(&self) -> bool {
        self.target.is_example()
    }

    /// The features that it cannot be built without.
    pub fn required_features(&self) -> &[String] {
        &self.target.required_features
    }

    /// The arguments that make `cargo build` build just this program.
    pub fn build_args(&self) -> [String; 2] {
        let kind = if self.is_example() { "example" } else { "bin" };
        [
            format!("--{kind}={}", self.target.name),
            format!("--features={}", self.required_features().join(",")),
        ]
    }
}

/// The library of `package`, whatever its crate type.
pub fn library_of(package: &Package) -> Option<&Target> {
    use TargetKind::{Bench, Bin, CustomBuild, Example, Test};
    let mut targets = package.targets.iter();
    targets.find(|target| !matches!(target.kind[..], [Bin | Example | Test | Bench | CustomBuild]))
}

/// What code calls the library of `package`, unless a manifest renames it.
pub fn library_name_of(package: &Package) -> String {
    library_of(package).map_or(&*package.name, |library| &library.name).replace('-', "_")
}

/// What Cargo reports of a build, with `--message-format=json`.
pub struct BuildMessages(Vec<Artifact>);

impl BuildMessages {
    pub fn parse(messages: &[u8]) -> Self {
        let lines = messages.split(|&byte| byte == b'\n');
        Self(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    pub fn last_executable(&self) -> Option<&Path> {
        self.0.iter().rev().find_map(|artifact| Some(artifact.executable.as_ref()?.as_std_path()))
    }

    /// The name of each package that was built, and its folder if it is one of the user's own.
    pub fn packages(&self) -> impl Iterator<Item = (&str, Option<&Path>)> {
        self.0.iter().map(|it| (package_name(it), is_local(it).then(|| package_folder(it))))
    }

    /// The folders of the user's own packages that were built.
    pub fn local_packages(&self) -> impl Iterator<Item = &Path> {
        self.local_artifacts().map(package_folder)
    }

    /// Those of them with a build script or a procedural macro, which may read anything in a build.
    pub fn local_packages_that_run(&self) -> impl Iterator<Item = &Path> {
        let running = self
            .local_artifacts()
            .filter(|it| it.target.is_custom_build() || it.target.is_proc_macro());
        running.map(package_folder)
    }

    fn local_artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.0.iter().filter(|artifact| is_local(artifact))
    }
}

fn is_local(artifact: &Artifact) -> bool {
    artifact.package_id.repr.contains("path+file:")
}

/// An id is `URL#NAME@VERSION`, or `URL#VERSION` if the URL's path ends in the name. Before Cargo 1.77
/// it was `NAME VERSION (URL)`.
fn package_name(artifact: &Artifact) -> &str {
    let id = &artifact.package_id.repr;
    if let Some((name, _)) = id.split_once(' ') {
        return name;
    }
    let (url, fragment) = id.rsplit_once('#').unwrap_or((id, ""));
    match fragment.split_once('@') {
        Some((name, _version)) => name,
        None => url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or(url),
    }
}

fn package_folder(artifact: &Artifact) -> &Path {
    files::folder_of(artifact.manifest_path.as_std_path())
}
