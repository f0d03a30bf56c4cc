//! Solves Rubik's cubes by the layer method. See `problems/cube-cfop/statement.md`.

use std::process::ExitCode;

use bins::cube::cfop::Solver;
use bins::cube::command::{for_each_batch, Arguments};

const ABOUT: &str = "\
cube-cfop [OPTIONS] < CUBES
Solves Rubik's cubes by the layer method, and prints: count cross | F2L | OLL | PLL";

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let options = [["--show", "", "Draw the cube and name the case at each stage"]];
        let Some(arguments) = Arguments::read(ABOUT, &options, output)? else {
            return Ok(());
        };
        let show = arguments.text("--show").is_some();
        let solver = Solver::default();
        for_each_batch(input, output, |cubes, answers| {
            cubes.iter().try_for_each(|cube| {
                let solution = solver.solve(cube);
                let mut text = solution.line();
                if show {
                    text = format!("{text}\n{}", solver.lesson(*cube, &solution));
                }
                answers.write(&text)
            })
        })
    })
}
