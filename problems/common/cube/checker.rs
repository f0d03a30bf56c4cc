//! The frame of the cube checkers, in testlib's protocol: `checker INPUT OUTPUT ANSWER`.

use std::process::ExitCode;

use super::input;
use super::stickers::{Shuffle, Stickers, FACES};

pub enum Rejection {
    Wrong(String),
    Format(String),
    /// The input or the reference answer is at fault.
    Problem(String),
}

/// One solvable cube, with the line of output for it and the reference's line, if there is one.
pub struct Attempt<'a> {
    pub cube: Stickers,
    pub output: &'a str,
    pub reference: Option<&'a str>,
}

/// Reads a count and then that many face turns in `stage_count` stages, separated by bars.
/// Returns the count and each stage's effect.
pub fn read_answer(line: &str, stage_count: usize) -> Result<(usize, Vec<Shuffle>), Rejection> {
    let (count, rest) = line.split_at(line.find([' ', '\t', '|']).unwrap_or(line.len()));
    let claimed: usize = count
        .parse()
        .map_err(|_| Rejection::Format(format!("expected a count, found {}", shown(count))))?;
    let mut stages = Vec::new();
    let mut found = 0;
    for stage in rest.split('|') {
        let mut effect = Shuffle::none();
        for word in stage.split_whitespace() {
            let turn = face_turn(word);
            let fault = || Rejection::Format(format!("{} is not a face turn", shown(word)));
            effect = effect.then(turn.ok_or_else(fault)?);
            found += 1;
        }
        stages.push(effect);
    }
    if stages.len() != stage_count {
        let fault = format!("expected {} bars, found {}", stage_count - 1, stages.len() - 1);
        Err(Rejection::Format(fault))
    } else if claimed != found {
        Err(Rejection::Wrong(format!("the count is {claimed}, but {found} moves follow")))
    } else {
        Ok((found, stages))
    }
}

/// The length of the solution on `line`, which must solve `cube`.
pub fn solution_length(cube: &Stickers, line: &str) -> Result<usize, Rejection> {
    let (length, stages) = read_answer(line, 1)?;
    if cube.after(stages[0]).matches(|_| true) {
        Ok(length)
    } else {
        Err(Rejection::Wrong("the moves do not solve the cube".into()))
    }
}

fn shown(word: &str) -> String {
    bins::io::quote(word.as_bytes())
}

fn face_turn(word: &str) -> Option<Shuffle> {
    let face = FACES.find(word.chars().next()?)?;
    let extra_quarters = ["", "2", "'"].iter().position(|&suffix| suffix == &word[1..])?;
    Some(Shuffle::layer(face, 0).times(1 + extra_quarters))
}

/// Checks `No solution` itself, and has `judge` check the answer to each solvable cube.
pub fn run(mut judge: impl FnMut(&Attempt) -> Result<(), Rejection>) -> ExitCode {
    let mut place = String::new();
    match check_files(&mut judge, &mut place) {
        Ok(count) => quit(0, &count_of_cubes(count)),
        Err(rejection) => reject(rejection, &place),
    }
}

/// Like [`run`], for a `judge` that returns each answer's number of moves. Their sum is the score.
/// A score of 0 would reject, so a case that needs no move at all scores 1.
pub fn run_scored(judge: impl Fn(&Attempt) -> Result<usize, Rejection>) -> ExitCode {
    let mut place = String::new();
    let mut moves = 0;
    let mut add_moves = |attempt: &Attempt| judge(attempt).map(|length| moves += length);
    match check_files(&mut add_moves, &mut place) {
        Ok(count) => quit(7, &format!("points {} for {}", moves.max(1), count_of_cubes(count))),
        Err(rejection) => reject(rejection, &place),
    }
}

fn count_of_cubes(count: usize) -> String {
    format!("{count} cube{}", if count == 1 { "" } else { "s" })
}

fn reject(rejection: Rejection, place: &str) -> ExitCode {
    match rejection {
        Rejection::Wrong(message) => quit(1, &format!("{place}{message}")),
        Rejection::Format(message) => quit(2, &format!("{place}{message}")),
        Rejection::Problem(message) => quit(3, &format!("{place}{message}")),
    }
}

/// Ends as testlib does, with one of its exit statuses.
fn quit(status: u8, message: &str) -> ExitCode {
    eprintln!("{message}");
    ExitCode::from(status)
}

/// The file's lines that are not blank.
fn read_lines(path: &std::ffi::OsStr) -> Result<Vec<String>, Rejection> {
    let bytes =
        std::fs::read(path).map_err(|error| Rejection::Problem(format!("{path:?}: {error}")))?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
    Ok(lines.filter(|line| !line.is_empty()).map(String::from).collect())
}

/// Returns the number of cubes. `place` says which cube a rejection is about.
fn check_files(
    judge: &mut impl FnMut(&Attempt) -> Result<(), Rejection>,
    place: &mut String,
) -> Result<usize, Rejection> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [cubes, outputs, references] = &paths[..] else {
        return Err(Rejection::Problem("usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let (cubes, outputs, references) =
        (read_lines(cubes)?, read_lines(outputs)?, read_lines(references)?);
    for (index, line) in cubes.iter().enumerate() {
        *place = format!("cube {}: ", index + 1);
        let cube = input::read(line).ok_or(Rejection::Problem("malformed input".into()))?;
        let output = outputs.get(index).ok_or(Rejection::Format("no answer".into()))?;
        let gives_up = output.split_whitespace().eq(["No", "solution"]);
        let reference = references.get(index).map(String::as_str);
        match (cube.is_solvable(), gives_up) {
            (true, false) => judge(&Attempt { cube, output, reference })?,
            (true, true) => return Err(Rejection::Wrong("this cube has a solution".into())),
            (false, false) => return Err(Rejection::Wrong("expected No solution".into())),
            (false, true) => {}
        }
    }
    place.clear();
    if outputs.len() > cubes.len() {
        return Err(Rejection::Format("more answers than cubes".into()));
    }
    Ok(cubes.len())
}
