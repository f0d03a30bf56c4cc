//! `generator SEED SIZE [KIND]` prints SIZE / 5 scrambles. `short` ones grow with SIZE to 11
//! moves, which both solutions handle quickly; `deep` ones grow to 16, and are all that long.

use problems::cube::generator::{lines, scramble};

fn main() -> std::process::ExitCode {
    problems::generator::run(&["short", "deep"], |rng, size, kind| {
        let longest = (1 + size / 8).min(11);
        lines(size.div_ceil(5).min(1000), || {
            let length = match kind {
                "deep" => size.min(16),
                _ => longest - rng.below(longest / 2 + 1),
            };
            scramble(rng, length)
        })
    })
}
