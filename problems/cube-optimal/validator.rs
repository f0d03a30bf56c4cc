//! Checks an input's form strictly. How far a cube is from solved takes a solver to tell.

fn main() -> std::process::ExitCode {
    problems::cube::input::validate(1000)
}
