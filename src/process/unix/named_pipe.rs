//! A pipe with a path, which two programs open for themselves while the harness looks on.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, PipeWriter, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};

use super::poll::{Interest, wait};

/// One call discards at most this much, so that a flood cannot hold the caller.
const DISCARDED_BYTES: u64 = 4 << 20;

/// No reader sees the end of the pipe while this lives.
pub type Hold = PipeWriter;

pub struct NamedPipe {
    path: PathBuf,
    /// While this is held, nobody waits to open the pipe for writing, no write fails, and what has
    /// been written is kept.
    reader: File,
}

impl NamedPipe {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let name = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: `name` is a valid C string, which outlives the call.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let reader = rustix::fs::open(&path, flags, Mode::empty())?.into();
        Ok(Self { path, reader })
    }

    pub fn path_to_write(&self) -> &Path {
        &self.path
    }

    pub fn path_to_read(&self) -> &Path {
        &self.path
    }

    pub fn hold(&self) -> io::Result<Hold> {
        self.writer()
    }

    /// An end to write to.
    pub fn writer(&self) -> io::Result<PipeWriter> {
        Ok(rustix::fs::open(&self.path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?.into())
    }

    /// An end to read from. This waits until somebody opens the pipe for writing.
    pub fn wait_for_reader(&self) -> io::Result<File> {
        File::open(&self.path)
    }

    /// Lets through whoever is waiting to open the pipe for reading, by opening it for a moment.
    pub fn admit_readers(&self) {
        _ = self.writer();
    }

    /// Whether something is waiting to be read, or a writer has come and gone.
    pub fn has_news(&self) -> bool {
        wait([Interest::readable(&self.reader)], Duration::ZERO).is_ok_and(|[is_ready]| is_ready)
    }

    /// Throws away what has been written, so that a writer whose reader has gone can go on.
    pub fn discard(&self) {
        // The only error is that the pipe is empty.
        _ = io::copy(&mut (&self.reader).take(DISCARDED_BYTES), &mut io::sink());
    }
}
