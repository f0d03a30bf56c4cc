//! The library that a verified source belongs to, and what that adds to the source's build.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::files;
use crate::model::Source;

/// The top folder of a library has one of these.
const ROOT_MARKS: [&str; 3] = [".verify-helper", ".competitive-verifier", ".git"];
/// Where a library may keep the settings of its own verification tool.
const SETTINGS_FILES: [&str; 3] =
    [".verify-helper/config.toml", ".competitive-verifier/config.toml", "config.toml"];

pub struct Library {
    /// Its own tool is run from here, and has compilers look for files here.
    root: PathBuf,
    /// The flags with which its own tool compiles C++.
    cpp_flags: Vec<String>,
}

impl Library {
    /// The top folder of the library around `source`, or else the `current_folder`.
    pub fn root_around<'a>(source: &'a Path, current_folder: &'a Path) -> &'a Path {
        let is_root = |folder: &&Path| ROOT_MARKS.iter().any(|mark| folder.join(mark).exists());
        source.ancestors().skip(1).find(is_root).unwrap_or(current_folder)
    }

    pub fn at(root: &Path) -> Self {
        let mut settings = SETTINGS_FILES.iter().map(|name| root.join(name));
        let cpp_flags = settings.find_map(|path| read_cpp_flags(&path)).unwrap_or_default();
        Self { root: root.to_owned(), cpp_flags }
    }

    /// Lets `source` find the library's files. Of the library's flags, it gets those that decide what
    /// the code means: the standard, the folders of headers, and the defined names.
    pub fn configure(&self, source: &mut Source) {
        source.library_folders.push(self.root.clone());
        let mut flags = self.cpp_flags.iter();
        while let Some(flag) = flags.next() {
            if let Some(standard) = flag.trim_start_matches('-').strip_prefix("std=") {
                source.cpp_standard = Some(standard.to_owned());
            } else if let Some(folder) = value_of("-I", flag, &mut flags) {
                source.library_folders.extend(files::resolve(&self.root.join(folder)));
            } else if let Some(name) = value_of("-D", flag, &mut flags) {
                source.defines.push(name.to_owned());
            }
        }
    }

    /// The file or folder that a source in `folder` means by `written`.
    pub fn resolve(&self, written: &str, folder: &Path) -> PathBuf {
        let from_root = self.root.join(written.trim_start_matches('/'));
        let is_relative = written.starts_with("./") || written.starts_with("../");
        if !is_relative && from_root.exists() { from_root } else { folder.join(written) }
    }
}

/// The value of `option`, if `flag` is that option. It is joined to the flag, or is the next word.
fn value_of<'a>(
    option: &str,
    flag: &'a str,
    later_words: &mut impl Iterator<Item = &'a String>,
) -> Option<&'a str> {
    match flag.strip_prefix(option)?.trim() {
        "" => later_words.next().map(String::as_str),
        joined => Some(joined),
    }
}

/// The flags of the first of the C++ environments in the settings at `path`.
fn read_cpp_flags(path: &Path) -> Option<Vec<String>> {
    let settings: toml::Value = files::read_toml(path).ok()?;
    let environment = settings.get("languages")?.get("cpp")?.get("environments")?.get(0)?;
    Vec::deserialize(environment.get("CXXFLAGS")?.clone()).ok()
}
