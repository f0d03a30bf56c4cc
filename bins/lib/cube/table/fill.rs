//! Breadth-first search inside a table, one distance at a time.
//!
//! A row is a symmetry class of one coordinate, and a column a value of another. A move takes a
//! whole row to a single other row, so the search works on two rows at a time, both in cache.
//! An entry is 0 until it is reached, and then holds one of three codes, used in rotation.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use super::entry;
use super::memory::words;
use crate::cube::parallel::{self, lock};
use crate::cube::symmetry::members_of;
use crate::cube::vector::prefetch;

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// Entries are read this many at a time before any is written, because a store to an address
/// not yet known can hold up the loads behind it.
const BLOCK: usize = 256;

/// The states that a table covers. The goal is row 0, column 0.
pub trait Space: Sync {
    /// The number of moves. The inverse of each must be among them.
    const MOVES: usize;
    /// A multiple of 32.
    fn columns(&self) -> usize;
    /// The row after a move, and all symmetries that bring it to its class's representative.
    fn next_row(&self, row: usize, turn: usize) -> (u16, u16);
    /// What a move and then a symmetry do to columns.
    fn next_column(&self, turn: usize, symmetry: usize) -> impl Fn(u32) -> u32;
}

/// A search in progress.
pub struct Filling {
    /// Every entry this close to the goal, or closer, is reached.
    pub depth: u8,
    /// The code of the entries at `depth`.
    code: u8,
    /// For each row, its columns at `depth`. Empty if the last step did not list them.
    pub frontier: Vec<Vec<u32>>,
    /// The number of entries at `depth`.
    pub newest: usize,
}

/// The code for one move farther from the goal: 3, 2, 1, and 3 again.
pub fn next_code(code: u8) -> u8 {
    (code + 1) % 3 + 1
}

impl Filling {
    /// Marks the goal in a zeroed table with `code`, which is 1, 2 or 3.
    pub fn start(space: &impl Space, table: &mut [u8], code: u8) -> Self {
        table[0] = code;
        let mut frontier = vec![Vec::new(); table.len() * 4 / space.columns()];
        frontier[0].push(0);
        Self { depth: 0, code, frontier, newest: 1 }
    }

    /// Reaches the entries one move farther out, by going out from each of the newest.
    ///
    /// With `list` it notes the `frontier`. That takes four bytes for each new entry, and saves
    /// the next step a pass over the whole table.
    pub fn advance(&mut self, space: &impl Space, table: &mut [u8], list: bool, threads: usize) {
        let step = self.step(space, table, list);
        parallel::for_each(threads, 0..step.rows.len(), |row| {
            let scan = || columns_with(lock(&step.rows[row]).0, self.code);
            match self.frontier.get(row) {
                Some(listed) if listed.is_empty() => {}
                Some(listed) => step.spread(row, listed),
                None => step.spread(row, &scan()),
            }
        });
        self.complete(step);
    }

    /// Begins a step, which `complete` ends.
    pub fn step<'a, S: Space>(&self, space: &'a S, table: &'a mut [u8], list: bool) -> Step<'a, S> {
        let rows = table.chunks_mut(space.columns() / 4);
        let rows = rows.map(|row| Mutex::new((row, list.then(Vec::new))));
        Step { space, rows: rows.collect(), code: self.code, found: 0.into() }
    }

    pub fn complete<S>(&mut self, step: Step<S>) {
        let listed = step.rows.iter().filter_map(|row| lock(row).1.take());
        self.frontier = listed.collect();
        self.newest = step.found.into_inner();
        self.depth += 1;
        self.code = next_code(self.code);
    }
}

/// The low bit of every entry in `word` that equals `code`.
pub fn matching(word: u64, code: u8) -> u64 {
    let different = word ^ (LOW_BITS * u64::from(code));
    !(different | different >> 1) & LOW_BITS
}

fn columns_with(row: &[u8], code: u8) -> Vec<u32> {
    let mut columns = Vec::new();
    for (word_index, word) in words(row).enumerate() {
        let mut found = matching(word, code);
        while found != 0 {
            columns.push(32 * word_index as u32 + found.trailing_zeros() / 2);
            found &= found - 1;
        }
    }
    columns
}

/// A row's entries and, if they are being listed, its columns reached in this step.
type Row<'a> = (&'a mut [u8], Option<Vec<u32>>);

/// What the threads share while they go one move on from the entries with `code`.
pub struct Step<'a, S> {
    pub space: &'a S,
    pub rows: Vec<Mutex<Row<'a>>>,
    pub code: u8,
    pub found: AtomicUsize,
}

impl<S: Space> Step<'_, S> {
    /// Marks the unreached neighbours of one row's `sources`.
    fn spread(&self, row: usize, sources: &[u32]) {
        let (mut found, code) = (0, next_code(self.code));
        let mut changes = [(0, 0); BLOCK];
        for turn in 0..S::MOVES {
            let (next, symmetries) = self.space.next_row(row, turn);
            let (target, list) = &mut *lock(&self.rows[next as usize]);
            // A symmetric representative has several columns for one state. All must be marked.
            for symmetry in members_of(symmetries) {
                let next_column = self.space.next_column(turn, symmetry);
                for block in sources.chunks(BLOCK) {
                    let changes = &mut changes[..block.len()];
                    for ((column, _), &source) in changes.iter_mut().zip(block) {
                        *column = next_column(source) as usize;
                        prefetch(target, *column / 4);
                    }
                    for (column, is_new) in &mut *changes {
                        *is_new = u8::from(entry(target, *column) == 0);
                    }
                    for &(column, is_new) in &*changes {
                        target[column / 4] |= (is_new * code) << (column % 4 * 2);
                        found += is_new as usize;
                    }
                    if let Some(list) = list {
                        let new = changes.iter().filter(|&&(_, is_new)| is_new == 1);
                        list.extend(new.map(|&(column, _)| column as u32));
                    }
                }
            }
        }
        self.found.fetch_add(found, Relaxed);
    }
}
