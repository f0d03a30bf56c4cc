//! Every way to end phase 1 in a fixed number of moves.
//!
//! The filters lead a search to the subgroup one move at a time, for a dozen lookups a move. That
//! is most of its work. This hash table gives the last few moves all at once, for two lookups.

use super::phase1::{Phase1, State, LEAVING};
use crate::cube::moves::{Move, MoveSet};
use crate::cube::vector::prefetch;

/// A canonical sequence of moves that takes a state into the subgroup. Its last move is one of
/// `LEAVING`, and serves as well anticlockwise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ending {
    /// The `State::hash` of the state.
    pub hash: u32,
    /// Five bits for each move, the first lowest.
    moves: u32,
}

impl Ending {
    /// The move that comes after `earlier` others.
    pub fn turn(self, earlier: u8) -> Move {
        Move((self.moves >> (5 * earlier)) as u8 & 31)
    }
}

pub struct Endings {
    /// The number of moves in each.
    pub length: u8,
    /// Sorted by hash.
    all: Vec<Ending>,
    /// Where in `all` each bucket starts. A hash's bucket is what remains of it after a `shift`.
    starts: Vec<u32>,
    shift: u32,
}

impl Endings {
    /// A bound on the memory that the endings of this length take.
    pub fn bytes(length: u8) -> usize {
        4 * 15usize.pow(length.into())
    }

    /// `length` is from 2 to 6. Time and memory grow 13 times with each move.
    pub fn new(phase: &Phase1, length: u8) -> Self {
        let mut all = Vec::new();
        for last in LEAVING {
            collect(phase, phase.after(State::GOAL, last), last.0.into(), length - 1, &mut all);
        }
        all.sort_unstable();
        let shift = 32 - all.len().ilog2();
        let mut starts = Vec::new();
        for (place, ending) in (0..).zip(&all) {
            starts.resize((ending.hash >> shift) as usize + 1, place);
        }
        starts.resize((1 << (32 - shift)) + 1, all.len() as u32);
        Self { length, all, starts, shift }
    }

    /// A few endings, among which are all those of `state`. It starts to fetch them from memory.
    pub fn bucket(&self, state: State) -> &[Ending] {
        let number = (state.hash() >> self.shift) as usize;
        let bucket = &self.all[self.starts[number] as usize..self.starts[number + 1] as usize];
        prefetch(bucket, 0);
        bucket
    }
}

/// Adds to `all` the endings that have `more` moves before `moves`, which is an ending of `state`.
fn collect(phase: &Phase1, state: State, moves: u32, more: u8, all: &mut Vec<Ending>) {
    let ending = Ending { hash: state.hash(), moves };
    if more == 0 {
        return all.push(ending);
    }
    for turn in MoveSet::ALL {
        if MoveSet::after(turn).contains(ending.turn(0)) {
            let earlier = phase.after(state, turn.inverse());
            collect(phase, earlier, moves << 5 | u32::from(turn.0), more - 1, all);
        }
    }
}
