//! What a program is made from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::constants::Constants;
use super::graders::Graders;
use crate::text;

/// Where a program comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A source file, an executable, or a folder of sources. The path is absolute.
    Path(PathBuf),
    /// A command line, to be run as it is.
    Command(Vec<OsString>),
}

/// A program before it is built, with all that bears on how it is built.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub origin: Origin,
    /// The language's name, if the file's extension is not to decide.
    pub language: Option<String>,
    /// A language to use in place of the extension's, if it is installed and reads the same files.
    pub preferred_language: Option<&'static str>,
    /// The file or class to start from, where a folder has several.
    pub entry: Option<String>,
    /// Folders of files that are built with it. Each key is a language's code, or `default`.
    pub includes: BTreeMap<String, PathBuf>,
    pub graders: Graders,
    /// Names that are defined for its compiler, such as `EVAL`.
    pub defines: Vec<String>,
    /// Whether it is taken for outputs if it is no program.
    pub may_be_outputs: bool,
    /// Files that it may use, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
    /// If this is set, it and those of its resources that lie below this folder keep their paths from
    /// there when they are built. Otherwise they are all put side by side.
    pub resource_root: Option<PathBuf>,
    /// Those of its resources that are sources, and are compiled together with it.
    pub companions: Vec<PathBuf>,
    /// Files and folders of which it expects copies in the folder where it runs.
    pub data_files: Vec<PathBuf>,
    /// The version of C++ that it is written in, as `-std=` names it.
    pub cpp_standard: Option<String>,
    pub constants: Constants,
    /// Whether it sees only its own files, and not what lies beside them.
    pub isolated: bool,
    /// Folders in which it finds headers or modules, besides those that its language's settings name.
    pub library_folders: Vec<PathBuf>,
    /// If this is set, it finds libraries only in these folders and archives, whatever variables
    /// such as `PYTHONPATH` and its compiler's flags say.
    pub only_libraries: Option<Vec<PathBuf>>,
    /// This is set for a source that lies in a copy of the user's tree, such as an old revision.
    pub tree_copy: Option<TreeCopy>,
    /// Arguments that the program always gets.
    pub args: Vec<String>,
}

/// A copy of a folder tree. Compiler flags that name the original are made to name the copy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TreeCopy {
    pub original: PathBuf,
    pub copy: PathBuf,
}

impl Source {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            language: None,
            preferred_language: None,
            entry: None,
            includes: BTreeMap::new(),
            graders: Graders::default(),
            defines: Vec::new(),
            may_be_outputs: false,
            resources: Vec::new(),
            resource_root: None,
            companions: Vec::new(),
            data_files: Vec::new(),
            cpp_standard: None,
            constants: Constants::default(),
            isolated: false,
            library_folders: Vec::new(),
            only_libraries: None,
            tree_copy: None,
            args: Vec::new(),
        }
    }

    /// Its file or folder. A command has none.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Path(path) => Some(path),
            Origin::Command(_) => None,
        }
    }

    /// Whether it can use the other files of the folder in which it starts.
    pub fn sees_its_folder(&self) -> bool {
        !self.isolated || self.path().is_some_and(Path::is_dir)
    }

    /// Its name in a message.
    pub fn label(&self) -> String {
        match &self.origin {
            Origin::Path(path) => text::path(path),
            Origin::Command(words) => text::command_line(words),
        }
    }
}
