//! An input or an answer, opened so that programs can be given it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::protection::Handout;
use crate::process::Launcher;
use crate::{files, os};

/// How files begin that have a byte-order mark: in UTF-8, and in UTF-16 of either byte order.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

/// A solution's standard input is a copy if it is no larger than this, since that is nearly free.
const MAX_COPIED_BYTES: u64 = 16 << 10;

/// An open test file, or a copy of one among a launcher's files.
pub struct TestFile {
    pub file: File,
    pub path: PathBuf,
    is_copy: bool,
    /// Whether the original has a byte-order mark, which this copy lacks.
    pub has_lost_mark: bool,
}

impl TestFile {
    /// Opens the file at `path`. If it has a byte-order mark, the result is a copy in UTF-8 without
    /// the mark, which is called `copy_name` among the launcher's files.
    pub fn open(path: &Path, copy_name: &str, launcher: &Launcher) -> Result<Self> {
        let original = Self::open_verbatim(path)?;
        if !original.has_mark()? {
            return Ok(original);
        }
        let copy = Self::with_content(files::without_bom(original.file), copy_name, launcher)?;
        Ok(Self { has_lost_mark: true, ..copy })
    }

    /// Opens the file at `path`, with any byte-order mark left in it.
    pub fn open_verbatim(path: &Path) -> Result<Self> {
        let file = files::open(path)?;
        Ok(Self { file, path: path.to_owned(), is_copy: false, has_lost_mark: false })
    }

    /// Writes `content` to the file called `name` among the launcher's files, and opens that.
    pub fn with_content(mut content: impl Read, name: &str, launcher: &Launcher) -> Result<Self> {
        let path = launcher.fresh_path(name);
        io::copy(&mut content, &mut files::create(&path)?)
            .with_context(|| files::cannot_write(&path))?;
        Ok(Self { is_copy: true, ..Self::open_verbatim(&path)? })
    }

    /// Whether it starts with a byte-order mark.
    pub fn has_mark(&self) -> Result<bool> {
        let mut start = [0; 3];
        os::read_at(&self.file, &mut start, 0).with_context(|| files::cannot_read(&self.path))?;
        Ok(BYTE_ORDER_MARKS.iter().any(|mark| start.starts_with(mark)))
    }

    /// This file, or a copy that is called `copy_name` if `handout` asks for one.
    pub fn handed_out(
        self,
        handout: Handout,
        copy_name: &str,
        launcher: &Launcher,
    ) -> Result<Self> {
        if handout == Handout::Originals || self.is_copy {
            return Ok(self);
        }
        Self::with_content(self.file, copy_name, launcher)
    }

    /// Whether [`Self::as_stdin`] would give a solution a way to write to the file at `path` itself.
    pub fn is_too_large_to_copy(path: &Path) -> bool {
        os::STDIN_PATH.is_some()
            && path.metadata().is_ok_and(|metadata| metadata.len() > MAX_COPIED_BYTES)
    }

    /// The file for a solution's standard input. Only a large original is shared with the solution,
    /// since no barrier keeps it from changing a copy that a checker reads later.
    pub fn as_stdin(&self) -> io::Result<File> {
        if os::STDIN_PATH.is_none() {
            return File::open(&self.path);
        }
        if self.is_copy || self.file.metadata()?.len() <= MAX_COPIED_BYTES {
            return os::private_copy(self.reader());
        }
        self.file.try_clone()
    }

    pub fn reader(&self) -> Reader<'_> {
        self.reader_from(0)
    }

    /// Its content with the line ends that a program's output has.
    pub fn as_printed(&self) -> impl Read {
        files::as_printed(self.reader())
    }

    pub fn reader_from(&self, offset: u64) -> Reader<'_> {
        Reader { file: &self.file, offset }
    }
}

/// Reads a test file without moving the file's own position, which a solution may be sharing.
pub struct Reader<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = os::read_at(self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
