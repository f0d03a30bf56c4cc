//! Solves any Rubik's cube in at most 20 moves. See `problems/cube-two-phase/statement.md`.

use std::process::ExitCode;
use std::time::Duration;

use bins::cube::command::{for_each_batch, Arguments};
use bins::cube::settings::{Settings, TABLES, TABLE_SIZE, THREADS};
use bins::cube::two_phase::{Goal, Solver};

const ABOUT: &str = "\
cube-two-phase [OPTIONS] < CUBES
Solves each Rubik's cube in at most 20 moves, and prints the count, then the moves.";

const MAX_MOVES: [&str; 3] = ["--max-moves", "N", "The longest solution to accept (default 20)"];
const IMPROVE: [&str; 3] =
    ["--improve", "SECONDS", "Look this long for shorter ones, for each cube"];

fn read_goal(arguments: &Arguments) -> Result<Goal, bins::io::Failure> {
    let count = |text: &str| text.parse::<u64>().ok().map(|count| count.min(30) as u8);
    let seconds = |text: &str| {
        let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok()?;
        (0.0..=1e9).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
    };
    let max_moves = arguments.value(MAX_MOVES[0], "a number of moves", count)?;
    let improve = arguments.value(IMPROVE[0], "seconds, such as 0.5", seconds)?;
    Ok(Goal { max_moves: max_moves.unwrap_or(20), improve: improve.unwrap_or_default() })
}

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let options = [MAX_MOVES, IMPROVE, TABLES, TABLE_SIZE, THREADS];
        let Some(arguments) = Arguments::read(ABOUT, &options, output)? else {
            return Ok(());
        };
        let mut solver = Solver::new(&Settings::read(&arguments)?, read_goal(&arguments)?)?;
        for_each_batch(input, output, |cubes, answers| solver.solve(cubes, answers))
    })
}
