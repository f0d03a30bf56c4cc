//! Phase 2: solve the cube without leaving the subgroup. Its large table has a row for each class
//! of corner permutations, and a column for each permutation of the U and D edges.

use std::collections::VecDeque;

use super::distances::{Phase, State};
use crate::cube::coordinates::tabulate;
use crate::cube::moves::Move;
use crate::cube::pieces::Cube;
use crate::cube::symmetry::{Classes, Symmetry};
use crate::cube::table::fill::Space;

const PERMUTATIONS: usize = 40_320;
const ROWS: usize = 2768;

/// Distances in the small table stop here: phase 2 seldom has more room, and the rest would
/// take most of the time to fill.
const SMALL_LIMIT: u8 = 11;

/// Every turn of U and D, and half turns of the other faces.
pub const TURNS: [Move; 10] =
    [Move(0), Move(1), Move(2), Move(4), Move(7), Move(9), Move(10), Move(11), Move(13), Move(16)];

type Permutation = [u8; 8];
const IN_ORDER: Permutation = [0, 1, 2, 3, 4, 5, 6, 7];

/// Ranks permutations in dictionary order, with one look-up for each half.
struct Ranks {
    all: Vec<Permutation>,
    by_half: Vec<[u16; 2]>,
}

impl Ranks {
    fn new() -> Self {
        let mut ranks = Self { all: Vec::new(), by_half: vec![[0; 2]; 1 << 12] };
        let mut next = IN_ORDER;
        for rank in 0..PERMUTATIONS as u16 {
            let [first, last] = halves(next);
            ranks.by_half[first][0] = rank - rank % 24;
            ranks.by_half[last][1] = rank % 24;
            ranks.all.push(next);
            if let Some(pivot) = (0..7).rfind(|&slot| next[slot] < next[slot + 1]) {
                next[pivot + 1..].reverse();
                let larger =
                    pivot + 1 + next[pivot + 1..].partition_point(|&piece| piece < next[pivot]);
                next.swap(pivot, larger);
            }
        }
        ranks
    }

    fn of(&self, permutation: Permutation) -> u16 {
        let [first, last] = halves(permutation);
        self.by_half[first][0] + self.by_half[last][1]
    }

    /// Every rank after rearranging by `order`, and then renaming the pieces by `names`.
    fn images(&self, count: usize, order: Permutation, names: Permutation) -> Vec<u16> {
        // The image's three bits for a piece depend only on it and its place. Dictionary
        // order keeps the first half the same 24 times running, so that half is done once.
        let mut shares = [[0; 8]; 8];
        for (to, from) in order.into_iter().enumerate() {
            shares[from as usize] = names.map(|name| usize::from(name) << (3 * to));
        }
        let mut images = Vec::with_capacity(count);
        for run in self.all[..count].chunks(24) {
            let half = |old: &Permutation, slot: usize| {
                let share = |slot: usize| shares[slot][old[slot] as usize & 7];
                share(slot) | share(slot + 1) | share(slot + 2) | share(slot + 3)
            };
            let first = half(&run[0], 0);
            images.extend(run.iter().map(|old| {
                let bits = first | half(old, 4);
                self.by_half[bits & 0xFFF][0] + self.by_half[bits >> 12][1]
            }));
        }
        images
    }
}

/// One map of ranks and then another. This is several times as fast as `Ranks::images`.
fn compose(first: &[u16], second: &[u16]) -> Vec<u16> {
    first.iter().map(|&rank| second[rank as usize]).collect()
}

/// Each half's four three-bit numbers, packed.
fn halves(permutation: Permutation) -> [usize; 2] {
    let bytes = u64::from_le_bytes(permutation);
    let pairs = (bytes | bytes >> 5) & 0x003F_003F_003F_003F;
    let fours = pairs | pairs >> 10;
    [fours as usize & 0xFFF, (fours >> 32) as usize & 0xFFF]
}

/// The three permutations of a position that keeps the slice. The slice's is padded in front.
fn parts(cube: &Cube) -> [Permutation; 3] {
    let eight = |start: usize| std::array::from_fn(|slot| cube.0[start + slot] & 7);
    let slice =
        std::array::from_fn(|slot| if slot < 4 { slot as u8 } else { cube.0[4 + slot] & 3 | 4 });
    [eight(16), eight(0), slice]
}

/// A state is the ranks of the permutations of the corners, the U and D edges, and the slice's edges.
pub struct Phase2 {
    ranks: Ranks,
    /// Each part of a state after each of `TURNS`.
    pub turned: [Vec<[u16; 10]>; 3],
    corner_classes: Classes,
    /// The edges' and the slice's ranks after each symmetry.
    images: [Vec<[u16; 16]>; 2],
    /// Distances for the corners and the slice alone, by corner class and slice.
    small: Vec<u8>,
}

impl Phase2 {
    pub fn new() -> Self {
        let ranks = Ranks::new();
        let counts = [PERMUTATIONS, PERMUTATIONS, 24];
        let turned = [0, 1, 2].map(|part| {
            let mut maps: Vec<Vec<u16>> = Vec::new();
            for turn in TURNS {
                let order = parts(&Cube::turns()[turn.index()])[part];
                maps.push(match &maps[..] {
                    [.., quarter, half] if turn.quarters() == 3 => compose(half, quarter),
                    [.., quarter] if turn.face() % 3 == 0 && turn.quarters() == 2 => {
                        compose(quarter, quarter)
                    }
                    _ => ranks.images(counts[part], order, IN_ORDER),
                });
            }
            tabulate(counts[part], |rank, turn| maps[turn][rank])
        });
        // Each symmetry is one with fewer bits in its number, and then that of its lowest bit.
        let [corners, edges, slices] = [0, 1, 2].map(|part| {
            let mut maps = vec![Vec::from_iter(0..counts[part] as u16)];
            for by in 1..16usize {
                let order = Cube::carrying(&Symmetry::all()[by].faces, |_| true);
                maps.push(match by & (by - 1) {
                    0 => ranks.images(
                        counts[part],
                        parts(&order)[part],
                        parts(&order.inverse())[part],
                    ),
                    rest => compose(&maps[rest], &maps[by - rest]),
                });
            }
            maps
        });
        let mut phase = Self {
            turned,
            corner_classes: Classes::new(PERMUTATIONS, |rank, by| corners[by][rank].into()),
            images: [edges, slices].map(|maps| tabulate(maps[0].len(), |rank, by| maps[by][rank])),
            small: vec![SMALL_LIMIT; ROWS * 24],
            ranks,
        };
        phase.fill_small();
        phase
    }

    fn fill_small(&mut self) {
        self.small[0] = 0;
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((row, slice)) = queue.pop_front() {
            let distance = self.small[24 * row + slice] + 1;
            for turn in (0..Self::MOVES).filter(|_| distance < SMALL_LIMIT) {
                let (row, mut symmetries) = self.next_row(row, turn);
                let images = &self.images[1][self.turned[2][slice][turn] as usize];
                while symmetries != 0 {
                    let (row, slice) =
                        (row as usize, images[symmetries.trailing_zeros() as usize] as usize);
                    if self.small[24 * row + slice] > distance {
                        self.small[24 * row + slice] = distance;
                        queue.push_back((row, slice));
                    }
                    symmetries &= symmetries - 1;
                }
            }
        }
    }

    /// `cube` must be in the subgroup.
    pub fn state(&self, cube: &Cube) -> State {
        parts(cube).map(|part| self.ranks.of(part))
    }

    /// The row, and the image of `part` 1 or 2 that goes with it.
    fn reduced(&self, state: State, part: usize) -> (usize, usize) {
        let (row, symmetries) = self.corner_classes.members[state[0] as usize];
        let images = &self.images[part - 1][state[part] as usize];
        (row as usize, images[symmetries.trailing_zeros() as usize & 15] as usize)
    }

    /// The distance of the corners and the slice, or `SMALL_LIMIT` if that is less.
    pub fn small_bound(&self, state: State) -> u8 {
        let (row, slice) = self.reduced(state, 2);
        self.small[24 * row + slice]
    }
}

impl Phase for Phase2 {
    const NAME: &'static str = "phase2-v1";
    const BYTES: usize = ROWS * PERMUTATIONS / 4;

    fn after(&self, state: State, turn: usize) -> State {
        [0, 1, 2].map(|part| self.turned[part][state[part] as usize][turn])
    }

    fn index(&self, state: State) -> usize {
        let (row, edges) = self.reduced(state, 1);
        row * PERMUTATIONS + edges
    }
}

impl Space for Phase2 {
    const MOVES: usize = 10;

    fn columns(&self) -> usize {
        PERMUTATIONS
    }

    fn next_row(&self, row: usize, turn: usize) -> (u16, u16) {
        let corners = self.turned[0][self.corner_classes.representatives[row]][turn];
        self.corner_classes.members[corners as usize]
    }

    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32 {
        move |edges| self.images[0][self.turned[1][edges as usize][turn] as usize][symmetry].into()
    }
}
