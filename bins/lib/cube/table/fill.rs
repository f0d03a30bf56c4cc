//! Breadth-first search inside a table, one distance at a time.
//!
//! A row is a symmetry class of one coordinate, and a column a value of another. A move takes a
//! whole row to a single other row, so the search works on two rows at a time, both in cache.
//! An entry is 0 until it is reached, and then holds one of three codes, used in rotation.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use super::entry;
use super::memory::{word, words};
use crate::cube::parallel::{self, lock};
use crate::cube::vector::prefetch;

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// Entries are read this many at a time before any is written, because a store to an address
/// not yet known can hold up the loads behind it.
const BLOCK: usize = 256;

/// Once one entry in this many is among the newest, it is cheaper to treat them all.
const DENSE: usize = 70;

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
    pub fn start(space: &impl Space, table: &mut [u8], code: u8) -> Self {
        table[0] = code;
        let mut frontier = vec![Vec::new(); table.len() * 4 / space.columns()];
        frontier[0].push(0);
        Self {
            depth: 0,
            code,
            frontier,
            newest: 1,
        }
    }

    /// Reaches the entries one move farther out. While the newest are few, it goes out from each;
    /// after that, all entries look at their neighbours.
    ///
    /// With `list`, it always goes outwards, and notes the `frontier`. That takes four bytes for
    /// each new entry, and saves the next step a pass over the whole table.
    pub fn advance<S: Space>(&mut self, space: &S, table: &mut [u8], list: bool, threads: usize) {
        let outwards = list || self.newest * DENSE < table.len() * 4;
        let row = |bytes| {
            Mutex::new(Row {
                bytes,
                found: list.then(Vec::new),
            })
        };
        let rows: Vec<_> = table.chunks_mut(space.columns() / 4).map(row).collect();
        let found = AtomicUsize::new(0);
        if outwards {
            parallel::for_each(threads, 0..rows.len(), |row| {
                let scanned = || columns_with(lock(&rows[row]).bytes, self.code);
                let sources = self.frontier.get(row).cloned().unwrap_or_else(scanned);
                found.fetch_add(spread(space, &rows, row, &sources, self.code), Relaxed);
            });
        }
        let spare = Mutex::new(Vec::new());
        for turn in (0..S::MOVES).filter(|_| !outwards) {
            let link = |row| {
                let (next, symmetries) = space.next_row(row, turn);
                (symmetries.trailing_zeros(), row, next)
            };
            let mut links: Vec<_> = (0..rows.len()).map(link).collect();
            links.sort_unstable();
            let run = |symmetry| links.partition_point(|link| link.0 < symmetry);
            let groups = (0..16).flat_map(|it| links[run(it)..run(it + 1)].chunks(64));
            parallel::for_each(threads, groups, |links| {
                let mut scratch = lock(&spare).pop().unwrap_or_default();
                found.fetch_add(
                    gather(space, &rows, turn, links, self.code, &mut scratch),
                    Relaxed,
                );
                lock(&spare).push(scratch);
            });
        }
        self.frontier = rows
            .iter()
            .filter_map(|row| lock(row).found.take())
            .collect();
        self.newest = found.into_inner();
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
                for (column, &source) in columns.iter_mut().zip(block) {
                    *column = next_column(source) as usize;
                    prefetch(target, *column / 4);
                }
                for (column, byte) in columns.iter().zip(&mut bytes).take(block.len()) {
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

/// Marks the unreached entries whose neighbour by `turn` has `code`, and counts them. It does so
/// for up to 64 `(symmetry, row, next row)` with one symmetry, and so with one map of columns.
/// Transposed, each column of all those rows is a single word, and moves as one.
fn gather<S: Space>(
    space: &S,
    rows: &[Mutex<Row>],
    turn: usize,
    links: &[(u32, usize, u16)],
    code: u8,
    scratch: &mut Vec<u64>,
) -> usize {
    let width = space.columns() / 32;
    scratch.clear();
    scratch.resize(64 * width, 0);
    let (there, here) = scratch.split_at_mut(32 * width);
    for (lane, &(_, _, next)) in links.iter().enumerate() {
        let next = lock(&rows[next as usize]);
        for (bits, word) in there[lane / 2 * width..].iter_mut().zip(words(next.bytes)) {
            *bits |= matching(word, code) << (lane % 2);
        }
    }
    transpose(there, width);
    let next_column = space.next_column(turn, links[0].0 as usize);
    let place = |column: u32| column as usize % 32 * width + column as usize / 32;
    for column in 0..32 * width as u32 {
        here[place(column)] = there[place(next_column(column))];
    }
    transpose(here, width);
    let (mut found, code) = (0, u64::from(next_code(code)));
    for (lane, &(_, row, _)) in links.iter().enumerate() {
        let mut row = lock(&rows[row]);
        for (bits, bytes) in here[lane / 2 * width..]
            .iter()
            .zip(row.bytes.chunks_exact_mut(8))
        {
            let old = word(bytes);
            let new = bits >> (lane % 2) & matching(old, 0);
            bytes.copy_from_slice(&(old | (new * code)).to_le_bytes());
            found += new.count_ones() as usize;
        }
    }
    found
}

/// Transposes `width` matrices of 32 by 32 entries. Matrix `m` has row `r` in word `r * width + m`.
fn transpose(words: &mut [u64], width: usize) {
    for half in [16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << (2 * half)) + 1);
        for pair in words.chunks_mut(2 * half * width) {
            let (upper, lower) = pair.split_at_mut(half * width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let change = (*upper >> (2 * half) ^ *lower) & mask;
                *upper ^= change << (2 * half);
                *lower ^= change;
            }
        }
    }
}
