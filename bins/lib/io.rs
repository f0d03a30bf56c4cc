//! What every solution does alike: read numbered lines, and end with a clear message on bad input.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::ExitCode;

/// Longer lines are refused, so that memory stays bounded on any input.
const MAX_LINE_BYTES: usize = 32 << 20;

/// Why a solution stops early.
#[derive(Debug)]
pub enum Failure {
    /// Bad input or bad arguments, described for the user.
    Invalid(String),
    /// Reading or writing failed.
    Io(io::Error),
}

impl Failure {
    /// A fault in the input at `line`, counted from 1.
    pub fn at(line: usize, fault: impl Display) -> Self {
        Self::Invalid(format!("line {line}: {fault}"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// A piece of input made fit for a message: quoted, escaped and cut short.
pub fn quote(bytes: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(24)]);
    let more = if bytes.len() > 24 { "..." } else { "" };
    format!("{shown:?}{more}")
}

/// The input, a line at a time.
pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(1 << 16, reader), line: Vec::new(), number: 0 }
    }

    /// Moves to the next line; false at the end of input.
    pub fn advance(&mut self) -> Result<bool, Failure> {
        self.line.clear();
        let mut limited = self.reader.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if limited.read_until(b'\n', &mut self.line)? == 0 {
            return Ok(false);
        }
        self.number += 1;
        if self.line.len() > MAX_LINE_BYTES {
            return Err(Failure::at(self.number, "longer than 32 MiB; split it"));
        }
        Ok(true)
    }

    /// The current line with its line end. A byte-order mark is left out, on any line, since
    /// joining files puts one in the middle.
    pub fn line(&self) -> &[u8] {
        self.line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&self.line)
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether the next `advance` may wait for input. Flush first, so that someone who types
    /// puzzles sees each answer at once.
    pub fn may_block(&self) -> bool {
        self.reader.buffer().is_empty()
    }
}

/// Buffered standard output.
pub type Output = BufWriter<io::StdoutLock<'static>>;

/// Runs `solve` on the standard streams. On a failure the answers so far are kept, the fault goes
/// to standard error and the exit status is 2. A reader that has gone away is no failure.
pub fn run(solve: impl FnOnce(Lines<io::Stdin>, &mut Output) -> Result<(), Failure>) -> ExitCode {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let solved = solve(Lines::new(io::stdin()), &mut output);
    let flushed = output.flush().map_err(Failure::Io);
    let message = match solved.and(flushed) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS
        }
        Err(Failure::Io(error)) => error.to_string(),
        Err(Failure::Invalid(message)) => message,
    };
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(2)
}
