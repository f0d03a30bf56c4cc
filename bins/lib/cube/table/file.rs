//! Tables kept in files: the table's bytes, then a checksum of them and of the table's name.
//!
//! The name carries a version, to be raised whenever a table's layout or contents change.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use super::memory::{words, Memory};
use crate::cube::parallel::{self, lock};
use crate::io::Failure;

/// Read and summed at one go, while it is in cache.
const PIECE: usize = 1 << 18;

/// Tells the user how a long job is going.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Loads the table `name` of `length` bytes from `folder`. If it is missing or in any way
/// different from what was saved, has `build` fill zeroed memory on all cores, and saves that.
pub fn load_or_build(
    folder: &Path,
    name: &str,
    length: usize,
    build: impl FnOnce(&mut [u8], usize),
) -> Result<Memory, Failure> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let path = folder.join(format!("{name}.table"));
    let mut table = Memory::zeroed(length)?;
    match load(&path, name, &mut table, cores) {
        Ok(()) => return Ok(table),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => note(&format!("cannot use {path:?}: {error}")),
    }
    let unwritable = |error: io::Error| {
        Failure::Invalid(format!(
            "cannot write {path:?}: {error}; give --tables another folder"
        ))
    };
    // Try the folder before the long build, but leave nothing there if the build is interrupted.
    let draft = folder.join(format!("{name}.{}.part", std::process::id()));
    let tried = fs::create_dir_all(folder).and_then(|()| fs::write(&draft, []));
    tried
        .and_then(|()| fs::remove_file(&draft))
        .map_err(unwritable)?;
    note(&format!(
        "building {path:?}, {} MiB",
        length.div_ceil(1 << 20)
    ));
    table.fill(0);
    build(&mut table, cores);
    let saved = save(&draft, name, &table).and_then(|()| fs::rename(&draft, &path));
    if saved.is_err() {
        let _ = fs::remove_file(&draft);
    }
    saved.map(|()| table).map_err(unwritable)
}

/// A hash of piece `number`. Every step is one-to-one, so a changed word always changes it.
fn checksum(number: usize, piece: &[u8]) -> u64 {
    let mix = |sum: u64, word: u64| {
        (sum ^ word)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(29)
    };
    let mut sums = [number as u64, 1, 2, 3];
    let blocks = piece.chunks_exact(32);
    let tail = blocks.remainder().iter().map(|&byte| byte.into());
    for block in blocks {
        sums.iter_mut()
            .zip(words(block))
            .for_each(|(sum, word)| *sum = mix(*sum, word));
    }
    sums.into_iter().chain(tail).fold(0, mix)
}

fn save(path: &Path, name: &str, table: &[u8]) -> io::Result<()> {
    let sums = table
        .chunks(PIECE)
        .enumerate()
        .map(|(number, piece)| checksum(number, piece));
    let sum = sums.fold(checksum(0, name.as_bytes()), u64::wrapping_add);
    let mut file = File::create(path)?;
    file.write_all(table)?;
    file.write_all(&sum.to_le_bytes())
}

fn load(path: &Path, name: &str, table: &mut [u8], threads: usize) -> io::Result<()> {
    let read_at = |offset: usize, bytes: &mut [u8]| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset as u64))?;
        file.read_exact(bytes)
    };
    if fs::metadata(path)?.len() != table.len() as u64 + 8 {
        return Err(io::Error::other("it has the wrong size"));
    }
    let mut saved = [0; 8];
    read_at(table.len(), &mut saved)?;
    let total = Mutex::new(Ok(checksum(0, name.as_bytes())));
    // Each thread takes a run of pieces, so that two never wait on the same huge page.
    let runs = table.chunks_mut(16 * PIECE).enumerate();
    parallel::for_each(threads, runs, |(run, bytes)| {
        for (number, piece) in (16 * run..).zip(bytes.chunks_mut(PIECE)) {
            let sum = read_at(number * PIECE, piece).map(|()| checksum(number, piece));
            match (&mut *lock(&total), sum) {
                (Ok(total), Ok(sum)) => *total = sum.wrapping_add(*total),
                (total, Err(error)) => *total = Err(error),
                _ => {}
            }
        }
    });
    if std::mem::replace(&mut *lock(&total), Ok(0))? != u64::from_le_bytes(saved) {
        return Err(io::Error::other("it is damaged or outdated"));
    }
    Ok(())
}
