//! Keeps the supervisor's resident memory small, since each program's peak starts from it.
//!
//! Nearly all of it would be code that the supervisor never runs: on a fault, the kernel maps the
//! pages around the one that is needed, up to megabytes of them, but never past the mapping's end.

use std::ffi::{c_int, c_void};
use std::ops::Range;

/// Just too small for a block of 128 KiB, so that a fault maps 64 KiB at most. Smaller pieces would
/// save little more, and each costs time at the start. Unoptimised code is so scattered that
/// it needs them anyway.
const PIECE_PAGES: usize = if cfg!(debug_assertions) { 2 } else { 31 };

/// The whole pages of this program's and its libraries' code and constants.
fn constant_pages() -> Vec<Range<usize>> {
    unsafe extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description of an object and its segments, and `all`
        // is the list below, which nothing else is using.
        let (base, segments, all) = unsafe {
            let object = &*object;
            let segments = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            (object.dlpi_addr as usize, segments, &mut *all.cast::<Vec<Range<usize>>>())
        };
        let page = rustix::param::page_size();
        for segment in segments
            .iter()
            .filter(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0)
        {
            let start = base.wrapping_add(segment.p_vaddr as usize);
            all.push(
                start.next_multiple_of(page)..(start + segment.p_filesz as usize) / page * page,
            );
        }
        0
    }
    let mut all = Vec::new();
    // SAFETY: `add` has the type that is expected, and `all` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut all).cast()) };
    all
}

/// Splits the mappings of code into small ones, by marking every other piece.
pub fn divide() {
    let piece_bytes = PIECE_PAGES * rustix::param::page_size();
    for pages in constant_pages() {
        for start in pages.clone().step_by(2 * piece_bytes) {
            // SAFETY: this only leaves the pages out of a core dump.
            unsafe {
                libc::madvise(
                    start as *mut c_void,
                    piece_bytes.min(pages.end - start),
                    libc::MADV_DONTDUMP,
                )
            };
        }
    }
}

/// Unmaps the code that has been touched so far, and forgets the peak that it made.
pub fn shed() {
    for pages in constant_pages() {
        // SAFETY: a segment that is not writable holds just what its file does, and its pages come
        // back from there when they are next needed.
        unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), libc::MADV_DONTNEED) };
    }
    // See proc_pid_clear_refs(5).
    _ = std::fs::write("/proc/self/clear_refs", "5");
}
