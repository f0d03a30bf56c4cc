//! A step of the search for tables that are filling up: every entry looks at its neighbours.
//!
//! Rows that share a move and a symmetry share their map of columns, and so go 64 at a time.

use std::sync::atomic::Ordering::Relaxed;

use super::fill::{matching, next_code, Filling, Space, Step};
use super::memory::{word, words};
use crate::cube::parallel::{self, lock};

/// Once one entry in this many is among the newest, this step is cheaper than `Filling::advance`.
pub const DENSE: usize = 70;

/// Reaches the entries one move farther out, in time proportional to the table's size.
pub fn advance_all<S: Space>(filling: &mut Filling, space: &S, table: &mut [u8], threads: usize) {
    let step = filling.step(space, table, false);
    let mut groups = vec![Vec::new(); 16 * S::MOVES];
    for row in 0..step.rows.len() {
        for turn in 0..S::MOVES {
            let (next, by) = space.next_row(row, turn);
            groups[16 * turn + by.trailing_zeros() as usize].push([row, next as usize]);
        }
    }
    parallel::for_each(threads, groups.iter().enumerate(), |(way, links)| {
        let mut scratch = vec![0; 2 * space.columns()];
        for links in links.chunks(64) {
            let next_column = space.next_column(way / 16, way % 16);
            gather(&step, links, next_column, &mut scratch);
        }
    });
    filling.complete(step);
}

/// For up to 64 pairs of a row and the next, marks the unreached entries whose neighbour has
/// `code`. Transposed, each column of all those rows is a single word, and moves as one.
fn gather(
    step: &Step<impl Space>,
    links: &[[usize; 2]],
    next_column: impl Fn(u32) -> u32,
    scratch: &mut [u64],
) {
    let width = step.space.columns() / 32;
    let (there, here) = scratch.split_at_mut(32 * width);
    there.fill(0);
    for (lane, &[_, next]) in links.iter().enumerate() {
        let next = lock(&step.rows[next]);
        for (bits, word) in there[lane / 2 * width..].iter_mut().zip(words(next.0)) {
            *bits |= matching(word, step.code) << (lane % 2);
        }
    }
    transpose(there, width);
    let place = |column: u32| column as usize % 32 * width + column as usize / 32;
    for column in 0..32 * width as u32 {
        here[place(column)] = there[place(next_column(column))];
    }
    transpose(here, width);
    let (mut found, code) = (0, u64::from(next_code(step.code)));
    for (lane, &[row, _]) in links.iter().enumerate() {
        let mut row = lock(&step.rows[row]);
        for (bytes, bits) in row.0.chunks_exact_mut(8).zip(&here[lane / 2 * width..]) {
            let old = word(bytes);
            let new = bits >> (lane % 2) & matching(old, 0);
            bytes.copy_from_slice(&(old | (new * code)).to_le_bytes());
            found += new.count_ones() as usize;
        }
    }
    step.found.fetch_add(found, Relaxed);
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
