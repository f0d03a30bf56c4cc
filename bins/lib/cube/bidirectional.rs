//! Shortest solutions by breadth-first search from both ends.
//!
//! The solved end is the same for every cube, so its levels are stored, once, as deep as the input
//! needs. The scrambled end is never stored: each of its levels is enumerated and looked up.
//! A cube at distance `d` costs about `13.35^(d / 2)` look-ups.

use std::sync::OnceLock;

use super::moves::{undo, Move, MoveSet};
use super::parallel;
use super::pieces::Cube;
use super::table::memory::{mix, words, Memory};
use super::vector::{dispatch, prefetch, Job, Lanes};
use crate::io::Failure;

/// The most moves from either end. The next level would be thirteen times as large.
const MAX_DEPTH: usize = 6;
pub const MAX_MOVES: usize = 2 * MAX_DEPTH;

/// Up to six moves, five bits each, the last in the lowest bits, below a leading one.
#[derive(Clone, Copy)]
struct Path(u32);

impl Path {
    const EMPTY: Self = Self(1);

    fn then(self, turn: Move) -> Self {
        Self(self.0 << 5 | u32::from(turn.0))
    }

    fn followers(self) -> MoveSet {
        if self.0 == 1 {
            MoveSet::ALL
        } else {
            MoveSet::after(Move(self.0 as u8 & 31))
        }
    }

    fn moves(self) -> Vec<Move> {
        let steps = (0..self.0.ilog2() / 5).rev();
        steps.map(|step| Move((self.0 >> (5 * step)) as u8 & 31)).collect()
    }
}

#[inline(always)]
fn hash(cube: &Cube) -> u64 {
    words(&cube.0[..24]).fold(0, mix)
}

/// Offers `visit` the hash and the path of all positions `depth` moves on from `path`, some
/// hundreds at a time so that their look-ups can overlap, until it returns false.
struct Level<F> {
    cube: Cube,
    path: Path,
    depth: usize,
    visit: F,
}

impl<F: FnMut(&[(u64, Path)]) -> bool> Job for Level<F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let turns = Cube::turns();
        let mut stack = vec![(self.cube, self.path, self.depth)];
        let mut batch = Vec::new();
        while let Some((cube, path, left)) = stack.pop() {
            if left == 0 {
                batch.push((hash(&cube), path));
            } else {
                for turn in path.followers() {
                    let next = V::load(&cube).then(V::load(&turns[turn.index()])).store();
                    match left {
                        1 => batch.push((hash(&next), path.then(turn))),
                        _ => stack.push((next, path.then(turn), left - 1)),
                    }
                }
            }
            if batch.len() >= 256 || stack.is_empty() {
                if !(self.visit)(&batch) {
                    return;
                }
                batch.clear();
            }
        }
    }
}

/// The positions that `depth` canonical moves make, in a hash table with linear probing.
///
/// A slot holds 32 bits of the hash and the path, not the position: a match is confirmed by
/// making the moves. In front is a bit for each of 16 times as many hashes as there are slots,
/// which turns nearly every look-up away without touching the slots.
struct Stored {
    slots: Memory,
    filter: Memory,
    /// How far to shift a hash to get its bit in the filter. Four more give its first slot.
    shift: u32,
}

impl Stored {
    fn new(depth: usize) -> Result<Self, Failure> {
        let slot_count = 1usize << (4 * depth).max(6);
        let mut stored = Self {
            slots: Memory::zeroed(8 * slot_count)?,
            filter: Memory::zeroed(2 * slot_count)?,
            shift: 60 - slot_count.ilog2(),
        };
        let visit = |batch: &[(u64, Path)]| {
            for &(hash, _) in batch {
                let bit = (hash >> stored.shift) as usize;
                prefetch(&stored.filter, bit / 8);
                prefetch(&stored.slots, bit / 16 * 8);
            }
            batch.iter().for_each(|&(hash, path)| stored.insert(hash, path));
            true
        };
        dispatch(Level { cube: Cube::SOLVED, path: Path::EMPTY, depth, visit });
        Ok(stored)
    }

    /// The contents of the slots from the one that `hash` selects up to the next empty one.
    fn run_of(&self, hash: u64) -> impl Iterator<Item = u64> + '_ {
        let (before, rest) = self.slots.split_at((hash >> self.shift) as usize / 16 * 8);
        words(rest).chain(words(before)).take_while(|&slot| slot != 0)
    }

    fn insert(&mut self, hash: u64, path: Path) {
        let bit = (hash >> self.shift) as usize;
        let free = ((bit / 16 + self.run_of(hash).count()) * 8) & (self.slots.len() - 1);
        self.slots[free..][..8].copy_from_slice(&(hash << 32 | u64::from(path.0)).to_le_bytes());
        self.filter[bit / 8] |= 1 << (bit % 8);
    }

    /// A solution of `cube` that passes through one of the positions in `batch`.
    fn meet(&self, cube: &Cube, batch: &[(u64, Path)]) -> Option<Vec<Move>> {
        let filter = &*self.filter;
        let bit = |hash: u64| (hash >> self.shift) as usize;
        batch.iter().for_each(|&(hash, _)| prefetch(filter, bit(hash) / 8));
        let passes = |&&(hash, _): &&(u64, Path)| filter[bit(hash) / 8] >> (bit(hash) % 8) & 1 == 1;
        let likely: Vec<_> = batch.iter().filter(passes).collect();
        likely.iter().for_each(|&&(hash, _)| prefetch(&self.slots, bit(hash) / 16 * 8));
        likely.into_iter().find_map(|&(hash, path)| {
            self.run_of(hash)
                .filter(|slot| slot >> 32 == hash & 0xFFFF_FFFF)
                .map(|slot| [path.moves(), undo(&Path(slot as u32).moves())].concat())
                .find(|moves| cube.after(moves) == Cube::SOLVED)
        })
    }
}

pub struct Solver {
    levels: Vec<Stored>,
    threads: usize,
}

impl Solver {
    pub fn new(threads: usize) -> Self {
        Self { levels: Vec::new(), threads }
    }

    /// A shortest solution, unless it is longer than `MAX_MOVES`.
    pub fn solve(&mut self, cube: &Cube) -> Result<Option<Vec<Move>>, Failure> {
        for length in 0..=MAX_MOVES {
            // Storing a level costs more than streaming it, so it waits for the even length.
            while self.levels.len() <= length / 2 {
                self.levels.push(Stored::new(self.levels.len())?);
            }
            let stored = length.min(self.levels.len() - 1);
            if let Some(moves) = self.search(cube, length - stored, &self.levels[stored]) {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// Looks up every position that is `depth` canonical moves from `cube`.
    fn search(&self, cube: &Cube, depth: usize, stored: &Stored) -> Option<Vec<Move>> {
        let solution = OnceLock::new();
        let walk = |start: Cube, path: Path, depth: usize| {
            let visit = |batch: &[(u64, Path)]| {
                if let Some(moves) = stored.meet(cube, batch) {
                    let _ = solution.set(moves);
                }
                solution.get().is_none()
            };
            dispatch(Level { cube: start, path, depth, visit });
        };
        if depth < 4 {
            walk(*cube, Path::EMPTY, depth);
        } else {
            parallel::for_each(self.threads, MoveSet::ALL, |turn| {
                walk(cube.after(&[turn]), Path::EMPTY.then(turn), depth - 1);
            });
        }
        solution.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the positions at each distance by their hashes.
    fn check_counts(max_depth: usize) {
        let published = [1, 18, 243, 3240, 43_239, 574_908, 7_618_438, 100_803_036];
        let mut seen = Vec::new();
        for (depth, &count) in published[..=max_depth].iter().enumerate() {
            let before = seen.len();
            let (path, visit) = (Path::EMPTY, |batch: &[(u64, Path)]| {
                seen.extend(batch.iter().map(|&(hash, _)| hash));
                true
            });
            dispatch(Level { cube: Cube::SOLVED, path, depth, visit });
            seen.sort_unstable();
            seen.dedup();
            assert_eq!(seen.len() - before, count);
        }
    }

    #[test]
    fn levels_match_the_published_counts() {
        check_counts(6);
    }

    #[test]
    #[ignore = "needs 1 GiB"]
    fn the_seventh_level_matches_too() {
        check_counts(7);
    }
}
