//! Prints SIZE boards: uniformly `random` ones, half of them unsolvable, or ones `near` the goal.

use std::process::ExitCode;

use problems::generator;

fn main() -> ExitCode {
    generator::run(&["random", "near"], |rng, size, kind| {
        let mut input = String::new();
        for _ in 0..size.max(1) {
            let mut board = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
            if kind == "random" {
                rng.shuffle(&mut board);
            } else {
                for _ in 0..=rng.below(4) {
                    let line = rng.below(3);
                    let (first, step) = [(3 * line, 1), (line, 3)][rng.below(2)];
                    board.swap(first, first + step);
                    board.swap(first, first + 2 * step);
                }
            }
            input += &board.join(" ");
            input.push('\n');
        }
        input
    })
}
