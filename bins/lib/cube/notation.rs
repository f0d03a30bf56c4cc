//! Reading a cube from a line of text: a scramble as cubers write it, or 54 facelets.

use std::iter::Peekable;
use std::str::Chars;

use super::facelets;
use super::moves::{opposite, simplify, Face, Move, D, F, FACE_LETTERS, L, R, U, UNMOVED};
use super::pieces::Cube;
use crate::io::quote;

/// Repeated brackets multiply, so a short line could otherwise stand for an endless scramble.
const MAX_TURNS: usize = 1_000_000;
const MAX_NESTING: usize = 32;
const PRIMES: &str = "'’‘′`´ʼ";

/// A well-formed cube: its position, or why no turns can solve it.
pub type Puzzle = Result<Cube, String>;

/// Reads one line, or says what is wrong with it.
///
/// Face letters serve both as moves and as colours, so a line may fit both notations. It is
/// facelets if those show a real cube, or if it has their look: long words, no amounts, and a
/// letter twice running. A mistyped facelet string is thus never solved as a scramble.
pub fn read(line: &str) -> Result<Puzzle, String> {
    let symbols: Vec<char> = line.split_whitespace().flat_map(str::chars).take(99).collect();
    let painted = read_facelets(&symbols);
    if matches!(painted, Ok(Ok(_))) {
        return painted;
    }
    let turned = scramble(line);
    let near_54 = symbols.len().abs_diff(54) < 10;
    let long_words = line.split_whitespace().all(|word| word.len() >= 3);
    let doubled = symbols.windows(2).any(|pair| pair[0] == pair[1]);
    let letters = symbols.iter().all(|symbol| symbol.is_alphabetic());
    match turned {
        Ok(_) if near_54 && long_words && doubled && letters => painted,
        Ok(moves) => Ok(Ok(Cube::SOLVED.after(&moves))),
        Err(_) if painted.is_ok() || near_54 && long_words && doubled => painted,
        Err(fault) => Err(fault),
    }
}

fn read_facelets(symbols: &[char]) -> Result<Puzzle, String> {
    if symbols.len() != 54 {
        return Err(format!(
            "{} facelets, but a cube has 54; if these are moves, put spaces between them",
            symbols.len()
        ));
    }
    let centres: Vec<char> = symbols.iter().copied().skip(4).step_by(9).collect();
    if (0..6).any(|face| centres[..face].contains(&centres[face])) {
        return Err("two centres have one colour; list the faces as U R F D L B".into());
    }
    let colour = |(index, symbol): (usize, &char)| match centres
        .iter()
        .position(|centre| centre == symbol)
    {
        Some(face) => Ok(face as Face),
        None => {
            Err(format!("facelet {} is {symbol:?}, which no centre is; use six colours", index + 1))
        }
    };
    let colours: Result<Vec<Face>, String> = symbols.iter().enumerate().map(colour).collect();
    Ok(facelets::recognise(&colours?))
}

/// The face turns that `text` amounts to, named for the cube as it is held afterwards.
pub fn scramble(text: &str) -> Result<Vec<Move>, String> {
    let steps = sequence(&mut text.chars().peekable(), None, 0)?;
    // Going backwards, `ends_as` says where each face will be once all rotations are done.
    let mut ends_as = UNMOVED;
    let mut moves = Vec::new();
    for step in steps.iter().rev() {
        if step.whole_cube {
            ends_as = step.turn.rotation().map(|face| ends_as[face as usize]);
        } else {
            moves.push(step.turn.rotated(&ends_as));
        }
    }
    Ok(simplify(moves.into_iter().rev()))
}

/// A turn of one face or of the whole cube. Wide moves and slices are made of these.
#[derive(Clone, Copy)]
struct Step {
    turn: Move,
    whole_cube: bool,
}

type Text<'a> = Peekable<Chars<'a>>;

fn backwards(steps: &[Step]) -> Vec<Step> {
    let undo = |&step: &Step| Step { turn: step.turn.inverse(), ..step };
    steps.iter().rev().map(undo).collect()
}

/// Reads up to the bracket `closer`, or to the end of the text.
fn sequence(text: &mut Text, closer: Option<char>, nesting: usize) -> Result<Vec<Step>, String> {
    if nesting > MAX_NESTING {
        return Err(format!("brackets over {MAX_NESTING} deep; write them out"));
    }
    let mut steps = Vec::new();
    loop {
        let next = text.next();
        if next == closer {
            return Ok(steps);
        }
        let unit = match next.ok_or("a bracket is left open; close it")? {
            '(' => sequence(text, Some(')'), nesting + 1)?,
            '[' => sequence(text, Some(']'), nesting + 1)?,
            '{' => sequence(text, Some('}'), nesting + 1)?,
            // `[A: B]` is A B A', and `[A, B]` is A B A' B'.
            mark @ (':' | ',') if closer == Some(']') => {
                let second = sequence(text, closer, nesting + 1)?;
                let tail = backwards(if mark == ',' { &second } else { &[] });
                let whole = [&steps[..], &second, &backwards(&steps), &tail].concat();
                return room_for(whole.len()).map(|()| whole);
            }
            space if space.is_whitespace() || space == ',' => continue,
            letter => layers(letter, text)?,
        };
        let (count, inverted) = amount(text);
        room_for(steps.len().saturating_add(unit.len().saturating_mul(count)))?;
        let unit = if inverted { backwards(&unit) } else { unit };
        steps.extend(unit.iter().cycle().take(unit.len() * count));
    }
}

fn room_for(turns: usize) -> Result<(), String> {
    if turns > MAX_TURNS {
        return Err(format!("over {MAX_TURNS} turns; shorten the scramble"));
    }
    Ok(())
}

/// Reads what follows a move or a bracket: a count, and a prime before or after it.
fn amount(text: &mut Text) -> (usize, bool) {
    let prime = |text: &mut Text| text.next_if(|&mark| PRIMES.contains(mark)).is_some();
    let early_prime = prime(text);
    let digits: String = std::iter::from_fn(|| text.next_if(char::is_ascii_digit)).collect();
    let count = match digits.as_str() {
        "" => 1,
        digits => digits.parse().unwrap_or(usize::MAX),
    };
    (count, early_prime || prime(text))
}

/// A clockwise quarter turn of the layers that `letter` names.
fn layers(letter: char, text: &mut Text) -> Result<Vec<Step>, String> {
    let step = |face, quarters, whole_cube| Step { turn: Move::new(face, quarters), whole_cube };
    let upper = letter.to_ascii_uppercase();
    if let Some(face) = FACE_LETTERS.find(upper).map(|face| face as Face) {
        let wide = text.next_if(|&mark| mark == 'w' || mark == 'W').is_some();
        Ok(match wide || letter != upper {
            true => vec![step(opposite(face), 1, false), step(face, 1, true)],
            false => vec![step(face, 1, false)],
        })
    } else if let Some(face) = "MES".find(upper).map(|slice| [L, D, F][slice]) {
        let outer = [step(face, 3, false), step(opposite(face), 1, false)];
        Ok(vec![outer[0], outer[1], step(face, 1, true)])
    } else if let Some(axis) = "XYZ".find(upper) {
        // After a bracket, "x3" is more likely a repetition than a rotation. Do not guess.
        if text.peek().is_some_and(|digit| ('3'..='9').contains(digit)) {
            return Err("rotate with x, x' or x2; repeat moves as in (R U)3".into());
        }
        Ok(vec![step([R, U, F][axis], 1, true)])
    } else {
        let rest: String = std::iter::once(letter).chain(text.take(24)).collect();
        Err(format!(
            "no move starts {}; write moves such as R U' F2, or 54 facelets",
            quote(rest.trim_end().as_bytes())
        ))
    }
}
