//! Zeroed memory on huge pages, so that a random probe costs one miss and not a page walk too.

use std::alloc::{alloc_zeroed, Layout};
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;

use crate::io::Failure;

const HUGE_PAGE: usize = 2 << 20;

#[derive(Default)]
pub struct Memory {
    allocation: Vec<u8>,
    aligned: Range<usize>,
}

impl Memory {
    pub fn zeroed(length: usize) -> Result<Self, Failure> {
        let whole_pages = length.next_multiple_of(HUGE_PAGE);
        let allocation = zeroed_bytes(whole_pages + HUGE_PAGE).ok_or_else(|| {
            Failure::Invalid(format!("no memory for a table of {} MiB", length >> 20))
        })?;
        let start = (allocation.as_ptr() as usize).wrapping_neg() % HUGE_PAGE;
        let aligned = start..start + length;
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        // SAFETY: this is madvise(MADV_HUGEPAGE) on memory that we own. It changes no contents,
        // and the two registers that a system call overwrites are declared.
        unsafe {
            std::arch::asm!(
                "syscall",
                inlateout("rax") 28usize => _,
                in("rdi") allocation[start..].as_ptr(), in("rsi") whole_pages, in("rdx") 14usize,
                lateout("rcx") _, lateout("r11") _,
                options(nostack),
            );
        }
        Ok(Self { allocation, aligned })
    }
}

/// As `vec![0; length]`, which leaves pages untouched until they are used, but without aborting
/// if the system refuses. `length` must not be 0.
fn zeroed_bytes(length: usize) -> Option<Vec<u8>> {
    let layout = Layout::array::<u8>(length).ok()?;
    // SAFETY: the layout is not empty.
    let start = NonNull::new(unsafe { alloc_zeroed(layout) })?;
    // SAFETY: the global allocator gave exactly `length` bytes, and they are initialised.
    Some(unsafe { Vec::from_raw_parts(start.as_ptr(), length, length) })
}

impl Deref for Memory {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.allocation[self.aligned.clone()]
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.allocation[self.aligned.clone()]
    }
}

/// The first eight bytes as a word, in the same order on every machine.
pub fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().expect("the slice has eight bytes"))
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> + '_ {
    bytes.chunks_exact(8).map(word)
}

/// Adds a word to a hash, one-to-one in each. The high bits are the best mixed.
pub fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ hash >> 32 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
