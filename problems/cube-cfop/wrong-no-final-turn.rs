//! Wrong: when the last layer needs no permutation, it forgets that U may still need a turn.

use std::process::ExitCode;

use bins::cube::cfop::Solver;
use bins::cube::command::for_each_batch;
use bins::cube::moves::spell;

fn main() -> ExitCode {
    bins::io::run(|input, output| {
        let solver = Solver::default();
        for_each_batch(input, output, |cubes, answers| {
            cubes.iter().try_for_each(|cube| {
                let mut stages = solver.solve(cube).stages();
                if stages[3].len() == 1 {
                    stages[3].clear();
                }
                let count: usize = stages.iter().map(Vec::len).sum();
                let stages = stages.map(|stage| spell(&stage));
                answers.write(&format!("{count}{}", stages.join(" |")))
            })
        })
    })
}
