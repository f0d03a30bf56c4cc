//! A two-phase search of bounded cost, on behalf of a search for shortest solutions.

use super::search::Search;
use super::tables::{Horizons, Tables};
use crate::cube::moves::Move;
use crate::cube::pieces::Cube;
use crate::io::Failure;

/// Within a tight limit, phase 1 takes nearly all the time, and phase 2 has few moves.
const HORIZONS: Horizons = Horizons::new(8, 7, 5);

/// Finds the solutions that have a long run of moves within the subgroup, and finds those far
/// sooner than an exhaustive search would. Most cubes have one among their shortest solutions.
pub struct Scout(Tables);

impl Scout {
    /// The size of its tables.
    pub fn bytes() -> u64 {
        HORIZONS.bytes()
    }

    pub fn new() -> Result<Self, Failure> {
        Tables::new(HORIZONS, None).map(Self)
    }

    /// A solution of at most `max_moves`, if about this many `lookups` find one.
    pub fn find(
        &self,
        cube: &Cube,
        max_moves: u8,
        lookups: u64,
        threads: usize,
    ) -> Option<Vec<Move>> {
        let mut search = Search::new(cube, max_moves, false);
        search.most_lookups = lookups;
        while !search.is_over() {
            search.deepen(&self.0, threads);
        }
        search.solution()
    }
}
