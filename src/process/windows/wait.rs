//! Waits on several pipes, processes and mailboxes at once.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::null;
use std::sync::Once;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Threading::{
    CreateEventW, INFINITE, ResetEvent, SetEvent, WaitForMultipleObjects, WaitForSingleObject,
};

use crate::os::win32::own;

/// Something that becomes ready, such as a pipe that has data to read.
pub trait Waitable {
    /// Whether it is ready. This never blocks.
    fn is_ready(&self) -> bool;

    /// Once [`Self::is_ready`] has said no, this is signalled when it is worth asking again.
    fn signal(&self) -> BorrowedHandle<'_>;
}

/// The handle of a process is ready once the process has ended.
impl Waitable for OwnedHandle {
    fn is_ready(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.as_raw_handle(), 0) == WAIT_OBJECT_0 }
    }

    fn signal(&self) -> BorrowedHandle<'_> {
        self.as_handle()
    }
}

/// A thing to wait for.
#[derive(Clone, Copy)]
pub struct Interest<'a>(Option<&'a dyn Waitable>);

impl<'a> Interest<'a> {
    /// An interest that is never ready. It holds a place, so that the others keep their positions.
    pub const NONE: Self = Self(None);

    pub fn of(waitable: &'a impl Waitable) -> Self {
        Self(Some(waitable))
    }

    /// An interest that is ready when a read of `pipe` would not block.
    pub fn readable(pipe: &'a impl Waitable) -> Self {
        Self::of(pipe)
    }

    fn is_ready(self) -> bool {
        self.0.is_some_and(Waitable::is_ready)
    }
}

/// Sleeps until any of `interests` may be ready or `timeout` has passed, and says which are ready. At
/// least one of them must not be [`Interest::NONE`].
pub fn wait<const N: usize>(interests: [Interest; N], timeout: Duration) -> io::Result<[bool; N]> {
    let ready = interests.map(Interest::is_ready);
    if ready.contains(&true) || timeout.is_zero() {
        return Ok(ready);
    }
    ask_for_fine_timers();
    let waitables = interests.iter().filter_map(|interest| interest.0);
    let signals: Vec<HANDLE> = waitables.map(|it| it.signal().as_raw_handle()).collect();
    let milliseconds = u32::try_from(timeout.as_micros().div_ceil(1000)).unwrap_or(INFINITE);
    // SAFETY: the count is that of `signals`, and the interests keep those handles open.
    let outcome =
        unsafe { WaitForMultipleObjects(signals.len() as u32, signals.as_ptr(), 0, milliseconds) };
    if outcome == WAIT_FAILED {
        return Err(io::Error::last_os_error());
    }
    Ok(interests.map(Interest::is_ready))
}

/// Sleeps until `waitable` is ready, however long that takes.
pub fn wait_until_ready(waitable: &impl Waitable) -> io::Result<()> {
    while wait([Interest::of(waitable)], Duration::MAX)? == [false] {}
    Ok(())
}

/// By default a wait lasts for a multiple of 16 ms, in which a fast program would fill its pipe.
fn ask_for_fine_timers() {
    static ASKED: Once = Once::new();
    // SAFETY: the call takes only a number. Its effect ends with this process.
    ASKED.call_once(|| _ = unsafe { timeBeginPeriod(1) });
}

/// A flag that can be waited for. It stays set until it is reset.
pub struct Event(OwnedHandle);

impl Event {
    pub fn new() -> io::Result<Self> {
        // SAFETY: neither pointer is required, and the result is a new handle or null.
        unsafe { own(CreateEventW(null(), 1, 0, null())).map(Self) }
    }

    pub fn set(&self) {
        // SAFETY: the handle is an open event.
        unsafe { SetEvent(self.0.as_raw_handle()) };
    }

    pub fn reset(&self) {
        // SAFETY: the handle is an open event.
        unsafe { ResetEvent(self.0.as_raw_handle()) };
    }

    pub fn as_handle(&self) -> BorrowedHandle<'_> {
        self.0.as_handle()
    }
}
