//! The states of phase 2, which solves the cube without leaving the subgroup. No piece is twisted
//! or flipped there, so a state is three permutations: of the corners, of the U and D edges, and
//! of the slice's edges.

use super::endgame::Phase;
use super::filter::Filter;
use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::{Cube, CORNERS};
use crate::cube::symmetry::{members_of, Classes, Symmetry};
use crate::cube::table::memory::word;
use crate::cube::vector::{dispatch, Job, Lanes};

/// Every turn of U and D, and half turns of the other faces.
pub const MOVES: MoveSet = MoveSet(0o227_227);

const CORNER_PERMUTATIONS: usize = 40_320;

/// The effects of symmetries on states. A move costs one shuffle, and so needs no table.
///
/// A state's key describes its image under a symmetry that takes its corners to the representative
/// of their class. Each of its six low bytes has two edges, six slots apart. The class is above.
pub struct Phase2 {
    ranks: Ranks,
    /// For each symmetry, the permutations to apply before a cube and after it to get its image.
    conjugators: [[Cube; 2]; 16],
    corner_classes: Classes,
    /// A cube with the corners of each class's representative.
    representatives: Vec<Cube>,
}

impl Phase2 {
    pub fn new() -> Self {
        let ranks = Ranks::new();
        let conjugators: [_; 16] = std::array::from_fn(|number| {
            let order = Symmetry::all()[number].slot_order();
            [order.inverse(), order]
        });
        let corner_classes = Classes::new(CORNER_PERMUTATIONS, |rank| {
            let cube = with_corner_rank(rank);
            std::array::from_fn(|by| ranks.of_corners(&conjugate(cube, &conjugators[by])))
        });
        let representatives = corner_classes.representatives.iter().copied().map(with_corner_rank);
        Self { ranks, conjugators, representatives: representatives.collect(), corner_classes }
    }

    /// `cube` must be in the subgroup.
    #[inline(always)]
    pub fn key(&self, cube: impl Lanes) -> u64 {
        let (class, symmetries) = self.class_of(cube);
        self.key_under(cube, class, symmetries.trailing_zeros() as usize & 15)
    }

    /// The fewest moves that solve `cube`, if one of the `filters` is for that distance.
    pub fn solve(&self, cube: Cube, filters: &[Filter]) -> Option<Vec<Move>> {
        let key = self.key(cube);
        let admitting = filters.iter().rev().take_while(|filter| filter.admits(key)).count();
        (filters.len() - admitting..filters.len())
            .find_map(|length| self.descend(cube, MOVES, &filters[..length]))
    }

    /// A solution of `cube` that starts with one of `first`, and has one move for each filter.
    fn descend(&self, cube: Cube, first: MoveSet, filters: &[Filter]) -> Option<Vec<Move>> {
        let Some((filter, nearer)) = filters.split_last() else {
            return (cube == Cube::SOLVED).then(Vec::new);
        };
        for turn in MoveSet(first.0 & MOVES.0) {
            let next = cube.reorder(Cube::turns()[turn.index()]);
            if filter.admits(self.key(next)) {
                if let Some(mut moves) = self.descend(next, MoveSet::after(turn), nearer) {
                    moves.insert(0, turn);
                    return Some(moves);
                }
            }
        }
        None
    }

    /// The class of the cube's corners, and the symmetries that take them to its representative.
    #[inline(always)]
    fn class_of(&self, cube: impl Lanes) -> (u16, u16) {
        self.corner_classes.members[self.ranks.of_corners(&cube.store())]
    }

    /// `symmetry` must take the cube's corners to the representative of `class`.
    #[inline(always)]
    fn key_under(&self, cube: impl Lanes, class: u16, symmetry: usize) -> u64 {
        let image = conjugate(cube, &self.conjugators[symmetry]).store();
        let edges = word(&image.0) | word(&image.0[6..]) << 4;
        u64::from(class) << 48 | edges & 0xFFFF_FFFF_FFFF
    }

    /// A cube with this key.
    fn cube(&self, key: u64) -> Cube {
        let mut cube = self.representatives[(key >> 48) as usize];
        for (slot, edges) in (0..6).zip(key.to_le_bytes()) {
            (cube.0[slot], cube.0[slot + 6]) = (edges & 15, edges >> 4);
        }
        cube
    }
}

impl Phase for Phase2 {
    const NAME: &'static str = "phase2-v2";
    const COUNTS: &'static [usize] =
        &[1, 4, 14, 72, 445, 2631, 14_601, 81_754, 440_856, 2_277_698, 11_269_251];
    const KEY_LIMIT: u64 = 2768 << 48;
    const BITS_PER_KEY: usize = 24;

    fn goal(&self) -> u64 {
        self.key(Cube::SOLVED)
    }

    fn neighbours(&self, key: u64, neighbours: &mut Vec<u64>) {
        dispatch(Neighbours { phase: self, cube: self.cube(key), found: neighbours });
    }
}

/// The work of `Phase::neighbours`.
struct Neighbours<'a> {
    phase: &'a Phase2,
    cube: Cube,
    found: &'a mut Vec<u64>,
}

impl Job for Neighbours<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (phase, turns, cube) = (self.phase, Cube::turns(), V::load(&self.cube));
        // Two short loops let the processor overlap their chains of dependent loads.
        let mut neighbours = [(cube, (0, 0)); 10];
        for (neighbour, turn) in neighbours.iter_mut().zip(MOVES) {
            let next = cube.reorder(V::load(&turns[turn.index()]));
            *neighbour = (next, phase.class_of(next));
        }
        for (next, (class, symmetries)) in neighbours {
            for symmetry in members_of(symmetries) {
                self.found.push(phase.key_under(next, class, symmetry));
            }
        }
    }
}

/// As `Symmetry::apply`, but faster, and only for a cube in the subgroup.
#[inline(always)]
fn conjugate<V: Lanes>(cube: V, [before, after]: &[Cube; 2]) -> V {
    V::load(before).reorder(cube).reorder(V::load(after))
}

/// Ranks the corners' permutations in dictionary order, with one lookup for each half.
struct Ranks {
    /// By four octal digits, what they add to the rank as the first half and as the second.
    halves: Box<[[u16; 2]; 4096]>,
}

impl Ranks {
    fn new() -> Self {
        let mut halves = Box::new([[0; 2]; 4096]);
        for (digits, shares) in halves.iter_mut().enumerate() {
            let pieces = [0, 3, 6, 9].map(|shift| digits >> shift & 7);
            let (mut first, mut second) = (0, 0);
            for (place, &piece) in pieces.iter().enumerate() {
                let smaller_before = pieces[..place].iter().filter(|&&other| other < piece).count();
                let smaller_after = pieces[place..].iter().filter(|&&other| other < piece).count();
                // Digits with a repeated piece are never looked up, and may give anything.
                first = first * (8 - place) + piece.saturating_sub(smaller_before);
                second = second * (4 - place) + smaller_after;
            }
            *shares = [(24 * first) as u16, second as u16];
        }
        Self { halves }
    }

    fn of_corners(&self, cube: &Cube) -> usize {
        // Each step closes the gaps between the pieces' three bits, in twice as many of them.
        let corners = word(&cube.0[CORNERS]);
        let pairs = (corners | corners >> 5) & 0x003F_003F_003F_003F;
        let fours = pairs | pairs >> 10;
        let [first, second] = [fours, fours >> 32].map(|half| half as usize & 0xFFF);
        usize::from(self.halves[first][0] + self.halves[second][1])
    }
}

/// The cube whose corners have this rank, and whose edges are solved.
fn with_corner_rank(mut rank: usize) -> Cube {
    let mut cube = Cube::SOLVED;
    // From the right, each digit of the rank says how many later corners are smaller.
    for slot in CORNERS.rev() {
        let choices = CORNERS.end - slot;
        let piece = (rank % choices) as u8;
        rank /= choices;
        cube.0[slot] = piece;
        for later in &mut cube.0[slot + 1..CORNERS.end] {
            *later += u8::from(*later >= piece);
        }
    }
    cube
}
