//! Matrix Shift: the fewest row and column shifts that sort a 3x3 board.

use std::io::Write;
use std::process::ExitCode;

use bins::io::{self, Failure};
use bins::matrix_shift::input::{self, Event};
use bins::matrix_shift::Distances;

const HELP: &str = "\
Usage: matrix-shift [--show] < INPUT

Reads 3x3 boards of the numbers 1 to 9, to the end of input or a lone 0. Prints for each the
fewest moves to 1 2 3 / 4 5 6 / 7 8 9, or -1. A move shifts a row right or a column up.

  --show      Print the moves after the count: H1 is row 1, V3 is column 3
  -h, --help  Print this help
";

/// The answers for distances 0 to 12, then for no solution.
const ANSWERS: [&str; 14] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "-1"];

fn main() -> ExitCode {
    io::run(|lines, output| {
        let mut show = false;
        for argument in std::env::args_os().skip(1) {
            match argument.to_str() {
                Some("--show") => show = true,
                Some("-h" | "--help") => return Ok(output.write_all(HELP.as_bytes())?),
                _ => {
                    let fault = format!("unknown argument {argument:?}; try --help");
                    return Err(Failure::Invalid(fault));
                }
            }
        }
        let distances = Distances::compute();
        input::read(lines, |event| {
            let Event::Board(board) = event else {
                return Ok(output.flush()?);
            };
            let answer = distances.get(board).map_or(ANSWERS.len() - 1, usize::from);
            output.write_all(ANSWERS[answer].as_bytes())?;
            if show {
                for name in distances.moves(board) {
                    write!(output, " {name}")?;
                }
            }
            Ok(output.write_all(b"\n")?)
        })
    })
}
