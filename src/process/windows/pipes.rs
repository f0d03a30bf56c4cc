//! The pipes between the harness and a program's standard streams.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::{BorrowedHandle, OwnedHandle};
use std::path::Path;

use super::server::{Progress, Server};
use super::wait::{Interest, Waitable, wait_until_ready};
use crate::process::messages::Stdin;

/// The end of a pipe from which the harness reads.
pub struct OutputPipe {
    server: Server,
    /// How many bytes of the server's last read have been handed out.
    taken: Cell<usize>,
}

/// A pipe for a program to write to.
pub fn output_pipe() -> io::Result<(OutputPipe, PipeWriter)> {
    let server = Server::new()?;
    let writer = open_writer(&server.path)?;
    Ok((OutputPipe::new(server), writer))
}

/// Opens the other end of the pipe at `path`, for writing.
pub fn open_writer(path: &Path) -> io::Result<PipeWriter> {
    Ok(OwnedHandle::from(File::options().write(true).open(path)?).into())
}

/// Does nothing, since a pipe is wide from the start.
pub fn widen_pipe(_pipe: &OutputPipe) {}

impl OutputPipe {
    /// The `server` must be open at its other end, or be accepting.
    pub fn new(server: Server) -> Self {
        Self { server, taken: Cell::new(0) }
    }

    /// Drops the writer and all that it has written, and waits for another.
    pub fn accept_another(&self) {
        self.server.disconnect();
        self.server.begin_accepting();
    }
}

impl Waitable for OutputPipe {
    fn is_ready(&self) -> bool {
        loop {
            match self.server.progress() {
                Progress::Pending => return false,
                // A read may be done with no bytes, which is not the end of the pipe.
                Progress::Done(count) if count <= self.taken.get() => {
                    self.taken.set(0);
                    self.server.begin_read();
                }
                Progress::Done(_) | Progress::Broken => return true,
            }
        }
    }

    fn signal(&self) -> BorrowedHandle<'_> {
        self.server.signal()
    }
}

impl Read for OutputPipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_until_ready(self)?;
        let Progress::Done(available) = self.server.progress() else { return Ok(0) };
        let taken = self.taken.get();
        let count = buffer.len().min(available - taken);
        self.server.copy_out(taken, &mut buffer[..count]);
        self.taken.set(taken + count);
        Ok(count)
    }
}

/// The end of a pipe to which the harness writes without ever blocking.
pub struct Feeder {
    server: Server,
    /// Whether a write has been begun whose result has not been given to the caller.
    is_writing: bool,
}

impl Feeder {
    /// The `server` must be open at its other end, or be accepting.
    pub fn new(server: Server) -> Self {
        Self { server, is_writing: false }
    }

    /// Offers `bytes`, and returns how many of them the reader has taken. The caller has to go on
    /// offering the rest. If the reader has gone, all of them count as taken.
    pub fn write_some(&mut self, bytes: &[u8]) -> usize {
        if !self.is_writing && matches!(self.server.progress(), Progress::Done(_)) {
            self.server.begin_write(bytes);
            self.is_writing = true;
        }
        match self.server.progress() {
            Progress::Done(count) if self.is_writing => {
                self.is_writing = false;
                count
            }
            Progress::Done(_) | Progress::Pending => 0,
            Progress::Broken => bytes.len(),
        }
    }
}

/// A feeder is ready once its reader has come, and has taken all that it was offered.
impl Waitable for Feeder {
    fn is_ready(&self) -> bool {
        self.server.progress() != Progress::Pending
    }

    fn signal(&self) -> BorrowedHandle<'_> {
        self.server.signal()
    }
}

/// Both ends of a pipe to a program's standard input.
pub struct InputPipe {
    /// The harness's end, until it is closed.
    feeder: Option<Feeder>,
    /// A copy of the program's end. It keeps a write from failing after the program has gone.
    reader: PipeReader,
}

impl InputPipe {
    pub fn new() -> io::Result<Self> {
        let server = Server::new()?;
        let reader = OwnedHandle::from(File::open(&server.path)?).into();
        Ok(Self { feeder: Some(Feeder::new(server)), reader })
    }

    /// The end to give to the program.
    pub fn as_stdin(&self) -> Stdin<'_> {
        Stdin::Pipe(&self.reader)
    }

    /// What to wait for before [`Self::write_some`] can make progress.
    pub fn room_interest(&self) -> Interest<'_> {
        self.feeder.as_ref().map_or(Interest::NONE, Interest::of)
    }

    /// As [`Feeder::write_some`].
    pub fn write_some(&mut self, bytes: &[u8]) -> usize {
        self.feeder.as_mut().map_or(0, |feeder| feeder.write_some(bytes))
    }

    /// Whether the program has read all that was written.
    pub fn is_empty(&self) -> io::Result<bool> {
        Ok(self.feeder.as_ref().is_none_or(Feeder::is_ready))
    }

    pub fn is_open(&self) -> bool {
        self.feeder.is_some()
    }

    /// Lets the program see the end of its input.
    pub fn close(&mut self) {
        self.feeder = None;
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn an_empty_write_is_not_the_end_of_the_output() {
        let (mut pipe, mut writer) = output_pipe().unwrap();
        assert!(!pipe.is_ready());
        assert_eq!(writer.write(b"").unwrap(), 0);
        writer.write_all(b"late").unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(&mut pipe).unwrap(), "late");
    }

    #[test]
    fn input_counts_as_written_once_it_has_been_read() {
        let mut pipe = InputPipe::new().unwrap();
        assert_eq!(pipe.write_some(b"ab"), 0);
        pipe.reader.read_exact(&mut [0]).unwrap();
        assert!(!pipe.is_empty().unwrap());
        pipe.reader.read_exact(&mut [0]).unwrap();
        wait_until_ready(pipe.feeder.as_ref().unwrap()).unwrap();
        assert_eq!(pipe.write_some(b"ab"), 2);
        pipe.close();
        assert_eq!(pipe.reader.read(&mut [0]).unwrap(), 0);
    }
}
