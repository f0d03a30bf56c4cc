//! Accepts any solution as short as the reference answer's.

use std::cmp::Ordering;
use std::process::ExitCode;

use problems::cube::checker::{self, solution_length, Rejection};

fn main() -> ExitCode {
    checker::run(|attempt| {
        let reference =
            attempt.reference.and_then(|line| solution_length(&attempt.cube, line).ok());
        let shortest =
            reference.ok_or(Rejection::Problem("the reference has no solution for it".into()))?;
        let length = solution_length(&attempt.cube, attempt.output)?;
        match length.cmp(&shortest) {
            Ordering::Equal => Ok(()),
            Ordering::Greater => {
                Err(Rejection::Wrong(format!("{length} moves, but {shortest} suffice")))
            }
            Ordering::Less => {
                Err(Rejection::Problem(format!("{length} moves beat the reference's {shortest}")))
            }
        }
    })
}
