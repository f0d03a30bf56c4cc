//! One iteration of IDA*: is there a solution of exactly this length?

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

use super::batch::{Batch, Node};
use super::database::Database;
use crate::cube::moves::{undo, Move, MoveSet};
use crate::cube::pieces::Cube;
use crate::cube::vector::{after, Job, Lanes};

/// A thread takes this many openings at a time, so that their descendants soon fill a batch.
const OPENINGS_AT_ONCE: usize = 32;

/// A start for a solution. The search takes these in order.
#[derive(Clone, Copy, Default)]
pub struct Opening {
    moves: [Move; 4],
    length: usize,
    /// How promising the last iteration found it.
    pub weight: u64,
}

impl Opening {
    pub fn moves(&self) -> &[Move] {
        &self.moves[..self.length]
    }

    pub fn followers(&self) -> MoveSet {
        MoveSet::following(self.moves())
    }

    /// Panics past four moves.
    pub fn then(mut self, turn: Move) -> Self {
        self.moves[self.length] = turn;
        self.length += 1;
        self
    }
}

/// What the threads of one iteration share.
pub struct Iteration<'a> {
    database: &'a Database,
    cube: Cube,
    length: u8,
    openings: &'a [Opening],
    next_opening: AtomicUsize,
    pub solution: OnceLock<Vec<Move>>,
}

/// One thread's part in an iteration. The result is its count of nodes under each opening.
impl Job for &Iteration<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<u64> {
        let mut counts = vec![0; self.openings.len()];
        let mut batch = Batch::new(self.database);
        let mut stack = Vec::new();
        while self.solution.get().is_none() {
            if stack.is_empty() {
                stack.extend((0..OPENINGS_AT_ONCE).map_while(|_| self.next_root()));
                if stack.is_empty() {
                    break;
                }
                stack.reverse();
            }
            while let Some(node) = stack.last().filter(|node| batch.has_room_for(node)) {
                counts[node.opening as usize] += 1;
                if node.left == 1 {
                    self.finish(*node);
                } else {
                    batch.add::<V>(node);
                }
                stack.pop();
            }
            batch.finish::<V>(&mut stack);
        }
        counts
    }
}

impl<'a> Iteration<'a> {
    /// `length` is at most 20, and no less than that of the openings, which must not be empty.
    pub fn new(database: &'a Database, cube: Cube, length: u8, openings: &'a [Opening]) -> Self {
        Self { database, cube, length, openings, next_opening: 0.into(), solution: OnceLock::new() }
    }

    /// The node before the next opening's last move, with only that move allowed.
    fn next_root(&self) -> Option<Node> {
        let opening = self.next_opening.fetch_add(1, Relaxed);
        let (last, earlier) = self.openings.get(opening)?.moves().split_last()?;
        let cube = after(&self.cube, earlier);
        let mut path = [0; 20];
        for (step, turn) in path[..self.length as usize].iter_mut().rev().zip(earlier) {
            *step = turn.0;
        }
        Some(Node {
            sides: [cube, cube.inverse()],
            allowed: [MoveSet(1 << last.0), MoveSet::ALL],
            bounds: [[0; 3]; 2],
            path,
            left: self.length - earlier.len() as u8,
            opening: opening as u32,
        })
    }

    /// Records the solution, if one move solves `node`.
    fn finish(&self, mut node: Node) {
        if let Some(last) = Cube::turns().iter().position(|turn| *turn == node.sides[1]) {
            node.path[0] = last as u8;
            let mut ends = [Vec::new(), Vec::new()];
            for step in node.path[..self.length as usize].iter().rev() {
                ends[*step as usize >> 7].push(Move(step & 127));
            }
            let _ = self.solution.set([&ends[0][..], &undo(&ends[1])].concat());
        }
    }
}
