//! The launcher's end of a supervisor: starts the supervisor's thread, and hands it each program.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_BAD_EXE_FORMAT, ERROR_ELEVATION_REQUIRED,
    ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_SHARING_VIOLATION, ERROR_VIRUS_INFECTED,
};

use super::job::Job;
use super::shutdown::{self, defer_interruption};
use super::spawn::{Console, Spawn};
use super::supervisor::{Program, Request, Supervisor};
use super::tree::Tree;
use super::wait::Interest;
use crate::os;
use crate::process::command::Command;
use crate::process::messages::{Order, Reply, Stdin, Streams};
use crate::process::meter::Meter;

/// A supervisor and its thread.
pub struct Connection {
    supervisor: Arc<Supervisor>,
    /// There is none once the connection has been closed.
    thread: Option<JoinHandle<()>>,
    is_busy: bool,
    /// The standard input of each program that is given none.
    null_device: File,
}

impl Connection {
    /// Starts a supervisor. If the harness is interrupted, `scratch_root` is removed.
    pub fn open(scratch_root: &Path, _work_folder: &Path, sandboxed: bool) -> Result<Self> {
        ensure!(!sandboxed, "Windows has no sandbox");
        let null_device = File::open(os::NULL_DEVICE)?;
        let supervisor = Arc::new(Supervisor::new()?);
        let shared = Arc::clone(&supervisor);
        let thread = thread::Builder::new().spawn(move || shared.serve());
        let thread = Some(thread.context("cannot start a supervisor")?);
        shutdown::add_scratch_folder(scratch_root);
        Ok(Self { supervisor, thread, is_busy: false, null_device })
    }

    /// Whether a program has been started, and the last reply about it has not been received.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Starts a program, which runs in `work_folder` unless `command` names another folder. If the
    /// system refuses, the next reply says so.
    pub fn start(
        &mut self,
        command: &Command,
        work_folder: &Path,
        streams: &Streams,
    ) -> Result<()> {
        match self.spawn(command, work_folder, streams) {
            Ok(program) => self.supervisor.requests.send(Request::Watch(Box::new(program))),
            Err(error) => {
                let code = error.raw_os_error().ok_or(error).context("cannot start a program")?;
                self.supervisor.replies.send(Ok(Reply::Failed(code)));
            }
        }
        self.is_busy = true;
        Ok(())
    }

    fn spawn(
        &self,
        command: &Command,
        work_folder: &Path,
        streams: &Streams,
    ) -> io::Result<Program> {
        let stdin = match streams.stdin {
            Stdin::File(file) => file.as_handle(),
            Stdin::Pipe(pipe) => pipe.as_handle(),
            Stdin::Empty => self.null_device.as_handle(),
        };
        let folder = command.folder.as_deref().unwrap_or(work_folder);
        // An interruption must not find the job still empty.
        let _deferred = defer_interruption();
        let job = Arc::new(Job::new()?);
        shutdown::add_job(&job);
        let spawn = Spawn {
            argv: &command.argv,
            env: &command.env,
            folder: Some(folder),
            streams: [stdin, streams.stdout.as_handle(), streams.stderr.as_handle()],
            job: Some(&job),
            console: Console::Borrowed,
        };
        let leader = spawn.start()?;
        // The clocks start only now, since a virus scanner may hold up a new executable for seconds.
        Ok(Program {
            meter: Meter::start(command.limits, usize::MAX),
            tree: Tree::new(job, leader),
            file_limit: command.file_bytes.map(|bytes| (folder.to_owned(), bytes)),
        })
    }

    pub fn send(&self, order: Order) {
        self.supervisor.requests.send(Request::Order(order));
    }

    /// What to wait for before [`Self::receive`].
    pub fn reply_interest(&self) -> Interest<'_> {
        Interest::of(&self.supervisor.replies)
    }

    /// Waits for the supervisor's next reply.
    pub fn receive(&mut self) -> Result<Reply> {
        let reply = self.supervisor.replies.receive()?.context("cannot supervise a program")?;
        self.is_busy = matches!(reply, Reply::Probed { .. });
        Ok(reply)
    }

    /// Ends the supervisor and any program, and waits until they are gone. It may be called again.
    pub fn close(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.supervisor.requests.send(Request::Close);
            _ = thread.join();
        }
    }
}

/// What the user might do about a program that could not be started with this error `code`.
pub fn advice_on_start_failure(code: i32) -> Option<&'static str> {
    match code as u32 {
        ERROR_BAD_EXE_FORMAT | ERROR_EXE_MACHINE_TYPE_MISMATCH => {
            Some("it was not built for this system; give judge its source")
        }
        ERROR_SHARING_VIOLATION => Some("another program is still writing it; run again"),
        ERROR_ACCESS_DENIED | ERROR_VIRUS_INFECTED => {
            Some("see whether a virus scanner has blocked it")
        }
        ERROR_ELEVATION_REQUIRED => Some("Windows takes it for an installer; give it another name"),
        _ => None,
    }
}
