//! Reading cubes onto the sticker model, and the cube problems' input validator.

use std::process::ExitCode;

use super::stickers::{Shuffle, Stickers, FACES};
use crate::validator;

/// The cube on a line of input, if the line is well-formed.
pub fn read(line: &str) -> Option<Stickers> {
    let symbols: Vec<char> = line.split_whitespace().flat_map(str::chars).collect();
    let painted = symbols.try_into().ok().map(Stickers).filter(has_six_colours);
    let scrambled = scramble(&mut &*line.replace(['’', '‘', '′', '`', '´', 'ʼ'], "'"), "");
    let spaced_like_moves = line.split_whitespace().any(|word| word.len() < 3);
    match (painted, scrambled) {
        (Some(cube), Some(_)) if cube.is_solvable() => painted,
        (Some(_), Some(_)) if !spaced_like_moves && !line.contains(['\'', '2']) => painted,
        (_, Some(shuffle)) => Some(Stickers::solved().after(shuffle)),
        (_, None) => painted,
    }
}

fn has_six_colours(cube: &Stickers) -> bool {
    let centres: Vec<char> = (0..6).map(|face| cube.0[9 * face + 4]).collect();
    let centres_with = |colour| centres.iter().filter(|&centre| centre == colour).count();
    cube.0.iter().all(|colour| centres_with(colour) == 1)
}

/// Removes the first character if it is one of `choices`.
fn take(text: &mut &str, choices: &str) -> Option<char> {
    let first = text.chars().next().filter(|&first| choices.contains(first))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}

/// Reads moves up to and including `closer`, which is empty for the whole line.
fn scramble(text: &mut &str, closer: &str) -> Option<Shuffle> {
    let mut done = Shuffle::none();
    loop {
        *text = text.trim_start();
        if take(text, closer).is_some() || text.is_empty() && closer.is_empty() {
            return Some(done);
        }
        let unit = match take(text, "([{,:") {
            Some(mark @ (',' | ':')) if closer == "]" => {
                let inner = scramble(text, closer)?;
                let conjugate = done.then(inner).then(done.reversed());
                return Some(if mark == ':' {
                    conjugate
                } else {
                    conjugate.then(inner.reversed())
                });
            }
            Some('(') => scramble(text, ")")?,
            Some('[') => scramble(text, "]")?,
            Some('{') => scramble(text, "}")?,
            Some(',') => continue,
            Some(_) => return None,
            None => turn(text)?,
        };
        let primed = take(text, "'").is_some();
        let digits: String = std::iter::from_fn(|| take(text, "0123456789")).collect();
        let unit =
            unit.times(if digits.is_empty() { 1 } else { digits.parse::<u16>().ok()?.into() });
        done = done.then(if primed || take(text, "'").is_some() { unit.reversed() } else { unit });
    }
}

fn turn(text: &mut &str) -> Option<Shuffle> {
    let letter = take(text, "URFDLBurfdlbMESmesXYZxyz")?;
    let (like, depths) = match letter.to_ascii_uppercase() {
        'M' => ('L', 1..2),
        'E' => ('D', 1..2),
        'S' => ('F', 1..2),
        'X' => ('R', 0..3),
        'Y' => ('U', 0..3),
        'Z' => ('F', 0..3),
        face if take(text, "wW").is_some() || face != letter => (face, 0..2),
        face => (face, 0..1),
    };
    let face = FACES.find(like)?;
    depths.map(|depth| Shuffle::layer(face, depth)).reduce(Shuffle::then)
}

/// Accepts 1 to `max_cubes` lines, each a cube, with words one space apart.
pub fn validate(max_cubes: usize) -> ExitCode {
    validator::run(|lines| {
        for _ in 0..max_cubes {
            let line = lines.line()?;
            if line.split(' ').any(|word| word.is_empty() || word.contains(char::is_whitespace)) {
                return Err("expected words with one space between them".into());
            }
            read(line).ok_or("expected a scramble, or 54 facelets in the centres' six colours")?;
            if lines.at_end() {
                return Ok(());
            }
        }
        Err(format!("more than {max_cubes} cubes"))
    })
}
