//! Makes, empties and removes temporary folders, and reuses their files.
//!
//! Nothing is left to remove the folders of a harness that is killed outright. So a folder's name
//! says which process it belongs to, and a later harness removes it once that process has gone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;
use std::{env, io, process, thread};

use windows_sys::Win32::Foundation::ERROR_INVALID_PARAMETER;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SYNCHRONIZE};

use super::wait::Waitable;
use crate::os::win32::own;

const PREFIX: &str = "judge-process-";
/// A virus scanner, or a process that has just been killed, may hold a file for a moment.
const REMOVAL_ATTEMPTS: u32 = 8;
const FIRST_PAUSE: Duration = Duration::from_millis(2);

/// Makes a new temporary folder, and returns its full path. Removing it is up to the caller.
pub fn create() -> io::Result<PathBuf> {
    static SWEEP: Once = Once::new();
    let parent = env::temp_dir();
    SWEEP.call_once(|| remove_abandoned(&parent));
    let prefix = format!("{PREFIX}{}-", process::id());
    Ok(tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)?.keep())
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if owner_of(&entry.file_name().to_string_lossy()).is_some_and(has_gone) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// The id of the process that has made the scratch folder of this `name`.
fn owner_of(name: &str) -> Option<u32> {
    name.strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok()
}

fn has_gone(process_id: u32) -> bool {
    // SAFETY: the call takes only numbers, and the result is a new handle or null.
    match unsafe { own(OpenProcess(PROCESS_SYNCHRONIZE, 0, process_id)) } {
        Ok(process) => process.is_ready(),
        Err(error) => error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32),
    }
}

/// A folder that is emptied before each program.
pub struct WorkFolder {
    pub path: PathBuf,
}

impl WorkFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn clean(&self) -> io::Result<()> {
        clean(&self.path)
    }
}

/// Leaves an empty folder at `path`. A folder that is there stays, since Windows does not remove one
/// while a dying process is still in it.
pub fn clean(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
        remove_patiently(path)?;
        return fs::create_dir(path);
    }
    fs::read_dir(path)?.try_for_each(|entry| remove_patiently(&entry?.path()))
}

/// Opens the file at `path` for writing, unless a program has put something else there.
pub fn reopen(path: &Path) -> Option<File> {
    if !fs::symlink_metadata(path).ok()?.is_file() {
        return None;
    }
    File::options().read(true).write(true).open(path).ok()
}

/// Removes whatever is at `path`.
pub fn remove(path: &Path) {
    _ = remove_patiently(path);
}

fn remove_patiently(path: &Path) -> io::Result<()> {
    for attempt in 0..REMOVAL_ATTEMPTS {
        if remove_once(path).is_ok() {
            return Ok(());
        }
        thread::sleep(FIRST_PAUSE * (1 << attempt));
    }
    remove_once(path)
}

fn remove_once(path: &Path) -> io::Result<()> {
    let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(()) };
    if metadata.is_file() { fs::remove_file(path) } else { fs::remove_dir_all(path) }
}
