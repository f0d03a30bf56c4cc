//! Random cubes, as lines of input.

use bins::cube::facelets::paint;
use bins::cube::pieces::Cube;
use bins::rng::Rng;

use super::stickers::FACES;

/// `count` lines made by `line`, and at least one.
pub fn lines(count: usize, mut line: impl FnMut() -> String) -> String {
    (0..count.max(1)).map(|_| line() + "\n").collect()
}

/// Face turns, no face twice running. There is at least one.
pub fn scramble(rng: &mut Rng, length: usize) -> String {
    let mut face = rng.below(6);
    let turn = |_| {
        face = (face + 1 + rng.below(5)) % 6;
        format!("{}{}", &FACES[face..=face], ["", "2", "'"][rng.below(3)])
    };
    (0..length.max(1)).map(turn).collect::<Vec<_>>().join(" ")
}

/// Moves of every kind, in the spellings that cubers use.
pub fn any_notation(rng: &mut Rng, length: usize) -> String {
    let kinds: Vec<&str> =
        "U R F D L B u r f d l b Uw Rw Fw Dw Lw Bw M E S x y z".split(' ').collect();
    let amounts = ["", "2", "'", "’", "2'"];
    let turn = |_| kinds[rng.below(kinds.len())].to_owned() + amounts[rng.below(amounts.len())];
    let turns: Vec<String> = (0..length.max(1)).map(turn).collect();
    turns.join(if rng.chance(0.2) { "" } else { " " })
}

/// A uniformly random solvable cube, as facelets.
pub fn random_state(rng: &mut Rng) -> String {
    let colours = paint(&Cube::random(rng));
    colours.iter().map(|&face| FACES.as_bytes()[face as usize] as char).collect()
}

/// The kinds of input that `any_cubes` makes.
pub const KINDS: [&str; 4] = ["mixed", "scrambles", "states", "notation"];

/// `size` cubes at any distance from solved. Scrambles grow with `size`, up to 40 moves.
pub fn any_cubes(rng: &mut Rng, size: usize, kind: &str) -> String {
    lines(size.min(10_000), || {
        let length = 1 + rng.below(size.clamp(1, 40));
        match kind {
            "states" => random_state(rng),
            "notation" => any_notation(rng, length),
            "mixed" if size > 5 && rng.chance(0.3) => random_state(rng),
            "mixed" if size > 5 && rng.chance(0.3) => any_notation(rng, length),
            _ => scramble(rng, length),
        }
    })
}
