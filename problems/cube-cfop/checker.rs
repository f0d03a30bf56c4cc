//! Replays the four stages, and requires each to reach its goal. The score is the number of moves.

use std::process::ExitCode;

use problems::cube::checker::{self, read_answer, Rejection};
use problems::cube::stickers::Sticker;

const GOALS: [&str; 4] =
    ["the cross on D", "the first two layers", "the U face oriented", "the cube solved"];

/// The first stage after which a sticker must be in place.
fn due(Sticker { piece, normal }: Sticker) -> usize {
    match piece {
        [0, -1, _] | [_, -1, 0] => 0,
        [_, -1 | 0, _] => 1,
        _ if normal == [0, 1, 0] => 2,
        _ => 3,
    }
}

fn main() -> ExitCode {
    checker::run_scored(|attempt| {
        let (length, stages) = read_answer(attempt.output, GOALS.len())?;
        let mut cube = attempt.cube;
        for (stage, moves) in stages.into_iter().enumerate() {
            cube = cube.after(moves);
            if !cube.matches(|sticker| due(sticker) <= stage) {
                let fault = format!("stage {} does not end with {}", stage + 1, GOALS[stage]);
                return Err(Rejection::Wrong(fault));
            }
        }
        Ok(length)
    })
}
