//! Lists and walks folders, without the litter that tools leave in them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow};
use walkdir::{DirEntry, WalkDir};

use super::paths::file_name;
use super::read::cannot_read;
use crate::text;

/// Whether this is the name of something that an editor, archiver or version control leaves behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with('~')
        // WSL makes such a file of the mark that Windows puts on each downloaded one.
        || name.ends_with(":Zone.Identifier")
        || ["__MACOSX", "__pycache__"].contains(&name)
}

/// The entries of a folder in natural order, without litter.
///
/// Every error is hidden, so a folder that is missing or cannot be read has no entries. Where that
/// must not go unnoticed, use [`entries_below`].
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let mut named = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = text::name(entry.file_name());
        if !is_litter(&name) {
            named.push((name, entry.path()));
        }
    }
    named.sort_by(|(first, _), (second, _)| natord::compare(first, second));
    named.into_iter().map(|(_, path)| path).collect()
}

/// The entry of `folder` that has this name, in any letter case. Unless the name is exact, this
/// reads the whole folder.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let mut entries = fs::read_dir(folder).ok()?.flatten();
    let entry = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?;
    Some(entry.path())
}

/// Anything in a folder but another folder.
pub struct Entry {
    pub path: PathBuf,
    pub kind: EntryKind,
}

pub enum EntryKind {
    File,
    /// A pipe, a socket or a device. Opening one may wait for ever.
    Special,
    /// A link that leads nowhere, or a folder that cannot be listed.
    Unreadable(io::Error),
}

/// The entries below `folder`, down to `depth` levels, without litter. Links are followed, except
/// for those that lead back to a folder around them.
pub fn entries_below(folder: &Path, depth: usize) -> impl Iterator<Item = Entry> + use<> {
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter();
    entries.filter_entry(is_worth_walking).filter_map(classify)
}

fn classify(found: Result<DirEntry, walkdir::Error>) -> Option<Entry> {
    match found {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => {
            let is_file = entry.file_type().is_file();
            let kind = if is_file { EntryKind::File } else { EntryKind::Special };
            Some(Entry { path: entry.into_path(), kind })
        }
        Err(error) => {
            let path = error.path().map(Path::to_owned).unwrap_or_default();
            // Emacs marks a file that is being edited with a hidden link that leads nowhere.
            if error.depth() > 0 && is_litter(&file_name(&path)) {
                return None;
            }
            // The only error that is not the system's is a circle of folders.
            Some(Entry { path, kind: EntryKind::Unreadable(error.into_io_error()?) })
        }
    }
}

/// The plain files among the [`entries_below`] a folder.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    entries_below(folder, depth).filter_map(|Entry { path, kind }| match kind {
        EntryKind::File => Some(Ok(path)),
        EntryKind::Special => None,
        EntryKind::Unreadable(cause) => Some(Err(anyhow!("{}: {cause}", cannot_read(&path)))),
    })
}

/// Whether a walk should take in this entry. The folder that it starts from may have any name.
pub fn is_worth_walking(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
}
