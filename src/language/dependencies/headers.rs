//! Works out where a C or C++ compiler has looked for files, which it does not tell.
//!
//! A file that appears in such a place could hide a header or a library that was used, or change what
//! `__has_include` says. The order of the search is left aside: every name is tried in every folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::inputs::{Inputs, is_system_file};
use crate::{files, os};

/// A linker takes a library with any of these extensions.
const LIBRARY_EXTENSIONS: [&str; 3] = ["a", "so", "dylib"];
/// The name by which a file was found has at most this many components.
const MAX_NAME_DEPTH: usize = 5;

/// The paths that bear on a build which has `read` some files, and whose command has `named` some
/// paths. The `words` of that command tell which libraries it asks for.
pub fn consulted(read: &[PathBuf], named: &BTreeSet<PathBuf>, words: &[String]) -> Inputs {
    let (folders, others): (Vec<PathBuf>, Vec<PathBuf>) =
        named.iter().cloned().partition(|path| path.is_dir());

    let mut names = library_names(words);
    for file in read {
        names.extend(possible_names(file));
    }
    let mut inputs = follow_directives([read, &others].concat(), &folders);
    let mut paths = BTreeSet::from_iter(inputs.consulted);
    for folder in &folders {
        paths.extend(names.iter().map(|name| place_of(name, folder)));
    }
    for file in others {
        paths.extend([file.with_added_extension("gch"), file]);
    }
    inputs.consulted = paths.into_iter().filter(|path| !path.is_dir()).collect();
    inputs
}

/// The places of all that the user's `unread` files ask for, directly or through one another.
fn follow_directives(mut unread: Vec<PathBuf>, folders: &[PathBuf]) -> Inputs {
    let mut inputs = Inputs::default();
    let mut seen = BTreeSet::new();
    while let Some(file) = unread.pop() {
        if !is_users_text(&file) || !seen.insert(os::real_path(&file).unwrap_or_default()) {
            continue;
        }
        let mut searched = vec![files::folder_of(&file)];
        searched.extend(folders.iter().map(PathBuf::as_path));
        // A header that a source asks for may be installed later.
        searched.extend(os::INSTALLED.all_headers.iter().map(PathBuf::as_path));

        let source = files::read_text(&file).unwrap_or_default();
        inputs.is_incomplete |= asks_about_computed_name(&source);
        for name in names_in_directives(&source) {
            for folder in &searched {
                // A precompiled header is used in place of the header beside it.
                inputs.consulted.push(place_of(Path::new(&format!("{name}.gch")), folder));
                inputs.consulted.push(place_of(Path::new(name), folder));
                unread.push(folder.join(name));
            }
        }
    }
    inputs
}

/// Whether `source` asks if there is a file whose name comes from a macro. If there is none, neither
/// the text nor the compiler tells where it was looked for.
fn asks_about_computed_name(source: &str) -> bool {
    let mut queries =
        ["__has_include", "__has_embed"].iter().flat_map(|query| source.split(query).skip(1));
    queries.any(|rest| {
        let argument = rest.trim_start_matches("_next").trim_start().strip_prefix('(');
        argument.is_some_and(|argument| !argument.trim_start().starts_with(['"', '<']))
    })
}

fn is_users_text(file: &Path) -> bool {
    let extension = files::extension(file);
    let is_binary = ["o", "gch"].iter().chain(&LIBRARY_EXTENSIONS).any(|it| *it == extension);
    // Devices and pipes have no size, and reading one may never end.
    let has_content = file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    !is_binary && !is_system_file(file) && has_content
}

/// The texts in quotes or angle brackets, on the lines of `source` that may ask for a file.
fn names_in_directives(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let may_define_names = asks_about_computed_name(source);
    for line in source.lines() {
        let is_directive = line.trim_start().starts_with('#');
        let asks_for_file = ["include", "embed"].iter().any(|word| line.contains(word));
        // The assembler's `.incbin` is often hidden in a macro with such a name.
        let is_for_assembler = ["incbin", "INCBIN", ".include"].iter().any(|it| line.contains(it));
        let may_name_file = asks_for_file || may_define_names;
        if (is_directive && may_name_file) || is_for_assembler || line.contains("__has_") {
            names.extend(line.split(['"', '<', '>', '\\']).skip(1));
        }
    }
    names.retain(|name| name.contains(char::is_alphanumeric) && name.trim() == *name);
    names
}

/// The names by which `file` may have been found, such as `b.h` and `a/b.h`.
fn possible_names(file: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = file.ancestors().skip(1).take(MAX_NAME_DEPTH);
    let names = folders.filter_map(|folder| file.strip_prefix(folder).ok());
    names.filter(|name| !name.starts_with("..") && name.is_relative()).map(Path::to_owned)
}

/// The files that the options `-lNAME` among `words` may stand for.
fn library_names(words: &[String]) -> BTreeSet<PathBuf> {
    let mut names = BTreeSet::new();
    for library in words.iter().filter_map(|word| word.strip_prefix("-l")) {
        names
            .extend(LIBRARY_EXTENSIONS.map(|extension| format!("lib{library}.{extension}").into()));
    }
    names
}

/// The path of `name` in `folder`, cut short after the first part that is no folder. So one missing
/// `bits` stands for the hundreds of headers that would be in it.
fn place_of(name: &Path, folder: &Path) -> PathBuf {
    let mut place = folder.to_owned();
    for component in name.components() {
        place.push(component);
        if !place.is_dir() {
            break;
        }
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_ask_for_a_file_is_seen() {
        let lines = [
            "#include <a/b.h>",
            "  # include_next \"a/b.h\" // Why.",
            "#if defined(X) && __has_include(<a/b.h>)",
            "    __has_include(\"a/b.h\")",
            "#embed \"a/b.h\" limit(1)",
            r#"asm(".incbin \"a/b.h\"\n");"#,
        ];
        for line in lines {
            assert!(names_in_directives(line).contains("a/b.h"), "{line}");
        }
        assert!(names_in_directives("#define IN \"input.txt\"\nvector<int> included;").is_empty());
    }
}
