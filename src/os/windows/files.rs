//! Identities, links and locks of files. `unix/mod.rs` says what each function is for.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::Path;
use std::time::SystemTime;

use walkdir::WalkDir;
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES,
    FILE_WRITE_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::win32::check;
use crate::os::identity::FileIdentity;

/// Windows counts time in units of this many nanoseconds.
const TIME_UNIT_NS: i64 = 100;
/// Its clock starts in 1601, and had this reading at the start of 1970.
const UNITS_BEFORE_1970: i64 = 116_444_736_000_000_000;
/// In a folder, the file that is locked in its place.
const LOCK_NAME: &str = ".lock";

pub fn file_identity(path: &Path) -> Option<FileIdentity> {
    let file = open_entry(path, FILE_READ_ATTRIBUTES).ok()?;
    let handle = file.as_raw_handle();
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    let mut times = FILE_BASIC_INFO::default();
    let size = size_of_val(&times) as u32;
    // SAFETY: the handle is open, and each pointer is to a live value of the type that is asked for.
    unsafe {
        check(GetFileInformationByHandle(handle, &mut facts)).ok()?;
        check(GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), size))
            .ok()?;
    }
    // FAT keeps only the time of the last write.
    let changed = if times.ChangeTime == 0 { times.LastWriteTime } else { times.ChangeTime };
    Some(FileIdentity {
        size: join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
        number: join_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
        changed_ns: (changed - UNITS_BEFORE_1970).saturating_mul(TIME_UNIT_NS),
    })
}

fn join_halves(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Opens a file or a folder with only these `rights`, which stand in no other program's way.
fn open_entry(path: &Path, rights: u32) -> io::Result<File> {
    File::options().access_mode(rights).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn is_in_use(error: &io::Error) -> bool {
    let code = error.raw_os_error().unwrap_or(0) as u32;
    [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&code)
}

/// Does nothing, since Windows goes by a file's extension.
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes a copy, since an ordinary user may not make a symbolic link.
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    if !target.is_dir() {
        return fs::copy(target, link).map(drop);
    }
    for entry in WalkDir::new(target).follow_links(true) {
        let entry = entry?;
        let copy = link.join(entry.path().strip_prefix(target).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

pub fn open_plain_file(path: &Path) -> Option<File> {
    if fs::symlink_metadata(path).ok()?.is_file() { File::open(path).ok() } else { None }
}

/// Windows moves the file's own position with every read, so it is put back.
pub fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let position = file.stream_position()?;
    let count = file.seek_read(buffer, offset);
    file.seek(SeekFrom::Start(position))?;
    count
}

pub fn ordinary_file_builder() -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

/// A new folder is as private as the one around it, which is the user's own.
pub fn make_private_folder(path: &Path) -> bool {
    fs::create_dir_all(path).is_ok() && tempfile::tempfile_in(path).is_ok()
}

/// Windows locks only files, so this leaves an empty one in the folder.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let path = folder.join(LOCK_NAME);
    let lock = File::options().write(true).create(true).truncate(false).open(path)?;
    lock.lock()?;
    Ok(lock)
}

pub fn touch_folder(folder: &Path) -> io::Result<()> {
    open_entry(folder, FILE_WRITE_ATTRIBUTES)?.set_modified(SystemTime::now())
}

pub fn unbuffered_stdin() -> io::Result<File> {
    Ok(File::from(io::stdin().as_handle().try_clone_to_owned()?))
}
