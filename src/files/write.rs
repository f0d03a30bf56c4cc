//! Writes a user's files whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::draft::draft;
use super::folders::walk;
use super::paths::folder_of;
use crate::{os, text};

/// The start of the error for a file that cannot be written.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", text::path(path))
}

/// Creates or empties a file of judge's own. A user's files go through [`replace`] or [`write_new`].
pub fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| cannot_write(path))
}

/// Copies the files below `from` to the same places below `to`.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in walk(from, usize::MAX) {
        let file = file?;
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(folder_of(&copy))?;
        fs::copy(&file, &copy).with_context(|| cannot_write(&copy))?;
    }
    Ok(())
}

/// Writes a file whole or not at all, in place of any that is there.
///
/// A link is written through, and so is a device or a pipe such as `/dev/stdout`.
pub fn replace(path: &Path, content: impl Read) -> Result<()> {
    try_to_replace(path, content).with_context(|| cannot_write(path))
}

fn try_to_replace(path: &Path, mut content: impl Read) -> io::Result<()> {
    let names_device = path.file_name().is_some_and(|name| !os::is_plain_name(name));
    if names_device || fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        io::copy(&mut content, &mut File::options().write(true).open(path)?)?;
        return Ok(());
    }
    try_to_replace_entry(&os::real_path(path).unwrap_or_else(|_| path.to_owned()), content)
}

/// Like [`replace`], but a link gives way to the new file, and what it led to stays as it is.
pub fn replace_entry(path: &Path, content: impl Read) -> Result<()> {
    try_to_replace_entry(path, content).with_context(|| cannot_write(path))
}

fn try_to_replace_entry(path: &Path, content: impl Read) -> io::Result<()> {
    let draft = draft(path, content)?;
    if let Ok(old) = fs::metadata(path) {
        draft.file.set_permissions(old.permissions())?;
    }
    draft.file.sync_data()?;
    draft.persist(path)
}

/// Writes a file whole or not at all, unless one is there already. Returns whether it wrote it.
pub fn write_new(path: &Path, content: impl Read) -> Result<bool> {
    try_to_write_new(path, content).with_context(|| cannot_write(path))
}

fn try_to_write_new(path: &Path, content: impl Read) -> io::Result<bool> {
    let draft = draft(path, content)?;
    draft.file.sync_data()?;
    match draft.persist_as_new(path) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
