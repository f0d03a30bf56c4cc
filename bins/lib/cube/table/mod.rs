//! Large tables of distances, two bits an entry: their memory, their filling and their files.

pub mod dense;
pub mod file;
pub mod fill;
pub mod memory;
#[cfg(test)]
mod tests;

/// The two bits of entry number `index`.
#[inline(always)]
pub fn entry(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 4] >> (index % 4 * 2) & 3
}
