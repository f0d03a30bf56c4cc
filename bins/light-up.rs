//! Light Up: the fewest lamps that light every cell of a board.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use bins::io::{self, Failure};
use bins::light_up::input::Reader;
use bins::light_up::{solve, Answer};

const HELP: &str = "\
Usage: light-up [--show] [--time-limit SECONDS] < INPUT

Reads boards up to 200x200: \"ROWS COLUMNS\", the number of walls, then \"ROW COLUMN NUMBER\" for
each wall, with -1 for no number. \"0 0\" ends the input. Prints for each board the fewest lamps,
or \"No solution\".

  --show                Print the board too: * is a lamp, . a lit cell, # or a digit a wall
  --time-limit SECONDS  Give up on a board after this long, and print its proven bounds
  -h, --help            Print this help
";

fn parse_seconds(text: &str) -> Result<Duration, Failure> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
        Failure::Invalid(format!("--time-limit takes seconds, such as 2.5, but got {text:?}"))
    })
}

fn main() -> ExitCode {
    io::run(|lines, output| {
        let (mut show, mut time_limit) = (false, None);
        let text = |argument: OsString| argument.to_string_lossy().into_owned();
        let mut arguments = std::env::args_os().skip(1).map(text);
        while let Some(argument) = arguments.next() {
            match (argument.as_str(), argument.strip_prefix("--time-limit=")) {
                ("--show", _) => show = true,
                ("--time-limit", _) => {
                    time_limit = Some(parse_seconds(&arguments.next().unwrap_or_default())?)
                }
                (_, Some(seconds)) => time_limit = Some(parse_seconds(seconds)?),
                ("-h" | "--help", _) => return Ok(output.write_all(HELP.as_bytes())?),
                _ => {
                    let fault = format!("unknown argument {argument:?}; try --help");
                    return Err(Failure::Invalid(fault));
                }
            }
        }
        let mut reader = Reader::new(lines);
        while let Some(board) = reader.board(output)? {
            // A large board may take long, so the answers before it should not wait in the buffer.
            if board.squares.len() > 400 {
                output.flush()?;
            }
            let (line, lamps) = match solve(&board, time_limit) {
                Answer::Minimum(lamps) => (lamps.len().to_string(), Some(lamps)),
                Answer::NoSolution => ("No solution".into(), None),
                Answer::Unfinished { lower, best } => {
                    let upper = match &best {
                        Some(lamps) => format!("at most {}", lamps.len()),
                        None => "or no solution".into(),
                    };
                    (format!("Unfinished: at least {lower}, {upper}"), best)
                }
            };
            writeln!(output, "{line}")?;
            if let Some(lamps) = lamps.filter(|_| show) {
                output.write_all(board.draw(&lamps).as_bytes())?;
            }
        }
        Ok(())
    })
}
