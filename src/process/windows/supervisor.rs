//! The supervisor's thread: watches a program, and ends everything that it started.

use std::convert::Infallible;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::mailbox::Mailbox;
use super::shutdown;
use super::spawn::end_of;
use super::tree::Tree;
use super::wait::{Interest, wait};
use crate::process::finished::{End, Stop};
use crate::process::messages::{Order, Reply};
use crate::process::meter::{Meter, SampleClock};

/// A message from a launcher to its supervisor.
pub enum Request {
    Watch(Box<Program>),
    Order(Order),
    /// The supervisor is to end, with any program that it has.
    Close,
}

/// A program that has been started.
pub struct Program {
    pub tree: Tree,
    pub meter: Meter,
    /// The folder where it runs, and how large a file there may grow.
    pub file_limit: Option<(PathBuf, u64)>,
}

/// What a launcher shares with its supervisor.
pub struct Supervisor {
    pub requests: Mailbox<Request>,
    pub replies: Mailbox<io::Result<Reply>>,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        Ok(Self { requests: Mailbox::new()?, replies: Mailbox::new()? })
    }

    /// Watches programs on request until it is closed, or fails. Its last reply says which.
    pub fn serve(&self) {
        let Err(error) = self.serve_until_error();
        self.replies.send(Err(error));
    }

    fn serve_until_error(&self) -> io::Result<Infallible> {
        loop {
            match self.requests.receive()? {
                Request::Watch(program) => self.replies.send(Ok(self.see_to_end(*program)?)),
                // It was meant for a program that has ended since.
                Request::Order(_) => {}
                Request::Close => return Err(io::ErrorKind::Interrupted.into()),
            }
        }
    }

    /// Watches a program until nothing is left of it, and returns the last reply about it.
    fn see_to_end(&self, mut program: Program) -> io::Result<Reply> {
        // An error has to wait until the program is dead.
        let end = self.watch(&mut program);
        program.meter.stop_clock();
        let usage = program.tree.final_usage();
        program.meter.add_reaped(usage.cpu, usage.memory_bytes);
        program.tree.job.kill_all();
        let end = end?;
        shutdown::stand_still_if_interrupted(end);
        Ok(Reply::Ended(end, program.meter.usage()))
    }

    /// Returns when the program's first process ends, a limit is passed, or the launcher orders a
    /// stop. It fails if the supervisor is closed.
    fn watch(&self, program: &mut Program) -> io::Result<End> {
        let mut clock = SampleClock::start();
        loop {
            let timeout = clock.time_to_next_sample();
            let interests = [Interest::of(&program.tree.leader), Interest::of(&self.requests)];
            let [has_ended, has_request] = wait(interests, timeout)?;
            if has_ended {
                return end_of(&program.tree.leader);
            }
            if has_request && let Some(stop) = self.obey_order(program)? {
                return Ok(End::Stopped(stop));
            }
            if let Some(stop) = clock.sample_if_due(|| program.take_sample()) {
                return Ok(End::Stopped(stop));
            }
        }
    }

    /// Takes one order and carries it out. For an order to stop, it returns the reason.
    fn obey_order(&self, program: &mut Program) -> io::Result<Option<Stop>> {
        match self.requests.receive()? {
            Request::Order(Order::Stop(reason)) => Ok(Some(reason)),
            Request::Order(Order::Probe) => {
                let (activity, cpu) = program.tree.probe();
                self.replies.send(Ok(Reply::Probed { activity, cpu }));
                Ok(None)
            }
            Request::Watch(_) | Request::Close => Err(io::ErrorKind::Interrupted.into()),
        }
    }
}

impl Program {
    /// Measures the program, and names the limit that it has passed, if any.
    fn take_sample(&mut self) -> Option<Stop> {
        let sample = self.tree.sample();
        let passed = self.meter.add_sample(&sample, Instant::now());
        match &self.file_limit {
            Some((folder, max_bytes)) if has_file_of(*max_bytes, folder) => Some(Stop::Output),
            _ => passed,
        }
    }
}

/// Whether a file in `folder` has reached this size. Windows has no limit that it would enforce itself.
fn has_file_of(bytes: u64, folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    // A folder's listing lags behind a file that is being written, so the file itself is asked.
    entries.any(|entry| entry.path().metadata().is_ok_and(|file| file.len() >= bytes))
}
