//! Guesses, without a compiler, which files near a source it uses.
//!
//! This is how imports of interpreted languages are noticed, what a sandbox lets a compiler read,
//! and what is watched after a compile error. Too many files only cost a needless rerun.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::language::Language;
use crate::files;

const IMPORT_WORDS: [&str; 7] = ["import", "from", "include", "require", "mod", "path", "source"];
/// Files that stand for their folder.
const PACKAGE_STEMS: [&str; 3] = ["__init__", "mod", "index"];
const MAX_DEPTH: usize = 6;
const MAX_FILES: usize = 2000;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric() && next != '_').filter(|word| !word.is_empty())
}

/// The files of `language`, other than `main`, that it mentions, directly or through others.
pub fn of(main: &Path, language: &Language) -> Vec<PathBuf> {
    let mut found = BTreeSet::new();
    let mut pending = vec![main.to_owned()];
    while let Some(file) = pending.pop().filter(|_| found.len() < MAX_FILES) {
        let source = files::read_text(&file).unwrap_or_default();
        let folder = files::folder_of(&file);
        let is_import = |line: &&str| {
            words(line).any(|word| {
                IMPORT_WORDS.iter().any(|known| word == *known || word.starts_with("include_"))
            })
        };
        // An import may go on over several lines, in brackets or after a backslash.
        let (mut imports, mut is_open) = (Vec::new(), false);
        for line in source.lines().filter(|line| !line.contains("#include <")) {
            if is_open || is_import(&line) {
                let code = line.split(" #").next().unwrap_or(line);
                is_open = code.trim_end().ends_with(['(', '{', ',', '\\']);
                imports.push(line);
            }
        }
        let mut mentioned: HashSet<&str> = imports.iter().copied().flat_map(words).collect();
        if language.named_by_class {
            mentioned.extend(words(&source).filter(|word| word.starts_with(char::is_uppercase)));
        }
        let quoted = imports.iter().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let with_extensions = |path: PathBuf| {
            language
                .extensions
                .iter()
                .map(|extension| path.with_extension(extension))
                .chain([path.clone()])
                .collect::<Vec<_>>()
        };
        let mut near: Vec<PathBuf> =
            quoted.flat_map(|path| with_extensions(folder.join(path))).collect();
        if !mentioned.is_empty() {
            for base in [folder, files::folder_of(main), &file.with_extension("")] {
                named_below(base, &mentioned, 0, &mut near);
            }
        }
        for path in
            near.into_iter().filter(|path| language.reads(path) && path.is_file() && path != main)
        {
            // A link that looks like a source could lead a confined compiler anywhere.
            let real = path.canonicalize().ok().filter(|real| language.reads(real));
            if let Some(real) = real.filter(|real| real != main && found.insert(real.clone())) {
                pending.push(real);
            }
        }
    }
    found.into_iter().collect()
}

/// Whether any of `files` finds modules while it runs, so that no list of them can be complete.
pub fn are_unknowable<'a>(mut files: impl Iterator<Item = &'a PathBuf>) -> bool {
    let finds_modules = |text: String| {
        ["sys.path", "importlib", "__import__"].iter().any(|sign| text.contains(sign))
    };
    files.any(|file| {
        files::extension(file) == "py" && files::read_text(file).is_ok_and(finds_modules)
    })
}

fn named_below(folder: &Path, mentioned: &HashSet<&str>, depth: usize, found: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    {
        let stem = files::stem(&entry);
        if mentioned.contains(stem.as_str()) && depth < MAX_DEPTH && entry.is_dir() {
            named_below(&entry, mentioned, depth + 1, found);
        } else if mentioned.contains(stem.as_str())
            || (depth > 0 && PACKAGE_STEMS.contains(&stem.as_str()))
        {
            found.push(entry);
        }
    }
}
