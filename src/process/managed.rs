//! Runs a manager, and the processes of a solution that it talks with over named pipes.
//!
//! Each program has a launcher of its own, so each is measured and limited alone. The harness holds
//! every pipe open, so the manager cannot tell that a process has ended until the harness lets it.
//! Whatever the manager does before then is its own doing.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};
use std::{iter, panic};

use anyhow::{Context, Result};

use super::command::{Cancel, Command};
use super::finished::Finished;
use super::launcher::Launcher;
use super::messages::Stdin;
use super::system::{Hold, NamedPipe};
use crate::model::Channel;

/// How often the harness looks at the programs and their pipes.
const LOOK_INTERVAL: Duration = Duration::from_millis(2);
/// After a process has failed, the manager gets this long to reject what it had been sent before.
const TIME_TO_REJECT: Duration = Duration::from_millis(400);
/// After a process has ended well, the manager gets this long before it is shown the end of the pipe.
const TIME_TO_CONCLUDE: Duration = Duration::from_millis(100);

/// A manager, before it is started.
pub struct ManagerLaunch<'a> {
    pub launcher: &'a mut Launcher,
    /// The paths of the pipes are added to this.
    pub command: Command,
    pub stdin: &'a File,
    /// Whether a manager that has ended like this, with this standard output, has no more use for the
    /// solution.
    pub has_given_up: &'a (dyn Fn(&Finished, &[u8]) -> bool + Sync),
}

/// What came of running a manager.
pub struct ManagedRun {
    pub manager: Finished,
    pub manager_stdout: Vec<u8>,
    /// The solution's processes, in the order of their numbers.
    pub processes: Vec<Finished>,
    /// The number of the process that was the first to fail, if any did.
    pub first_failure: Option<usize>,
    /// Whether the manager was shown the end of a process's output.
    pub manager_was_left: bool,
}

/// The two pipes between the manager and one process.
struct Link {
    to_manager: NamedPipe,
    from_manager: NamedPipe,
    /// The process's last argument. It has one only if there are several processes.
    number_argument: Option<OsString>,
}

/// A process of the solution, as the harness watches it.
struct Watched<'scope> {
    link: &'scope Link,
    thread: Option<ScopedJoinHandle<'scope, Result<Finished>>>,
    ended: Option<(Instant, Result<Finished>)>,
    /// While this is held, the manager does not see the end of the process's output.
    held_output: Option<Hold>,
}

/// Runs `manager` and all the `processes` to their ends. The launchers' folders must be ready.
pub fn run_managed(
    manager: ManagerLaunch,
    processes: Vec<(&mut Launcher, Command)>,
    channel: Channel,
    cancel: &Cancel,
) -> Result<ManagedRun> {
    let ManagerLaunch { launcher, mut command, stdin, has_given_up } = manager;
    let folder = launcher.empty_folder("pipes")?;
    let mut links = Vec::new();
    let mut held_outputs = Vec::new();
    for number in 0..processes.len() {
        let link =
            Link::create(&folder, number, processes.len()).context("cannot make a named pipe")?;
        command.argv.extend(pipe_arguments(&link.to_manager, &link.from_manager, channel));
        held_outputs.push(link.to_manager.hold()?);
        links.push(link);
    }
    command.access.write.push(folder);
    let is_over = AtomicBool::new(false);
    let cancel = &|| cancel() || is_over.load(Relaxed);

    thread::scope(|scope| {
        let manager_thread = scope.spawn(|| -> Result<_> {
            let mut stdout = Vec::new();
            let ended = launcher.run_in_place(&command, Some(stdin), &mut stdout, cancel);
            if !ended.as_ref().is_ok_and(|finished| !has_given_up(finished, &stdout)) {
                is_over.store(true, Relaxed);
            }
            Ok((ended?, stdout))
        });
        let mut watched = Vec::new();
        for ((launcher, command), (link, held)) in
            iter::zip(processes, iter::zip(&links, held_outputs))
        {
            let thread = scope.spawn(move || link.run(launcher, command, channel, cancel));
            watched.push(Watched {
                link,
                thread: Some(thread),
                ended: None,
                held_output: Some(held),
            });
        }
        let first_failure = watch(&manager_thread, &mut watched, &is_over);
        let (manager, manager_stdout) = join(manager_thread)?;
        let manager_was_left = watched.iter().any(|process| process.held_output.is_none());
        let processes = watched.into_iter().flat_map(|it| it.ended).map(|(_, finished)| finished);
        let processes = processes.collect::<Result<_>>()?;
        Ok(ManagedRun { manager, manager_stdout, processes, first_failure, manager_was_left })
    })
}

/// Tends the pipes until every program has ended, and returns the first process that failed.
fn watch<T>(
    manager: &ScopedJoinHandle<T>,
    processes: &mut [Watched],
    is_over: &AtomicBool,
) -> Option<usize> {
    let mut first_failure = None;
    loop {
        let has_manager_ended = manager.is_finished();
        for (number, process) in processes.iter_mut().enumerate() {
            process.tend(has_manager_ended);
            if let Some(time) = process.time_since_failure() {
                first_failure.get_or_insert(number);
                if time > TIME_TO_REJECT {
                    is_over.store(true, Relaxed);
                }
            }
        }
        if has_manager_ended && processes.iter().all(|process| process.ended.is_some()) {
            return first_failure;
        }
        thread::sleep(LOOK_INTERVAL);
    }
}

/// The paths of the pipes that a program reads and writes, in the order in which it takes them.
fn pipe_arguments(read: &NamedPipe, written: &NamedPipe, channel: Channel) -> [OsString; 2] {
    let (read, written) = (read.path_to_read().into(), written.path_to_write().into());
    if channel == Channel::ReversedFifo { [written, read] } else { [read, written] }
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

impl Link {
    fn create(folder: &Path, number: usize, count: usize) -> io::Result<Self> {
        Ok(Self {
            number_argument: if count > 1 { Some(number.to_string().into()) } else { None },
            to_manager: NamedPipe::create(folder.join(format!("{number}-to-manager")))?,
            from_manager: NamedPipe::create(folder.join(format!("manager-to-{number}")))?,
        })
    }

    /// Runs a process on these pipes.
    fn run(
        &self,
        launcher: &mut Launcher,
        mut command: Command,
        channel: Channel,
        cancel: &Cancel,
    ) -> Result<Finished> {
        command.access.read.push(self.from_manager.path_to_read().into());
        command.access.write.push(self.to_manager.path_to_write().into());
        if channel != Channel::Stdio {
            command.argv.extend(pipe_arguments(&self.from_manager, &self.to_manager, channel));
        }
        command.argv.extend(self.number_argument.clone());
        if channel != Channel::Stdio {
            return launcher.run_in_place(&command, None, &mut io::sink(), cancel);
        }
        let stdin = self.from_manager.wait_for_reader()?;
        let stdout = self.to_manager.writer()?;
        let running = launcher.start(&command, Stdin::File(&stdin), Some(&stdout))?;
        running.run_to_end(&mut io::sink(), cancel)
    }
}

impl Watched<'_> {
    /// Notes the end of the process, and keeps either side from waiting for one that has gone.
    fn tend(&mut self, has_manager_ended: bool) {
        let Link { to_manager, from_manager, .. } = self.link;
        if let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) {
            self.ended = Some((Instant::now(), join(thread)));
        }
        let Some((end_time, _)) = self.ended else {
            // The manager may have closed its end before the process came to open its own.
            if has_manager_ended || from_manager.has_news() {
                from_manager.admit_readers();
            }
            if has_manager_ended {
                to_manager.discard();
            }
            return;
        };
        from_manager.discard();
        let has_failed = self.time_since_failure().is_some();
        if !has_failed && !has_manager_ended && end_time.elapsed() > TIME_TO_CONCLUDE {
            self.held_output = None;
            to_manager.admit_readers();
        }
    }

    fn time_since_failure(&self) -> Option<Duration> {
        match self.ended.as_ref()? {
            (_, Ok(finished)) if finished.succeeded() => None,
            (end_time, _) => Some(end_time.elapsed()),
        }
    }
}
