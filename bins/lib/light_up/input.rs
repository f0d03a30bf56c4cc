//! Reads boards in the contest's format, however the numbers are spread over lines.

use std::io::{Read, Write};
use std::ops::RangeInclusive;

use super::board::{Board, Square, MAX_SIDE};
use crate::io::{quote, Failure, Lines};

pub struct Reader<R> {
    lines: Lines<R>,
    /// How many bytes of the current line have been read.
    offset: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(lines: Lines<R>) -> Self {
        Self { lines, offset: 0 }
    }

    /// The next board. There is none at `0 0` or at the end of input. `output` is flushed before any
    /// wait for input, so that a user at a terminal sees each answer.
    pub fn board(&mut self, output: &mut impl Write) -> Result<Option<Board>, Failure> {
        if !self.find_word(output)? {
            return Ok(None);
        }
        let max_side = MAX_SIDE as i32;
        let rows = self.number("the number of rows", 0..=max_side, output)?;
        if rows == 0 {
            self.number("the second 0 of the closing \"0 0\"", 0..=0, output)?;
            return Ok(None);
        }
        let columns = self.number("the number of columns", 1..=max_side, output)?;
        let mut board = Board::empty(rows as usize, columns as usize);
        for _ in 0..self.number("the number of walls", 0..=rows * columns, output)? {
            let row = self.number("a wall's row", 1..=rows, output)?;
            let column = self.number("a wall's column", 1..=columns, output)?;
            let number = self.number("a wall's number", -1..=4, output)?;
            let square = &mut board.squares[((row - 1) * columns + column - 1) as usize];
            if *square != Square::Empty {
                let fault = format!("a second wall at row {row}, column {column}; remove one");
                return Err(Failure::at(self.lines.number(), fault));
            }
            *square = Square::Wall(u8::try_from(number).ok());
        }
        Ok(Some(board))
    }

    /// Moves to the start of the next word, and returns whether there is one.
    fn find_word(&mut self, output: &mut impl Write) -> Result<bool, Failure> {
        loop {
            let rest = &self.lines.line()[self.offset..];
            if let Some(spaces) = rest.iter().position(|byte| !byte.is_ascii_whitespace()) {
                self.offset += spaces;
                return Ok(true);
            }
            if self.lines.may_block() {
                output.flush()?;
            }
            self.offset = 0;
            if !self.lines.advance()? {
                return Ok(false);
            }
        }
    }

    /// Reads a number within `range`. An error calls it by `name`.
    fn number(
        &mut self,
        name: &str,
        range: RangeInclusive<i32>,
        output: &mut impl Write,
    ) -> Result<i32, Failure> {
        let found = if self.find_word(output)? {
            let rest = &self.lines.line()[self.offset..];
            let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or(rest);
            self.offset += word.len();
            match std::str::from_utf8(word).map(str::parse) {
                Ok(Ok(number)) if range.contains(&number) => return Ok(number),
                _ => quote(word),
            }
        } else {
            "the end of input".into()
        };
        let (low, high) = range.into_inner();
        let allowed = if low < high { format!(", from {low} to {high}") } else { String::new() };
        let fault = format!("expected {name}{allowed}, but found {found}");
        Err(Failure::at(self.lines.number(), fault))
    }
}
