//! The frame of a strict input validator, in testlib's protocol: exit 0 if valid, 3 if not.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// The input's lines, each of which must end in a bare line feed.
pub struct StrictLines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> StrictLines<'a> {
    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next line, without its line feed.
    pub fn line(&mut self) -> Result<&'a str, String> {
        self.number += 1;
        let (line, rest) =
            self.rest.split_once('\n').ok_or("expected a line that ends in a line feed")?;
        self.rest = rest;
        Ok(line)
    }

    /// The next line as integers in their shortest spelling, one space apart.
    pub fn integers(&mut self) -> Result<Vec<i64>, String> {
        let integer = |word: &str| match word.parse::<i64>() {
            Ok(value) if value.to_string() == word => Ok(value),
            _ => Err(format!("expected an integer, found {word:?}")),
        };
        self.line()?.split(' ').map(integer).collect()
    }
}

/// Requires the quantity called `name` to lie in `range`.
pub fn within(name: &str, value: i64, range: RangeInclusive<i64>) -> Result<i64, String> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(format!("{name} is {value}, outside {range:?}"))
    }
}

/// Runs `validate` on standard input, which it must read to the end.
pub fn run(validate: impl FnOnce(&mut StrictLines) -> Result<(), String>) -> ExitCode {
    let fault = match io::read_to_string(io::stdin()) {
        Err(error) => error.to_string(),
        Ok(text) => {
            let mut lines = StrictLines { rest: &text, number: 0 };
            match validate(&mut lines) {
                Ok(()) if lines.at_end() => return ExitCode::SUCCESS,
                Ok(()) => format!("line {}: text after the end of the input", lines.number + 1),
                Err(fault) => format!("line {}: {fault}", lines.number),
            }
        }
    };
    eprintln!("{fault}");
    ExitCode::from(3)
}
