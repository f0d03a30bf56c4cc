//! The files that one student has handed in, with those in zips, under the student's own names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache::Cache;
use crate::digest::Digest;
use crate::{files, formats};

const MAX_FILES: usize = 10_000;
/// A zip may hold a zip, up to this many in all.
const MAX_ZIP_DEPTH: usize = 3;
/// Editors and package managers fill these with sources that the student has not written.
const FOLDERS_OF_TOOLS: [&str; 4] = ["CMakeFiles", "node_modules", "obj", "site-packages"];
/// A virtual environment of Python has this file, whatever its folder is called.
const MARK_OF_ENVIRONMENT: &str = "pyvenv.cfg";
/// Of two different files with one name, the second is put in this folder.
const DUPLICATE_FOLDER: &str = "duplicate";

#[derive(Default)]
pub struct HandIn {
    pub files: BTreeMap<PathBuf, HandedFile>,
}

pub enum HandedFile {
    At(PathBuf),
    /// A file that cannot be used, with the reason as the rest of a sentence that starts with its name.
    Unusable(String),
    /// An archive or a folder that cannot be looked into, with the reason. It may hold any program.
    Closed(String),
}

impl HandIn {
    /// Adds what is in the folder or the zip at `path`, with `prefix` before each name.
    pub fn add_contents(&mut self, path: &Path, prefix: &Path, cache: &Cache) {
        if path.is_dir() {
            self.add_folder(path, prefix, 0, cache);
        } else {
            self.add_archive(path, &prefix.join(files::file_name(path)), prefix, 0, cache);
        }
    }

    /// Adds the file at `path` as `name`. A zip becomes a folder that is named like it.
    pub fn add_file(&mut self, path: &Path, name: &Path, cache: &Cache) {
        self.add_nested_file(path, name, 0, cache);
    }

    fn add_nested_file(&mut self, path: &Path, name: &Path, zip_depth: usize, cache: &Cache) {
        let file_name = files::file_name(name);
        if path.is_symlink() || !path.is_file() {
            // A link could lead to the answers, or to another student's work.
            let reason = "is a link or a device, and not a file".to_owned();
            self.insert(name, HandedFile::Unusable(reason));
        } else if let Some(stem) = formats::archive_stem(&file_name) {
            self.add_archive(path, name, &name.with_file_name(stem), zip_depth, cache);
        } else {
            self.insert(name, HandedFile::At(path.to_owned()));
        }
    }

    fn add_archive(
        &mut self,
        path: &Path,
        name: &Path,
        prefix: &Path,
        zip_depth: usize,
        cache: &Cache,
    ) {
        let reason = if !formats::is_zip(path) {
            "is no zip, so judge cannot open it; unpack it".to_owned()
        } else if zip_depth == MAX_ZIP_DEPTH {
            format!("lies inside {MAX_ZIP_DEPTH} other zips; unpack it")
        } else {
            match formats::unpack_whole(path, cache) {
                Ok(folder) => return self.add_folder(&folder, prefix, zip_depth + 1, cache),
                Err(error) => format!("cannot be unpacked: {}", error.root_cause()),
            }
        };
        self.insert(name, HandedFile::Closed(reason));
    }

    fn add_folder(&mut self, folder: &Path, prefix: &Path, zip_depth: usize, cache: &Cache) {
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(is_students_own) {
            let path = entry.as_ref().map_or_else(walkdir::Error::path, |it| Some(it.path()));
            let inside = path.and_then(|path| path.strip_prefix(folder).ok());
            let name = prefix.join(inside.unwrap_or(Path::new("")));
            if self.files.len() >= MAX_FILES {
                let reason = format!("and the files after it are past the limit of {MAX_FILES}");
                return self.insert(&name, HandedFile::Closed(reason));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.add_nested_file(entry.path(), &name, zip_depth, cache),
                Err(error) => {
                    let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                    self.insert(&name, HandedFile::Closed(format!("cannot be read: {cause}")));
                }
            }
        }
    }

    /// A teacher may have unpacked a zip beside itself, so a file that is there already is no news.
    fn insert(&mut self, name: &Path, file: HandedFile) {
        let mut name = name.to_owned();
        while let Some(earlier) = self.files.get(&name) {
            if earlier.digest().is_some() && earlier.digest() == file.digest() {
                return;
            }
            name = Path::new(DUPLICATE_FOLDER).join(name);
        }
        self.files.insert(name, file);
    }
}

impl HandedFile {
    /// The digest of its content, if that can be read.
    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::At(path) => Digest::of_file(path).ok(),
            Self::Unusable(_) | Self::Closed(_) => None,
        }
    }
}

fn is_students_own(entry: &DirEntry) -> bool {
    let is_of_tool = entry.file_type().is_dir()
        && (FOLDERS_OF_TOOLS.iter().any(|name| entry.file_name() == *name)
            || entry.path().join(MARK_OF_ENVIRONMENT).exists());
    files::is_worth_walking(entry) && !is_of_tool
}
