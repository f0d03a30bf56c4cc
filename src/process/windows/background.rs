//! A second process of judge, which goes on after the command has ended.

use std::ffi::OsString;
use std::fs::File;
use std::os::windows::io::AsHandle;
use std::{env, io};

use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
};

use super::spawn::{Console, Spawn};
use crate::os::{self, win32::check};

/// Starts judge with `args`, and does not wait for it. It has none of this process's streams.
pub fn start_in_background(args: &[&str]) -> io::Result<()> {
    let mut argv = vec![env::current_exe()?.into_os_string()];
    argv.extend(args.iter().map(OsString::from));
    let null_device = File::options().read(true).write(true).open(os::NULL_DEVICE)?;
    let spawn = Spawn {
        argv: &argv,
        env: &[],
        folder: None,
        streams: [null_device.as_handle(); 3],
        job: None,
        console: Console::Hidden,
    };
    spawn.start().map(drop)
}

/// Makes this process and its descendants yield to all others.
pub fn enter_background() -> io::Result<()> {
    // SAFETY: the handle of the current process is always valid.
    check(unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) })
}
