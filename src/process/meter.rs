//! Keeps account of what a program and its descendants use.
//!
//! The account has two sources. Samples of the living processes are rough, but show when a limit
//! has been passed. The system's figures for a process that has ended are exact, but come too late
//! for that. Neither overstates CPU time or memory, so the account is the greater of the two.

use std::time::{Duration, Instant};

use super::command::Limits;
use super::finished::{Stop, Usage};

pub const MIN_SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// Sampling many processes is slow, so the pause after a sample is this many times its cost.
const PAUSE_PER_SAMPLE_COST: u32 = 10;

/// Says when a supervisor is to take its next sample.
pub struct SampleClock {
    next_sample: Instant,
}

impl SampleClock {
    pub fn start() -> Self {
        Self { next_sample: Instant::now() + MIN_SAMPLE_INTERVAL }
    }

    pub fn time_to_next_sample(&self) -> Duration {
        self.next_sample.saturating_duration_since(Instant::now())
    }

    /// Calls `take_sample` if it is time for one, and returns the limit that it names.
    pub fn sample_if_due(&mut self, take_sample: impl FnOnce() -> Option<Stop>) -> Option<Stop> {
        let began = Instant::now();
        if began < self.next_sample {
            return None;
        }
        let passed = take_sample();
        let pause = began.elapsed() * PAUSE_PER_SAMPLE_COST;
        self.next_sample = Instant::now() + pause.clamp(MIN_SAMPLE_INTERVAL, MAX_SAMPLE_INTERVAL);
        passed
    }
}

/// A program's living processes at one moment.
#[derive(Default)]
pub struct Sample {
    /// The CPU time of these processes, and of the children that they have waited for.
    pub cpu: Duration,
    /// The resident memory of the largest process.
    pub largest_bytes: u64,
    /// The resident memory of all the processes, with the pages that they share counted once.
    pub total_bytes: u64,
    /// Whether any thread is running or waiting for a core.
    pub runnable: bool,
    pub processes: usize,
}

/// The account of one program.
pub struct Meter {
    limits: Limits,
    max_processes: usize,
    started: Instant,
    last_sampled: Instant,
    /// The CPU time of the processes that the supervisor has waited for.
    reaped_cpu: Duration,
    /// The `total_bytes` of the previous sample.
    last_total_bytes: u64,
    usage: Usage,
}

impl Meter {
    /// Opens an account, and starts its wall clock.
    pub fn start(limits: Limits, max_processes: usize) -> Self {
        let now = Instant::now();
        Self {
            limits,
            max_processes,
            started: now,
            last_sampled: now,
            reaped_cpu: Duration::ZERO,
            last_total_bytes: 0,
            usage: Usage::default(),
        }
    }

    /// Counts a process that has ended, by the system's exact figures.
    pub fn add_reaped(&mut self, cpu: Duration, peak_bytes: u64) {
        self.reaped_cpu += cpu;
        self.usage.cpu = self.usage.cpu.max(self.reaped_cpu);
        self.usage.memory_bytes = self.usage.memory_bytes.max(peak_bytes);
    }

    /// Counts a sample that was taken at `now`, and names the limit that is then passed, if any.
    ///
    /// The time since the last sample counts as sleep only if no thread is runnable.
    pub fn add_sample(&mut self, sample: &Sample, now: Instant) -> Option<Stop> {
        if !sample.runnable {
            self.usage.asleep += now.saturating_duration_since(self.last_sampled);
        }
        self.last_sampled = now;
        self.usage.cpu = self.usage.cpu.max(self.reaped_cpu + sample.cpu);

        // Between `vfork` and `exec` two processes show the same memory, so a total counts only
        // once it has been seen twice.
        let confirmed_total_bytes = sample.total_bytes.min(self.last_total_bytes);
        self.last_total_bytes = sample.total_bytes;
        let held_bytes = sample.largest_bytes.max(confirmed_total_bytes);
        self.usage.memory_bytes = self.usage.memory_bytes.max(held_bytes);

        self.passed_limit(sample.processes)
    }

    /// The limit that is passed. If several are, the order here decides which is named. The limits
    /// on output and on wall-clock time are the harness's to enforce.
    fn passed_limit(&self, processes: usize) -> Option<Stop> {
        if processes > self.max_processes {
            Some(Stop::Processes)
        } else if self.usage.memory_bytes > self.limits.memory_bytes {
            Some(Stop::Memory)
        } else if self.usage.cpu > self.limits.cpu {
            Some(Stop::Cpu)
        } else {
            None
        }
    }

    /// Records the wall-clock time, so that the clean-up after a program is not charged to it.
    pub fn stop_clock(&mut self) {
        self.usage.wall = self.started.elapsed();
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// A meter that allows 1 s of CPU time, 100 bytes and 4 processes.
    fn meter() -> Meter {
        let limits = Limits { cpu: SECOND, wall: 3 * SECOND, memory_bytes: 100, output_bytes: 0 };
        Meter::start(limits, 4)
    }

    fn busy() -> Sample {
        Sample { runnable: true, processes: 1, ..Sample::default() }
    }

    #[test]
    fn a_sample_names_the_first_limit_that_it_passes() {
        let slow = 2 * SECOND;
        let cases = [
            (Sample { cpu: SECOND, largest_bytes: 100, processes: 4, ..busy() }, None),
            (Sample { cpu: slow, ..busy() }, Some(Stop::Cpu)),
            (Sample { cpu: slow, largest_bytes: 101, ..busy() }, Some(Stop::Memory)),
            (Sample { largest_bytes: 101, processes: 5, ..busy() }, Some(Stop::Processes)),
        ];
        for (sample, expected) in cases {
            let mut meter = meter();
            assert_eq!(meter.add_sample(&sample, meter.started + 60 * SECOND), expected);
        }
    }

    #[test]
    fn the_memory_of_several_processes_counts_once_it_is_seen_twice_in_a_row() {
        let mut meter = meter();
        let samples = [(120, None), (60, None), (120, None), (130, Some(Stop::Memory))];
        for (total_bytes, expected) in samples {
            let sample = Sample { largest_bytes: 60, total_bytes, ..busy() };
            assert_eq!(meter.add_sample(&sample, meter.started), expected);
        }
        assert_eq!(meter.usage().memory_bytes, 120);
    }

    #[test]
    fn the_time_of_ended_processes_adds_to_that_of_living_ones() {
        let mut meter = meter();
        meter.add_reaped(SECOND, 70);
        let sample = Sample { cpu: SECOND, ..busy() };
        assert_eq!(meter.add_sample(&sample, meter.started), Some(Stop::Cpu));
        // The process that was sampled ends, and is not counted a second time.
        meter.add_reaped(SECOND, 50);
        assert_eq!(meter.usage().cpu, 2 * SECOND);
        assert_eq!(meter.usage().memory_bytes, 70);
    }
}
