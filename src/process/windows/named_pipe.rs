//! A pipe that two programs open for themselves while the harness looks on.
//!
//! A program that opens a pipe's path can talk only with the pipe's server. So each of the two gets a
//! path of its own, and a thread of the harness passes the bytes on.

use std::fs::File;
use std::io::{self, PipeWriter, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use super::pipes::{Feeder, OutputPipe, open_writer};
use super::server::Server;
use super::wait::{Interest, Waitable, wait};

/// How often a relay with nothing to do looks at its orders.
const LOOK_INTERVAL: Duration = Duration::from_millis(5);
const BUFFER_BYTES: usize = 64 << 10;

pub struct NamedPipe {
    path_to_write: PathBuf,
    path_to_read: PathBuf,
    orders: Arc<Orders>,
}

/// What the harness has asked of a relay.
#[derive(Default)]
struct Orders {
    /// The reader must not see the end of the pipe yet.
    is_held: AtomicBool,
    /// The reader need not wait for a writer that has yet to come.
    admits_readers: AtomicBool,
    /// Nobody will read what is written.
    discards: AtomicBool,
    is_over: AtomicBool,
}

/// No reader sees the end of the pipe while this lives.
pub struct Hold(Arc<Orders>);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.is_held.store(false, SeqCst);
    }
}

impl NamedPipe {
    /// Windows keeps pipes apart from files, so there is no use for a path in a folder.
    pub fn create(_path: PathBuf) -> io::Result<Self> {
        let (inbound, outbound) = (Server::new()?, Server::new()?);
        let pipe = Self {
            path_to_write: inbound.path.clone(),
            path_to_read: outbound.path.clone(),
            orders: Arc::default(),
        };
        let orders = Arc::clone(&pipe.orders);
        thread::Builder::new().spawn(move || Relay::new(inbound, outbound).run(&orders))?;
        Ok(pipe)
    }

    pub fn path_to_write(&self) -> &Path {
        &self.path_to_write
    }

    pub fn path_to_read(&self) -> &Path {
        &self.path_to_read
    }

    pub fn hold(&self) -> io::Result<Hold> {
        self.orders.is_held.store(true, SeqCst);
        Ok(Hold(Arc::clone(&self.orders)))
    }

    /// The end to write to, for a program that does not open it itself.
    pub fn writer(&self) -> io::Result<PipeWriter> {
        open_writer(&self.path_to_write)
    }

    /// The end to read from, for such a program.
    pub fn wait_for_reader(&self) -> io::Result<File> {
        File::open(&self.path_to_read)
    }

    /// Lets a reader see the end of the pipe even if no writer has come.
    pub fn admit_readers(&self) {
        self.orders.admits_readers.store(true, SeqCst);
    }

    /// Always false, since a reader that comes late finds all that a writer has left.
    pub fn has_news(&self) -> bool {
        false
    }

    /// Throws away what is written from now on, so that a writer whose reader has gone can go on.
    pub fn discard(&self) {
        self.orders.discards.store(true, SeqCst);
    }
}

impl Drop for NamedPipe {
    fn drop(&mut self) {
        self.orders.is_over.store(true, SeqCst);
    }
}

/// The two servers of a pipe, and the bytes that are on their way from one to the other.
struct Relay {
    source: OutputPipe,
    sink: Feeder,
    on_the_way: Vec<u8>,
    has_source_ended: bool,
}

impl Relay {
    fn new(inbound: Server, outbound: Server) -> Self {
        inbound.begin_accepting();
        outbound.begin_accepting();
        Self {
            source: OutputPipe::new(inbound),
            sink: Feeder::new(outbound),
            on_the_way: Vec::new(),
            has_source_ended: false,
        }
    }

    /// Passes bytes on until the reader is to see the end of the pipe.
    fn run(mut self, orders: &Orders) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES];
        while !orders.is_over.load(SeqCst) {
            // This is read first, since whatever was written before the order has to be passed on.
            let admits_readers = orders.admits_readers.load(SeqCst);
            if orders.discards.load(SeqCst) {
                self.on_the_way.clear();
            }
            if !self.on_the_way.is_empty() {
                self.write()?;
            } else if !self.has_source_ended && self.source.is_ready() {
                let count = self.source.read(&mut buffer)?;
                self.on_the_way.extend_from_slice(&buffer[..count]);
                self.has_source_ended = count == 0;
            } else if (self.has_source_ended || admits_readers) && self.may_close(orders) {
                break;
            } else if self.has_source_ended {
                thread::sleep(LOOK_INTERVAL);
            } else {
                wait([Interest::of(&self.source)], LOOK_INTERVAL)?;
            }
        }
        Ok(())
    }

    fn write(&mut self) -> io::Result<()> {
        let count = self.sink.write_some(&self.on_the_way);
        self.on_the_way.drain(..count);
        if count == 0 {
            wait([Interest::of(&self.sink)], LOOK_INTERVAL)?;
        }
        Ok(())
    }

    /// A reader that has yet to come must still find the pipe.
    fn may_close(&self, orders: &Orders) -> bool {
        self.sink.is_ready() && !orders.is_held.load(SeqCst)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_late_reader_finds_what_a_writer_has_left() {
        for written in ["", "left"] {
            let pipe = NamedPipe::create(PathBuf::new()).unwrap();
            pipe.writer().unwrap().write_all(written.as_bytes()).unwrap();
            thread::sleep(4 * LOOK_INTERVAL);
            assert_eq!(io::read_to_string(pipe.wait_for_reader().unwrap()).unwrap(), written);
        }
    }
}
