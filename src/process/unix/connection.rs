//! The harness's end of a supervisor: starts the supervisor's process, and talks to it.

use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Stdio};

use anyhow::{Context, Error, Result, anyhow};

use super::launch::Launch;
use super::poll::Interest;
use super::supervisor::ROLE_ARGUMENT;
use super::wire::{self, Request, Setup};
use super::{kernel, shutdown};
use crate::process::command::Command;
use crate::process::messages::{Order, Reply, Stdin, Streams};

/// A supervisor, and the socket that leads to it.
pub struct Connection {
    socket: UnixStream,
    supervisor_id: u32,
    sandboxed: bool,
    is_busy: bool,
    /// The standard input of each program that is given none.
    null_device: File,
}

impl Connection {
    /// Starts a supervisor. The supervisor removes `scratch_root` when it ends, since it outlives
    /// the harness however the harness ends.
    pub fn open(scratch_root: &Path, work_folder: &Path, sandboxed: bool) -> Result<Self> {
        let null_device = File::open("/dev/null")?;
        let (socket, supervisor_socket) = UnixStream::pair()?;
        wire::send(&socket, &Setup { scratch_root: scratch_root.into(), sandboxed }, &[])?;
        let mut command = process::Command::new(kernel::own_executable()?);
        command.arg(ROLE_ARGUMENT);
        command.stdin(OwnedFd::from(supervisor_socket)).stdout(Stdio::null()).stderr(Stdio::null());
        if sandboxed {
            // Programs inherit the supervisor's environment, and the user's may hold secrets.
            command.env_clear();
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin").env("LANG", "C.UTF-8");
            command.env("HOME", work_folder).env("TMPDIR", work_folder);
        }
        let supervisor_id =
            shutdown::start_supervisor(command, &socket).context("cannot start a supervisor")?;
        Ok(Self { socket, supervisor_id, sandboxed, is_busy: false, null_device })
    }

    /// Whether a program has been started, and the last reply about it has not been received.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Asks the supervisor to start a program, without waiting for a reply. The program may write
    /// in `work_folder`, and runs there unless `command` names another folder.
    pub fn start(
        &mut self,
        command: &Command,
        work_folder: &Path,
        streams: &Streams,
    ) -> Result<()> {
        let launch = Launch::new(command, work_folder)?;
        let stdin = match streams.stdin {
            Stdin::File(file) => file.as_fd(),
            Stdin::Pipe(pipe) => pipe.as_fd(),
            Stdin::Empty => self.null_device.as_fd(),
        };
        let mut files = vec![stdin, streams.stdout.as_fd(), streams.stderr.as_fd()];
        let sandbox_rules;
        if self.sandboxed {
            sandbox_rules = kernel::sandbox_rules(&command.access, work_folder)?;
            files.push(sandbox_rules.as_fd());
        }
        self.is_busy = true;
        wire::send(&self.socket, &Request::Start(launch), &files).map_err(|_| self.close_as_lost())
    }

    /// Sends an order. The loss of the supervisor shows at the next [`Self::receive`].
    pub fn send(&self, order: Order) {
        _ = wire::send(&self.socket, &Request::Order(order), &[]);
    }

    /// What to wait for before [`Self::receive`].
    pub fn reply_interest(&self) -> Interest<'_> {
        Interest::readable(&self.socket)
    }

    /// Waits for the supervisor's next reply.
    pub fn receive(&mut self) -> Result<Reply> {
        let reply = wire::receive(&self.socket).map_err(|_| self.close_as_lost())?.message;
        self.is_busy = matches!(reply, Reply::Probed { .. });
        Ok(reply)
    }

    /// Ends the supervisor and any program, and waits until they are gone. It may be called again.
    pub fn close(&self) {
        shutdown::end_supervisor(self.supervisor_id);
    }

    /// Closes a connection whose socket has failed, and returns the error to report.
    fn close_as_lost(&self) -> Error {
        self.close();
        anyhow!("the process that supervises programs was killed, or could not start")
    }
}

/// What the user might do about a program that could not be started with this `errno`.
pub fn advice_on_start_failure(errno: i32) -> Option<&'static str> {
    match errno {
        libc::ENOEXEC => Some("a script needs a first line such as #!/bin/sh"),
        libc::ENOENT => Some("if it is a script, check its #! line, which must not end in CRLF"),
        _ => None,
    }
}
