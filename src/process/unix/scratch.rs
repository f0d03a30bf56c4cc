//! Makes, empties and removes temporary folders that only their owner can enter, and reuses their files.

use std::cell::Cell;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use crate::os::{self, FileIdentity};

const PERMISSION_BITS: u32 = 0o777;
const OWNER_ONLY: u32 = 0o700;
/// The clock that gives files their times moves on in steps that are shorter than this.
const TIMESTAMP_STEP: Duration = Duration::from_millis(30);

/// Makes a new temporary folder, and returns its full path. Removing it is up to the caller.
pub fn create() -> io::Result<PathBuf> {
    let permissions = Permissions::from_mode(OWNER_ONLY);
    let folder = tempfile::Builder::new().prefix("judge-").permissions(permissions).tempdir()?;
    path::absolute(folder.keep())
}

/// A folder that is emptied before each program. Once it has stayed empty for a while, its times show
/// whether a program has touched it, and asking for those costs far less than listing it.
pub struct WorkFolder {
    pub path: PathBuf,
    emptiness: Cell<Emptiness>,
}

#[derive(Clone, Copy)]
enum Emptiness {
    Unknown,
    /// It has been empty with this identity since then. A change may yet leave its times as they are.
    Seen(FileIdentity, Instant),
    /// It is empty for as long as it has this identity.
    Proven(FileIdentity),
}

impl WorkFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, emptiness: Cell::new(Emptiness::Unknown) }
    }

    pub fn clean(&self) -> io::Result<()> {
        let now = Instant::now();
        if let Emptiness::Proven(known) = self.emptiness.get()
            && os::file_identity(&self.path) == Some(known)
        {
            return Ok(());
        }
        clean(&self.path)?;
        self.emptiness.set(match (self.emptiness.get(), os::file_identity(&self.path)) {
            (Emptiness::Seen(known, since), Some(identity)) if identity == known => {
                let is_old = now - since > TIMESTAMP_STEP && has_fine_times(&self.path);
                if is_old { Emptiness::Proven(known) } else { Emptiness::Seen(known, since) }
            }
            (_, Some(identity)) => Emptiness::Seen(identity, Instant::now()),
            (_, None) => Emptiness::Unknown,
        });
        Ok(())
    }
}

/// Some file systems keep only whole seconds.
fn has_fine_times(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.ctime_nsec() != 0)
}

/// Leaves an empty folder at `path`. Most programs write nothing, and looking costs far less than
/// making a new folder each time.
pub fn clean(path: &Path) -> io::Result<()> {
    if is_private_folder(path) && fs::read_dir(path)?.next().is_none() {
        return Ok(());
    }
    remove(path);
    DirBuilder::new().mode(OWNER_ONLY).create(path)
}

/// Whether `path` is a folder, not a link to one, with the permissions that [`clean`] gives.
fn is_private_folder(path: &Path) -> bool {
    let Ok(metadata) = fs::symlink_metadata(path) else { return false };
    metadata.is_dir() && metadata.permissions().mode() & PERMISSION_BITS == OWNER_ONLY
}

/// Opens the file at `path` for writing, unless a program has put something else there or has given
/// the file a second name.
pub fn reopen(path: &Path) -> Option<File> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file = File::options().read(true).write(true).custom_flags(flags).open(path).ok()?;
    let metadata = file.metadata().ok()?;
    (metadata.is_file() && metadata.nlink() == 1).then_some(file)
}

/// Removes whatever is at `path`, even folders that a program has made unreadable.
pub fn remove(path: &Path) {
    if fs::remove_dir_all(path).is_ok() || fs::remove_file(path).is_ok() {
        return;
    }
    restore_permissions(path);
    _ = fs::remove_dir_all(path);
}

/// Gives the owner full access to every folder from `root` down, without following links.
fn restore_permissions(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        if !fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_dir()) {
            continue;
        }
        _ = fs::set_permissions(&path, Permissions::from_mode(OWNER_ONLY));
        if let Ok(entries) = fs::read_dir(&path) {
            pending.extend(entries.flatten().map(|entry| entry.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_has_long_been_empty_is_still_emptied() {
        let root = tempfile::tempdir().unwrap();
        let folder = WorkFolder::new(root.path().join("work"));
        for _ in 0..2 {
            folder.clean().unwrap();
            std::thread::sleep(2 * TIMESTAMP_STEP);
            folder.clean().unwrap();
            fs::write(folder.path.join("left"), "").unwrap();
            folder.clean().unwrap();
            assert!(!folder.path.join("left").exists());
        }
    }
}
