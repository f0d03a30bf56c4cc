//! The harness's end of a pipe.
//!
//! Windows cannot wait for a pipe to become ready, only for a read or a write that has been begun.
//! Only a named pipe allows that, so every pipe here has a name. The end that makes it is its *server*,
//! and a program gets the other end, which is an ordinary one.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, ERROR_PIPE_CONNECTED, GetLastError,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, DisconnectNamedPipe, PIPE_REJECT_REMOTE_CLIENTS,
};

use super::wait::Event;
use crate::os;
use crate::os::win32::{own, wide};

/// The most that one read or write moves.
const TRANSFER_BYTES: usize = 256 << 10;
/// How much a program can write before it has to wait. Memory is taken only as it is needed.
const INBOUND_BYTES: u32 = 1 << 20;
/// With no room for what the server writes, a write ends only when the program has read all of it.
const OUTBOUND_BYTES: u32 = 0;

/// How far the last operation has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Pending,
    /// It has moved this many bytes.
    Done(usize),
    /// The other end has been closed.
    Broken,
}

/// A pipe's server, which does one operation at a time. A thread's operations end with that thread.
pub struct Server {
    pub path: PathBuf,
    handle: OwnedHandle,
    /// It is set when an operation ends.
    event: Event,
    progress: Cell<Progress>,
    /// The system uses these two while an operation is pending, so both lie on the heap.
    overlapped: Box<UnsafeCell<OVERLAPPED>>,
    buffer: RefCell<Vec<u8>>,
}

// SAFETY: the only pointer in `overlapped` is the handle of `event`, which any thread may use.
unsafe impl Send for Server {}

impl Server {
    /// Makes a pipe with a new path, which one other end can open.
    pub fn new() -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (process, number) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
        let path = PathBuf::from(format!(r"\\.\pipe\judge-{process}-{number}-{}", os::now_ns()));
        let name = wide(&path);
        let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: `name` ends in a NUL, and the result is a new handle or an invalid one.
        let handle = unsafe {
            own(CreateNamedPipeW(
                name.as_ptr(),
                access,
                mode,
                1,
                OUTBOUND_BYTES,
                INBOUND_BYTES,
                0,
                null(),
            ))?
        };
        Ok(Self {
            path,
            handle,
            event: Event::new()?,
            progress: Cell::new(Progress::Done(0)),
            overlapped: Box::default(),
            buffer: RefCell::default(),
        })
    }

    /// Begins to wait for somebody to open the other end.
    pub fn begin_accepting(&self) {
        let overlapped = self.new_operation();
        // SAFETY: `overlapped` stays in place until the operation has ended; see `drop`.
        let error =
            last_error(unsafe { ConnectNamedPipe(self.handle.as_raw_handle(), overlapped) });
        match error {
            // Somebody has opened it already, and may have closed it again.
            Some(ERROR_PIPE_CONNECTED | ERROR_NO_DATA) => self.progress.set(Progress::Done(0)),
            other => self.note_beginning(other),
        }
    }

    /// Cuts the other end off, so that the next one can be accepted.
    pub fn disconnect(&self) {
        // SAFETY: the handle is an open pipe's server.
        unsafe { DisconnectNamedPipe(self.handle.as_raw_handle()) };
    }

    /// Begins a read. Once it is done, [`Self::copy_out`] gives its bytes.
    pub fn begin_read(&self) {
        let overlapped = self.new_operation();
        let mut buffer = self.buffer.borrow_mut();
        buffer.resize(TRANSFER_BYTES, 0);
        let (start, size) = (buffer.as_mut_ptr(), buffer.len() as u32);
        // SAFETY: nothing touches the buffer or `overlapped` until the operation has ended.
        let outcome =
            unsafe { ReadFile(self.handle.as_raw_handle(), start, size, null_mut(), overlapped) };
        self.note_beginning(last_error(outcome));
    }

    /// Fills `destination` with what the last read has brought, from `offset` on.
    pub fn copy_out(&self, offset: usize, destination: &mut [u8]) {
        assert!(self.progress.get() != Progress::Pending);
        destination.copy_from_slice(&self.buffer.borrow()[offset..][..destination.len()]);
    }

    /// Begins to write the start of `bytes`.
    pub fn begin_write(&self, bytes: &[u8]) {
        let overlapped = self.new_operation();
        let mut buffer = self.buffer.borrow_mut();
        bytes[..bytes.len().min(TRANSFER_BYTES)].clone_into(&mut buffer);
        let (start, size) = (buffer.as_ptr(), buffer.len() as u32);
        // SAFETY: nothing touches the buffer or `overlapped` until the operation has ended.
        let outcome =
            unsafe { WriteFile(self.handle.as_raw_handle(), start, size, null_mut(), overlapped) };
        self.note_beginning(last_error(outcome));
    }

    /// How far the last operation has come. This never blocks.
    pub fn progress(&self) -> Progress {
        if self.progress.get() == Progress::Pending {
            self.progress.set(self.ask_for_result(false));
        }
        self.progress.get()
    }

    /// A handle that is signalled when the pending operation ends.
    pub fn signal(&self) -> BorrowedHandle<'_> {
        self.event.as_handle()
    }

    /// The record for the next operation.
    ///
    /// # Panics
    ///
    /// If the last one is still pending.
    fn new_operation(&self) -> *mut OVERLAPPED {
        assert!(self.progress.get() != Progress::Pending);
        let event = self.event.as_handle().as_raw_handle();
        // SAFETY: no operation is pending, so nothing else uses the record.
        unsafe {
            self.overlapped.get().write(OVERLAPPED { hEvent: event, ..OVERLAPPED::default() })
        };
        self.overlapped.get()
    }

    /// An operation that has ended at once counts as pending too, until its result is asked for.
    fn note_beginning(&self, error: Option<u32>) {
        let has_begun = matches!(error, None | Some(ERROR_IO_PENDING));
        self.progress.set(if has_begun { Progress::Pending } else { Progress::Broken });
    }

    fn ask_for_result(&self, waits: bool) -> Progress {
        let (handle, overlapped) = (self.handle.as_raw_handle(), self.overlapped.get());
        let mut count = 0;
        // SAFETY: `overlapped` is the record of an operation on `handle`.
        let outcome = unsafe { GetOverlappedResult(handle, overlapped, &mut count, waits.into()) };
        match last_error(outcome) {
            None => Progress::Done(count as usize),
            Some(ERROR_IO_INCOMPLETE) => Progress::Pending,
            Some(_) => Progress::Broken,
        }
    }
}

impl Drop for Server {
    /// Waits until the system has let go of the buffer and the record.
    fn drop(&mut self) {
        if self.progress() == Progress::Pending {
            // SAFETY: `overlapped` is the record of an operation on this handle.
            unsafe { CancelIoEx(self.handle.as_raw_handle(), self.overlapped.get()) };
            self.ask_for_result(true);
        }
    }
}

/// The error code of a call that has just returned `outcome`, if it has failed.
fn last_error(outcome: i32) -> Option<u32> {
    // SAFETY: the call only reads a number of this thread.
    if outcome == 0 { Some(unsafe { GetLastError() }) } else { None }
}
