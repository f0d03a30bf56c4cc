//! What a build or a run depends on.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::files;
use crate::os::INSTALLED;

/// A folder with more entries than this is not worth following.
const MAX_TREE_ENTRIES: usize = 2000;

/// The files and variables that a compiler or a runtime has used, or may have.
#[derive(Default)]
pub struct Inputs {
    /// The files that are known to be part of the program.
    pub read: Vec<PathBuf>,
    /// The other paths that matter: files that may have been read, and places that were searched in
    /// vain. A folder stands for the names in it.
    pub consulted: Vec<PathBuf>,
    /// The names of environment variables.
    pub variables: Vec<String>,
    /// Whether there may be more, so that no earlier result can be trusted.
    pub is_incomplete: bool,
}

impl Inputs {
    pub fn of_files(read: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { read: read.into_iter().collect(), ..Self::default() }
    }

    pub fn add(&mut self, other: Self) {
        self.read.extend(other.read);
        self.consulted.extend(other.consulted);
        self.variables.extend(other.variables);
        self.is_incomplete |= other.is_incomplete;
    }

    /// Adds whatever is at `path`, and everything below it if it is a folder.
    pub fn add_tree(&mut self, path: &Path) {
        let walk = WalkDir::new(path).follow_links(true).into_iter();
        let entries = walk.filter_entry(files::is_worth_walking).flatten();
        let tree: Vec<PathBuf> = entries.take(MAX_TREE_ENTRIES).map(DirEntry::into_path).collect();
        if tree.len() == MAX_TREE_ENTRIES {
            self.is_incomplete = true;
        } else {
            self.consulted.push(path.to_owned());
            self.consulted.extend(tree);
        }
    }
}

/// Whether `path` is among the system's headers and libraries.
pub fn is_system_file(path: &Path) -> bool {
    INSTALLED.folders.iter().any(|folder| path.starts_with(folder))
}
