//! Finds the local file that an `#include` means. System headers are left to the online judge.

use std::path::{Path, PathBuf};

use super::include::Include;
use super::libraries::is_atcoder_library;
use crate::files;
use crate::language::{BuildOptions, Language};
use crate::os::INSTALLED;

/// The compiler's flags that add a folder to its search for headers.
const SEARCH_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
/// The environment variables that do the same.
const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// Where the headers of one solution are looked for.
pub struct HeaderSearch<'a> {
    language: &'a Language,
    solution_folder: &'a Path,
    /// The folders that the user has added to the compiler's search.
    added_folders: Vec<PathBuf>,
    /// The folders that the compiler searches wherever it runs.
    absolute_folders: Vec<PathBuf>,
}

impl<'a> HeaderSearch<'a> {
    pub fn new(solution: &'a Path, language: &'a Language, options: &BuildOptions) -> Self {
        let solution_folder = files::folder_of(solution);
        let flags = language.all_flags(options);
        let mut folders = folders_in_flags(flags.0.iter().chain(&language.compile.0));
        for list in SEARCH_VARIABLES.iter().filter_map(std::env::var_os) {
            folders.extend(std::env::split_paths(&list));
        }
        folders.retain(|folder| folder != Path::new(".") && !is_system_folder(folder));
        let added_folders = folders.iter().map(|folder| solution_folder.join(folder)).collect();
        folders.retain(|folder| folder.is_absolute());
        folders.extend_from_slice(&INSTALLED.all_headers);
        Self { language, solution_folder, added_folders, absolute_folders: folders }
    }

    /// Whether the compiler finds the header `name` even for a source in an empty folder.
    pub fn is_found_anywhere(&self, name: &str) -> bool {
        self.absolute_folders.iter().any(|folder| folder.join(name).is_file())
    }

    /// The local file that an `#include` in the file `includer` means, if there is one.
    ///
    /// A quoted name is first looked for beside `includer`. Then, unless the system has a header of
    /// that name, come the added folders and the solution's folder. The AtCoder Library counts as
    /// local even where it is installed among the system's headers.
    pub fn find(&self, include: &Include, includer: &Path) -> Option<PathBuf> {
        let name = include.name;
        let mut folders = Vec::new();
        if include.is_quoted {
            folders.push(files::folder_of(includer));
        }
        if is_atcoder_library(name) || !is_system_header(name) {
            folders.extend(self.added_folders.iter().map(PathBuf::as_path));
            // The compiler tries the solution's folder only after the system's, and a file there
            // with a bare name such as `queue` is likely to be a compiled program.
            if name.contains('/') || self.language.reads(Path::new(name)) {
                folders.push(self.solution_folder);
            }
        }
        if is_atcoder_library(name) {
            folders.extend(INSTALLED.all_headers.iter().map(PathBuf::as_path));
        }
        folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

fn is_system_header(name: &str) -> bool {
    name.starts_with("bits/") || INSTALLED.system_headers.iter().any(|it| it.join(name).is_file())
}

fn is_system_folder(folder: &Path) -> bool {
    INSTALLED.system_headers.iter().any(|system| folder.starts_with(system))
}

/// The folders that the words of a command add to the search, as `-Ifolder` or as `-I folder`.
fn folders_in_flags<'a>(mut words: impl Iterator<Item = &'a String>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    while let Some(word) = words.next() {
        match SEARCH_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => folders.extend(words.next().map(PathBuf::from)),
            Some(folder) => folders.push(PathBuf::from(folder)),
            None => {}
        }
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_follows_its_flag_with_or_without_a_space() {
        let cases: [(&str, &[&str]); _] = [
            ("g++ -O2 a.cpp", &[]),
            ("-Ilib -I ../acl", &["lib", "../acl"]),
            ("-isystem a -iquoteb -idirafter c", &["a", "b", "c"]),
            ("-O2 -I", &[]),
        ];
        for (command, expected) in cases {
            let words: Vec<String> = command.split(' ').map(String::from).collect();
            let expected: Vec<PathBuf> = expected.iter().map(PathBuf::from).collect();
            assert_eq!(folders_in_flags(words.iter()), expected, "{command}");
        }
    }
}
