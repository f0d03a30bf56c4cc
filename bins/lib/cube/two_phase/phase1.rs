//! Phase 1: reach the subgroup where no piece is twisted or flipped, and the E slice's edges are
//! in that slice. Its table has a row for each class of twists.

use super::distances::{Phase, State};
use crate::cube::coordinates::{choices_of_four, flip, slice_slots, tabulate, twist};
use crate::cube::coordinates::{with_flip, with_last_four, with_twist, FLIPS, TWISTS};
use crate::cube::pieces::{Cube, EDGES};
use crate::cube::symmetry::{Classes, Symmetry};
use crate::cube::table::fill::Space;

const COLUMNS: usize = 495 * FLIPS;

/// A state is the twist, the flip, and the number of the set of slots that hold the slice's edges.
pub struct Phase1 {
    /// Each part of a state after each move.
    pub turned: [Vec<[u16; 18]>; 3],
    slice_numbers: Vec<u16>,
    twist_classes: Classes,
    /// For each twist, `first entry of its row | symmetry`.
    rows: Vec<u32>,
    /// The column after a symmetry is the exclusive or of the slice's image and the flip's.
    slice_images: Vec<[u32; 16]>,
    flip_images: Vec<[u16; 16]>,
}

impl Phase1 {
    pub fn new() -> Self {
        let (turns, symmetries) = (Cube::turns(), Symmetry::all());
        let (mut slice_numbers, mut slices) = (vec![0; 1 << 12], Vec::new());
        for slots in choices_of_four(12) {
            slice_numbers[slots] = slices.len() as u16;
            slices.push(with_last_four(EDGES, slots));
        }
        let twists: Vec<Cube> = (0..TWISTS).map(|value| with_twist(Cube::SOLVED, value)).collect();
        let flips: Vec<Cube> = (0..FLIPS).map(with_flip).collect();
        let slice = |cube: &Cube| slice_numbers[slice_slots(cube)] as usize;
        let after_turns = |samples: &[Cube], part: &dyn Fn(&Cube) -> usize| {
            tabulate(samples.len(), |value, turn| part(&(samples[value] * turns[turn])) as u16)
        };
        let twist_classes =
            Classes::new(TWISTS, |value, by| twist(&symmetries[by].apply(&twists[value])));
        let row =
            |&(class, by): &(u16, u16)| u32::from(class) * COLUMNS as u32 + by.trailing_zeros();
        Self {
            turned: [
                after_turns(&twists, &twist),
                after_turns(&flips, &flip),
                after_turns(&slices, &slice),
            ],
            rows: twist_classes.members.iter().map(row).collect(),
            slice_images: tabulate(slices.len(), |value, by| {
                let image = symmetries[by].apply(&slices[value]);
                (slice(&image) * FLIPS + flip(&image)) as u32
            }),
            flip_images: tabulate(FLIPS, |value, by| {
                flip(&symmetries[by].apply(&flips[value])) as u16
            }),
            twist_classes,
            slice_numbers,
        }
    }

    pub fn state(&self, cube: &Cube) -> State {
        [twist(cube) as u16, flip(cube) as u16, self.slice_numbers[slice_slots(cube)]]
    }

    fn column(&self, flip: u16, slice: u16, symmetry: usize) -> u32 {
        self.slice_images[slice as usize][symmetry]
            ^ u32::from(self.flip_images[flip as usize][symmetry])
    }
}

impl Phase for Phase1 {
    const NAME: &'static str = "phase1-v1";
    const BYTES: usize = 168 * COLUMNS / 4;

    fn after(&self, state: State, turn: usize) -> State {
        [0, 1, 2].map(|part| self.turned[part][state[part] as usize][turn])
    }

    fn index(&self, [twist, flip, slice]: State) -> usize {
        let row = self.rows[twist as usize] as usize;
        (row & !15) + self.column(flip, slice, row & 15) as usize
    }
}

impl Space for Phase1 {
    const MOVES: usize = 18;

    fn columns(&self) -> usize {
        COLUMNS
    }

    fn next_row(&self, row: usize, turn: usize) -> (u16, u16) {
        let twist = self.turned[0][self.twist_classes.representatives[row]][turn];
        self.twist_classes.members[twist as usize]
    }

    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32 {
        move |column| {
            let flip = self.turned[1][column as usize % FLIPS][turn];
            self.column(flip, self.turned[2][column as usize / FLIPS][turn], symmetry)
        }
    }
}
