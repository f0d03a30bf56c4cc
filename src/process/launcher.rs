//! Runs programs one after another, each in a clean folder.

use std::fs::{self, File};
use std::io::{ErrorKind, PipeWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::command::{Cancel, Command};
use super::finished::Finished;
use super::messages::Stdin;
use super::running::Running;
use super::system::scratch::WorkFolder;
use super::system::{Connection, defer_interruption, scratch};
use crate::files;

/// The most that one read takes from a program's output.
const BUFFER_BYTES: usize = 256 << 10;
/// Every pipe holds this much, so a program that prints no more need not be read while it runs.
const SMALL_OUTPUT_BYTES: u64 = 16 << 10;
const SMALL_OUTPUTS_TO_EXPECT_MORE: usize = 8;

/// Runs one program at a time. It keeps its supervisor and its folders from one to the next.
pub struct Launcher {
    connection: Connection,
    /// A private temporary folder, which holds `work_folder` and the caller's files.
    scratch_root: PathBuf,
    /// The folder where programs run.
    work_folder: WorkFolder,
    sandboxed: bool,
    /// Programs' output is read into this, so that no program costs a large allocation.
    buffer: Vec<u8>,
    /// How many programs in a row have printed little.
    small_outputs: usize,
}

impl Launcher {
    /// Makes a scratch folder and starts a supervisor.
    pub fn new(sandboxed: bool) -> Result<Self> {
        // Until the supervisor has started, nobody would remove the folder.
        let _deferred = defer_interruption();
        let scratch_root =
            scratch::create().context("cannot make a scratch folder; check TMPDIR")?;
        let work_folder = WorkFolder::new(scratch_root.join("work"));
        let connection = match Connection::open(&scratch_root, &work_folder.path, sandboxed) {
            Ok(connection) => connection,
            Err(error) => {
                scratch::remove(&scratch_root);
                return Err(error);
            }
        };
        Ok(Self {
            connection,
            scratch_root,
            work_folder,
            sandboxed,
            buffer: vec![0; BUFFER_BYTES],
            small_outputs: 0,
        })
    }

    /// Whether the launcher can take a program. After a failure in the middle of one, it cannot.
    pub fn is_ready(&self) -> bool {
        !self.connection.is_busy()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandboxed
    }

    /// The folder where programs run.
    pub fn folder(&self) -> &Path {
        &self.work_folder.path
    }

    /// Empties the folder where programs run.
    pub fn clean(&self) -> Result<()> {
        self.work_folder.clean().context("cannot make a scratch folder")
    }

    /// A path with nothing at it, outside the folder where programs run. Whatever is put there is
    /// removed with the launcher.
    pub fn fresh_path(&self, name: &str) -> PathBuf {
        let path = self.scratch_root.join(name);
        if fs::remove_file(&path).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            scratch::remove(&path);
        }
        path
    }

    /// A file outside the folder where programs run, to be written from its start and then cut to its
    /// length. It may hold what it was last used for, since that costs far less than a new file.
    pub fn reused_file(&self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.scratch_root.join(name);
        match scratch::reopen(&path) {
            Some(file) => Ok((path, file)),
            None => Ok((path, files::create(&self.fresh_path(name))?)),
        }
    }

    /// An empty folder outside the one where programs run. It is removed with the launcher.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.scratch_root.join(name);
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
        let stdin = stdin.map_or(Stdin::Empty, Stdin::File);
        let expects_little_output = self.small_outputs >= SMALL_OUTPUTS_TO_EXPECT_MORE;
        let running = self.start(command, stdin, None)?;
        if expects_little_output {
            running.wait_briefly()?;
        }
        let finished = running.run_to_end(stdout, cancel)?;
        let is_small = finished.stdout_bytes.max(finished.stderr_bytes) <= SMALL_OUTPUT_BYTES;
        self.small_outputs = if is_small { self.small_outputs + 1 } else { 0 };
        Ok(finished)
    }

    /// Starts a program, and leaves it to the caller to read its output. If `stdout` is given, the
    /// output goes straight there instead, and is not counted.
    pub(super) fn start<'a>(
        &'a mut self,
        command: &'a Command,
        stdin: Stdin,
        stdout: Option<&PipeWriter>,
    ) -> Result<Running<'a>> {
        let Self { connection, buffer, work_folder, .. } = self;
        Running::start(connection, buffer, command, &work_folder.path, stdin, stdout)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.connection.close();
        // A supervisor that was killed has not removed the folder itself.
        scratch::remove(&self.scratch_root);
    }
}
