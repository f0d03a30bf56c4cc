//! A draft is a hidden file that is written beside its place, and renamed once it is whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use tempfile::{PathPersistError, TempPath};

use super::paths::folder_of;
use crate::os;
use crate::sync::lock;

/// On Windows, a virus scanner or a program that syncs folders may hold a file open for a moment.
const RENAME_ATTEMPTS: usize = 20;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// Every draft that exists, so that an interruption can remove them. Dropping an entry removes its file.
static DRAFTS: Mutex<BTreeMap<PathBuf, TempPath>> = Mutex::new(BTreeMap::new());

/// A draft that is dropped before it has been put in its place is removed.
pub struct Draft {
    pub file: File,
    path: PathBuf,
}

/// Writes `content` to a draft beside `path`.
pub fn draft(path: &Path, mut content: impl Read) -> io::Result<Draft> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut draft = Draft::empty_in(folder)?;
    io::copy(&mut content, &mut draft.file)?;
    Ok(draft)
}

/// Removes every draft, for a process that is about to die. Any thread that goes on to make or to
/// rename one waits for that death.
pub fn remove_drafts_for_good() {
    let mut drafts = lock(&DRAFTS);
    drafts.clear();
    std::mem::forget(drafts);
}

impl Draft {
    fn empty_in(folder: &Path) -> io::Result<Self> {
        // The lock comes first, so that an interruption never misses a file that has been made.
        let mut drafts = lock(&DRAFTS);
        let made = os::ordinary_file_builder().prefix(".judge-draft-").tempfile_in(folder)?;
        let (file, temporary) = made.into_parts();
        let path = temporary.to_path_buf();
        drafts.insert(path.clone(), temporary);
        Ok(Self { file, path })
    }

    /// Renames it to `path`, in place of any file that is there.
    pub fn persist(self, path: &Path) -> io::Result<()> {
        self.rename(|temporary| temporary.persist(path))
    }

    /// Renames it to `path`. It is an error if anything is there.
    pub fn persist_as_new(self, path: &Path) -> io::Result<()> {
        self.rename(|temporary| temporary.persist_noclobber(path))
    }

    fn rename(&self, rename: impl Fn(TempPath) -> Result<(), PathPersistError>) -> io::Result<()> {
        for _ in 0..RENAME_ATTEMPTS {
            let mut drafts = lock(&DRAFTS);
            match rename(drafts.remove(&self.path).ok_or(io::ErrorKind::NotFound)?) {
                Err(failure) if os::is_in_use(&failure.error) => {
                    drafts.insert(self.path.clone(), failure.path);
                }
                other => return Ok(other?),
            }
            drop(drafts);
            thread::sleep(RENAME_PAUSE);
        }
        let fault = "it is read-only, or open in another program; close that, and run again";
        Err(io::Error::new(io::ErrorKind::PermissionDenied, fault))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = lock(&DRAFTS);
        drafts.remove(&self.path);
    }
}
