//! Spreading independent pieces of work over threads.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// Poisoning is ignored: a worker's panic reaches the caller when its thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on this thread and on `threads - 1` others, or as many as the system grants.
pub fn together(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Calls `work` on every item. Threads take the items in order, each when it is free.
pub fn for_each<I: Iterator + Send>(threads: usize, items: I, work: impl Fn(I::Item) + Sync) {
    let most = items.size_hint().1.unwrap_or(threads);
    let items = Mutex::new(items);
    together(threads.min(most), || {
        std::iter::from_fn(|| lock(&items).next()).for_each(&work);
    });
}

/// The number of threads that can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
