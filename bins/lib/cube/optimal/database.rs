//! A pattern database: a lower bound on the distance of every pattern, in just over two bits.
//!
//! Nearly all patterns lie at three or four distances, so an entry says only "`base` or less",
//! `base + 1`, `base + 2` or "`base + 3` or more". For the first kind, each block of 64 entries
//! has four more bits, after the entries, that say how far below `base` its closest one is.

use std::path::Path;

use super::pattern::{Indexer, Shape};
use super::space::Patterns;
use crate::cube::parallel;
use crate::cube::table::dense::{advance_all, DENSE};
use crate::cube::table::fill::{Filling, Space};
use crate::cube::table::memory::Memory;
use crate::cube::table::{entry, file};
use crate::io::Failure;

/// The code of an entry at `base` or closer. Each move farther out has a code one lower.
const NEAR: u8 = 3;

#[derive(Clone, Copy)]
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
        let threads = if folder.is_some() { parallel::cores() } else { threads };
        let name = format!("optimal-v1-{shape}-{base}");
        let memory = file::load_or_build(folder, &name, length, |bytes| {
            let (entries, minima) = bytes.split_at_mut(minima);
            let fill = [fill::<1>, fill::<2>, fill::<3>][shape.flip_nibbles() - 1];
            fill(&indexer, base, [entries, minima], threads, folder.is_some());
        })?;
        Ok(Self { indexer, base, memory, minima })
    }

    /// A lower bound on the distance of entry `index`; `bytes` is `memory`. The blocks' minima
    /// cost another miss, so they are read only if they can matter with `left` moves to go.
    #[inline(always)]
    pub fn bound(&self, bytes: &[u8], index: usize, left: u8) -> u8 {
        let code = entry(bytes, index);
        if left <= self.base && code == NEAR {
            self.base - (bytes[self.minima + index / 128] >> (index / 64 % 2 * 4) & 15)
        } else {
            [self.base + 3, self.base + 2, self.base + 1, 0][code as usize]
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
