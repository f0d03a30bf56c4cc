//! Tables kept in files: the table's bytes, then a checksum of them and of the table's name.
//!
//! The name carries a version, to be raised whenever a table's layout or contents change.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory::{mix, word, words, Memory};
use crate::cube::parallel;
use crate::io::Failure;

/// One thread reads and sums this much at a go: a huge page.
const PIECE: usize = 2 << 20;

/// Tells the user how a long job is going.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Loads the table `name` of `length` bytes from `folder`. If it is missing or in any way
/// different from what was saved, has `build` fill zeroed memory, and saves that. Without a
/// folder, it only builds the table.
pub fn load_or_build(
    folder: Option<&Path>,
    name: &str,
    length: usize,
    build: impl FnOnce(&mut [u8]),
) -> Result<Memory, Failure> {
    let mut table = Memory::zeroed(length)?;
    let Some(folder) = folder else {
        build(&mut table);
        return Ok(table);
    };
    let path = folder.join(format!("{name}.table"));
    match load(&path, name, &mut table, parallel::cores()) {
        Ok(()) => return Ok(table),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => note(&format!("cannot use {path:?}: {error}")),
    }
    let unwritable = |error| {
        let advice = "give --tables another folder";
        Failure::Invalid(format!("cannot write {path:?}: {error}; {advice}"))
    };
    // Try the folder before the long build, but leave nothing there if the build is interrupted.
    let draft = folder.join(format!("{name}.{}.part", std::process::id()));
    fs::create_dir_all(folder).map_err(unwritable)?;
    File::create(&draft).map_err(unwritable)?;
    let _ = fs::remove_file(&draft);
    note(&format!("building {path:?}, {} MiB", (length >> 20) + 1));
    table.fill(0);
    build(&mut table);
    let saved = save(&draft, name, &table).and_then(|()| fs::rename(&draft, &path));
    let _ = fs::remove_file(&draft);
    saved.map(|()| table).map_err(unwritable)
}

/// A hash of piece `number`. Every step is one-to-one, so a changed word always changes it.
fn checksum((number, piece): (usize, &[u8])) -> u64 {
    let mut sums = [number as u64, 1, 2, 3];
    let blocks = piece.chunks_exact(32);
    let tail = blocks.remainder().iter().map(|&byte| byte.into());
    for block in blocks {
        for (sum, word) in sums.iter_mut().zip(words(block)) {
            *sum = mix(*sum, word);
        }
    }
    sums.into_iter().chain(tail).fold(0, mix)
}

fn save(path: &Path, name: &str, table: &[u8]) -> io::Result<()> {
    let sums = table.chunks(PIECE).enumerate().map(checksum);
    let sum = sums.fold(checksum((0, name.as_bytes())), |total, sum| total ^ sum);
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
    let mut saved = [0; 8];
    let sum = AtomicU64::new(checksum((0, name.as_bytes())));
    if fs::metadata(path)?.len() == table.len() as u64 + 8 {
        read_at(table.len(), &mut saved)?;
        // A piece that cannot be read stays zeroed, which the sum shows.
        let pieces = table.chunks_mut(PIECE).enumerate();
        parallel::for_each(threads, pieces, |(number, piece)| {
            let _ = read_at(number * PIECE, piece);
            sum.fetch_xor(checksum((number, piece)), Relaxed);
        });
    }
    if sum.into_inner() != word(&saved) {
        return Err(io::Error::other("it is truncated, damaged or outdated"));
    }
    Ok(())
}
