//! Two byte streams, read side by side.

use std::io::{self, Read};

use super::{Mismatch, Outcome};

/// Longer tokens are read in pieces of this size, and compared as text.
pub const MAX_TOKEN_BYTES: usize = 64 << 10;
const FIRST_BUFFER_BYTES: usize = 4 << 10;
const MAX_BUFFER_BYTES: usize = 128 << 10;

/// C's `isspace`. Rust's `is_ascii_whitespace` leaves out the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The length of the longest prefix that two slices share.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    let equal = 16 * words.take_while(|(a, b)| a == b).count();
    equal + a[equal..].iter().zip(&b[equal..]).take_while(|(a, b)| a == b).count()
}

pub struct Stream<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read and not consumed.
    start: usize,
    end: usize,
    pub offset: u64,
}

impl<'a> Stream<'a> {
    pub fn new(reader: &'a mut dyn Read) -> Self {
        Self { reader, buffer: vec![0; FIRST_BUFFER_BYTES], start: 0, end: 0, offset: 0 }
    }

    /// The next bytes: at least `least` of them, a small number, unless the stream ends first.
    #[inline]
    pub fn window(&mut self, least: usize) -> io::Result<&[u8]> {
        if self.end - self.start < least {
            self.refill(least)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self, least: usize) -> io::Result<()> {
        if self.end == self.buffer.len() && self.end < MAX_BUFFER_BYTES {
            self.buffer.resize(self.end * 2, 0);
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < least {
            match self.reader.read(&mut self.buffer[self.end..])? {
                0 => break,
                read => self.end += read,
            }
        }
        Ok(())
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.window(1)?.first().copied())
    }

    /// Consumes the bytes that `skips`, and returns the one after them.
    #[inline]
    pub fn skip(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let window = self.window(1)?;
            let count = window.iter().position(|&byte| !skips(byte)).unwrap_or(window.len());
            let (next, has_ended) = (window.get(count).copied(), window.is_empty());
            self.consume(count);
            if next.is_some() || has_ended {
                return Ok(next);
            }
        }
    }

    /// Puts the bytes up to the next separator in `token`, or the first [`MAX_TOKEN_BYTES`] of them.
    #[inline]
    pub fn token(&mut self, token: &mut Vec<u8>, separates: impl Fn(u8) -> bool) -> io::Result<()> {
        token.clear();
        loop {
            let window = self.window(1)?;
            let window = &window[..window.len().min(MAX_TOKEN_BYTES - token.len())];
            let count = window.iter().position(|&byte| separates(byte)).unwrap_or(window.len());
            let is_complete = count < window.len() || window.is_empty();
            token.extend_from_slice(&window[..count]);
            self.consume(count);
            if is_complete {
                return Ok(());
            }
        }
    }
}

pub struct Pair<'a> {
    pub output: Stream<'a>,
    pub answer: Stream<'a>,
    /// The tokens last read from each.
    pub found: Vec<u8>,
    pub expected: Vec<u8>,
}

impl<'a> Pair<'a> {
    pub fn new(output: &'a mut dyn Read, answer: &'a mut dyn Read) -> Self {
        Self {
            output: Stream::new(output),
            answer: Stream::new(answer),
            found: Vec::new(),
            expected: Vec::new(),
        }
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.output.consume(count);
        self.answer.consume(count);
    }

    /// Consumes everything up to the first byte in which the two differ, or the end of either.
    #[inline]
    pub fn skip_equal(&mut self) -> io::Result<()> {
        loop {
            let (output, answer) = (self.output.window(1)?, self.answer.window(1)?);
            let (equal, compared) = (common_prefix(output, answer), output.len().min(answer.len()));
            self.consume(equal);
            if equal < compared || compared == 0 {
                return Ok(());
            }
        }
    }

    /// Consumes the equal bytes that are at hand, up to the last separator among them.
    #[inline]
    pub fn skip_equal_until(&mut self, separates: impl Fn(u8) -> bool) -> io::Result<()> {
        let (output, answer) = (self.output.window(1)?, self.answer.window(1)?);
        let equal = &output[..common_prefix(output, answer)];
        let count = equal.iter().rposition(|&byte| separates(byte)).unwrap_or(0);
        self.consume(count);
        Ok(())
    }

    /// Reads a token from each. `agree` judges whole tokens, and `same_text` the pieces of longer
    /// ones. On a mismatch, returns it.
    #[inline]
    pub fn next_tokens(
        &mut self,
        separates: impl Fn(u8) -> bool + Copy,
        agree: impl FnOnce(&[u8], &[u8]) -> Result<(), Option<String>>,
        same_text: impl Fn(&[u8], &[u8]) -> bool,
    ) -> io::Result<Option<Outcome>> {
        let is_whole = |pair: &Self| pair.found.len().max(pair.expected.len()) < MAX_TOKEN_BYTES;
        self.read_tokens(separates)?;
        if is_whole(self) {
            return Ok(agree(&self.found, &self.expected)
                .err()
                .map(|reason| self.reject_tokens(reason)));
        }
        while same_text(&self.found, &self.expected) {
            if is_whole(self) {
                return Ok(None);
            }
            self.read_tokens(separates)?;
        }
        Ok(Some(self.reject_tokens(None)))
    }

    #[inline]
    fn read_tokens(&mut self, separates: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        self.output.token(&mut self.found, separates)?;
        self.answer.token(&mut self.expected, separates)
    }

    /// A mismatch at the first byte in which the tokens last read differ.
    fn reject_tokens(&self, reason: Option<String>) -> Outcome {
        let equal = common_prefix(&self.found, &self.expected);
        Outcome::Rejected(Mismatch {
            output_offset: self.output.offset - (self.found.len() - equal) as u64,
            answer_offset: self.answer.offset - (self.expected.len() - equal) as u64,
            reason,
        })
    }

    /// A mismatch at the present place.
    pub fn reject(&self) -> Outcome {
        Outcome::Rejected(Mismatch {
            output_offset: self.output.offset,
            answer_offset: self.answer.offset,
            reason: None,
        })
    }

    /// Accepts if `accepted`, and otherwise rejects at the present place.
    pub fn accept_if(&self, accepted: bool) -> Outcome {
        if accepted { Outcome::Accepted } else { self.reject() }
    }
}
