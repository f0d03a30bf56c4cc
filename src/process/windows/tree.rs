//! Measures the processes of one program.
//!
//! The job adds up their CPU time, in steps of about 16 ms. Its figure for memory counts pages that
//! were asked for and never touched, so each process is asked for its *working set* instead. That is
//! what other systems call resident memory.

use std::collections::BTreeMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ,
};

use super::activity::has_runnable_thread;
use super::job::{Accounts, Job};
use crate::os::win32::own;
use crate::process::finished::Usage;
use crate::process::messages::Activity;
use crate::process::meter::Sample;

/// Windows counts time in units of this many nanoseconds.
const TIME_UNIT_NS: u64 = 100;

static HAS_LACKED_CPU_TIME: AtomicBool = AtomicBool::new(false);

/// Whether the wall-clock time of any program so far has had to stand for its CPU time.
pub fn has_lacked_cpu_time() -> bool {
    HAS_LACKED_CPU_TIME.load(Relaxed)
}

/// The processes of one program.
pub struct Tree {
    pub job: Arc<Job>,
    /// The first process, whose end is the end of the program.
    pub leader: OwnedHandle,
    started: Instant,
    /// The processes of the last sample, by id. A handle still tells the peak of one that has ended.
    sampled: BTreeMap<u32, OwnedHandle>,
    /// The time of the last probe, and the CPU time that it found.
    last_probe: (Instant, Duration),
    /// What the last probe found the program doing.
    activity: Activity,
}

impl Tree {
    /// The tree of a `leader` that has just started in `job`.
    pub fn new(job: Arc<Job>, leader: OwnedHandle) -> Self {
        let started = Instant::now();
        Self {
            job,
            leader,
            started,
            sampled: BTreeMap::new(),
            last_probe: (started, Duration::ZERO),
            activity: Activity::Running,
        }
    }

    /// Measures the processes that are alive. The CPU time also covers those that have ended.
    pub fn sample(&mut self) -> Sample {
        let ids = self.job.process_ids();
        for &id in &ids {
            if !self.sampled.contains_key(&id)
                && let Some(process) = self.open(id)
            {
                self.sampled.insert(id, process);
            }
        }
        let mut sample = Sample {
            cpu: cpu_time(&self.job.accounts()).unwrap_or(self.started.elapsed()),
            runnable: self.activity == Activity::Running,
            processes: ids.len(),
            ..Sample::default()
        };
        for (id, process) in &self.sampled {
            let memory = memory_of(process);
            sample.largest_bytes = sample.largest_bytes.max(memory.PeakWorkingSetSize as u64);
            if ids.contains(id) {
                sample.total_bytes += memory.WorkingSetSize as u64;
            }
        }
        self.sampled.retain(|id, _| ids.contains(id));
        sample
    }

    /// Opens a process of the job. One that has just ended may have left its `id` to a stranger.
    fn open(&self, id: u32) -> Option<OwnedHandle> {
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        // SAFETY: the call takes only numbers, and the result is a new handle or null.
        let process = unsafe { own(OpenProcess(rights, 0, id)) }.ok()?;
        self.job.contains(&process).then_some(process)
    }

    /// What the program is doing, and its CPU time so far. Windows does not tell why a thread waits.
    pub fn probe(&mut self) -> (Activity, Duration) {
        // Without accounts, all of the program's time counts as waiting, and so toward its wall clock.
        let Some(cpu) = cpu_time(&self.job.accounts()) else {
            return (Activity::AwaitingInput, Duration::ZERO);
        };
        let (earlier, earlier_cpu) = std::mem::replace(&mut self.last_probe, (Instant::now(), cpu));
        // Asking for the states of threads is slow, and needless for a program that is plainly busy.
        let is_running = is_plainly_busy(cpu.saturating_sub(earlier_cpu), earlier.elapsed())
            || has_runnable_thread(&self.job.process_ids());
        self.activity = if is_running { Activity::Running } else { Activity::AwaitingInput };
        (self.activity, cpu)
    }

    /// The CPU time and the peak memory of a program that has just ended.
    pub fn final_usage(&self) -> Usage {
        let wall = self.started.elapsed();
        let cpu = cpu_time(&self.job.accounts());
        HAS_LACKED_CPU_TIME.fetch_or(cpu.is_none(), Relaxed);
        let processes = self.sampled.values().chain([&self.leader]);
        let peaks = processes.map(|process| memory_of(process).PeakWorkingSetSize as u64);
        let memory_bytes = peaks.max().unwrap_or(0);
        Usage { cpu: cpu.unwrap_or(wall), wall, memory_bytes, ..Usage::default() }
    }
}

/// The CPU time in a job's `accounts`, if the system keeps them. A short program may be charged no
/// time, but none starts without a page fault.
fn cpu_time(accounts: &Accounts) -> Option<Duration> {
    let units = (accounts.TotalUserTime + accounts.TotalKernelTime) as u64;
    let are_kept = units > 0 || accounts.TotalPageFaultCount > 0;
    are_kept.then_some(Duration::from_nanos(units * TIME_UNIT_NS))
}

/// Whether a program that was charged `cpu` within an `interval` has been running for most of it. In
/// a short interval, one step of the system's clock would prove nothing.
fn is_plainly_busy(cpu: Duration, interval: Duration) -> bool {
    const TWO_STEPS: Duration = Duration::from_millis(30);
    cpu >= TWO_STEPS.max(interval / 2)
}

/// All zeros, if the system does not tell.
fn memory_of(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and at most `size` bytes are written.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_time_is_user_and_kernel_time_where_accounts_are_kept() {
        let cases = [
            (12_500_000, 156_250, 900, Some(Duration::from_micros(1_265_625))),
            (0, 0, 900, Some(Duration::ZERO)),
            (0, 0, 0, None),
        ];
        for (user, kernel, page_faults, expected) in cases {
            let accounts = Accounts {
                TotalUserTime: user,
                TotalKernelTime: kernel,
                TotalPageFaultCount: page_faults,
                ..Accounts::default()
            };
            assert_eq!(cpu_time(&accounts), expected);
        }
    }

    #[test]
    fn one_step_of_the_clock_does_not_make_a_program_busy() {
        for (cpu_ms, interval_ms, expected) in [(31, 40, true), (16, 1, false), (47, 400, false)] {
            let [cpu, interval] = [cpu_ms, interval_ms].map(Duration::from_millis);
            assert_eq!(is_plainly_busy(cpu, interval), expected, "{cpu_ms} in {interval_ms}");
        }
    }
}
