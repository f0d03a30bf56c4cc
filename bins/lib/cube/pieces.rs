//! The cube as twelve edges and eight corners, with turns derived from the faces' geometry.

use std::ops::{Mul, Range};
use std::sync::OnceLock;

use super::moves::{Face, FaceMap, Move, B, D, F, L, R, U};
use crate::rng::Rng;

/// Slot numbers. Edges and corners each start a 16-byte half, to suit vector shuffles.
pub const EDGES: Range<usize> = 0..12;
pub const CORNERS: Range<usize> = 16..24;

/// The faces that meet at a slot: first the one that orientation refers to, then clockwise.
#[rustfmt::skip]
pub fn faces_of(slot: usize) -> &'static [Face] {
    const EDGE_FACES: [[Face; 2]; 12] = [
        [U, R], [U, F], [U, L], [U, B], [D, R], [D, F], [D, L], [D, B],
        [F, R], [F, L], [B, L], [B, R],
    ];
    const CORNER_FACES: [[Face; 3]; 8] = [
        [U, R, F], [U, F, L], [U, L, B], [U, B, R], [D, F, R], [D, L, F], [D, B, L], [D, R, B],
    ];
    if slot < 16 { &EDGE_FACES[slot] } else { &CORNER_FACES[slot - 16] }
}

/// The slot that `map` takes `slot` to, and on which of its faces the reference sticker lands.
pub fn destination(slot: usize, map: &FaceMap) -> (usize, u8) {
    let faces = faces_of(slot);
    let mut alike = if slot < 16 { EDGES } else { CORNERS };
    let touches = |to: usize, face: Face| faces_of(to).contains(&map[face as usize]);
    let to = alike.find(|&to| faces.iter().all(|&face| touches(to, face)));
    let to = to.expect("a symmetry maps slots to slots");
    let before = |face: &&Face| **face != map[faces[0] as usize];
    (to, faces_of(to).iter().take_while(before).count() as u8)
}

/// The byte of a `Cube` that has this piece in `slot`. The orientation is reduced modulo the
/// piece's number of stickers.
pub fn slot_byte(slot: usize, piece: usize, orientation: u8) -> u8 {
    let orientation = if slot < 16 { orientation % 2 } else { orientation % 3 };
    piece as u8 & 15 | orientation << 4
}

/// A position, or equally the effect of a sequence of turns.
///
/// Byte `slot` holds `piece | orientation << 4`. A piece is numbered as its home slot, within its
/// half. Its orientation says which of the slot's faces shows its reference sticker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(32))]
pub struct Cube(pub [u8; 32]);

impl Cube {
    pub const SOLVED: Self = {
        let mut bytes = [0; 32];
        let mut slot = 0;
        while slot < 32 {
            bytes[slot] = slot as u8 % 16;
            slot += 1;
        }
        Self(bytes)
    };

    /// The effect of each move.
    pub fn turns() -> &'static [Self; 18] {
        static TURNS: OnceLock<[Cube; 18]> = OnceLock::new();
        TURNS.get_or_init(|| {
            std::array::from_fn(|index| {
                let turn = Move(index as u8);
                Self::carrying(&turn.rotation(), |faces| faces.contains(&turn.face()))
            })
        })
    }

    /// The effect of carrying the `chosen` pieces along with the rotation `map`.
    pub fn carrying(map: &FaceMap, chosen: impl Fn(&[Face]) -> bool) -> Self {
        let mut cube = Self::SOLVED;
        for slot in EDGES.chain(CORNERS).filter(|&slot| chosen(faces_of(slot))) {
            let (to, orientation) = destination(slot, map);
            cube.set(to, slot, orientation);
        }
        cube
    }

    /// The home slot of the piece in `slot`.
    pub fn piece(&self, slot: usize) -> usize {
        self.0[slot] as usize & 15 | slot & 16
    }

    pub fn orientation(&self, slot: usize) -> u8 {
        self.0[slot] >> 4
    }

    /// Puts a piece in `slot`. The orientation is reduced modulo the piece's number of stickers.
    pub fn set(&mut self, slot: usize, piece: usize, orientation: u8) {
        self.0[slot] = slot_byte(slot, piece, orientation);
    }

    /// This position after `moves`.
    pub fn after(self, moves: &[Move]) -> Self {
        let turns = Self::turns();
        moves.iter().fold(self, |cube, turn| cube * turns[turn.index()])
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        for slot in EDGES.chain(CORNERS) {
            inverse.set(self.piece(slot), slot, 6 - self.orientation(slot));
        }
        inverse
    }

    /// Why no turns solve this arrangement of the twenty pieces, if that is so.
    pub fn defect(&self) -> Option<&'static str> {
        let total = |slots: Range<usize>| slots.map(|slot| self.orientation(slot)).sum::<u8>();
        let inversions = |slot: usize| {
            let earlier = slot & 16..slot;
            earlier.filter(|&other| self.piece(other) > self.piece(slot)).count()
        };
        if total(CORNERS) % 3 != 0 {
            Some("a twisted corner")
        } else if total(EDGES) % 2 != 0 {
            Some("a flipped edge")
        } else if EDGES.chain(CORNERS).map(inversions).sum::<usize>() % 2 != 0 {
            Some("two pieces swapped")
        } else {
            None
        }
    }

    /// A uniformly random solvable position: one in twelve random assemblies is solvable.
    pub fn random(rng: &mut Rng) -> Self {
        loop {
            let mut cube = Self::SOLVED;
            rng.shuffle(&mut cube.0[EDGES]);
            rng.shuffle(&mut cube.0[CORNERS]);
            for slot in EDGES.chain(CORNERS) {
                cube.set(slot, cube.piece(slot), rng.below(6) as u8);
            }
            if cube.defect().is_none() {
                return cube;
            }
        }
    }
}

impl Mul for Cube {
    type Output = Self;

    /// The effect of `self` and then `next`.
    fn mul(self, next: Self) -> Self {
        let mut product = Self::SOLVED;
        for (slots, full_turn) in [(EDGES, 0x20), (CORNERS, 0x30)] {
            for slot in slots {
                let sum = self.0[next.piece(slot)] + (next.0[slot] & 0x30);
                product.0[slot] = sum.min(sum.wrapping_sub(full_turn));
            }
        }
        product
    }
}
