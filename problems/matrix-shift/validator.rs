//! Accepts one board a line, each a permutation of 1 to 9, and perhaps a last line `0`.

use std::process::ExitCode;

use problems::validator;

fn main() -> ExitCode {
    validator::run(|lines| loop {
        let mut numbers = lines.integers()?;
        if numbers == [0] {
            return Ok(());
        }
        numbers.sort_unstable();
        if !numbers.into_iter().eq(1..=9) {
            return Err("expected each of 1 to 9 once".into());
        }
        if lines.at_end() {
            return Ok(());
        }
    })
}
