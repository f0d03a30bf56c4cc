//! What a caller gets back: how a program ended, and what it used.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

use super::exception::Exception;
use super::spool::Spool;

/// A program that has ended, with all its descendants.
#[derive(Debug)]
pub struct Finished {
    pub end: End,
    pub usage: Usage,
    /// The size of all standard output, including any that was past the limit.
    pub stdout_bytes: u64,
    /// The size of all standard error, including any that was not kept.
    pub stderr_bytes: u64,
    /// The program's standard error, without the middle if it is long.
    pub stderr: Vec<u8>,
    pub whole_stderr: Spool,
}

impl Finished {
    /// Whether the program exited by itself with status 0.
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

/// How a program ended. It displays as the rest of a sentence that starts with the program's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    /// The program exited with this status.
    Exited(i32),
    /// The program was killed by this signal, which the harness did not send.
    Signalled(i32),
    /// Windows ended the program for this exception.
    Raised(Exception),
    /// The harness stopped the program.
    Stopped(Stop),
}

/// Why the harness stopped a program: the limit that it passed, or a cancellation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Cancelled,
}

impl End {
    /// Whether the program was killed for a fault of its own.
    pub fn is_crash(self) -> bool {
        match self {
            Self::Signalled(signal) => {
                signal_name(signal).is_some_and(|name| !usual_cause(name).is_empty())
            }
            Self::Raised(exception) => exception.is_crash(),
            Self::Exited(_) | Self::Stopped(_) => false,
        }
    }

    /// Whether the system has said that the program ran out of stack. Only Windows does.
    pub fn is_stack_overflow(self) -> bool {
        matches!(self, Self::Raised(exception) if exception.is_stack_overflow())
    }

    /// Whether a signal killed the program for touching memory that is not its own.
    pub fn is_invalid_access(self) -> bool {
        matches!(self, Self::Signalled(signal) if matches!(signal_name(signal), Some("SIGSEGV" | "SIGBUS")))
    }
}

/// On Windows, one number says how a process has ended.
#[cfg(windows)]
impl End {
    pub(super) fn of_windows_code(code: u32) -> Self {
        Exception::of_exit_code(code).map_or(Self::Exited(code as i32), Self::Raised)
    }

    pub(super) fn windows_code(self) -> u32 {
        match self {
            Self::Exited(status) => status as u32,
            Self::Raised(Exception(code)) => code,
            Self::Signalled(_) | Self::Stopped(_) => 1,
        }
    }
}

impl Display for End {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::Signalled(signal) => match signal_name(signal) {
                Some(name) => write!(formatter, "was killed by {name}{}", usual_cause(name)),
                None => write!(formatter, "was killed by signal {signal}"),
            },
            Self::Raised(exception) => exception.fmt(formatter),
            Self::Stopped(stop) => formatter.write_str(match stop {
                Stop::Cpu => "ran past its time limit",
                Stop::Wall => "hung until its wall-clock limit",
                Stop::Memory => "went past its memory limit",
                Stop::Output => "went past its output limit",
                Stop::Processes => "started more processes than the sandbox allows",
                Stop::Cancelled => "was cancelled",
            }),
        }
    }
}

/// A remark on what usually raises a signal. Signals go by name, as their numbers vary by system.
fn usual_cause(signal_name: &str) -> &'static str {
    match signal_name {
        "SIGSEGV" | "SIGBUS" => " (invalid memory access)",
        "SIGABRT" => " (failed assertion or uncaught exception)",
        "SIGFPE" => " (integer division by zero or overflow)",
        "SIGILL" => " (illegal instruction)",
        _ => "",
    }
}

/// What a program and its descendants used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` in which no thread was running or ready to run.
    pub asleep: Duration,
    /// The peak of resident memory.
    pub memory_bytes: u64,
}

impl Usage {
    /// The greater of each measure.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            asleep: self.asleep.max(other.asleep),
            memory_bytes: self.memory_bytes.max(other.memory_bytes),
        }
    }

    /// Whether the program spent more than a quarter of its time waiting for a core.
    pub fn was_starved(&self) -> bool {
        let waiting = self.wall.saturating_sub(self.cpu + self.asleep);
        waiting > self.wall / 4
    }
}

#[cfg(test)]
mod tests {
    use signal_hook::consts::{SIGFPE, SIGSEGV, SIGTERM};

    use super::*;

    #[test]
    fn an_end_reads_as_the_rest_of_a_sentence() {
        let cases = [
            (End::Exited(3), "exited with status 3"),
            (End::Signalled(SIGSEGV), "was killed by SIGSEGV (invalid memory access)"),
            (End::Signalled(SIGFPE), "was killed by SIGFPE (integer division by zero or overflow)"),
            (End::Signalled(SIGTERM), "was killed by SIGTERM"),
            (End::Signalled(999), "was killed by signal 999"),
            (End::Stopped(Stop::Cpu), "ran past its time limit"),
        ];
        for (end, expected) in cases {
            assert_eq!(end.to_string(), expected);
        }
    }

    #[test]
    fn a_program_is_starved_when_it_waits_for_over_a_quarter_of_its_time() {
        // Each case is the CPU time and the sleep, out of 100 ms. Threads can use more than 100.
        let cases = [(75, 0, false), (74, 0, true), (5, 70, false), (5, 69, true), (400, 0, false)];
        for (cpu_ms, asleep_ms, expected) in cases {
            let usage = Usage {
                cpu: Duration::from_millis(cpu_ms),
                wall: Duration::from_millis(100),
                asleep: Duration::from_millis(asleep_ms),
                memory_bytes: 0,
            };
            assert_eq!(usage.was_starved(), expected, "{usage:?}");
        }
    }
}
