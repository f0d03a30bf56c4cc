//! Light Up: the fewest lamps that light every cell of a board.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use bins::io::{self, Failure};
use bins::light_up::board::Board;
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

/// A board with more squares than this may take long, so the answers before it are sent first.
const MAX_QUICK_SQUARES: usize = 400;

#[derive(Default)]
struct Options {
    wants_help: bool,
    shows_board: bool,
    time_limit: Option<Duration>,
}

fn main() -> ExitCode {
    io::run(|lines, output| {
        let options = read_options()?;
        if options.wants_help {
            return Ok(output.write_all(HELP.as_bytes())?);
        }
        let mut reader = Reader::new(lines);
        while let Some(board) = reader.board(output)? {
            if board.squares.len() > MAX_QUICK_SQUARES {
                output.flush()?;
            }
            answer(&board, &options, output)?;
        }
        Ok(())
    })
}

/// Solves `board`, and prints the result.
fn answer(board: &Board, options: &Options, output: &mut impl Write) -> Result<(), Failure> {
    let (line, lamps) = match solve(board, options.time_limit) {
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
    if let (true, Some(lamps)) = (options.shows_board, lamps) {
        output.write_all(board.draw(&lamps).as_bytes())?;
    }
    Ok(())
}

/// Reads the command line, as far as the first request for help.
fn read_options() -> Result<Options, Failure> {
    let mut options = Options::default();
    let mut arguments =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    while let Some(argument) = arguments.next() {
        if argument == "-h" || argument == "--help" {
            options.wants_help = true;
            break;
        } else if argument == "--show" {
            options.shows_board = true;
        } else if argument == "--time-limit" {
            options.time_limit = Some(parse_seconds(&arguments.next().unwrap_or_default())?);
        } else if let Some(seconds) = argument.strip_prefix("--time-limit=") {
            options.time_limit = Some(parse_seconds(seconds)?);
        } else {
            return Err(Failure::Invalid(format!("unknown argument {argument:?}; try --help")));
        }
    }
    Ok(options)
}

fn parse_seconds(text: &str) -> Result<Duration, Failure> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
        Failure::Invalid(format!("--time-limit takes seconds, such as 2.5, but got {text:?}"))
    })
}
