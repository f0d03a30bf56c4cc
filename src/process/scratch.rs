//! A launcher's temporary folders: one for its programs to run in, and one for its caller's files.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

const PRIVATE: u32 = 0o700;

pub struct Scratch {
    pub root: PathBuf,
    pub work: PathBuf,
}

impl Scratch {
    /// The supervisor removes it, since that outlives the harness however the harness ends.
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let root =
            builder.prefix("judge-").permissions(Permissions::from_mode(PRIVATE)).tempdir()?;
        let root = std::path::absolute(root.keep())?;
        Ok(Self { work: root.join("work"), root })
    }
}

/// Leaves an empty folder at `path`. Most programs write nothing, and looking costs far less than
/// making a new folder each time.
pub fn clean(path: &Path) -> io::Result<()> {
    let is_intact = fs::symlink_metadata(path)
        .is_ok_and(|found| found.is_dir() && found.permissions().mode() & 0o777 == PRIVATE);
    if is_intact && fs::read_dir(path)?.next().is_none() {
        return Ok(());
    }
    remove(path);
    fs::DirBuilder::new().mode(PRIVATE).create(path)
}

/// Removes whatever is at `path`, even folders that a program has made unreadable.
pub fn remove(path: &Path) {
    if fs::remove_dir_all(path).is_ok() || fs::remove_file(path).is_ok() {
        return;
    }
    let mut pending = vec![path.to_owned()];
    while let Some(folder) = pending.pop() {
        if fs::symlink_metadata(&folder).is_ok_and(|found| found.is_dir()) {
            _ = fs::set_permissions(&folder, Permissions::from_mode(PRIVATE));
            pending.extend(
                fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()),
            );
        }
    }
    _ = fs::remove_dir_all(path);
}
