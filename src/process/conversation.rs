//! Runs a solution and an interactor against each other, with the harness relaying between them.
//!
//! Which of two processes exits first is a race, so no result here depends on it. What counts is
//! cause: did the interactor reach its end by itself, or only when it was told that the solution
//! had gone? So after a solution fails, the interactor's input stays open until the interactor has
//! read everything and fallen asleep. Neither side ever gets SIGPIPE.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::Result;
use rustix::event::PollFlags;

use super::launcher::{CANCEL_INTERVAL, Interest, Launcher, Running, readable, wait};
use super::wire::{Order, Reply};
use super::{Cancel, Command, End, Finished, Stop};

/// A side is not read from while this much of what it said is undelivered.
const MAX_UNDELIVERED_BYTES: usize = 1 << 20;
const TRANSCRIPT_BYTES: usize = 4096;
/// The wall-clock time that each relayed message may take without counting against either side.
const RELAY_ALLOWANCE: Duration = Duration::from_micros(250);
const MESSAGES_PER_ALLOWANCE: u32 = 200;
/// The interactor counts as waiting for input once it has been seen asleep this often in a row.
const SLEEPS_TO_BE_SURE: u32 = 3;
const PROBE_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

pub struct Conversation {
    pub solution: Finished,
    pub interactor: Finished,
    /// Whether the interactor ended without having seen the end of the solution's output.
    pub interactor_ended_unprompted: bool,
    /// The last things said, in turns.
    pub transcript: Vec<(Speaker, Vec<u8>)>,
}

/// One program, and what is on its way to it.
struct Side<'a> {
    running: Option<Running<'a>>,
    finished: Option<Finished>,
    stdin: Option<PipeWriter>,
    /// The program's end of its input, held to see how much it has yet to read.
    unread: PipeReader,
    inbox: VecDeque<u8>,
    stdout_closed: bool,
}

impl<'a> Side<'a> {
    fn start(launcher: &'a mut Launcher, command: &'a Command) -> Result<Self> {
        let (unread, stdin) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let mut running = launcher.start(command, unread.as_fd())?;
        running.stdout_end = None;
        Ok(Self {
            running: Some(running),
            finished: None,
            stdin: Some(stdin),
            unread,
            inbox: VecDeque::new(),
            stdout_closed: false,
        })
    }

    /// Its supervisor, output, errors and input.
    fn interests(&self, listener: &Side) -> [Interest<'_>; 4] {
        let Some(running) = &self.running else { return [None; 4] };
        let may_speak = !self.stdout_closed && listener.inbox.len() < MAX_UNDELIVERED_BYTES;
        let stdin = self.stdin.as_ref().filter(|_| !self.inbox.is_empty());
        [
            readable(running.control()),
            readable(running.stdout.as_fd()).filter(|_| may_speak),
            readable(running.stderr.as_fd()),
            stdin.map(|stdin| (stdin.as_fd(), PollFlags::OUT)),
        ]
    }

    /// Takes in whatever is ready. Returns the answer to a probe, if one came.
    fn listen(&mut self, ready: &[bool], said: &mut Vec<u8>) -> Result<Option<bool>> {
        let Some(running) = &mut self.running else { return Ok(None) };
        if ready[1] {
            self.stdout_closed = running.read_stdout(said)? == 0;
        }
        if ready[2] {
            running.read_stderr()?;
        }
        match ready[0].then(|| running.receive()).transpose()? {
            Some(Reply::Asleep(asleep)) => return Ok(Some(asleep)),
            Some(Reply::Ended(end, usage)) => {
                let finish = |running: Running| running.finish(end, usage, said);
                self.finished = self.running.take().map(finish).transpose()?;
                self.stdout_closed = true;
            }
            _ => {}
        }
        Ok(None)
    }

    fn deliver(&mut self, said: &[u8]) {
        self.inbox.extend(said);
        match (&self.running, &mut self.stdin) {
            (Some(_), Some(_)) if self.inbox.is_empty() => {}
            (Some(_), Some(stdin)) => {
                // The only error that a pipe with a reader gives is that it is full.
                let written = stdin.write(self.inbox.as_slices().0).unwrap_or(0);
                self.inbox.drain(..written);
            }
            _ => self.inbox.clear(),
        }
    }

    fn end_input(&mut self) {
        if self.inbox.is_empty() {
            self.stdin = None;
        }
    }
}

#[derive(Default)]
struct Transcript(VecDeque<(Speaker, Vec<u8>)>);

impl Transcript {
    fn record(&mut self, speaker: Speaker, said: &[u8]) {
        if self.0.back().is_none_or(|(last, _)| *last != speaker) {
            self.0.push_back((speaker, Vec::new()));
        }
        if self.0.len() > 16 {
            self.0.pop_front();
        }
        if let Some((_, turn)) = self.0.back_mut() {
            turn.extend_from_slice(said);
            turn.drain(..turn.len().saturating_sub(TRANSCRIPT_BYTES));
        }
    }
}

/// Runs both programs to their ends, each in its launcher's folder as it is. `is_rejection` says
/// which ends of the interactor make the rest of the solution's run pointless.
pub fn converse(
    solution: (&mut Launcher, &Command),
    interactor: (&mut Launcher, &Command),
    is_rejection: impl Fn(End) -> bool,
    cancel: &Cancel,
) -> Result<Conversation> {
    let mut interactor = Side::start(interactor.0, interactor.1)?;
    let mut solution = Side::start(solution.0, solution.1)?;
    let mut transcript = Transcript::default();
    let (mut messages, mut sleeps, mut probing) = (0, 0, false);
    let mut said = Vec::new();
    loop {
        let ([a, b, c, d], [e, f, g, h]) =
            (solution.interests(&interactor), interactor.interests(&solution));
        let settling = solution.finished.is_some() && interactor.stdin.is_some();
        let ready = wait(
            [a, b, c, d, e, f, g, h],
            if settling { PROBE_INTERVAL } else { CANCEL_INTERVAL },
        )?;

        for (speaker, ready) in
            [(Speaker::Solution, &ready[..4]), (Speaker::Interactor, &ready[4..])]
        {
            let (side, listener) = match speaker {
                Speaker::Solution => (&mut solution, &mut interactor),
                Speaker::Interactor => (&mut interactor, &mut solution),
            };
            said.clear();
            if let Some(asleep) = side.listen(ready, &mut said)? {
                probing = false;
                sleeps = if asleep { sleeps + 1 } else { 0 };
            }
            listener.deliver(&said);
            if !said.is_empty() {
                transcript.record(speaker, &said);
                (messages, sleeps) = (messages + 1, 0);
            }
        }
        for running in [&mut solution.running, &mut interactor.running].into_iter().flatten() {
            if messages >= MESSAGES_PER_ALLOWANCE {
                running.order(&Order::Allow(RELAY_ALLOWANCE * messages));
            }
            if cancel() {
                running.stop(Stop::Cancelled);
            }
        }
        messages %= MESSAGES_PER_ALLOWANCE;

        if interactor.stdout_closed {
            solution.end_input();
        }
        match (solution.finished.take(), interactor.finished.take()) {
            (Some(solution_end), Some(interactor_end)) => {
                return Ok(Conversation {
                    solution: solution_end,
                    interactor: interactor_end,
                    interactor_ended_unprompted: interactor.stdin.is_some(),
                    transcript: transcript.0.into(),
                });
            }
            ends => (solution.finished, interactor.finished) = ends,
        }
        if let (Some(running), Some(ended)) = (&mut solution.running, &interactor.finished)
            && is_rejection(ended.end)
        {
            running.stop(Stop::Cancelled);
        }
        if let (Some(ended), Some(running)) = (&solution.finished, &interactor.running) {
            if ended.succeeded() || sleeps >= SLEEPS_TO_BE_SURE {
                interactor.end_input();
            } else if !probing
                && !ready.contains(&true)
                && rustix::io::ioctl_fionread(&interactor.unread)? == 0
            {
                running.order(&Order::Probe);
                probing = true;
            }
        }
    }
}
