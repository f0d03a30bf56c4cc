//! The conventions of Windows's system calls: wide strings, handles and errors.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

/// `text` in UTF-16, with a NUL at its end.
pub fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// The text in `buffer`, up to any NUL.
pub fn from_wide(buffer: &[u16]) -> OsString {
    OsString::from_wide(buffer.split(|&unit| unit == 0).next().unwrap_or_default())
}

/// The result of a call that has just returned `outcome`, where 0 means failure.
pub fn check(outcome: i32) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes charge of the `handle` that a call has just returned, or gives that call's error.
///
/// # Safety
///
/// The handle must be null, invalid, or open and owned by nothing else.
pub unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller vouches that nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
