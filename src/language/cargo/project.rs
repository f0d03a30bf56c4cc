//! The files of a Cargo project, as far as they can be found without asking Cargo.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{files, os};

pub const MANIFEST: &str = "Cargo.toml";
const LOCK_FILE: &str = "Cargo.lock";
/// The files that Cargo obeys, in any folder above what it builds.
const SETTINGS: [&str; 4] = [MANIFEST, LOCK_FILE, ".cargo/config.toml", ".cargo/config"];
/// The files of a package that give it a library or a build script merely by being there.
pub const DISCOVERED_FILES: [&str; 2] = ["src/lib.rs", "build.rs"];
/// Where in a package Cargo finds programs that the manifest does not list.
const PROGRAM_PLACES: [&str; 3] = ["src/main.rs", "src/bin", "examples"];

/// The Cargo project around a file.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    /// The file that it was found from.
    pub file: &'a Path,
    /// The nearest folder with a manifest.
    pub package_folder: &'a Path,
    /// The outermost folder with a manifest, which holds the workspace if there is one.
    pub root: &'a Path,
}

impl<'a> Project<'a> {
    /// The project around `file`, if any folder above it has a manifest.
    pub fn around(file: &'a Path) -> Option<Self> {
        let mut folders = file.ancestors().skip(1).filter(|folder| folder.join(MANIFEST).is_file());
        let package_folder = folders.next()?;
        // A workspace around the cache is not the project of a revision that was unpacked there.
        let outer = folders.take_while(|folder| !file.starts_with(folder.join(".judge")));
        Some(Self { file, package_folder, root: outer.last().unwrap_or(package_folder) })
    }

    /// The nearest manifest.
    pub fn manifest(&self) -> PathBuf {
        self.package_folder.join(MANIFEST)
    }

    /// The manifests and settings above the file. Lock files are left out, as Cargo writes them.
    pub fn users_settings(&self) -> Vec<PathBuf> {
        let mut settings = settings_above([self.file]);
        settings.retain(|file| !file.ends_with(LOCK_FILE));
        settings
    }

    /// Every Rust source, manifest and lock file below the root.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources: Vec<PathBuf> = files_of_package(self.root).collect();
        sources.retain(|path| {
            files::extension(path) == "rs" || SETTINGS.iter().any(|name| path.ends_with(name))
        });
        sources
    }

    /// Whether it is worth asking Cargo if the file is a program of the nearest package. It is if the
    /// file lies where Cargo looks for programs, or if the manifest holds its name.
    pub fn may_have_file_as_program(&self) -> bool {
        let manifest = files::read_text(&self.manifest()).unwrap_or_default();
        let real_file = os::real_path(self.file).unwrap_or_else(|_| self.file.to_owned());
        [self.file, &real_file].iter().any(|file| {
            PROGRAM_PLACES.iter().any(|place| file.starts_with(self.package_folder.join(place)))
                || manifest.contains(&*file.file_name().unwrap_or_default().to_string_lossy())
        })
    }
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    let is_build_output = entry.depth() > 0 && entry.file_name() == "target";
    files::is_worth_walking(entry) && !is_build_output
}

/// The manifests, lock files and settings in the folders above `files`.
pub fn settings_above<'a>(files: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
    places_of_settings(files).into_iter().filter(|file| file.is_file()).collect()
}

/// The paths at which Cargo looks for those.
pub fn places_of_settings<'a>(files: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
    let folders: BTreeSet<&Path> =
        files.into_iter().flat_map(|file| file.ancestors().skip(1)).collect();
    folders.into_iter().flat_map(|folder| SETTINGS.map(|name| folder.join(name))).collect()
}

/// The files below `folder`, apart from Cargo's output.
pub fn files_of_package(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(may_hold_sources).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}
