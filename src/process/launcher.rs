//! The harness's end of a supervisor: hands it programs, and collects what they print.

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec};

use super::scratch::{self, Scratch};
use super::wire::{self, Launch, Order, Reply};
use super::{Cancel, Command, End, Finished, Stop, Usage, shutdown, supervisor, system};
use crate::text;

const BUFFER_BYTES: usize = 256 << 10;
/// How much is kept of each end of standard error: enough for a sanitizer's whole report.
const STDERR_KEPT_BYTES: usize = 64 << 10;
/// How soon a cancellation is noticed.
pub const CANCEL_INTERVAL: Duration = Duration::from_millis(40);

/// Runs programs one after another, each in a clean folder.
pub struct Launcher {
    socket: UnixStream,
    supervisor: u32,
    scratch: Scratch,
    sandboxed: bool,
    /// Set from a program's start until its end has been heard of.
    busy: bool,
    buffer: Vec<u8>,
}

impl Launcher {
    pub fn new(sandboxed: bool) -> Result<Self> {
        let scratch = Scratch::new().context("cannot make a scratch folder; check TMPDIR")?;
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = std::process::Command::new(system::own_executable()?);
        command.arg(supervisor::ROLE).arg(&scratch.root);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        if sandboxed {
            command.arg(supervisor::SANDBOXED).env_clear();
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin").env("LANG", "C.UTF-8");
            command.env("HOME", &scratch.work).env("TMPDIR", &scratch.work);
        }
        let supervisor = shutdown::enlist(command, &socket).context("cannot start a supervisor")?;
        Ok(Self {
            socket,
            supervisor,
            scratch,
            sandboxed,
            busy: false,
            buffer: vec![0; BUFFER_BYTES],
        })
    }

    /// Whether it can take a program. One that has failed in the middle of a program cannot.
    pub fn is_ready(&self) -> bool {
        !self.busy
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandboxed
    }

    /// The folder where programs run.
    pub fn folder(&self) -> &Path {
        &self.scratch.work
    }

    /// Empties the folder where programs run.
    pub fn clean(&self) -> Result<()> {
        scratch::clean(&self.scratch.work).context("cannot make a scratch folder")
    }

    /// A path with nothing at it, out of the programs' way, that goes when the launcher does.
    pub fn fresh_path(&self, name: &str) -> PathBuf {
        let path = self.scratch.root.join(name);
        if std::fs::remove_file(&path).is_err_and(|fault| fault.kind() != io::ErrorKind::NotFound) {
            scratch::remove(&path);
        }
        path
    }

    /// An empty folder, like [`Self::fresh_path`] out of the programs' way.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.scratch.root.join(name);
        scratch::clean(&path).context("cannot make a scratch folder")?;
        Ok(path)
    }

    /// Runs a program in a clean folder. Its standard output goes to `stdout` as it comes.
    pub fn run(
        &mut self,
        command: &Command,
        stdin: Option<&File>,
        stdout: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Finished> {
        self.clean()?;
        self.run_in_place(command, stdin, stdout, cancel)
    }

    /// Like [`Self::run`], but leaves the folder as the caller has prepared it.
    pub fn run_in_place(
        &mut self,
        command: &Command,
        stdin: Option<&File>,
        stdout: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Finished> {
        let nothing;
        let stdin = match stdin {
            Some(file) => file,
            None => {
                nothing = File::open("/dev/null")?;
                &nothing
            }
        };
        let mut running = self.start(command, stdin.as_fd())?;
        let mut reads = 0;
        loop {
            let watched = [running.control(), running.stdout.as_fd(), running.stderr.as_fd()];
            let [has_reply, has_stdout, has_stderr] = wait(watched.map(readable), CANCEL_INTERVAL)?;
            let mut read = 0;
            if has_stdout {
                read += running.read_stdout(stdout)?;
            }
            if has_stderr {
                read += running.read_stderr()?;
            }
            if has_reply && let Reply::Ended(end, usage) = running.receive()? {
                return running.finish(end, usage, stdout);
            }
            if cancel() {
                running.stop(Stop::Cancelled);
            }
            // A program that flushes every line pays for waking its reader each time, which it
            // would not on a judge that gives it a file. So let its output gather.
            reads += 1;
            if reads == 8 {
                system::widen_pipe(running.stdout.as_fd());
            }
            if reads > 8 && (1..BUFFER_BYTES / 8).contains(&read) {
                wait([readable(running.control())], Duration::from_micros(300))?;
            }
        }
    }

    pub(super) fn start<'a>(
        &'a mut self,
        command: &'a Command,
        stdin: BorrowedFd,
    ) -> Result<Running<'a>> {
        let c_string = |text: &OsStr| CString::new(text.as_encoded_bytes());
        let entry = |(name, value): &(String, std::ffi::OsString)| {
            CString::new([name.as_bytes(), value.as_encoded_bytes()].join(&b'='))
        };
        let launch = Launch {
            argv: command.argv.iter().map(|word| c_string(word)).collect::<Result<_, _>>()?,
            env: command.env.iter().map(entry).collect::<Result<_, _>>()?,
            folder: c_string(command.folder.as_deref().unwrap_or(self.folder()).as_os_str())?,
            limits: command.limits,
            file_bytes: command.file_bytes,
        };
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let rules = self.sandboxed.then(|| system::sandbox_rules(&command.access, self.folder()));
        let rules = rules.transpose()?;
        let mut files = vec![stdin, stdout_end.as_fd(), stderr_end.as_fd()];
        files.extend(rules.as_ref().map(OwnedFd::as_fd));
        self.busy = true;
        wire::send(&self.socket, &Order::Start(launch), &files).map_err(|_| self.lost())?;
        Ok(Running {
            launcher: self,
            command,
            stdout,
            stderr,
            stdout_end: Some(stdout_end),
            stderr_end: Some(stderr_end),
            stdout_bytes: 0,
            stderr_bytes: 0,
            stderr_kept: Vec::new(),
            stopping: false,
        })
    }

    fn lost(&self) -> anyhow::Error {
        shutdown::retire(self.supervisor);
        anyhow!("the process that supervises programs was killed, or could not start")
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        shutdown::retire(self.supervisor);
        scratch::remove(&self.scratch.root);
    }
}

/// A program that has been started.
pub(super) struct Running<'a> {
    launcher: &'a mut Launcher,
    command: &'a Command,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
    /// While these are held, the pipes never end: only the supervisor says when a program is over.
    pub stdout_end: Option<PipeWriter>,
    stderr_end: Option<PipeWriter>,
    stdout_bytes: u64,
    stderr_bytes: u64,
    stderr_kept: Vec<u8>,
    stopping: bool,
}

impl Running<'_> {
    pub fn control(&self) -> BorrowedFd<'_> {
        self.launcher.socket.as_fd()
    }

    /// A lost supervisor shows at the next [`Self::receive`].
    pub fn order(&self, order: &Order) {
        _ = wire::send(&self.launcher.socket, order, &[]);
    }

    pub fn stop(&mut self, reason: Stop) {
        if !std::mem::replace(&mut self.stopping, true) {
            self.order(&Order::Stop(reason));
        }
    }

    pub fn receive(&mut self) -> Result<Reply> {
        let (reply, _) = wire::receive(&self.launcher.socket).map_err(|_| self.launcher.lost())?;
        self.launcher.busy = matches!(reply, Reply::Asleep(_));
        let Reply::Failed(errno) = reply else { return Ok(reply) };
        let advice = match errno {
            libc::ENOEXEC => "; a script needs a first line such as #!/bin/sh",
            libc::ENOENT => "; if it is a script, check its #! line, which must not end in CRLF",
            _ => "",
        };
        let program = text::path(Path::new(&self.command.argv[0]));
        Err(anyhow!("cannot start {program}: {}{advice}", io::Error::from_raw_os_error(errno)))
    }

    /// Passes on one read's worth of output, as far as the limit allows, and returns its size.
    pub fn read_stdout(&mut self, sink: &mut dyn Write) -> Result<usize> {
        let read = self.stdout.read(&mut self.launcher.buffer)?;
        let room = self.command.limits.output_bytes.saturating_sub(self.stdout_bytes);
        let kept = &self.launcher.buffer[..room.min(read as u64) as usize];
        sink.write_all(kept).context("cannot keep a program's output")?;
        self.stdout_bytes += read as u64;
        if read as u64 > room {
            self.stop(Stop::Output);
        }
        Ok(read)
    }

    pub fn read_stderr(&mut self) -> Result<usize> {
        let read = self.stderr.read(&mut self.launcher.buffer)?;
        self.stderr_bytes += read as u64;
        self.stderr_kept.extend_from_slice(&self.launcher.buffer[..read]);
        if self.stderr_kept.len() > 3 * STDERR_KEPT_BYTES {
            self.stderr_kept.drain(STDERR_KEPT_BYTES..self.stderr_kept.len() - STDERR_KEPT_BYTES);
        }
        Ok(read)
    }

    /// Reads what is left in the pipes of a program that has ended.
    pub fn finish(
        mut self,
        mut end: End,
        usage: Usage,
        stdout: &mut dyn Write,
    ) -> Result<Finished> {
        self.stopping = true;
        loop {
            let pipes = [self.stdout.as_fd(), self.stderr.as_fd()];
            let [has_stdout, has_stderr] = wait(pipes.map(readable), Duration::ZERO)?;
            let from_stdout = if has_stdout { self.read_stdout(stdout)? } else { 0 };
            let from_stderr = if has_stderr { self.read_stderr()? } else { 0 };
            if from_stdout + from_stderr == 0 {
                break;
            }
        }
        drop(self.stderr_end);
        if self.stdout_bytes > self.command.limits.output_bytes {
            end = End::Stopped(Stop::Output);
        }
        let Self { stdout_bytes, stderr_bytes, stderr_kept: stderr, .. } = self;
        Ok(Finished { end, usage, stdout_bytes, stderr_bytes, stderr })
    }
}

/// A file and what to wait for on it, or a place that is not in use.
pub(super) type Interest<'a> = Option<(BorrowedFd<'a>, PollFlags)>;

pub(super) fn readable(file: BorrowedFd) -> Interest {
    Some((file, PollFlags::IN))
}

/// Waits until any of the files is ready or the time is up, and says which are ready.
pub(super) fn wait<const N: usize>(
    interests: [Interest; N],
    time: Duration,
) -> io::Result<[bool; N]> {
    let polled =
        interests.iter().flatten().map(|&(file, flags)| PollFd::from_borrowed_fd(file, flags));
    let mut polled: Vec<PollFd> = polled.collect();
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, Some(&time)))?;
    let mut ready = polled.iter().map(|file| !file.revents().is_empty());
    Ok(interests.map(|interest| interest.is_some() && ready.next() == Some(true)))
}
