//! What the harness has to end or put in order when it is interrupted.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, OnceLock, RwLock, Weak};
use std::time::Duration;
use std::{process, thread};

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};

use super::job::Job;
use super::scratch;
use crate::files;
use crate::process::finished::End;
use crate::sync::lock;

/// A program and the harness hear of Ctrl-Break within this time of each other.
const TIME_TO_HEAR: Duration = Duration::from_millis(500);

static JOBS: Mutex<Vec<Weak<Job>>> = Mutex::new(Vec::new());
static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Whether a program is running on the console.
static IS_ATTACHED: AtomicBool = AtomicBool::new(false);
static INTERRUPTION: RwLock<()> = RwLock::new(());
static LAST_ACT: OnceLock<fn()> = OnceLock::new();

/// Has an interruption kill the processes of `job`, for as long as that lives.
pub fn add_job(job: &Arc<Job>) {
    let mut jobs = lock(&JOBS);
    jobs.retain(|known| known.strong_count() > 0);
    jobs.push(Arc::downgrade(job));
}

/// Has an interruption remove `folder`, if it is still there.
pub fn add_scratch_folder(folder: &Path) {
    let mut folders = lock(&SCRATCH_FOLDERS);
    folders.retain(|known| known.exists());
    folders.push(folder.to_owned());
}

/// Never returns if it was an interruption that brought a program to this `end`, so that no verdict
/// is given for that.
pub fn stand_still_if_interrupted(end: End) {
    if end == End::of_windows_code(STATUS_CONTROL_C_EXIT as u32) {
        thread::sleep(TIME_TO_HEAR);
    }
    // An interruption holds this lock from before it kills a program until the harness is dead.
    drop(lock(&JOBS));
}

/// Does `work`, during which Ctrl-C is for a program on the console, and leaves the harness alone.
pub fn while_attached<R>(work: impl FnOnce() -> R) -> R {
    IS_ATTACHED.store(true, SeqCst);
    let result = work();
    IS_ATTACHED.store(false, SeqCst);
    result
}

/// An interruption waits for as long as the result lives.
pub fn defer_interruption() -> impl Sized {
    INTERRUPTION.read()
}

/// Has `act` called just before the harness dies of an interruption. Only the first call counts.
pub fn on_interruption(act: fn()) {
    _ = LAST_ACT.set(act);
}

/// Does nothing, since no shell of Windows suspends a command.
pub fn suspend() {}

/// Always false.
pub fn was_continued() -> bool {
    false
}

/// Has the harness clean up before it dies of Ctrl-C, Ctrl-Break or a closed console. It also turns
/// off the dialog boxes for a crash and for a missing DLL, which every program then inherits.
pub fn clean_up_when_interrupted() {
    // SAFETY: the handler is a function with the signature that is asked for.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetConsoleCtrlHandler(Some(on_console_event), true.into());
    }
}

/// The system calls this on a new thread. A true result lets the harness live on.
extern "system" fn on_console_event(event: u32) -> i32 {
    if IS_ATTACHED.load(SeqCst) && [CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        return true.into();
    }
    end_harness()
}

/// Kills every program, removes scratch folders and drafts, and exits as Ctrl-C would have it.
fn end_harness() -> ! {
    let _nothing_is_deferring = INTERRUPTION.write();
    let jobs = lock(&JOBS);
    for job in jobs.iter().filter_map(Weak::upgrade) {
        job.kill_all();
    }
    files::remove_drafts_for_good();
    if let Some(act) = LAST_ACT.get() {
        act();
    }
    for folder in lock(&SCRATCH_FOLDERS).iter() {
        scratch::remove(folder);
    }
    process::exit(STATUS_CONTROL_C_EXIT)
}
