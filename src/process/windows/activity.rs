//! Tells a program that waits for a core from one that sleeps, by the states of its threads.

use std::ptr;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

/// The states ready, running, standby, transition and deferred ready. In each, a thread has a core
/// or lacks only that.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];
/// The listing of a desktop's processes usually fits in this.
const USUAL_LISTING_BYTES: usize = 1 << 20;

/// Whether any thread of these processes is running or waiting for a core.
pub fn has_runnable_thread(process_ids: &[u32]) -> bool {
    thread_states(&list_processes(), process_ids)
        .iter()
        .any(|state| RUNNABLE_STATES.contains(state))
}

/// The system's listing of all processes, each followed by its threads. It is empty on failure.
fn list_processes() -> Vec<u8> {
    let mut capacity = USUAL_LISTING_BYTES;
    loop {
        // The listing must start at a multiple of 8.
        let mut words = vec![0u64; capacity / size_of::<u64>()];
        let (start, size) = (words.as_mut_ptr().cast(), size_of_val(words.as_slice()) as u32);
        let mut used = 0;
        // SAFETY: at most `size` bytes are written.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, size, &mut used) }
        {
            0 => {
                return words
                    .iter()
                    .flat_map(|word| word.to_ne_bytes())
                    .take(used as usize)
                    .collect();
            }
            STATUS_INFO_LENGTH_MISMATCH => capacity *= 2,
            _ => return Vec::new(),
        }
    }
}

/// The state of each thread that `listing` has for these processes.
fn thread_states(listing: &[u8], process_ids: &[u32]) -> Vec<u32> {
    let mut states = Vec::new();
    let mut offset = 0;
    // SAFETY: the record is made of numbers and raw pointers.
    while let Some(process) = unsafe { record_at::<SYSTEM_PROCESS_INFORMATION>(listing, offset) } {
        if process_ids.contains(&(process.UniqueProcessId as u32)) {
            let first_thread = offset + size_of_val(&process);
            for index in 0..process.NumberOfThreads as usize {
                let place = first_thread + index * size_of::<SYSTEM_THREAD_INFORMATION>();
                // SAFETY: this record too is made of numbers and raw pointers.
                let thread = unsafe { record_at::<SYSTEM_THREAD_INFORMATION>(listing, place) };
                states.extend(thread.map(|thread| thread.ThreadState));
            }
        }
        if process.NextEntryOffset == 0 {
            break;
        }
        offset += process.NextEntryOffset as usize;
    }
    states
}

/// The record at `offset`, if `listing` is that long.
///
/// # Safety
///
/// Any bytes must make a valid `T`.
unsafe fn record_at<T>(listing: &[u8], offset: usize) -> Option<T> {
    let bytes = listing.get(offset..offset + size_of::<T>())?;
    // SAFETY: there are enough bytes, and the caller vouches for their meaning.
    Some(unsafe { ptr::read_unaligned(bytes.as_ptr().cast()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listing_has_the_threads_of_this_process_and_none_of_an_absent_one() {
        let listing = list_processes();
        assert!(!thread_states(&listing, &[std::process::id()]).is_empty());
        // Every id is a multiple of 4.
        assert!(thread_states(&listing, &[1]).is_empty());
    }
}
