//! Turns `\r\n` into `\n`, in a stream of any size.
//!
//! A program on Windows writes the first for the second. judge undoes that in all that programs print,
//! so that checkers, interactors, hashes and saved cases see the same bytes on every system.

use std::fs::File;
use std::io::{self, Read};

use crate::os;

/// The state of one stream, which may be cut into pieces anywhere.
#[derive(Default)]
pub struct LineEnds {
    /// Whether the last piece ended in a `\r`, which has not been passed on.
    holds_return: bool,
    converted: Vec<u8>,
}

impl LineEnds {
    /// The next `piece` of a program's output, as the program meant it.
    pub fn restore<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        if !os::PRINTS_CRLF {
            return piece;
        }
        self.convert(piece);
        &self.converted
    }

    /// What is left to pass on at the end of the stream.
    pub fn rest(&mut self) -> &'static [u8] {
        if std::mem::take(&mut self.holds_return) { b"\r" } else { b"" }
    }

    fn convert(&mut self, mut piece: &[u8]) {
        self.converted.clear();
        while !piece.is_empty() {
            if self.holds_return && piece[0] != b'\n' {
                self.converted.push(b'\r');
            }
            let carriage_return = memchr::memchr(b'\r', piece);
            let length = carriage_return.unwrap_or(piece.len());
            self.converted.extend_from_slice(&piece[..length]);
            self.holds_return = carriage_return.is_some();
            piece = piece.get(length + 1..).unwrap_or_default();
        }
    }
}

/// Whether `file`, of which the caller has read the `start`, seems to have `\r\n` for its line ends. Its
/// end is looked at too, since its first line may be longer than `start`.
pub fn has_crlf(file: &File, start: &[u8]) -> io::Result<bool> {
    let mut end = [0; 2];
    os::read_at(file, &mut end, file.metadata()?.len().saturating_sub(2))?;
    Ok(&end == b"\r\n" || memchr::memmem::find(start, b"\r\n").is_some())
}

/// `text` with `\n` for each `\r\n`.
pub fn without_crlf(text: impl Read) -> impl Read {
    Converting { text, is_on: true, line_ends: LineEnds::default(), taken: 0 }
}

/// A file that a program on this system may have written, as [`LineEnds::restore`] would give it.
pub fn as_printed(text: impl Read) -> impl Read {
    Converting { text, is_on: os::PRINTS_CRLF, line_ends: LineEnds::default(), taken: 0 }
}

struct Converting<R> {
    text: R,
    is_on: bool,
    line_ends: LineEnds,
    /// How much of the last converted piece has been read.
    taken: usize,
}

impl<R: Read> Read for Converting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_on || buffer.is_empty() {
            return self.text.read(buffer);
        }
        while self.taken == self.line_ends.converted.len() {
            let count = self.text.read(buffer)?;
            if count == 0 {
                return self.line_ends.rest().read(buffer);
            }
            self.line_ends.convert(&buffer[..count]);
            self.taken = 0;
        }
        let count = (&self.line_ends.converted[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_the_same_wherever_the_stream_is_cut() {
        let text = "a\r\n\r\r\nb\rc\n\r\n\r";
        for size in 1..=text.len() {
            let mut reader = without_crlf(text.as_bytes());
            let mut buffer = vec![0; size];
            let mut converted = Vec::new();
            while let count @ 1.. = reader.read(&mut buffer).unwrap() {
                converted.extend_from_slice(&buffer[..count]);
            }
            assert_eq!(converted, text.replace("\r\n", "\n").as_bytes(), "pieces of {size}");
        }
    }
}
