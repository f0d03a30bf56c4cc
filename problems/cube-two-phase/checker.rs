//! Accepts any solution of at most 20 moves.

use std::process::ExitCode;

use problems::cube::checker::{self, solution_length, Rejection};

const MAX_MOVES: usize = 20;

fn main() -> ExitCode {
    checker::run(|attempt| match solution_length(&attempt.cube, attempt.output)? {
        0..=MAX_MOVES => Ok(()),
        length => Err(Rejection::Wrong(format!("{length} moves, over the limit of {MAX_MOVES}"))),
    })
}
