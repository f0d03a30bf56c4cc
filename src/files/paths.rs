//! Paths, and the names in them.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use crate::{os, text};

/// The absolute path of something that exists, with links resolved.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    os::real_path(path).with_context(|| format!("cannot find {}", text::path(path)))
}

/// The one path of the folder entry that `path` names. If that entry is a link, it is not followed.
pub fn entry_path(path: &Path) -> PathBuf {
    let folder = folder_of(path);
    let folder = os::real_path(folder).unwrap_or_else(|_| folder.to_owned());
    folder.join(path.file_name().unwrap_or_default())
}

/// Where an absolute path starts in a `word` such as `-I/lib` or `-IC:\lib`, if it has a separator.
pub fn start_of_absolute_path(word: &str) -> Option<usize> {
    let separator = word.find(path::is_separator)?;
    let drive = separator.saturating_sub("C:".len());
    let has_drive = word.get(drive..).is_some_and(|rest| Path::new(rest).is_absolute());
    Some(if has_drive { drive } else { separator })
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

pub fn file_name(path: &Path) -> String {
    text::name(path.file_name().unwrap_or_default())
}

/// The file's name without its extension.
pub fn stem(path: &Path) -> String {
    text::name(path.file_stem().unwrap_or_default())
}

/// The file's extension in lower case. It is empty if there is none.
pub fn extension(path: &Path) -> String {
    text::name(path.extension().unwrap_or_default()).to_lowercase()
}

/// Whether both paths lead to the same plain file, by whatever links.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // The comparison opens both, which for a pipe would wait for a writer.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}
