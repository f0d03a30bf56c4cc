//! A node of the search, with the moves that led to it.

use super::phase1::{State, LEAVING};
use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::Cube;

/// A position that some pre-moves and then some moves lead to, in one cache line.
///
/// The last pre-move made is the *outermost*. In the solution it comes next to phase 2, so it is
/// one that leaves the subgroup.
#[derive(Clone, Copy)]
pub struct Node {
    pub cube: Cube,
    /// Five bits for each of the pre-moves and moves, the latest lowest. There is room for 25,
    /// which is enough: a solution has at most 30, and the table of phase 2 gives the last 7.
    trail: u128,
    /// The cube's state, while it is in phase 1.
    pub state: State,
    /// The moves, or pre-moves, to try from here.
    pub moves: MoveSet,
    /// The number of pre-moves and moves made.
    pub length: u8,
    /// The number of the view that the search started from.
    pub view: u8,
    /// The number of pre-moves, made or not.
    premoves: u8,
    /// Whether a phase starts here, and no filter has yet been asked about the node. Any other
    /// node is asked about as the child of its parent.
    pub is_start: bool,
}

impl Node {
    /// A node that is to make this many `premoves` before its moves, and to begin with `first`.
    pub fn root(view: u8, cube: Cube, state: State, premoves: u8, first: MoveSet) -> Self {
        let moves = if premoves == 1 { MoveSet(first.0 & LEAVING.0) } else { first };
        Self { cube, trail: 0, state, moves, length: 0, view, premoves, is_start: true }
    }

    /// The pre-moves that are still to be made. They come before all the moves.
    pub fn premoves_left(&self) -> u8 {
        self.premoves.saturating_sub(self.length)
    }

    /// The child by `turn`, whose position is `cube`. Its `state` is left as it was.
    pub fn with_move(&self, turn: Move, cube: Cube) -> Self {
        let trail = self.trail << 5 | u128::from(turn.0);
        let (moves, length) = (MoveSet::after(turn), self.length + 1);
        Self { cube, trail, moves, length, is_start: false, ..*self }
    }

    /// The child by the pre-move `turn`, whose position is `cube`.
    pub fn with_premove(&self, turn: Move, cube: Cube, state: State) -> Self {
        let mut child = self.with_move(turn, cube);
        child.state = state;
        child.is_start = true;
        match child.premoves_left() {
            0 => child.moves = MoveSet::ALL,
            1 => child.moves.0 &= LEAVING.0,
            _ => {}
        }
        child
    }

    /// The half turn that, as a further pre-move, reverses the outermost one, if there is any.
    pub fn premove_reversal(&self) -> Option<Move> {
        if self.premoves == 0 {
            return None;
        }
        Some(Move(self.step(self.premoves - 1).0 + 1))
    }

    /// This node with its outermost pre-move anticlockwise, which makes its position `cube`.
    pub fn with_premove_reversed(&self, cube: Cube) -> Self {
        Self { cube, trail: self.trail + (2 << (5 * (self.length - self.premoves))), ..*self }
    }

    /// The pre-move or move that was made after `earlier` others.
    fn step(&self, earlier: u8) -> Move {
        Move((self.trail >> (5 * (self.length - 1 - earlier))) as u8 & 31)
    }

    /// The solution of the view, given the `rest` of the moves, which solve this node's position.
    pub fn solution(&self, rest: &[Move]) -> Vec<Move> {
        assert!(self.length <= 25);
        let mut moves = Vec::from_iter((self.premoves..self.length).map(|step| self.step(step)));
        moves.extend(rest);
        moves.extend((0..self.premoves).rev().map(|step| self.step(step)));
        moves
    }
}
