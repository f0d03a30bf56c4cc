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
    pub code: u8,
    /// For each row, its columns at `depth`. Empty if the last step did not list them.
    pub frontier: Vec<Vec<u32>>,
    /// The number of entries at `depth`.
    pub newest: usize,
    reached: usize,
}

struct Row<'a> {
    bytes: &'a mut [u8],
    /// The columns reached in this step, if they are being listed.
    found: Option<Vec<u32>>,
}

/// The code for one move farther from the goal: 3, 2, 1, and 3 again.
pub fn next_code(code: u8) -> u8 {
    (code + 1) % 3 + 1
}

impl Filling {
    /// Marks the goal in a zeroed table with `code`, which is 1, 2 or 3.
    pub fn start(table: &mut [u8], code: u8) -> Self {
        table[0] = code;
        Self {
            depth: 0,
            code,
            frontier: vec![vec![0]],
            newest: 1,
            reached: 1,
        }
    }

    /// Reaches the entries one move farther out. While few are reached it goes out from the
    /// newest; after that it is cheaper for each of the rest to look for a reached neighbour.
    ///
    /// With `list`, it always goes outwards, and notes the `frontier`. That takes four bytes for
    /// each new entry, and saves the next step a pass over the whole table.
    pub fn advance<S: Space>(&mut self, space: &S, table: &mut [u8], list: bool, threads: usize) {
        let outwards = list || self.newest * 4 < table.len() * 4 - self.reached;
        let row = |bytes| {
            Mutex::new(Row {
                bytes,
                found: list.then(Vec::new),
            })
        };
        let rows: Vec<_> = table.chunks_mut(space.columns() / 4).map(row).collect();
        let found = AtomicUsize::new(0);
        parallel::for_each(threads, 0..rows.len(), |row| {
            let scan = |code| columns_with(lock(&rows[row]).bytes, code);
            let count = match self.frontier.get(row) {
                _ if !outwards => gather(space, &rows, row, scan(0), self.code),
                Some(listed) => spread(space, &rows, row, listed, self.code),
                None if self.depth == 0 => 0,
                None => spread(space, &rows, row, &scan(self.code), self.code),
            };
            found.fetch_add(count, Relaxed);
        });
        self.frontier = rows
            .iter()
            .filter_map(|row| lock(row).found.take())
            .collect();
        self.newest = found.into_inner();
        self.reached += self.newest;
        self.depth += 1;
        self.code = next_code(self.code);
    }
}

/// The low bit of every entry in `word` that equals `code`.
#[inline]
fn matching(word: u64, code: u8) -> u64 {
    let different = word ^ (LOW_BITS * u64::from(code));
    !(different | different >> 1) & LOW_BITS
}

/// Gives `code` to all reached entries, or else to all others.
pub fn recode(bytes: &mut [u8], reached: bool, code: u8) {
    let opposite = if reached { 0 } else { 0x55 };
    for byte in bytes {
        let chosen = (*byte | *byte >> 1) & 0x55 ^ opposite;
        *byte = *byte & !(chosen * 3) | (chosen * code);
    }
}

fn columns_with(row: &[u8], code: u8) -> Vec<u32> {
    let mut columns = Vec::new();
    for (at, word) in words(row).enumerate() {
        let mut found = matching(word, code);
        while found != 0 {
            columns.push(32 * at as u32 + found.trailing_zeros() / 2);
            found &= found - 1;
        }
    }
    columns
}

/// Marks the unreached neighbours of one row's `sources`, which have `code`, and counts them.
fn spread<S: Space>(
    space: &S,
    rows: &[Mutex<Row>],
    row: usize,
    sources: &[u32],
    code: u8,
) -> usize {
    let (mut found, code) = (0, next_code(code));
    let (mut columns, mut bytes) = ([0; BLOCK], [0; BLOCK]);
    for turn in (0..S::MOVES).filter(|_| !sources.is_empty()) {
        let (next, symmetries) = space.next_row(row, turn);
        let Row {
            bytes: target,
            found: list,
        } = &mut *lock(&rows[next as usize]);
        // A symmetric representative has several columns for one state. All must be marked.
        for symmetry in (0..16).filter(|symmetry| symmetries >> symmetry & 1 == 1) {
            let next_column = space.next_column(turn, symmetry);
            for block in sources.chunks(BLOCK) {
                for ((column, byte), &source) in columns.iter_mut().zip(&mut bytes).zip(block) {
                    *column = next_column(source) as usize;
                    let is_new = u8::from(entry(target, *column) == 0);
                    *byte = (is_new * code) << (*column % 4 * 2);
                    found += is_new as usize;
                }
                let changes = columns.iter().zip(&bytes).take(block.len());
                changes
                    .clone()
                    .for_each(|(column, byte)| target[column / 4] |= byte);
                if let Some(list) = list {
                    list.extend(changes.filter(|it| *it.1 != 0).map(|it| *it.0 as u32));
                }
            }
        }
    }
    found
}

/// Marks those of one row's `pending` entries that have a neighbour with `code`, and counts them.
fn gather<S: Space>(
    space: &S,
    rows: &[Mutex<Row>],
    row: usize,
    mut pending: Vec<u32>,
    code: u8,
) -> usize {
    let unreached = pending.len();
    let mut stays = vec![false; unreached];
    for turn in 0..S::MOVES {
        let (next, symmetries) = space.next_row(row, turn);
        let next_column = space.next_column(turn, symmetries.trailing_zeros() as usize);
        let neighbours = &*lock(&rows[next as usize]).bytes;
        for (stay, &column) in stays.iter_mut().zip(&pending) {
            *stay = entry(neighbours, next_column(column) as usize) != code;
        }
        let mut kept = 0;
        for (at, &stay) in stays[..pending.len()].iter().enumerate() {
            pending[kept] = pending[at];
            kept += usize::from(stay);
        }
        pending.truncate(kept);
    }
    let own = &mut *lock(&rows[row]).bytes;
    recode(own, false, next_code(code));
    for &column in &pending {
        own[column as usize / 4] &= !(3 << (column % 4 * 2));
    }
    unreached - pending.len()
}
