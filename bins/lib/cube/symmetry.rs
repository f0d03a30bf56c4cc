//! The cube's 48 rotations and reflections, and classes of coordinates under them.

use std::sync::OnceLock;

use super::moves::{opposite, Face, FaceMap, Move};
use super::pieces::{destination, slot_byte, Cube, CORNERS, EDGES};

pub struct Symmetry {
    pub faces: FaceMap,
    mirrored: bool,
    /// Where each slot goes, and on which side its reference sticker lands.
    destinations: [(usize, u8); 24],
}

impl Symmetry {
    /// All 48, the identity first. The first 16 keep the UD axis.
    pub fn all() -> &'static [Self] {
        static ALL: OnceLock<Vec<Symmetry>> = OnceLock::new();
        ALL.get_or_init(|| (0..48).map(Self::numbered).collect())
    }

    /// The 16 that keep the UD axis.
    pub fn upright() -> &'static [Self] {
        &Self::all()[..16]
    }

    /// The rotation about the URF corner that brings `axis` (UD, RL or FB) to UD.
    pub fn view(axis: usize) -> &'static Self {
        &Self::all()[16 * axis]
    }

    /// Bits 0 to 2 reverse one axis each, bit 3 exchanges RL and FB, and the rest cycle the axes.
    fn numbered(number: u8) -> Self {
        let map = |face: Face| {
            let axis = [[0, 1, 2], [0, 2, 1]][number as usize >> 3 & 1][face as usize % 3];
            let image = (axis + 3 - number / 16) % 3;
            match face / 3 == number >> axis & 1 {
                true => image,
                false => opposite(image),
            }
        };
        let faces = [0, 1, 2, 3, 4, 5].map(map);
        let mut destinations = [(0, 0); 24];
        for slot in EDGES.chain(CORNERS) {
            destinations[slot] = destination(slot, &faces);
        }
        let mirrored = (number & 15).count_ones() % 2 == 1;
        Self { faces, mirrored, destinations }
    }

    /// The position that the image of `cube`'s scramble makes. It is just as far from solved.
    pub fn apply(&self, cube: &Cube) -> Cube {
        let mut image = Cube::SOLVED;
        for slots in [EDGES, CORNERS] {
            for slot in slots {
                image.0[self.destinations[slot].0] = self.image_of_slot(cube, slot);
            }
        }
        image
    }

    /// The order that moves each slot's contents to its destination, with no piece turned.
    pub fn slot_order(&self) -> Cube {
        let mut order = Cube::SOLVED;
        for slot in EDGES.chain(CORNERS) {
            order.set(self.destinations[slot].0, slot, 0);
        }
        order
    }

    /// The images of `cube` under the upright symmetries.
    pub fn upright_images(cube: &Cube) -> [Cube; 16] {
        let upright = Self::upright();
        std::array::from_fn(|number| upright[number].apply(cube))
    }

    /// Whether `apply(cube)` is `image`. It stops at the first slot that differs.
    pub fn maps(&self, cube: &Cube, image: &Cube) -> bool {
        let mut slots = EDGES.chain(CORNERS);
        slots.all(|slot| image.0[self.destinations[slot].0] == self.image_of_slot(cube, slot))
    }

    /// The byte that the image of `cube` has at the destination of `slot`.
    fn image_of_slot(&self, cube: &Cube, slot: usize) -> u8 {
        let sense = if self.mirrored { 5 } else { 1 };
        let (_, slot_side) = self.destinations[slot];
        let (piece, piece_side) = self.destinations[cube.piece(slot)];
        slot_byte(slot, piece, 6 + slot_side - piece_side + sense * cube.orientation(slot))
    }

    pub fn apply_to(&self, turn: Move) -> Move {
        if self.mirrored { turn.inverse() } else { turn }.rotated(&self.faces)
    }
}

/// The numbers of the symmetries in a set, which has a bit for each.
pub fn members_of(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

/// The values of a coordinate, grouped by the 16 symmetries that keep the UD axis.
#[derive(Default)]
pub struct Classes {
    /// The smallest value of each class.
    pub representatives: Vec<usize>,
    /// For each value, its class and the set of symmetries that take it to the representative.
    pub members: Vec<(u16, u16)>,
}

impl Classes {
    /// The values are `0..count`. `images` gives a value after each symmetry, once for each class.
    pub fn new(count: usize, images: impl Fn(usize) -> [usize; 16]) -> Self {
        let all = Symmetry::upright();
        let inverses: Vec<usize> =
            all.iter().map(|symmetry| index_of_inverse(symmetry, all)).collect();
        let mut representatives = Vec::new();
        let mut members = vec![(0, 0); count];
        for value in 0..count {
            if members[value].1 == 0 {
                for (image, inverse) in images(value).into_iter().zip(&inverses) {
                    let member = &mut members[image];
                    *member = (representatives.len() as u16, member.1 | 1 << inverse);
                }
                representatives.push(value);
            }
        }
        Self { representatives, members }
    }
}

/// The index among `all` of the symmetry that undoes `symmetry`.
fn index_of_inverse(symmetry: &Symmetry, all: &[Symmetry]) -> usize {
    all.iter().take_while(|other| !undoes(other, symmetry)).count()
}

fn undoes(second: &Symmetry, first: &Symmetry) -> bool {
    (0..6).all(|face| second.faces[first.faces[face] as usize] == face as Face)
}
