//! The stand-in: what a tester starts when it believes that it starts the solution.
//!
//! `unix/stand_in.rs` gives the idea. Here the stand-in tells the harness the numbers of its handles,
//! and the harness copies them out of its process. When the solution has ended, the harness kills the
//! stand-in with the solution's exit code.

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::ptr::null_mut;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, ERROR_PIPE_BUSY, HANDLE,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE,
    TerminateProcess,
};

use super::pipes::{OutputPipe, open_writer};
use super::server::Server;
use super::wait::{Interest, wait};
use crate::os::win32::{check, own};
use crate::process::finished::End;

/// The first argument of a stand-in. The path of the harness's pipe follows.
const ROLE_ARGUMENT: &str = "--internal-stand-in";
/// How long a stand-in waits before it tries again, while another one has the pipe.
const BUSY_PAUSE: Duration = Duration::from_millis(2);

/// What a stand-in writes to the harness, before it closes the pipe.
#[derive(Serialize, Deserialize)]
struct Introduction {
    process_id: u32,
    stdin: usize,
    stdout: usize,
    args: Vec<OsString>,
}

/// Serves as a stand-in if this process was started as one. It then returns only if it fails.
pub fn stand_in_if_asked() -> Option<ExitCode> {
    let mut args = env::args_os().skip(1);
    if args.next()? != ROLE_ARGUMENT {
        return None;
    }
    let pipe = PathBuf::from(args.next()?);
    let Err(error) = hand_over(&pipe, args.collect());
    eprintln!("the solution could not be started: {error}");
    Some(ExitCode::FAILURE)
}

fn hand_over(pipe: &Path, args: Vec<OsString>) -> io::Result<Infallible> {
    let introduction = Introduction {
        process_id: process::id(),
        stdin: io::stdin().as_raw_handle() as usize,
        stdout: io::stdout().as_raw_handle() as usize,
        args,
    };
    let message = postcard::to_stdvec(&introduction).map_err(io::Error::other)?;
    open_when_free(pipe)?.write_all(&message)?;
    // If the harness never kills this process, the end of the tester's job does.
    loop {
        thread::park();
    }
}

fn open_when_free(pipe: &Path) -> io::Result<PipeWriter> {
    loop {
        match open_writer(pipe) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => {
                thread::sleep(BUSY_PAUSE);
            }
            other => return other,
        }
    }
}

/// Where the harness waits for stand-ins.
pub struct StandInListener {
    pipe: OutputPipe,
    path: PathBuf,
}

/// A stand-in that is waiting for its solution to end.
pub struct StandIn {
    process: OwnedHandle,
    /// The arguments that the tester has added to the command.
    pub args: Vec<OsString>,
    pub stdin: File,
    pub stdout: PipeWriter,
}

impl StandInListener {
    /// Windows keeps pipes apart from files, so there is no use for a folder.
    pub fn new(_folder: PathBuf) -> Result<Self> {
        let server = Server::new().context("cannot make a pipe for the tester")?;
        server.begin_accepting();
        Ok(Self { path: server.path.clone(), pipe: OutputPipe::new(server) })
    }

    /// The command line that starts a stand-in for this listener.
    pub fn command_line(&self) -> io::Result<Vec<OsString>> {
        Ok(vec![env::current_exe()?.into(), ROLE_ARGUMENT.into(), self.path.clone().into()])
    }

    /// What to wait for before [`Self::accept`].
    pub fn interest(&self) -> Interest<'_> {
        Interest::readable(&self.pipe)
    }

    /// The next stand-in, unless that was killed before it had handed over its streams.
    pub fn accept(&mut self) -> io::Result<Option<StandIn>> {
        let mut message = Vec::new();
        self.pipe.read_to_end(&mut message)?;
        self.pipe.accept_another();
        let Ok(introduction) = postcard::from_bytes(&message) else { return Ok(None) };
        Ok(StandIn::open(introduction).ok())
    }
}

impl StandIn {
    fn open(Introduction { process_id, stdin, stdout, args }: Introduction) -> io::Result<Self> {
        let rights = PROCESS_DUP_HANDLE | PROCESS_SYNCHRONIZE | PROCESS_TERMINATE;
        // SAFETY: the call takes only numbers, and the result is a new handle or null.
        let process = unsafe { own(OpenProcess(rights, 0, process_id))? };
        let stdin = copy_handle(&process, stdin)?.into();
        let stdout = copy_handle(&process, stdout)?.into();
        Ok(Self { process, args, stdin, stdout })
    }

    /// Whether the tester kills the stand-in, or ends, by the time that `patience` has passed. It
    /// cannot have seen the solution end, since `self` holds the pipes.
    pub fn is_abandoned_within(&self, patience: Duration) -> io::Result<bool> {
        Ok(wait([Interest::of(&self.process)], patience)? == [true])
    }

    /// Closes the pipes, and has the stand-in end as the solution has.
    pub fn release(self, end: End) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(self.process.as_raw_handle(), end.windows_code()) };
    }
}

/// A copy of the handle that has this `number` in another `process`.
fn copy_handle(process: &OwnedHandle, number: usize) -> io::Result<OwnedHandle> {
    let (source, original) = (process.as_raw_handle(), number as HANDLE);
    let mut copy = null_mut();
    // SAFETY: the system checks `original`, and on success `copy` is a new handle.
    unsafe {
        let harness = GetCurrentProcess();
        check(DuplicateHandle(source, original, harness, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS))?;
        own(copy)
    }
}
