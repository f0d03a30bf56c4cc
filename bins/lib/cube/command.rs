//! What the cube programs share: their arguments, and reading cubes and printing answers in order.

use std::io::{self, Read, Write};

use super::moves::{spell, Move};
use super::notation::{self, Puzzle};
use super::pieces::Cube;
use crate::io::{quote, Failure, Lines};

/// The most cubes read ahead of their answers.
const BATCH: usize = 4096;

const INPUT_HELP: &str = "\
Reads one cube a line: a scramble (R U' F2, also wide moves, slices, rotations and brackets),
or 54 facelets in any six symbols, faces in the order U R F D L B.
";

/// The options on the command line, each with its value if it takes one.
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// Reads the command line. `known` has each option's name, the placeholder for its value
    /// (empty for a flag) and its meaning. After printing `--help`, returns `None`.
    pub fn read(
        about: &str,
        known: &[[&'static str; 3]],
        output: &mut impl Write,
    ) -> Result<Option<Self>, Failure> {
        let misuse = |fault: String| Failure::Invalid(format!("{fault}; see --help"));
        let mut words = std::env::args_os().skip(1).map(|word| {
            word.into_string().map_err(|word| misuse(format!("{word:?} is not Unicode")))
        });
        let mut given = Vec::new();
        while let Some(word) = words.next().transpose()? {
            if word == "--help" || word == "-h" {
                writeln!(output, "{about}\n\n{INPUT_HELP}\nOptions:")?;
                for [name, value, meaning] in known.iter().chain(&[["--help", "", "Print this"]]) {
                    writeln!(output, "  {:19}{meaning}", format!("{name} {value}"))?;
                }
                return Ok(None);
            }
            let (name, attached) = word.split_once('=').unwrap_or((&word, ""));
            let option = known.iter().find(|option| option[0] == name);
            let value = match (option, attached) {
                (Some([name, "", _]), "") => (*name, String::new()),
                (None | Some([_, "", _]), _) => {
                    return Err(misuse(format!("unknown argument {}", quote(word.as_bytes()))))
                }
                (Some([name, placeholder, _]), "") => match words.next().transpose()? {
                    Some(value) if !value.is_empty() && !value.starts_with("--") => (*name, value),
                    _ => return Err(misuse(format!("{name} needs {placeholder}"))),
                },
                (Some([name, ..]), value) => (*name, value.into()),
            };
            given.push(value);
        }
        Ok(Some(Self(given)))
    }

    /// The last value given for the option `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().rfind(|(given, _)| *given == name)?;
        Some(value)
    }

    /// That value as `parse` reads it. `expected` describes what it accepts.
    pub fn value<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let parsed = self.text(name).map(|text| {
            let fault = format!("{name} takes {expected}, not {}", quote(text.as_bytes()));
            parse(text).ok_or(Failure::Invalid(fault))
        });
        parsed.transpose()
    }
}

/// Takes the answers to a batch's solvable cubes in order, and prints the others in between.
pub struct Answers<'a> {
    /// The puzzles not yet answered, each with its line number.
    waiting: &'a [(usize, Puzzle)],
    output: &'a mut dyn Write,
}

impl Answers<'_> {
    /// Answers the next cube with `text`.
    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        writeln!(self.output, "{text}")?;
        self.waiting = &self.waiting[1..];
        self.pass_unsolvable()
    }

    /// Answers the next cube with the count and the moves.
    pub fn solved(&mut self, moves: &[Move]) -> Result<(), Failure> {
        self.write(&format!("{}{}", moves.len(), spell(moves)))
    }

    /// Answers the next cube with `No solution`, and gives the reason on standard error.
    pub fn unsolved(&mut self, reason: &str) -> Result<(), Failure> {
        self.refuse(reason)?;
        self.pass_unsolvable()
    }

    /// The number of the next cube's line.
    pub fn line(&self) -> usize {
        self.waiting[0].0
    }

    /// Shows the answers so far. Call it before long work.
    pub fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.output.flush()?)
    }

    fn refuse(&mut self, reason: &str) -> Result<(), Failure> {
        let _ = writeln!(io::stderr(), "line {}: no solution: {reason}", self.line());
        self.waiting = &self.waiting[1..];
        Ok(writeln!(self.output, "No solution")?)
    }

    fn pass_unsolvable(&mut self) -> Result<(), Failure> {
        while let [(_, Err(reason)), ..] = self.waiting {
            self.refuse(reason)?;
        }
        Ok(())
    }
}

/// Hands `solve` the input's solvable cubes, as many at a time as can be read without waiting.
/// The cubes before a malformed line are answered before it is reported.
pub fn for_each_batch(
    mut input: Lines<impl Read>,
    output: &mut impl Write,
    mut solve: impl FnMut(&[Cube], &mut Answers) -> Result<(), Failure>,
) -> Result<(), Failure> {
    loop {
        let mut batch = Vec::new();
        let more = read_batch(&mut input, &mut batch);
        let cubes: Vec<Cube> = batch.iter().flat_map(|(_, puzzle)| puzzle).copied().collect();
        let mut answers = Answers { waiting: &batch, output };
        answers.pass_unsolvable()?;
        if !cubes.is_empty() {
            solve(&cubes, &mut answers)?;
        }
        answers.flush()?;
        if !more? {
            return Ok(());
        }
    }
}

/// Fills `batch`, and says whether more input may follow.
fn read_batch(
    input: &mut Lines<impl Read>,
    batch: &mut Vec<(usize, Puzzle)>,
) -> Result<bool, Failure> {
    while input.advance()? {
        let number = input.number();
        let line = std::str::from_utf8(input.line())
            .map_err(|_| Failure::at(number, "not UTF-8 text; save the file as UTF-8"))?;
        if !line.trim().is_empty() {
            let puzzle = notation::read(line).map_err(|fault| Failure::at(number, fault))?;
            batch.push((number, puzzle));
        }
        if batch.len() == BATCH || input.may_block() {
            return Ok(true);
        }
    }
    Ok(false)
}
