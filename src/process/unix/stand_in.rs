//! The stand-in: what a tester starts when it believes that it starts the solution.
//!
//! A solution that was the tester's own child could not be measured or limited apart from it. So
//! the tester is given a command that starts this executable. That process sends its standard input
//! and output to the harness, which starts the solution on those very pipes. The stand-in then waits,
//! and ends as the solution has. No byte of the conversation passes through either of them.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::stdio::{dup2_stdin, dup2_stdout};

use super::poll::{Interest, wait};
use super::wire::{self, Received};
use crate::process::finished::End;

/// The first argument of a stand-in. The folder of the harness's socket follows.
const ROLE_ARGUMENT: &str = "--internal-stand-in";
const SOCKET_NAME: &str = "socket";
/// A shell reports death by a signal as this status plus the signal's number.
const SIGNAL_STATUS: i32 = 128;

/// Serves as a stand-in if this process was started as one, and returns the status to exit with.
pub fn stand_in_if_asked() -> Option<ExitCode> {
    let mut args = env::args_os().skip(1);
    if args.next()? != ROLE_ARGUMENT {
        return None;
    }
    let folder = PathBuf::from(args.next()?);
    Some(match hand_over(&folder, args.collect()) {
        Ok(End::Exited(status)) => ExitCode::from(status as u8),
        Ok(End::Signalled(signal)) => ExitCode::from((SIGNAL_STATUS + signal) as u8),
        Ok(End::Raised(_) | End::Stopped(_)) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("the solution could not be started: {error}");
            ExitCode::FAILURE
        }
    })
}

fn hand_over(folder: &Path, solution_args: Vec<OsString>) -> io::Result<End> {
    // A socket's address holds only about 100 bytes, so it is given from its own folder.
    env::set_current_dir(folder)?;
    let socket = UnixStream::connect(SOCKET_NAME)?;
    wire::send(&socket, &solution_args, &[io::stdin().as_fd(), io::stdout().as_fd()])?;
    let null_device = File::options().read(true).write(true).open("/dev/null")?;
    dup2_stdin(&null_device)?;
    dup2_stdout(&null_device)?;
    Ok(wire::receive(&socket)?.message)
}

/// Where the harness waits for stand-ins.
pub struct StandInListener {
    listener: UnixListener,
    folder: PathBuf,
}

/// A stand-in that is waiting for its solution to end.
pub struct StandIn {
    socket: UnixStream,
    /// The arguments that the tester has added to the command.
    pub args: Vec<OsString>,
    pub stdin: File,
    pub stdout: PipeWriter,
}

impl StandInListener {
    /// Listens in `folder`, which must be empty and private.
    pub fn new(folder: PathBuf) -> Result<Self> {
        let opened = File::open(&folder)?;
        // On Linux an open folder has a short name, however long its path is.
        let short_folder = if cfg!(target_os = "linux") {
            PathBuf::from(format!("/proc/self/fd/{}", opened.as_raw_fd()))
        } else {
            folder.clone()
        };
        let listener = UnixListener::bind(short_folder.join(SOCKET_NAME))
            .context("cannot make a socket for the tester; check TMPDIR")?;
        Ok(Self { listener, folder })
    }

    /// The command line that starts a stand-in for this listener.
    pub fn command_line(&self) -> io::Result<Vec<OsString>> {
        Ok(vec![env::current_exe()?.into(), ROLE_ARGUMENT.into(), self.folder.clone().into()])
    }

    /// What to wait for before [`Self::accept`].
    pub fn interest(&self) -> Interest<'_> {
        Interest::readable(&self.listener)
    }

    /// The next stand-in, unless that was killed before it had handed over its streams.
    pub fn accept(&mut self) -> io::Result<Option<StandIn>> {
        let (socket, _) = self.listener.accept()?;
        let Ok(Received { message: args, files }) = wire::receive(&socket) else { return Ok(None) };
        let Ok([stdin, stdout]) = <[OwnedFd; 2]>::try_from(files) else { return Ok(None) };
        Ok(Some(StandIn { socket, args, stdin: stdin.into(), stdout: stdout.into() }))
    }
}

impl StandIn {
    /// Whether the tester kills the stand-in or closes its end of the solution's output, by the time
    /// that `patience` has passed. It cannot have seen the solution end, since `self` holds the pipes.
    pub fn is_abandoned_within(&self, patience: Duration) -> io::Result<bool> {
        let interests = [Interest::readable(&self.socket), Interest::broken(&self.stdout)];
        Ok(wait(interests, patience)?.contains(&true))
    }

    /// Closes the pipes, and has the stand-in end as the solution has.
    pub fn release(self, end: End) {
        _ = wire::send(&self.socket, &end, &[]);
    }
}
