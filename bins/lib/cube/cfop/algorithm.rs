//! A move sequence together with its effect.

use crate::cube::moves::{simplify, Move, B, D, F, L, R, U};
use crate::cube::notation::scramble;
use crate::cube::pieces::Cube;

#[derive(Clone, Debug)]
pub struct Algorithm {
    pub moves: Vec<Move>,
    pub effect: Cube,
    /// The inverse effect, which is the position that the algorithm solves.
    pub undoing: Cube,
}

impl Algorithm {
    pub fn new(moves: impl IntoIterator<Item = Move>) -> Self {
        let moves = simplify(moves);
        let effect = Cube::SOLVED.after(&moves);
        let undoing = effect.inverse();
        Self { moves, effect, undoing }
    }

    /// Panics unless `text` is valid notation.
    pub fn written(text: &str) -> Self {
        Self::new(scramble(text).expect("a built-in algorithm"))
    }

    /// The four ways to adjust the U face, the empty one first.
    pub fn adjustments() -> [Self; 4] {
        ["", "U", "U2", "U'"].map(Self::written)
    }

    pub fn then(&self, next: &Self) -> Self {
        Self {
            moves: simplify(self.moves.iter().chain(&next.moves).copied()),
            effect: self.effect * next.effect,
            undoing: next.undoing * self.undoing,
        }
    }

    /// The same algorithm performed from each of the four sides.
    pub fn on_every_side(self) -> impl Iterator<Item = Self> {
        let rotation = Move::new(U, 1).rotation();
        std::iter::successors(Some(self), move |last| {
            Some(Self::new(last.moves.iter().map(|turn| turn.rotated(&rotation))))
        })
        .take(4)
    }

    /// The left-handed version.
    pub fn mirrored(&self) -> Self {
        let mirror = |turn: &Move| turn.rotated(&[U, L, F, D, R, B]).inverse();
        Self::new(self.moves.iter().map(mirror))
    }
}
