//! The states of phase 1, whose goal is the subgroup where no piece is twisted or flipped, and the
//! E slice's edges are in that slice.

use super::endgame::Phase;
use crate::cube::coordinates::{choices_of_four, flip, slice_slots, tabulate, twist};
use crate::cube::coordinates::{with_flip, with_last_four, with_twist, FLIPS, TWISTS};
use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::{Cube, EDGES};
use crate::cube::symmetry::{members_of, Classes, Symmetry};
use crate::cube::vector::Lanes;

/// The number of sets of slots that can hold the slice's edges, rounded up to a power of two.
const SLICES: usize = 512;

/// The clockwise quarter turns that leave the subgroup. An anticlockwise one differs by a half
/// turn, which stays inside. So next to phase 2, one first phase serves for both directions.
pub const LEAVING: MoveSet = MoveSet(0o110_110);

/// It takes this many moves to leave the subgroup and come back. A first phase that is in the
/// subgroup with fewer moves left only repeats a shorter one.
pub const SHORTEST_DETOUR: u8 = 5;

/// All that matters of a cube in phase 1.
#[derive(Clone, Copy, PartialEq)]
pub struct State {
    twist: u16,
    flip: u16,
    /// The number of the set of slots that hold the slice's edges.
    slice: u16,
}

impl State {
    pub const GOAL: Self = Self { twist: 0, flip: 0, slice: 0 };

    /// A number that no other state has, whose high bits are evenly spread.
    pub fn hash(self) -> u32 {
        let packed =
            u32::from(self.twist) << 20 | u32::from(self.slice) << 11 | u32::from(self.flip);
        packed.wrapping_mul(0x9E37_79B9)
    }
}

/// The effects of moves and symmetries on states.
///
/// A state's key describes its image under a symmetry that takes its twist to the representative
/// of the twist's class. It has the class from bit 20, the slice from bit 11, and then the flip.
pub struct Phase1 {
    turned_twists: Vec<[u16; 18]>,
    turned_flips: Vec<[u16; 18]>,
    turned_slices: Vec<[u16; 18]>,
    /// `State::slice` for each set of slots.
    slice_numbers: Vec<u16>,
    twist_classes: Classes,
    /// For each twist, `class << 4 | symmetry`, with the first symmetry that serves.
    reduced_twists: Vec<u16>,
    /// The same for each twist after each move.
    reduced_turned_twists: Vec<[u16; 18]>,
    /// The low 20 bits of a key are the exclusive or of the slice's image and the flip's. The
    /// slice's image includes flips, since a quarter rotation changes what counts as flipped.
    slice_images: Vec<[u32; 16]>,
    flip_images: Vec<[u16; 16]>,
}

impl Phase1 {
    pub fn new() -> Self {
        let (mut slice_numbers, mut slices) = (vec![0; 1 << 12], Vec::new());
        for slots in choices_of_four(12) {
            slice_numbers[slots] = slices.len() as u16;
            slices.push(with_last_four(EDGES, slots));
        }
        slices.resize(SLICES, Cube::SOLVED);
        let twists: Vec<Cube> = (0..TWISTS).map(|value| with_twist(Cube::SOLVED, value)).collect();
        let flips: Vec<Cube> = (0..FLIPS).map(with_flip).collect();
        let turned_twists = move_table(&twists, twist);
        let twist_classes =
            Classes::new(TWISTS, |value| Symmetry::upright_images(&twists[value]).map(twist));
        let reduced_twists = Vec::from_iter(
            twist_classes
                .members
                .iter()
                .map(|&(class, set)| class << 4 | set.trailing_zeros() as u16),
        );
        Self {
            turned_flips: move_table(&flips, flip),
            turned_slices: move_table(&slices, |cube| slice_numbers[slice_slots(cube)].into()),
            reduced_turned_twists: tabulate(TWISTS, |value, turn| {
                reduced_twists[turned_twists[value][turn] as usize]
            }),
            slice_images: Vec::from_iter(slices.iter().map(|slice| {
                Symmetry::upright_images(slice).map(|image| {
                    u32::from(slice_numbers[slice_slots(image)]) << 11 | flip(image) as u32
                })
            })),
            flip_images: flip_images(),
            turned_twists,
            slice_numbers,
            twist_classes,
            reduced_twists,
        }
    }

    #[inline(always)]
    pub fn state(&self, cube: impl Lanes) -> State {
        let slice = self.slice_numbers[slice_slots(cube)];
        State { twist: twist(cube) as u16, flip: flip(cube) as u16, slice }
    }

    #[inline(always)]
    pub fn after(&self, state: State, turn: Move) -> State {
        State {
            twist: self.turned_twists[state.twist as usize][turn.index()],
            flip: self.turned_flips[state.flip as usize][turn.index()],
            slice: self.turned_slices[state.slice as usize][turn.index()],
        }
    }

    pub fn key(&self, state: State) -> u32 {
        self.key_of(self.reduced_twists[state.twist as usize], state.flip, state.slice)
    }

    /// The key of the state after each move. The search spends much of its time here.
    #[inline(never)]
    pub fn keys_after(&self, state: State) -> [u32; 18] {
        let twists = &self.reduced_turned_twists[state.twist as usize];
        let flips = &self.turned_flips[state.flip as usize];
        let slices = &self.turned_slices[state.slice as usize];
        let mut keys = [0; 18];
        for (turn, key) in keys.iter_mut().enumerate() {
            *key = self.key_of(twists[turn], flips[turn], slices[turn]);
        }
        keys
    }

    /// The key, given the twist as `class << 4 | symmetry`.
    fn key_of(&self, reduced_twist: u16, flip: u16, slice: u16) -> u32 {
        let (class, symmetry) = (reduced_twist >> 4, reduced_twist as usize & 15);
        // The ranges and remainders change nothing, but let a loop do without bounds checks.
        let slice_image = self.slice_images[..SLICES][slice as usize % SLICES][symmetry];
        let flip_image = self.flip_images[..FLIPS][flip as usize % FLIPS][symmetry];
        u32::from(class) << 20 | (slice_image ^ u32::from(flip_image))
    }
}

/// The value of a `coordinate` after each move, given a cube with each of its values.
fn move_table(samples: &[Cube], coordinate: impl Fn(Cube) -> usize) -> Vec<[u16; 18]> {
    let turns = Cube::turns();
    let mut table = vec![[0; 18]; samples.len()];
    for turn in MoveSet::ALL.map(Move::index) {
        for (value, &sample) in samples.iter().enumerate() {
            // A face's later moves are the move before, and then the face's first once more.
            table[value][turn] = match turn % 3 {
                0 => coordinate(sample * turns[turn]) as u16,
                later => table[table[value][turn - 1] as usize][turn - later],
            };
        }
    }
    table
}

/// Each flip after each symmetry, with the edges in their own slots.
fn flip_images() -> Vec<[u16; 16]> {
    let mut images = vec![[0; 16]];
    // A symmetry only moves flips about, so a flip's image is the exclusive or of its bits'.
    while images.len() < FLIPS {
        let bit = Symmetry::upright_images(&with_flip(images.len())).map(flip);
        for lower in 0..images.len() {
            images.push(std::array::from_fn(|by| images[lower][by] ^ bit[by] as u16));
        }
    }
    images
}

impl Phase for Phase1 {
    const NAME: &'static str = "phase1-v2";
    const COUNTS: &'static [usize] = &[1, 2, 10, 75, 662, 7646, 88_043, 1_005_765, 10_513_134];
    const KEY_LIMIT: u64 = 168 << 20;
    const BITS_PER_KEY: usize = 17;

    fn goal(&self) -> u64 {
        self.key(State::GOAL).into()
    }

    fn neighbours(&self, key: u64, neighbours: &mut Vec<u64>) {
        let twist = self.twist_classes.representatives[key as usize >> 20] as u16;
        let state = State { twist, flip: key as u16 & 0x7FF, slice: (key >> 11) as u16 & 0x1FF };
        for turn in MoveSet::ALL {
            let State { twist, flip, slice } = self.after(state, turn);
            // A twist that is itself symmetric gives a state several keys.
            let (class, symmetries) = self.twist_classes.members[twist as usize];
            for symmetry in members_of(symmetries) {
                neighbours.push(self.key_of(class << 4 | symmetry as u16, flip, slice).into());
            }
        }
    }
}
