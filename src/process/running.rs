//! A program from its start to its end, as the harness sees it: collects what the program prints,
//! and holds it to its limits on output and on wall-clock time.

use std::io::{self, PipeWriter, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};

use super::command::{Cancel, Command};
use super::finished::{End, Finished, Stop, Usage};
use super::messages::{Activity, Order, Reply, Stdin, Streams};
use super::spool::Spool;
use super::system::{self, Connection, Interest, OutputPipe};
use super::wall_clock::{TICK, WallClock};
use crate::files::LineEnds;
use crate::text;

/// How much is kept of each end of standard error: enough for a sanitizer's whole report.
const STDERR_KEPT_BYTES: usize = 64 << 10;

/// Most programs end before the harness has woken this many times, and are spared the cost of
/// gathering their output.
const WAKEUPS_BEFORE_GATHERING: u64 = 8;
/// A read of less than this suggests a program that writes in small pieces.
const SMALL_READ_BYTES: usize = 32 << 10;
/// How long output is left to gather after a small read.
const GATHERING_PAUSE: Duration = Duration::from_micros(300);
/// A tiny program ends within this time.
const BRIEF_RUN: Duration = Duration::from_millis(10);

/// A program that has been started.
pub struct Running<'a> {
    connection: &'a mut Connection,
    buffer: &'a mut [u8],
    command: &'a Command,
    stdout: OutputPipe,
    stderr: OutputPipe,
    /// Copies of the program's ends of the two pipes. While they are held the pipes never reach
    /// their end, so only the supervisor says when the program is over.
    stdout_writer: Option<PipeWriter>,
    _stderr_writer: PipeWriter,
    stdout_line_ends: LineEnds,
    stderr_line_ends: LineEnds,
    stdout_bytes: u64,
    stderr_bytes: u64,
    stderr_kept: Vec<u8>,
    whole_stderr: Spool,
    /// Set once an order to stop would be pointless: one has been sent, or the program has ended.
    is_stopping: bool,
    /// The answer to the last probe, unless that has yet to come.
    activity: Option<Activity>,
    /// The CPU time that the last probe found.
    cpu: Duration,
    /// The sleep that counts toward the wall-clock limit.
    sleep: Duration,
}

impl<'a> Running<'a> {
    /// Has the supervisor start `command`. A failure to execute it shows at [`Self::receive`].
    pub fn start(
        connection: &'a mut Connection,
        buffer: &'a mut [u8],
        command: &'a Command,
        work_folder: &Path,
        stdin: Stdin,
        other_stdout: Option<&PipeWriter>,
    ) -> Result<Self> {
        let (stdout, stdout_writer) = system::output_pipe()?;
        let (stderr, stderr_writer) = system::output_pipe()?;
        let streams = Streams {
            stdin,
            stdout: other_stdout.unwrap_or(&stdout_writer),
            stderr: &stderr_writer,
        };
        connection.start(command, work_folder, &streams)?;
        Ok(Self {
            connection,
            buffer,
            command,
            stdout,
            stderr,
            stdout_writer: Some(stdout_writer),
            _stderr_writer: stderr_writer,
            stdout_line_ends: LineEnds::default(),
            stderr_line_ends: LineEnds::default(),
            stdout_bytes: 0,
            stderr_bytes: 0,
            stderr_kept: Vec::new(),
            whole_stderr: Spool::default(),
            is_stopping: false,
            activity: Some(Activity::Running),
            cpu: Duration::ZERO,
            sleep: Duration::ZERO,
        })
    }

    /// Waits a moment for the program to end, without being woken by what it prints. That halves the
    /// wake-ups for a tiny program, but holds up one that prints more than its pipes hold.
    pub fn wait_briefly(&self) -> io::Result<()> {
        system::wait([self.reply_interest()], BRIEF_RUN)?;
        Ok(())
    }

    /// Passes the program's standard output to `sink` until the program ends.
    pub fn run_to_end(mut self, sink: &mut dyn Write, cancel: &Cancel) -> Result<Finished> {
        let mut clock = WallClock::start();
        let mut wakeups = 0;
        loop {
            let interests = [self.reply_interest(), self.stdout_interest(), self.stderr_interest()];
            let [has_reply, has_stdout, has_stderr] =
                system::wait(interests, clock.time_to_next_tick(TICK))?;
            let mut bytes_read = 0;
            if has_stdout {
                bytes_read += self.read_stdout(sink)?;
            }
            if has_stderr {
                bytes_read += self.read_stderr()?;
            }
            if has_reply && let Some((end, usage)) = self.receive()? {
                return self.finish(end, usage, sink);
            }
            if let Some(tick) = clock.tick(TICK) {
                let was_asleep =
                    self.activity.is_some_and(|activity| activity != Activity::Running);
                self.end_tick(if was_asleep { tick } else { Duration::ZERO });
            }
            if cancel() {
                self.stop(Stop::Cancelled);
            }
            wakeups += 1;
            self.let_output_gather(wakeups, bytes_read)?;
        }
    }

    /// Pauses after a small read, unless the program ends first.
    ///
    /// A program that flushes every line pays for waking its reader each time, which it would not
    /// on a judge that gives it a file. While the harness pauses, there is no reader to wake.
    fn let_output_gather(&self, wakeups: u64, bytes_read: usize) -> io::Result<()> {
        if wakeups == WAKEUPS_BEFORE_GATHERING {
            system::widen_pipe(&self.stdout);
        }
        if wakeups > WAKEUPS_BEFORE_GATHERING && (1..SMALL_READ_BYTES).contains(&bytes_read) {
            system::wait([self.reply_interest()], GATHERING_PAUSE)?;
        }
        Ok(())
    }

    /// What to wait for before [`Self::receive`].
    pub fn reply_interest(&self) -> Interest<'_> {
        self.connection.reply_interest()
    }

    /// What to wait for before [`Self::read_stdout`].
    pub fn stdout_interest(&self) -> Interest<'_> {
        Interest::readable(&self.stdout)
    }

    /// What to wait for before [`Self::read_stderr`].
    pub fn stderr_interest(&self) -> Interest<'_> {
        Interest::readable(&self.stderr)
    }

    /// Makes [`Self::read_stdout`] return 0 once the program has closed its standard output.
    pub fn report_end_of_stdout(&mut self) {
        self.stdout_writer = None;
    }

    /// What the program was doing at the last probe, if the answer has come.
    pub fn activity(&self) -> Option<Activity> {
        self.activity
    }

    /// The time that counts toward the wall-clock limit so far.
    pub fn time_used(&self) -> Duration {
        self.cpu + self.sleep
    }

    /// Charges the program for its `sleep` in the tick that has ended. Then it is stopped if it has
    /// passed its wall-clock limit, and otherwise probed for the next tick.
    pub fn end_tick(&mut self, sleep: Duration) {
        self.sleep += sleep;
        if self.time_used() > self.command.limits.wall {
            self.stop(Stop::Wall);
        } else if self.activity.take().is_some() {
            self.connection.send(Order::Probe);
        }
    }

    /// Orders the program to be stopped. Only the first reason counts.
    pub fn stop(&mut self, reason: Stop) {
        if !self.is_stopping {
            self.is_stopping = true;
            self.connection.send(Order::Stop(reason));
        }
    }

    /// Waits for the supervisor's next reply, and returns how the program ended if it has.
    pub fn receive(&mut self) -> Result<Option<(End, Usage)>> {
        match self.connection.receive()? {
            Reply::Failed(code) => Err(self.start_failure(code)),
            Reply::Ended(end, usage) => Ok(Some((end, usage))),
            Reply::Probed { activity, cpu } => {
                self.activity = Some(activity);
                self.cpu = cpu;
                Ok(None)
            }
        }
    }

    /// Explains the system's error `code` for not starting the program.
    fn start_failure(&self, code: i32) -> Error {
        let program = text::path(Path::new(&self.command.argv[0]));
        let cause = io::Error::from_raw_os_error(code);
        match system::advice_on_start_failure(code) {
            Some(advice) => anyhow!("cannot start {program}: {cause}; {advice}"),
            None => anyhow!("cannot start {program}: {cause}"),
        }
    }

    /// Reads standard output once, and returns the size of the read. What is within the output
    /// limit goes to `sink`, and anything more stops the program.
    pub fn read_stdout(&mut self, sink: &mut dyn Write) -> Result<usize> {
        let bytes_read = self.stdout.read(self.buffer)?;
        let room = self.command.limits.output_bytes.saturating_sub(self.stdout_bytes);
        let printed = self.stdout_line_ends.restore(&self.buffer[..bytes_read]);
        let bytes_kept = room.min(printed.len() as u64) as usize;
        sink.write_all(&printed[..bytes_kept]).context("cannot keep a program's output")?;
        self.stdout_bytes += printed.len() as u64;
        if bytes_kept < printed.len() {
            self.stop(Stop::Output);
        }
        Ok(bytes_read)
    }

    /// Reads standard error once, and returns the size of the read.
    pub fn read_stderr(&mut self) -> Result<usize> {
        let bytes_read = self.stderr.read(self.buffer)?;
        let printed = self.stderr_line_ends.restore(&self.buffer[..bytes_read]);
        self.stderr_bytes += printed.len() as u64;
        self.stderr_kept.extend_from_slice(printed);
        drop_middle(&mut self.stderr_kept, STDERR_KEPT_BYTES);
        self.whole_stderr.push(printed);
        Ok(bytes_read)
    }

    /// Reads what is left in the pipes of a program that has ended, and sums the program up.
    pub fn finish(mut self, end: End, usage: Usage, sink: &mut dyn Write) -> Result<Finished> {
        self.is_stopping = true;
        self.drain_pipes(sink)?;
        sink.write_all(self.stdout_line_ends.rest())?;
        // A program can print too much and exit before the order to stop it arrives.
        let printed_too_much = self.stdout_bytes > self.command.limits.output_bytes;
        Ok(Finished {
            end: if printed_too_much { End::Stopped(Stop::Output) } else { end },
            usage,
            stdout_bytes: self.stdout_bytes,
            stderr_bytes: self.stderr_bytes,
            stderr: self.stderr_kept,
            whole_stderr: self.whole_stderr,
        })
    }

    /// Reads both pipes until they are empty, without waiting for more.
    fn drain_pipes(&mut self, sink: &mut dyn Write) -> Result<()> {
        loop {
            let interests = [self.stdout_interest(), self.stderr_interest()];
            let [has_stdout, has_stderr] = system::wait(interests, Duration::ZERO)?;
            let from_stdout = if has_stdout { self.read_stdout(sink)? } else { 0 };
            let from_stderr = if has_stderr { self.read_stderr()? } else { 0 };
            if from_stdout + from_stderr == 0 {
                return Ok(());
            }
        }
    }
}

/// Cuts `bytes` down to `end_bytes` at each end. It waits until the middle is longer than an end,
/// so that the cost of moving bytes stays in proportion to the number that were added.
fn drop_middle(bytes: &mut Vec<u8>, end_bytes: usize) {
    if bytes.len() > 3 * end_bytes {
        bytes.drain(end_bytes..bytes.len() - end_bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_text_loses_its_middle() {
        for (text, expected) in [("", ""), ("abcdef", "abcdef"), ("abcdefg", "abfg")] {
            let mut bytes = text.as_bytes().to_vec();
            drop_middle(&mut bytes, 2);
            assert_eq!(bytes, expected.as_bytes());
        }
    }
}
