//! Sets the size of the stack in an executable of Windows, where the one who starts it has no say.
//!
//! Linkers differ in their option for that, so the number is written into the executable's header.
//! Microsoft's "PE Format" gives its place. A stack takes memory only as it is used.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use crate::units::MIB;
use crate::{files, os};

/// No linker gives more than this unless it is asked to.
const LARGEST_DEFAULT_BYTES: u64 = 8 * MIB;
/// Each thread of a 32-bit program takes this much out of the 2 GiB that it can address.
const NARROW_STACK_BYTES: u64 = 256 * MIB;

/// The headers lie within this much of the start of the file.
const HEADER_BYTES: usize = 4096;
/// Where the file says how far in its signature is.
const SIGNATURE_POINTER_OFFSET: usize = 0x3c;
const SIGNATURE: &[u8] = b"PE\0\0";
/// From the signature to the *optional header*, which starts with one of the two magic numbers.
const OPTIONAL_HEADER_OFFSET: usize = 24;
const MAGIC_OF_32_BITS: u64 = 0x10b;
const MAGIC_OF_64_BITS: u64 = 0x20b;
/// From the optional header to `SizeOfStackReserve`.
const STACK_FIELD_OFFSET: usize = 72;

/// `SizeOfStackReserve` in one executable.
#[derive(Debug, PartialEq)]
struct StackField {
    offset: usize,
    /// Its size in bytes, which is that of a pointer.
    width: usize,
    value: u64,
}

/// Gives the executable at `path` a large stack, if it has a small one.
pub fn widen(path: &Path) -> io::Result<()> {
    let Some((field, bytes)) = small_stack(path)? else { return Ok(()) };
    let mut file = File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(field.offset as u64))?;
    file.write_all(&bytes.to_le_bytes()[..field.width])
}

/// Puts in `folder` a copy of the executable at `path` with a large stack, if it has a small one. Says
/// whether it did.
pub fn copy_widened(path: &Path, folder: &Path) -> io::Result<bool> {
    if small_stack(path)?.is_none() {
        return Ok(false);
    }
    let copy = folder.join(path.file_name().unwrap_or_default());
    // The original may be read-only, which the copy must not be.
    io::copy(&mut File::open(path)?, &mut File::create(&copy)?)?;
    widen(&copy)?;
    Ok(true)
}

/// The field of the executable at `path`, and the size that it should have. There is none for a file of
/// any other kind, nor for one whose stack was chosen when it was linked.
fn small_stack(path: &Path) -> io::Result<Option<(StackField, u64)>> {
    let Some(wide_bytes) = os::LINKED_STACK_BYTES else { return Ok(None) };
    let header = files::read_start(File::open(path)?, HEADER_BYTES)?;
    let Some(field) = stack_field(&header) else { return Ok(None) };
    if field.value > LARGEST_DEFAULT_BYTES {
        return Ok(None);
    }
    let bytes = if field.width == size_of::<u32>() { NARROW_STACK_BYTES } else { wide_bytes };
    Ok(Some((field, bytes)))
}

fn stack_field(header: &[u8]) -> Option<StackField> {
    let signature = number_at(header, SIGNATURE_POINTER_OFFSET, size_of::<u32>())? as usize;
    if !header.starts_with(b"MZ") || !header.get(signature..)?.starts_with(SIGNATURE) {
        return None;
    }
    let optional_header = signature + OPTIONAL_HEADER_OFFSET;
    let width = match number_at(header, optional_header, size_of::<u16>())? {
        MAGIC_OF_32_BITS => size_of::<u32>(),
        MAGIC_OF_64_BITS => size_of::<u64>(),
        _ => return None,
    };
    let offset = optional_header + STACK_FIELD_OFFSET;
    Some(StackField { offset, width, value: number_at(header, offset, width)? })
}

/// The little-endian number of `width` bytes at `offset`.
fn number_at(bytes: &[u8], offset: usize, width: usize) -> Option<u64> {
    let mut padded = [0; size_of::<u64>()];
    padded[..width].copy_from_slice(bytes.get(offset..offset + width)?);
    Some(u64::from_le_bytes(padded))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of an executable as MinGW's linker lays it out, with 2 MiB of stack.
    fn header(magic: [u8; 2]) -> Vec<u8> {
        let mut header = vec![0; 0x200];
        header[..2].copy_from_slice(b"MZ");
        header[0x3c] = 0x80;
        header[0x80..0x84].copy_from_slice(b"PE\0\0");
        header[0x98..0x9a].copy_from_slice(&magic);
        header[0xe2] = 0x20;
        header
    }

    #[test]
    fn the_field_is_as_wide_as_a_pointer() {
        for (magic, width) in [([0x0b, 1], 4), ([0x0b, 2], 8)] {
            let expected = StackField { offset: 0xe0, width, value: 2 * MIB };
            assert_eq!(stack_field(&header(magic)), Some(expected));
        }
    }

    #[test]
    fn other_files_have_no_such_field() {
        let whole = header([0x0b, 2]);
        for bytes in [b"", &whole[..0xe4], &whole[1..], &header([7, 1])] {
            assert_eq!(stack_field(bytes), None);
        }
    }
}
