//! Paths in the forms that users and compilers understand.
//!
//! A C program, GCC among them, sees its arguments in the system's *code page*, which has the letters
//! of only a few languages. Most drives also give each file a *short name* in ASCII, which serves such
//! a program for any other path.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{self, Component, Path, PathBuf, Prefix};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use super::win32::{from_wide, wide};

/// No path has more UTF-16 units than this.
const MAX_PATH_UNITS: usize = 32_768;

/// The absolute path of something that exists, with links resolved. It lacks the `\\?\` with which
/// the system gives it, since compilers refuse that.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    #[expect(clippy::disallowed_methods, reason = "this is the function to use in its place")]
    match path.canonicalize() {
        Ok(real) if matches!(prefix_of(&real), Some(Prefix::VerbatimDisk(_))) => {
            Ok(from_wide(&wide(real)[r"\\?\".len()..]).into())
        }
        Err(error) if !path.exists() => Err(error),
        // A network's folder keeps its drive letter, and some virtual drives resolve nothing.
        _ => path::absolute(path),
    }
}

/// A `path` that a compiler has named, as the file system spells it. GCC gives some in lower case.
pub fn with_true_spelling(path: PathBuf) -> PathBuf {
    real_path(&path).unwrap_or(path)
}

fn prefix_of(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

/// Whether `name` in a folder's path means an entry of that folder, and not a drive or a device.
pub fn is_plain_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let is_port = matches!(
        name.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    !name.contains(':') && !is_port && !["CON", "PRN", "AUX", "NUL"].contains(&&*name)
}

/// A path's text with `/` between its parts, as other systems and all stored names have it.
pub fn with_slashes(path: &str) -> Cow<'_, str> {
    path.replace('\\', "/").into()
}

/// A path from the bytes that another program printed for it, in UTF-8 or else in the code page.
pub fn os_string_from_bytes(bytes: Vec<u8>) -> OsString {
    match String::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(error) => decode(error.as_bytes()),
    }
}

/// A path in ASCII to what exists at `path`, if it has one, and otherwise `path` itself.
pub fn ascii_path(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_ascii() { path } else { short_path(&path).unwrap_or(path) }
}

/// What to give a C program that runs in `folder`, for it to open the file `name`.
pub fn argument_for_c_program(folder: &Path, name: &Path) -> PathBuf {
    if decode(&encode(name)) == name.as_os_str() {
        return name.to_owned();
    }
    short_path(&folder.join(name)).unwrap_or_else(|| name.to_owned())
}

fn short_path(path: &Path) -> Option<PathBuf> {
    let long = wide(path);
    let mut short = vec![0; MAX_PATH_UNITS];
    // SAFETY: `long` ends in a NUL, and the size that is passed is that of `short`.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = from_wide(&short);
    (length > 0 && short.is_ascii()).then(|| short.into())
}

/// `path` in the code page, with some stand-in for each letter that this lacks.
fn encode(path: &Path) -> Vec<u8> {
    let units = wide(path);
    let mut bytes = vec![0; 3 * units.len()];
    let (start, size) = (bytes.as_mut_ptr(), bytes.len() as i32);
    // SAFETY: `units` ends in a NUL, and the size that is passed is that of `bytes`.
    let length = unsafe {
        WideCharToMultiByte(CP_ACP, 0, units.as_ptr(), -1, start, size, null(), null_mut())
    };
    bytes.truncate(length as usize);
    bytes
}

/// The text of `bytes` in the code page, up to any NUL.
fn decode(bytes: &[u8]) -> OsString {
    let mut units = vec![0; bytes.len()];
    let size = bytes.len() as i32;
    // SAFETY: both buffers have the size that is passed.
    unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, units.as_mut_ptr(), size) };
    from_wide(&units)
}
