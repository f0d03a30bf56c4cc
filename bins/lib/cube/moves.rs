//! Faces, the 18 face turns, and sequences of them.

use std::fmt;

/// A face, numbered in the order of `FACE_LETTERS`. Opposite faces are three apart.
pub type Face = u8;

pub const FACE_LETTERS: &str = "URFDLB";
pub const U: Face = 0;
pub const R: Face = 1;
pub const F: Face = 2;
pub const D: Face = 3;
pub const L: Face = 4;
pub const B: Face = 5;

/// Where a rotation or a reflection of the whole cube takes each face.
pub type FaceMap = [Face; 6];

pub const UNMOVED: FaceMap = [U, R, F, D, L, B];

pub fn opposite(face: Face) -> Face {
    (face + 3) % 6
}

/// The faces above, right of, below and left of `face`, as the usual net draws it.
pub fn neighbours(face: Face) -> [Face; 4] {
    let (above, right) = [(B, R), (U, B), (U, R), (F, R), (U, F), (U, L)][face as usize];
    [above, right, opposite(above), opposite(right)]
}

/// A turn of one face, numbered `3 * face + clockwise quarters - 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move(pub u8);

impl Move {
    /// `quarters` must be 1, 2 or 3.
    pub fn new(face: Face, quarters: u8) -> Self {
        Self(3 * face + quarters - 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn face(self) -> Face {
        self.0 / 3
    }

    /// 0 for U and D, 1 for R and L, and 2 for F and B.
    pub fn axis(self) -> u8 {
        self.face() % 3
    }

    pub fn quarters(self) -> u8 {
        self.0 % 3 + 1
    }

    pub fn inverse(self) -> Self {
        Self(self.0 + 2 - 2 * (self.0 % 3))
    }

    /// The rotation of the whole cube that goes along with this turn.
    pub fn rotation(self) -> FaceMap {
        let ring = neighbours(self.face());
        let mut map = UNMOVED;
        for (place, &face) in ring.iter().enumerate() {
            map[face as usize] = ring[(place + self.quarters() as usize) % 4];
        }
        map
    }

    /// The same turn on the face that the rotation `map` takes this one to.
    pub fn rotated(self, map: &FaceMap) -> Self {
        Self::new(map[self.face() as usize], self.quarters())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let face = self.face() as usize;
        out.write_str(&FACE_LETTERS[face..=face])?;
        out.write_str(["", "2", "'"][self.index() % 3])
    }
}

/// A set of moves, which iterates in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveSet(pub u32);

impl MoveSet {
    pub const ALL: Self = Self(0o777_777);

    /// What may follow `last` in a canonical sequence, one that never turns a face twice running
    /// and turns opposite faces, which commute, in one order only.
    pub fn after(last: Move) -> Self {
        let barred = 7 << (3 * last.face());
        Self(Self::ALL.0 & !(barred | barred >> 9))
    }

    pub fn contains(self, turn: Move) -> bool {
        self.0 >> turn.0 & 1 == 1
    }

    /// What may extend the canonical sequence `moves`.
    pub fn following(moves: &[Move]) -> Self {
        moves.last().map_or(Self::ALL, |&last| Self::after(last))
    }
}

impl Iterator for MoveSet {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let first = (self.0 != 0).then(|| Move(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

/// The sequence that undoes `moves`.
pub fn undo(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|turn| turn.inverse()).collect()
}

/// `moves` with turns of one face merged wherever only its opposite face comes between them.
pub fn simplify(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut kept: Vec<Move> = Vec::new();
    for turn in moves {
        let face = turn.face();
        let same_axis = |&index: &usize| kept[index].axis() == turn.axis();
        let mut commuting = (0..kept.len()).rev().take_while(same_axis);
        match commuting.find(|&index| kept[index].face() == face) {
            None => kept.push(turn),
            Some(index) => match (kept[index].quarters() + turn.quarters()) % 4 {
                0 => drop(kept.remove(index)),
                quarters => kept[index] = Move::new(face, quarters),
            },
        }
    }
    kept
}

/// The moves, each after a space.
pub fn spell(moves: &[Move]) -> String {
    moves.iter().map(|turn| format!(" {turn}")).collect()
}
