//! Spreads work over threads, each of which has its own means of running programs.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{panic, thread};

use anyhow::Result;

use crate::process::Launcher;
use crate::sync::lock;

/// When the other workers have yet to be started, the first has the work to itself for this long.
/// A few tiny cases are over before another worker could have been started.
const HEAD_START: Duration = Duration::from_millis(6);

/// What one thread runs programs with.
pub struct Worker {
    pub launcher: Launcher,
    /// An interactor runs beside the solution, so it needs a launcher of its own.
    interactor_launcher: Option<Launcher>,
    /// The launchers of the processes that talk with a manager.
    pub(super) process_launchers: Vec<Launcher>,
}

impl Worker {
    fn new(sandboxed: bool) -> Result<Self> {
        Ok(Self {
            launcher: Launcher::new(sandboxed)?,
            interactor_launcher: None,
            process_launchers: Vec::new(),
        })
    }

    /// The launchers for a solution and for its interactor, in that order.
    pub fn both_launchers(&mut self) -> Result<(&mut Launcher, &mut Launcher)> {
        let second = match self.interactor_launcher.take() {
            Some(launcher) => launcher,
            None => Launcher::new(self.launcher.is_sandboxed())?,
        };
        Ok((&mut self.launcher, self.interactor_launcher.insert(second)))
    }

    /// Replaces any launcher that an error has left unusable.
    pub fn recover(&mut self) -> Result<()> {
        self.interactor_launcher.take_if(|launcher| !launcher.is_ready());
        self.process_launchers.retain(Launcher::is_ready);
        if !self.launcher.is_ready() {
            self.launcher = Launcher::new(self.launcher.is_sandboxed())?;
        }
        Ok(())
    }
}

/// A pool of workers. Each is started when it is first needed, and is then kept.
pub struct Workers {
    max_count: usize,
    sandboxed: bool,
    idle: Mutex<Vec<Worker>>,
}

/// One step of some work, which is given its number. It says whether the work should go on.
type Step<'a> = dyn Fn(&mut Worker, usize) -> Result<ControlFlow<()>> + Sync + 'a;

impl Workers {
    pub fn new(max_count: usize, sandboxed: bool) -> Self {
        Self { max_count, sandboxed, idle: Mutex::default() }
    }

    /// Lends one worker to `work`, on the calling thread.
    pub fn with_one<R>(&self, work: impl FnOnce(&mut Worker) -> Result<R>) -> Result<R> {
        let mut worker = self.take()?;
        let result = work(&mut worker);
        lock(&self.idle).push(worker);
        result
    }

    fn take(&self) -> Result<Worker> {
        let idle = lock(&self.idle).pop();
        let Some(mut worker) = idle else { return Worker::new(self.sandboxed) };
        worker.recover()?;
        Ok(worker)
    }

    /// Calls `work` for each item, on all workers, and returns the results in order.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
        self.for_each(items.len(), &|worker, index| {
            *lock(&results[index]) = Some(work(worker, &items[index])?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(results.iter().filter_map(|result| lock(result).take()).collect())
    }

    /// Calls `step` with 0, 1, 2 and so on, on all workers, until `count` is reached or a step
    /// breaks or fails. Steps that have begun by then are finished.
    pub fn for_each(&self, count: usize, step: &Step) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        let queue = Queue { count, next: AtomicUsize::new(0), is_closed: AtomicBool::new(false) };
        let needs_new_workers = lock(&self.idle).len() < 2;
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            for _ in 1..self.max_count.min(count) {
                helpers.push(scope.spawn(|| self.help(&queue, step, needs_new_workers)));
            }
            let mut result = self.drain(&queue, step);
            for helper in &helpers {
                helper.thread().unpark();
            }
            for helper in helpers {
                result = result.and(helper.join().unwrap_or_else(|it| panic::resume_unwind(it)));
            }
            result
        })
    }

    /// The work of every thread but the calling one.
    fn help(&self, queue: &Queue, step: &Step, waits_first: bool) -> Result<()> {
        if waits_first {
            thread::park_timeout(HEAD_START);
        }
        if queue.is_empty() { Ok(()) } else { self.drain(queue, step) }
    }

    /// Takes steps from the queue until there is a reason to stop, and then stops the others too.
    fn drain(&self, queue: &Queue, step: &Step) -> Result<()> {
        let result = self.with_one(|worker| {
            while let Some(number) = queue.pop() {
                if step(worker, number)?.is_break() {
                    break;
                }
            }
            Ok(())
        });
        queue.is_closed.store(true, Relaxed);
        result
    }
}

/// The numbers of the steps that no worker has taken yet.
struct Queue {
    count: usize,
    next: AtomicUsize,
    is_closed: AtomicBool,
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.is_closed.load(Relaxed) || self.next.load(Relaxed) >= self.count
    }

    fn pop(&self) -> Option<usize> {
        if self.is_closed.load(Relaxed) {
            return None;
        }
        let number = self.next.fetch_add(1, Relaxed);
        (number < self.count).then_some(number)
    }
}

/// Tells [`Workers::for_each`] to go on only if `condition` holds.
pub fn continue_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
