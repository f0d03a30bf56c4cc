//! Wrong: searches from the goal with the moves as stated. That measures the way from the goal to
//! a board, and the way back differs, since a move's reverse is not a move.

use std::collections::{HashMap, VecDeque};
use std::io;

fn main() -> io::Result<()> {
    let goal = *b"123456789";
    let mut distances = HashMap::from([(goal, 0)]);
    let mut queue = VecDeque::from([(goal, 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for [a, b, c] in [[0, 1, 2], [3, 4, 5], [6, 7, 8], [6, 3, 0], [7, 4, 1], [8, 5, 2]] {
            let mut next = board;
            (next[b], next[c], next[a]) = (board[a], board[b], board[c]);
            distances.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    let mut digits = io::read_to_string(io::stdin())?.into_bytes();
    digits.retain(u8::is_ascii_digit);
    for board in digits.chunks_exact(9) {
        println!("{}", distances.get(board).unwrap_or(&-1));
    }
    Ok(())
}
