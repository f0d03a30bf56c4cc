//! Starts a process.
//!
//! The standard library cannot yet put a process in a job as it is made, nor say which handles it
//! inherits. Without the first, a harness that is killed could leave a process behind. Without the
//! second, programs that start at the same moment would get each other's pipes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString, c_void};
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::{env, io};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess,
    InitializeProcThreadAttributeList, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
    PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOEXW,
    UpdateProcThreadAttribute,
};

use super::job::Job;
use crate::os::shell;
use crate::os::win32::{check, own, wide};
use crate::process::finished::End;

/// Which console a process gets.
#[derive(Clone, Copy)]
pub enum Console {
    /// It has the harness's, and hears Ctrl-C.
    Attached,
    /// It has the harness's, since a new one costs a process of its own. It is deaf to Ctrl-C.
    Borrowed,
    /// It has one of its own, which has no window.
    Hidden,
}

/// All that is needed to start a process.
pub struct Spawn<'a> {
    /// The executable's full path, then its arguments.
    pub argv: &'a [OsString],
    /// Variables that are added to the environment, or that replace those of the same name.
    pub env: &'a [(String, OsString)],
    pub folder: Option<&'a Path>,
    /// Standard input, output and error.
    pub streams: [BorrowedHandle<'a>; 3],
    pub job: Option<&'a Job>,
    pub console: Console,
}

impl Spawn<'_> {
    /// Starts the process, and returns its handle.
    pub fn start(&self) -> io::Result<OwnedHandle> {
        let (executable, command_line) = shell::launch_line(self.argv)?;
        let (executable, mut command_line) = (wide(executable), wide(command_line));
        let environment = environment_block(self.env);
        let folder = self.folder.map(wide);

        let copies = self.streams.into_iter().map(inheritable_copy);
        let copies = copies.collect::<io::Result<Vec<_>>>()?;
        let inherited: Vec<HANDLE> = copies.iter().map(AsRawHandle::as_raw_handle).collect();
        let jobs = Vec::from_iter(self.job.map(Job::handle));
        let mut attributes = Attributes::new()?;
        attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &inherited)?;
        attributes.set(PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs)?;

        let mut startup = STARTUPINFOEXW::default();
        startup.StartupInfo.cb = size_of_val(&startup) as u32;
        startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        startup.StartupInfo.hStdInput = inherited[0];
        startup.StartupInfo.hStdOutput = inherited[1];
        startup.StartupInfo.hStdError = inherited[2];
        startup.lpAttributeList = attributes.as_pointer();
        let mut started = PROCESS_INFORMATION::default();
        // SAFETY: every text ends in a NUL, and all that is pointed to outlives the call. On success
        // the two handles in `started` are new.
        unsafe {
            check(CreateProcessW(
                executable.as_ptr(),
                command_line.as_mut_ptr(),
                null(),
                null(),
                true.into(),
                CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT | self.console.flags(),
                environment.as_ptr().cast(),
                folder.as_ref().map_or(null(), |folder| folder.as_ptr()),
                (&raw const startup).cast(),
                &mut started,
            ))?;
            drop(own(started.hThread));
            own(started.hProcess)
        }
    }
}

/// How a process has ended.
pub fn end_of(process: &OwnedHandle) -> io::Result<End> {
    let mut code = 0;
    // SAFETY: the handle is open, and the pointer is to a live local.
    check(unsafe { GetExitCodeProcess(process.as_raw_handle(), &mut code) })?;
    Ok(End::of_windows_code(code))
}

impl Console {
    fn flags(self) -> u32 {
        // SAFETY: the call takes nothing. It gives 0 if this process has no console.
        let has_console = unsafe { GetConsoleCP() } != 0;
        match self {
            Self::Attached => 0,
            Self::Borrowed if has_console => CREATE_NEW_PROCESS_GROUP,
            // With no console to borrow, a program would open a window.
            Self::Borrowed | Self::Hidden => CREATE_NO_WINDOW,
        }
    }
}

/// The harness's environment with `added`, as a sorted list of `NAME=value`. Letter case does not
/// tell names apart.
fn environment_block(added: &[(String, OsString)]) -> Vec<u16> {
    let added = added.iter().map(|(name, value)| (name.into(), value.clone()));
    let mut entries = BTreeMap::new();
    for (name, value) in env::vars_os().chain(added) {
        entries.insert(name.to_ascii_uppercase(), [name, value].join(OsStr::new("=")));
    }
    entries.into_values().flat_map(wide).chain([0, 0]).collect()
}

fn inheritable_copy(handle: BorrowedHandle) -> io::Result<OwnedHandle> {
    let copy = handle.try_clone_to_owned()?;
    // SAFETY: the handle is open.
    check(unsafe {
        SetHandleInformation(copy.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
    })?;
    Ok(copy)
}

/// A list of attributes for a new process. It points into the values that it is given.
struct Attributes<'a> {
    /// It is made of words, since the list holds pointers.
    memory: Vec<usize>,
    values: Vec<&'a [HANDLE]>,
}

impl<'a> Attributes<'a> {
    const CAPACITY: u32 = 2;

    fn new() -> io::Result<Self> {
        let mut size = 0;
        // SAFETY: without a list, the call only tells the size that one needs.
        unsafe { InitializeProcThreadAttributeList(null_mut(), Self::CAPACITY, 0, &mut size) };
        let mut memory = vec![0; size.div_ceil(size_of::<usize>())];
        // SAFETY: `memory` has that size.
        check(unsafe {
            InitializeProcThreadAttributeList(
                memory.as_mut_ptr().cast(),
                Self::CAPACITY,
                0,
                &mut size,
            )
        })?;
        Ok(Self { memory, values: Vec::new() })
    }

    /// Sets an `attribute` that is a list of `handles`, unless there are none.
    fn set(&mut self, attribute: u32, handles: &'a [HANDLE]) -> io::Result<()> {
        if handles.is_empty() {
            return Ok(());
        }
        self.values.push(handles);
        let (list, start, size) =
            (self.as_pointer(), handles.as_ptr().cast(), size_of_val(handles));
        // SAFETY: the list has been initialised, and `values` keeps `handles` alive as long.
        check(unsafe {
            UpdateProcThreadAttribute(list, 0, attribute as usize, start, size, null_mut(), null())
        })
    }

    fn as_pointer(&mut self) -> *mut c_void {
        self.memory.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: the list has been initialised, and is not used again.
        unsafe { DeleteProcThreadAttributeList(self.as_pointer()) };
    }
}
