//! Finds shortest solutions of Rubik's cubes. See `problems/cube-optimal/statement.md`.

use std::process::ExitCode;

use bins::cube::command::{for_each_batch, Arguments};
use bins::cube::optimal::Solver;
use bins::cube::settings::{Settings, TABLES, TABLE_SIZE, THREADS};

const ABOUT: &str = "\
cube-optimal [OPTIONS] < CUBES
Prints a shortest solution of each Rubik's cube: the count, then the moves.
Beyond 15 moves or so, use --tables; its default size is 1GiB.";

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let Some(arguments) = Arguments::read(ABOUT, &[TABLES, TABLE_SIZE, THREADS], output)?
        else {
            return Ok(());
        };
        let mut solver = Solver::new(Settings::read(&arguments)?)?;
        for_each_batch(input, output, |cubes, answers| solver.solve(cubes, answers))
    })
}
