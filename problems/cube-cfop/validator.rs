//! Checks an input strictly.

fn main() -> std::process::ExitCode {
    problems::cube::input::validate(10_000)
}
