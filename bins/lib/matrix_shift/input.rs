//! Reads boards: nine numbers each, however they are spread over lines, or LeetCode's spelling.

use std::io::Read;

use super::Board;
use crate::io::{quote, Failure, Lines};

/// A board of which some cells have been read.
#[derive(Default)]
struct Partial {
    tiles: u64,
    cells: u32,
    seen: u16,
}

impl Partial {
    /// Adds a number from 1 to 9; gives the board once it is whole.
    fn push(&mut self, number: u8) -> Result<Option<Board>, String> {
        if self.seen >> number & 1 == 1 {
            return Err(format!(
                "{number} is on the board twice; a board holds each of 1 to 9 once"
            ));
        }
        self.seen |= 1 << number;
        self.tiles |= u64::from(number - 1) << (4 * self.cells);
        self.cells += 1;
        Ok((self.cells == 9).then(|| Board(std::mem::take(self).tiles)))
    }
}

/// The usual line, a whole board with single spaces, read without a branch for each byte.
#[inline]
fn plain_board(line: &[u8]) -> Option<Board> {
    let (text, b"" | b"\n" | b"\r\n") = (line.get(..17)?, &line[17..]) else {
        return None;
    };
    let (mut tiles, mut seen, mut stray) = (0, 0u32, 0);
    for cell in 0..9 {
        let tile = text[2 * cell].wrapping_sub(b'1');
        tiles |= u64::from(tile) << (4 * cell);
        seen |= 1 << (tile & 15);
        stray |= tile >> 4;
    }
    for gap in 0..8 {
        stray |= text[2 * gap + 1] ^ b' ';
    }
    (seen == 0x1FF && stray == 0).then_some(Board(tiles))
}

/// What the reader has for its caller.
pub enum Event {
    Board(Board),
    /// The next read may wait for input.
    Waiting,
}

/// Hands each board to `handle`, up to the end of input or a lone `0` between boards.
pub fn read<R: Read>(
    mut lines: Lines<R>,
    mut handle: impl FnMut(Event) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut partial = Partial::default();
    loop {
        if lines.may_block() {
            handle(Event::Waiting)?;
        }
        if !lines.advance()? {
            break;
        }
        if let (0, Some(board)) = (partial.cells, plain_board(lines.line())) {
            handle(Event::Board(board))?;
            continue;
        }
        let fault = |fault: String| Failure::at(lines.number(), fault);
        let mut words = lines
            .line()
            .split(|byte| byte.is_ascii_whitespace() || b"[],=".contains(byte))
            .filter(|word| !word.is_empty())
            .peekable();
        while let Some(word) = words.next() {
            let between_boards = partial.cells == 0;
            match word {
                [digit @ b'1'..=b'9'] => {
                    if let Some(board) = partial.push(digit - b'0').map_err(fault)? {
                        handle(Event::Board(board))?;
                    }
                }
                b"0" if between_boards && words.peek().is_none() => return Ok(()),
                _ if between_boards && is_label(word) => {}
                _ => {
                    let found = quote(word);
                    return Err(fault(format!("expected a number from 1 to 9, found {found}")));
                }
            }
        }
    }
    match partial.cells {
        0 => Ok(()),
        cells => Err(Failure::at(
            lines.number(),
            format!("the input ends after {cells} of a board's 9 numbers; add the rest"),
        )),
    }
}

/// A word that LeetCode's examples put before a board.
fn is_label(word: &[u8]) -> bool {
    word.eq_ignore_ascii_case(b"board") || word.eq_ignore_ascii_case(b"input:")
}
