//! Finds shortest solutions of lightly scrambled cubes. See `problems/cube-optimal/statement.md`.

use std::process::ExitCode;

use bins::cube::bidirectional::{Solver, MAX_MOVES};
use bins::cube::command::{for_each_batch, Arguments};
use bins::cube::settings::{Settings, THREADS};
use bins::io::Failure;

const ABOUT: &str = "\
cube-bidirectional [OPTIONS] < CUBES
Prints a shortest solution of each Rubik's cube that is at most 12 moves from solved:
the count, then the moves.";

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let Some(arguments) = Arguments::read(ABOUT, &[THREADS], output)? else {
            return Ok(());
        };
        let mut solver = Solver::new(Settings::read(&arguments)?.threads);
        for_each_batch(input, output, |cubes, answers| {
            cubes.iter().try_for_each(|cube| match solver.solve(cube)? {
                Some(moves) => answers.solved(&moves),
                None => Err(Failure::at(
                    answers.line(),
                    format!("more than {MAX_MOVES} moves from solved; use cube-optimal"),
                )),
            })
        })
    })
}
