//! Finds the paths that a command line names. It knows no compiler's options, so any part of a word
//! may be a path, and most of those that it finds have nothing at them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;

/// The options of more than one letter that a path may follow without a space.
const JOINED_OPTIONS: [&str; 5] = ["-isystem", "-iquote", "-idirafter", "-include", "-imacros"];

/// The words of a command, with those of each `@file` added. The command runs in `folder`.
pub fn with_response_files(mut words: Vec<String>, folder: &Path) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut index = 0;
    while let Some(word) = words.get(index) {
        if let Some((_, name)) = word.split_once('@')
            && let file = folder.join(name)
            && file.is_file()
            && seen.insert(file.clone())
            && let Ok(text) = files::read_text(&file)
        {
            words.extend(shlex::split(&text).unwrap_or_default());
        }
        index += 1;
    }
    words
}

/// The paths that the arguments of a command may name. The command runs in `folder`.
pub fn named_paths(words: &[String], folder: &Path) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    let mut previous = "";
    for word in words {
        let is_subcommand = !previous.starts_with('-') && word.chars().all(char::is_alphabetic);
        if !is_subcommand {
            paths
                .extend(names_in(word).iter().map(|name| folder.join(name).components().collect()));
        }
        previous = word;
    }
    paths
}

/// The parts of `word` that may be paths, as in `-Wl,-T,link.ld` or `--extern=a=liba.rlib`.
fn names_in(word: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    // A colon parts the entries of a list, but also follows a drive's letter.
    for part in word.split([',', '=', ':']).chain(word.split([',', '=', ';'])).chain([word]) {
        let mut name = part.trim_start_matches('@');
        if part.starts_with('-') {
            let after_option = JOINED_OPTIONS.iter().find_map(|option| part.strip_prefix(option));
            name = after_option.or(part.get(2..)).unwrap_or_default();
        }
        // In a class path, `lib/*` stands for the archives in `lib`.
        names.insert(name.trim_end_matches('*'));
    }
    // A number is a level or a version, even if a folder of problems has the same name.
    names.retain(|name| !name.chars().all(|character| character.is_ascii_digit()));
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_wherever_an_option_may_hold_one() {
        let cases = [
            ("lib/v.c", "lib/v.c"),
            ("-I lib", "lib"),
            ("-I../acl", "../acl"),
            ("-isystemlib", "lib"),
            ("-Wl,-T,link.ld", "link.ld"),
            ("--extern a=liba.rlib", "liba.rlib"),
            ("-cp a.jar:lib/*", "lib"),
            ("@flags", "flags"),
            ("a=b.o", "a=b.o"),
        ];
        for (command, expected) in cases {
            let words: Vec<String> = command.split(' ').map(String::from).collect();
            assert!(named_paths(&words, Path::new("")).contains(Path::new(expected)), "{command}");
        }
        assert!(named_paths(&["build".to_owned()], Path::new("")).is_empty());
    }
}
