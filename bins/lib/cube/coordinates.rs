//! Small numbers that each describe one aspect of a position, and a position for each number.

use super::pieces::{Cube, EDGES};
use super::vector::Lanes;

pub const TWISTS: usize = 2187;
pub const FLIPS: usize = 2048;

/// Seven bits read as digits in base 3.
const TERNARY: [u16; 128] = {
    let mut values = [0; 128];
    let mut bits = 1;
    while bits < 128 {
        values[bits] = 3 * values[bits / 2] + bits as u16 % 2;
        bits += 1;
    }
    values
};

/// The orientations of seven corners, in base 3. The eighth follows from them.
#[inline(always)]
pub fn twist(cube: impl Lanes) -> usize {
    let [once, twice] = [cube.bits::<3>(), cube.bits::<2>()];
    usize::from(TERNARY[once >> 16 & 127] + 2 * TERNARY[twice >> 16 & 127])
}

/// The orientations of eleven edges, as bits. The twelfth follows from them.
#[inline(always)]
pub fn flip(cube: impl Lanes) -> usize {
    cube.bits::<3>() % FLIPS
}

pub fn with_twist(mut cube: Cube, mut twist: usize) -> Cube {
    let mut total = 0;
    for slot in 16..23 {
        cube.set(slot, cube.piece(slot), (twist % 3) as u8);
        total += cube.orientation(slot);
        twist /= 3;
    }
    cube.set(23, cube.piece(23), 15 - total);
    cube
}

pub fn with_flip(flip: usize) -> Cube {
    let mut cube = Cube::SOLVED;
    let flips = flip | (flip.count_ones() as usize) << 11;
    EDGES.for_each(|slot| cube.set(slot, slot, (flips >> slot) as u8));
    cube
}

/// The slots that hold the four edges of the E slice, as bits.
#[inline(always)]
pub fn slice_slots(cube: impl Lanes) -> usize {
    cube.bits::<4>() & 0xFFF
}

/// Every way to choose four of `count` slots, as bits. The choice of the last four comes first.
pub fn choices_of_four(count: usize) -> Vec<usize> {
    (0..1usize << count).rev().filter(|bits| bits.count_ones() == 4).collect()
}

/// Moves the last four of the pieces in `slots` to the `chosen` ones, keeping all orders.
pub fn with_last_four(slots: std::ops::Range<usize>, chosen: usize) -> Cube {
    let mut cube = Cube::SOLVED;
    let mut next = [slots.start, slots.end - 4];
    for slot in slots {
        let piece = &mut next[chosen >> (slot & 15) & 1];
        cube.set(slot, *piece, 0);
        *piece += 1;
    }
    cube
}

/// For each of `count` values, its `N` images.
pub fn tabulate<const N: usize, T: Copy + Default>(
    count: usize,
    image: impl Fn(usize, usize) -> T,
) -> Vec<[T; N]> {
    let mut table = vec![[T::default(); N]; count];
    for (value, images) in table.iter_mut().enumerate() {
        images.iter_mut().enumerate().for_each(|(way, slot)| *slot = image(value, way));
    }
    table
}
