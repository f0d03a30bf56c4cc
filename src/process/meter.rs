//! Keeps account of what a program and its descendants use, from samples and from their ends.

use std::time::{Duration, Instant};

use super::{Limits, Stop, Usage};

/// The living descendants at one moment.
#[derive(Default)]
pub struct Sample {
    /// Theirs, and that of the children that they have waited for.
    pub cpu: Duration,
    /// What the largest of them holds.
    pub largest_bytes: u64,
    /// What they hold together, with pages that they share counted once.
    pub total_bytes: u64,
    /// Whether any thread is running or waiting for a core.
    pub runnable: bool,
    pub processes: usize,
}

pub struct Meter {
    pub limits: Limits,
    max_processes: usize,
    started: Instant,
    sampled: Instant,
    /// The CPU time of the processes that the supervisor has waited for.
    reaped_cpu: Duration,
    last_total_bytes: u64,
    usage: Usage,
}

impl Meter {
    pub fn start(limits: Limits, max_processes: usize) -> Self {
        let now = Instant::now();
        Self {
            limits,
            max_processes,
            started: now,
            sampled: now,
            reaped_cpu: Duration::ZERO,
            last_total_bytes: 0,
            usage: Usage::default(),
        }
    }

    /// Counts a process that has ended, by the kernel's own exact account.
    pub fn add_reaped(&mut self, cpu: Duration, peak_bytes: u64) {
        self.reaped_cpu += cpu;
        self.usage.cpu = self.usage.cpu.max(self.reaped_cpu);
        self.usage.memory_bytes = self.usage.memory_bytes.max(peak_bytes);
    }

    /// Counts a sample, and names the limit that it shows to be passed.
    ///
    /// The time since the last sample counts as sleep only if no thread is runnable now. So a busy
    /// machine slows a program down without bringing it nearer to any limit.
    pub fn add_sample(&mut self, sample: &Sample) -> Option<Stop> {
        let since = std::mem::replace(&mut self.sampled, Instant::now()).elapsed();
        let usage = &mut self.usage;
        if !sample.runnable {
            usage.asleep += since;
        }
        usage.cpu = usage.cpu.max(self.reaped_cpu + sample.cpu);
        // Between `vfork` and `exec` two processes show the same memory, so a total counts only
        // once it has been seen twice.
        let total = sample.total_bytes.min(self.last_total_bytes);
        self.last_total_bytes = sample.total_bytes;
        usage.memory_bytes = usage.memory_bytes.max(sample.largest_bytes).max(total);

        let passed = [
            (sample.processes > self.max_processes, Stop::Processes),
            (usage.memory_bytes > self.limits.memory_bytes, Stop::Memory),
            (usage.cpu > self.limits.cpu, Stop::Cpu),
            (usage.cpu + usage.asleep > self.limits.wall, Stop::Wall),
        ];
        passed.into_iter().find_map(|(passed, stop)| passed.then_some(stop))
    }

    pub fn stop_clock(&mut self) {
        self.usage.wall = self.started.elapsed();
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }
}
