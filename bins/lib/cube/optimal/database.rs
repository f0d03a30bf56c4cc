//! A pattern database: a lower bound on the distance of every pattern, in just over two bits.
//!
//! Nearly all patterns lie at three or four distances, so an entry says only "`base` or less",
//! `base + 1`, `base + 2` or "`base + 3` or more". For the first kind, each block of 64 entries
//! has four more bits, after the entries, that say how far below `base` its closest one is.

use std::path::Path;

use super::pattern::{corner_samples, Indexer, Shape};
use crate::cube::coordinates::tabulate;
use crate::cube::pieces::Cube;
use crate::cube::table::dense::{advance_all, DENSE};
use crate::cube::table::fill::{Filling, Space};
use crate::cube::table::memory::Memory;
use crate::cube::table::{entry, file};
use crate::io::Failure;

/// The code of an entry at `base` or closer. Each move farther out has a code one lower.
const NEAR: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub shape: Shape,
    pub base: u8,
}

impl Plan {
    pub const fn new(layers: usize, pairings: usize, flip_bits: usize, base: u8) -> Self {
        Self { shape: Shape { layers, pairings, flip_bits }, base }
    }

    pub fn bytes(self) -> u64 {
        self.shape.entries() / 4 + self.shape.entries().div_ceil(128)
    }
}

pub struct Database {
    pub indexer: Indexer,
    pub base: u8,
    pub memory: Memory,
    /// Where the blocks' minima start.
    minima: usize,
}

impl Database {
    /// Builds the database on `threads`, or with a `folder`, keeps it there.
    pub fn new(plan: Plan, folder: Option<&Path>, threads: usize) -> Result<Self, Failure> {
        let Plan { shape, base } = plan;
        let indexer = Indexer::new(shape);
        let (length, minima) = (plan.bytes() as usize, shape.entries() as usize / 4);
        let build = |bytes: &mut [u8], threads| {
            let (entries, minima) = bytes.split_at_mut(minima);
            let fill = [fill::<1>, fill::<2>, fill::<3>][shape.flip_bits.div_ceil(4) - 1];
            fill(&indexer, base, [entries, minima], threads, folder.is_some());
        };
        let memory = if let Some(folder) = folder {
            let name = format!(
                "optimal-v1-{}x{}x{}-{base}",
                shape.layers, shape.pairings, shape.flip_bits
            );
            file::load_or_build(folder, &name, length, build)?
        } else {
            let mut memory = Memory::zeroed(length)?;
            build(&mut memory, threads);
            memory
        };
        Ok(Self { indexer, base, memory, minima })
    }

    /// A lower bound on the distance of entry `index`; `bytes` is `memory`. The blocks' minima
    /// cost another miss, so they are read only if they can matter with `left` moves to go.
    #[inline(always)]
    pub fn bound(&self, bytes: &[u8], index: usize, left: u8) -> u8 {
        let code = entry(bytes, index);
        if code != NEAR {
            self.base + NEAR - code
        } else if left > self.base {
            0
        } else {
            self.base - (bytes[self.minima + index / 128] >> (index / 64 % 2 * 4) & 15)
        }
    }
}

fn fill<const NIBBLES: usize>(
    indexer: &Indexer,
    base: u8,
    [entries, minima]: [&mut [u8]; 2],
    threads: usize,
    report: bool,
) {
    let space = Patterns::<NIBBLES>::new(indexer);
    let mut filling = Filling::start(&space, entries, (base + 2) % 3 + 1);
    while filling.depth < base + 2 {
        for (row, columns) in filling.frontier.iter().enumerate() {
            for &column in columns {
                let block = (row * space.columns() + column as usize) / 64;
                let (pair, shift) = (&mut minima[block / 2], block % 2 * 4);
                if *pair >> shift & 15 == 0 {
                    *pair |= (base - filling.depth) << shift;
                }
            }
        }
        if filling.depth == base {
            // Every code so far becomes `NEAR`.
            for byte in entries.iter_mut() {
                *byte = ((*byte | *byte >> 1) & 0x55) * NEAR;
            }
        }
        if filling.depth >= base && filling.newest * DENSE > 4 * entries.len() {
            advance_all(&mut filling, &space, entries, threads);
        } else {
            filling.advance(&space, entries, filling.depth + 1 < base, threads);
        }
        if report {
            file::note(&format!("  distance {} of {}", filling.depth, base + 2));
        }
    }
}

/// The patterns under moves. For a fixed placement of the slice, a move or a symmetry permutes
/// and toggles the flip bits, so a column's image is an exclusive or of one entry per nibble.
struct Patterns<'a, const NIBBLES: usize> {
    indexer: &'a Indexer,
    next_rows: Vec<[(u16, u16); 18]>,
    /// For the 18 moves and then the 16 symmetries, by placement.
    images: Vec<Vec<[[u32; 16]; NIBBLES]>>,
}

impl<'a, const NIBBLES: usize> Patterns<'a, NIBBLES> {
    fn new(indexer: &'a Indexer) -> Self {
        let (classes, samples, turns) =
            (&indexer.classes, corner_samples(indexer.shape.layers), Cube::turns());
        let next_rows = tabulate(classes.representatives.len(), |row, turn| {
            classes.members[indexer.corners(&(samples(classes.representatives[row]) * turns[turn]))]
        });
        let Shape { pairings, flip_bits, .. } = indexer.shape;
        let mut images = vec![Vec::new(); 34];
        for placement in 0..495 * pairings {
            let sample = |flips: usize| indexer.edge_sample(placement << flip_bits | flips);
            let (unflipped, single) =
                (sample(0), Vec::from_iter((0..flip_bits).map(|bit| sample(1 << bit))));
            for (way, images) in images.iter_mut().enumerate() {
                let image = |cube: &Cube| match turns.get(way) {
                    Some(&turn) => indexer.index(*cube * turn, 0) as u32,
                    None => indexer.index(*cube, way - 18) as u32,
                };
                let (origin, mut nibbles) = (image(&unflipped), [[0; 16]; NIBBLES]);
                nibbles[0] = [origin; 16];
                for (bit, cube) in single.iter().enumerate() {
                    let change = image(cube) ^ origin;
                    for (flips, image) in nibbles[bit / 4].iter_mut().enumerate() {
                        *image ^= change * (flips as u32 >> (bit % 4) & 1);
                    }
                }
                images.push(nibbles);
            }
        }
        Self { indexer, next_rows, images }
    }
}

impl<const NIBBLES: usize> Space for Patterns<'_, NIBBLES> {
    const MOVES: usize = 18;

    fn columns(&self) -> usize {
        self.indexer.shape.columns()
    }

    fn next_row(&self, row: usize, turn: usize) -> (u16, u16) {
        self.next_rows[row][turn]
    }

    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32 {
        let ways = [&self.images[turn][..], &self.images[18 + symmetry]];
        let flip_bits = [4, 8, 11][NIBBLES - 1];
        move |column| {
            // The columns that pad a row lead to themselves, and so are never reached.
            ways.iter().fold(column, |column, images| {
                images.get(column as usize >> flip_bits).map_or(column, |nibbles| {
                    let flips = column as usize % (1 << flip_bits);
                    (0..NIBBLES).fold(0, |image, nibble| {
                        image ^ nibbles[nibble][flips >> (4 * nibble) & 15]
                    })
                })
            })
        }
    }
}
