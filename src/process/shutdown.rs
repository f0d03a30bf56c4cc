//! The list of living supervisors, so that an interrupted harness ends only after its programs.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

static SUPERVISORS: Mutex<Vec<(Child, UnixStream)>> = Mutex::new(Vec::new());

fn supervisors() -> MutexGuard<'static, Vec<(Child, UnixStream)>> {
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn end((mut supervisor, socket): (Child, UnixStream)) {
    _ = socket.shutdown(Shutdown::Both);
    _ = supervisor.wait();
}

fn watch_signals() {
    // Without the handler, supervisors still clean up, just after the harness has ended.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is never released. A thread that loses its supervisor waits for it in
            // `retire`, and so never reports the interruption as a fault.
            let mut all = supervisors();
            all.drain(..).for_each(end);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Starts a supervisor that `socket` talks to, and returns its process id.
pub fn enlist(mut command: Command, socket: &UnixStream) -> io::Result<u32> {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(watch_signals);
    let socket = socket.try_clone()?;
    let mut all = supervisors();
    let supervisor = command.spawn()?;
    let id = supervisor.id();
    all.push((supervisor, socket));
    Ok(id)
}

/// Ends a supervisor, and waits until it has cleaned up.
pub fn retire(id: u32) {
    let mut all = supervisors();
    if let Some(index) = all.iter().position(|(supervisor, _)| supervisor.id() == id) {
        end(all.swap_remove(index));
    }
}
