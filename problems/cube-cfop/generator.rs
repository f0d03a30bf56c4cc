//! `generator SEED SIZE [KIND]` prints SIZE cubes: scrambles, or uniformly random states.

use problems::cube::generator::{any_cubes, KINDS};

fn main() -> std::process::ExitCode {
    problems::generator::run(&KINDS, any_cubes)
}
