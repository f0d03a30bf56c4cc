//! One of the two programs in a conversation, with the input that is on its way to it.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::backlog::Backlog;
use super::command::Command;
use super::finished::{Finished, Stop};
use super::launcher::Launcher;
use super::messages::Activity;
use super::running::Running;
use super::system::{InputPipe, Interest};

/// A value for each of the things that the harness waits for from one program.
#[derive(Clone, Copy)]
pub struct Channels<T> {
    pub reply: T,
    pub stdout: T,
    pub stderr: T,
    pub stdin: T,
}

/// A program in a conversation. Exactly one of `running` and `finished` is set.
pub struct Side<'a> {
    pub running: Option<Running<'a>>,
    pub finished: Option<Finished>,
    stdin: InputPipe,
    /// What the other program has written, and `stdin` has not yet had room for.
    backlog: Backlog,
    stdout_closed: bool,
}

impl<'a> Side<'a> {
    /// Starts a program whose input the harness will supply.
    pub fn start(launcher: &'a mut Launcher, command: &'a Command) -> Result<Self> {
        let stdin = InputPipe::new()?;
        let mut running = launcher.start(command, stdin.as_stdin(), None)?;
        running.report_end_of_stdout();
        Ok(Self {
            running: Some(running),
            finished: None,
            stdin,
            backlog: Backlog::default(),
            stdout_closed: false,
        })
    }

    /// What to wait for from this program.
    pub fn interests(&self) -> Channels<Interest<'_>> {
        let none = Interest::NONE;
        let mut interests = Channels { reply: none, stdout: none, stderr: none, stdin: none };
        let Some(running) = &self.running else { return interests };
        interests.reply = running.reply_interest();
        interests.stderr = running.stderr_interest();
        if !self.stdout_closed {
            interests.stdout = running.stdout_interest();
        }
        if !self.backlog.is_empty() {
            interests.stdin = self.stdin.room_interest();
        }
        interests
    }

    /// Reads from the channels that are `ready`, and adds the program's output to `message`.
    pub fn read(&mut self, ready: Channels<bool>, message: &mut Vec<u8>) -> Result<()> {
        let Some(running) = &mut self.running else { return Ok(()) };
        if ready.stdout {
            self.stdout_closed = running.read_stdout(message)? == 0;
        }
        if ready.stderr {
            running.read_stderr()?;
        }
        if ready.reply
            && let Some((end, usage)) = running.receive()?
            && let Some(running) = self.running.take()
        {
            self.finished = Some(running.finish(end, usage, message)?);
            self.stdout_closed = true;
        }
        Ok(())
    }

    /// Queues `message` for the program, and writes as much of the queue as its input has room
    /// for. A message is thrown away if the program can never read it.
    pub fn deliver(&mut self, message: &[u8]) -> io::Result<()> {
        if self.running.is_none() || !self.stdin.is_open() {
            self.backlog = Backlog::default();
            return Ok(());
        }
        if !message.is_empty() {
            self.backlog.push(message)?;
        }
        if self.backlog.is_empty() {
            return Ok(());
        }
        self.backlog.consume(self.stdin.write_some(self.backlog.oldest()))
    }

    /// Whether much has been written to the program that it has yet to read.
    pub fn is_far_behind(&self) -> bool {
        !self.backlog.has_room_in_memory()
    }

    /// Closes the program's input, unless some of it has yet to be delivered. Says whether it is closed.
    pub fn close_input_if_delivered(&mut self) -> bool {
        if self.backlog.is_empty() {
            self.stdin.close();
        }
        !self.stdin.is_open()
    }

    pub fn is_input_open(&self) -> bool {
        self.stdin.is_open()
    }

    /// Whether the program has read everything that was sent to it.
    pub fn has_read_its_input(&self) -> io::Result<bool> {
        Ok(self.backlog.is_empty() && self.stdin.is_empty()?)
    }

    pub fn has_closed_its_output(&self) -> bool {
        self.stdout_closed
    }

    /// Orders the program to be stopped, unless it has ended.
    pub fn stop(&mut self, reason: Stop) {
        if let Some(running) = &mut self.running {
            running.stop(reason);
        }
    }

    /// The time that counts toward the program's wall-clock limit, unless it has ended.
    pub fn time_used(&self) -> Option<Duration> {
        self.running.as_ref().map(Running::time_used)
    }

    /// What the program was doing at the last probe, if that is known and it has not ended.
    pub fn activity(&self) -> Option<Activity> {
        self.running.as_ref()?.activity()
    }
}
