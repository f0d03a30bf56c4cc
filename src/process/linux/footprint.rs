//! Keeps the supervisor's resident memory small, since each program's peak starts from it.

use std::ffi::{c_int, c_void};

/// Unmaps the pages of code and constants that starting up has touched, and forgets the peak that
/// they made. Those that the supervisor's loop needs come back from the page cache.
pub fn shed() {
    // SAFETY: the callback has the type that `dl_iterate_phdr` expects, and uses no data.
    unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
    // See proc_pid_clear_refs(5).
    _ = std::fs::write("/proc/self/clear_refs", "5");
}

unsafe extern "C" fn shed_object(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    let page = rustix::param::page_size();
    // SAFETY: the loader passes a valid description of a loaded object and its segments. A segment
    // that is not writable holds just what its file does, so dropping its whole pages loses nothing.
    unsafe {
        let object = &*object;
        let segments = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
        for segment in segments
            .iter()
            .filter(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0)
        {
            let start = (object.dlpi_addr as usize).wrapping_add(segment.p_vaddr as usize);
            let (first, end) =
                (start.next_multiple_of(page), (start + segment.p_filesz as usize) / page * page);
            libc::madvise(first as *mut c_void, end.saturating_sub(first), libc::MADV_DONTNEED);
        }
    }
    0
}
