//! Writes the licence notices of the published crates in a bundle.
//!
//! Each crate is named with its licence, its source and its copyright lines. A short licence, such
//! as MIT or BSD, demands that its terms are copied too, and so they are, once for all the crates
//! that share them. A long one, such as Apache, would take a sixth of a small judge's limit, and is
//! only named.

use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::Package;
use crate::{files, text};

/// The longest licence whose terms are copied.
const MAX_TERMS_BYTES: usize = 2_500;
/// What the names of licence files start with, in upper case.
const LICENCE_FILES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];
/// How many lines at the top of a crate's root file are searched for a copyright.
const HEADER_LINES: usize = 5;
const LINE_WIDTH: usize = 96;

/// The terms of one licence, without its copyright lines and layout.
struct Terms {
    words: String,
    /// The crates that have them.
    crates: Vec<String>,
}

/// A comment with the notices of these packages. It is empty if there are none.
pub fn notices_of(packages: &[&Package]) -> String {
    let mut lines = Vec::new();
    let mut all_terms: Vec<Terms> = Vec::new();
    for package in packages {
        let licences = short_licences(package);
        lines.push(heading_of(package));
        lines.extend(copyrights_of(package, &licences).iter().map(|line| format!("  {line}")));
        for words in licences.iter().map(|licence| terms_in(licence)) {
            let name = package.name().to_owned();
            match all_terms.iter_mut().find(|terms| terms.words == words) {
                Some(terms) => terms.crates.push(name),
                None if words.is_empty() => {}
                None => all_terms.push(Terms { words, crates: vec![name] }),
            }
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    for terms in all_terms {
        lines.extend([String::new(), format!("The terms of {}:", terms.crates.join(", "))]);
        lines.extend(wrap(&terms.words));
    }
    let mut comment =
        "\n// This file has code from these crates, shortened to what it needs:\n".to_owned();
    for line in lines {
        comment += format!("// {}", text::visible(line)).trim_end();
        comment.push('\n');
    }
    comment
}

/// A line such as `either 1.15.0 (MIT OR Apache-2.0) https://github.com/rayon-rs/either`.
fn heading_of(package: &Package) -> String {
    let metadata = &package.metadata;
    let mut words = vec![metadata.name.to_string(), metadata.version.to_string()];
    words.extend(metadata.license.as_ref().map(|licence| format!("({licence})")));
    words.extend(metadata.repository.clone());
    words.join(" ")
}

/// The texts of a package's licence files that are short enough to copy, in the order of their
/// names. A package in a git repository may leave them to the root of its workspace.
fn short_licences(package: &Package) -> Vec<String> {
    let mut paths = Vec::from_iter(package.metadata.license_file().map(PathBuf::from));
    for folder in package.folder.ancestors() {
        paths.extend(licence_files_in(folder));
        // Cargo puts this file at the top of whatever it has unpacked or checked out.
        let lies_in_checkout = folder.ancestors().skip(1).any(|it| it.join(".cargo-ok").is_file());
        if !paths.is_empty() || !lies_in_checkout {
            break;
        }
    }
    paths.sort();
    paths.dedup();
    let texts = paths.iter().filter_map(|path| files::read_text(path).ok());
    texts.filter(|text| text.len() <= MAX_TERMS_BYTES).collect()
}

fn licence_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            found.push(entry.path());
        }
    }
    found
}

/// The copyright lines of a package's licences and of its root file, or else its authors.
fn copyrights_of(package: &Package, licences: &[String]) -> Vec<String> {
    let root_file = files::read_text(&package.library_root()).unwrap_or_default();
    let header = root_file.lines().take(HEADER_LINES);
    let mut found = Vec::new();
    for line in licences.iter().flat_map(|licence| licence.lines()).chain(header) {
        let line = line.trim_start_matches(['/', '*', '!']).trim().to_owned();
        if is_copyright(&line) && !found.contains(&line) {
            found.push(line);
        }
    }
    if found.is_empty() && !package.metadata.authors.is_empty() {
        found.push(format!("By {}", package.metadata.authors.join(", ")));
    }
    found
}

fn is_copyright(line: &str) -> bool {
    line.trim_start().starts_with("Copyright ")
}

fn terms_in(licence: &str) -> String {
    let lines = licence.lines().filter(|line| !is_copyright(line));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn wrap(words: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
