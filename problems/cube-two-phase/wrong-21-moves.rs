//! Wrong: stops at 21 moves, as two-phase solvers commonly do by default.

use std::process::ExitCode;
use std::time::Duration;

use bins::cube::command::for_each_batch;
use bins::cube::settings::Settings;
use bins::cube::two_phase::{Goal, Solver};

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let settings = Settings { threads: 1, folder: None, table_bytes: u64::MAX };
        let goal = Goal { max_moves: 21, improve: Duration::ZERO };
        let mut solver = Solver::new(&settings, goal)?;
        for_each_batch(input, output, |cubes, answers| solver.solve(cubes, answers))
    })
}
