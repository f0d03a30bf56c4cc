//! `generator SEED SIZE [KIND]` prints scrambles. Both their number and their length grow with
//! SIZE: `short` ones to 11 moves, and `deep` ones to 14.

use problems::cube::generator::{lines, scramble};

fn main() -> std::process::ExitCode {
    problems::generator::run(&["short", "deep"], |rng, size, kind| {
        let longest = if kind == "deep" {
            size.min(14)
        } else {
            (1 + size / 8).min(11)
        };
        lines(size.div_ceil(5).min(1000), || {
            let length = longest - rng.below(longest / 2 + 1);
            scramble(rng, length)
        })
    })
}
