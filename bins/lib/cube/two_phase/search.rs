//! The search for one cube's solutions, with ever longer first phases.
//!
//! A short phase 1 leaves more moves for phase 2, so each short one is worth several longer
//! ones. Two devices multiply them:
//!
//! - Views: the cube is searched along each of its three axes, and so is its inverse.
//! - Pre-moves: if S solves the position P·cube, then S followed by P solves the cube. The moves
//!   P count towards phase 1.

use std::sync::atomic::{AtomicU64, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;
use std::time::Instant;

use super::node::Node;
use super::tables::Tables;
use super::view::View;
use super::walk::Walk;
use crate::cube::moves::{Move, MoveSet};
use crate::cube::parallel::{self, lock};
use crate::cube::pieces::Cube;
use crate::cube::vector::dispatch;

/// Pre-moves leave at least this many moves for phase 1, and at least as many as its table's
/// horizon. With fewer, most pre-moves would be made in vain.
const SHORTEST_AFTER_PREMOVES: u8 = 7;

/// Other views and pre-moves are tried only while phase 2 has room for this many moves.
const LEAST_ROOM_FOR_VIEWS: u8 = 4;

/// A search that is not thorough allows phase 2 as many moves as make `USUAL_TOTAL`, but within
/// these bounds. Beyond that, another first phase is cheaper than a longer second one.
const USUAL_TOTAL: u8 = 20;
const PHASE2_ALLOWANCE: [u8; 2] = [11, 14];

/// A cube that is close to solved should not get a long answer. So a search that has a solution
/// *looks on* for one of at most `SHORT` moves, until phase 1 is longer than `LOOK_ON_UNTIL`.
const SHORT: u8 = 12;
const LOOK_ON_UNTIL: u8 = 9;

/// Looking on is nearly free, except close to the subgroup, where first phases abound. A length
/// with more than `CROWD` of them is *crowded*, and is finished only up to `LOOK_ON_IF_CROWDED`.
const CROWD: usize = 1000;
const LOOK_ON_IF_CROWDED: u8 = 7;

pub struct Search {
    views: Vec<View>,
    /// The length of phase 1 that is being searched, or is to be searched next.
    pub length: u8,
    /// Only solutions shorter than this are still wanted.
    ceiling: AtomicU8,
    best: Mutex<Option<Vec<Move>>>,
    /// The number of lookups so far.
    lookups: AtomicU64,
    /// Until then, any shorter solution is wanted.
    pub improve_until: Option<Instant>,
    /// The search gives up after about this many lookups.
    pub most_lookups: u64,
    /// Whether to miss no solution.
    thorough: bool,
}

impl Search {
    /// A search for a solution of at most `max_moves`, which is at most 30. Unless it is
    /// `thorough`, it leaves out long second phases.
    pub fn new(cube: &Cube, max_moves: u8, thorough: bool) -> Self {
        Self {
            views: View::all(cube),
            length: 0,
            ceiling: (max_moves + 1).into(),
            best: Mutex::new(None),
            lookups: 0.into(),
            improve_until: None,
            most_lookups: u64::MAX,
            thorough,
        }
    }

    /// Whether a longer phase 1 can give nothing that is wanted.
    pub fn is_over(&self) -> bool {
        self.length >= self.ceiling.load(Relaxed)
    }

    pub fn lookups(&self) -> u64 {
        self.lookups.load(Relaxed)
    }

    /// The shortest solution found.
    pub fn solution(&self) -> Option<Vec<Move>> {
        lock(&self.best).clone()
    }

    /// Searches the next length of phase 1.
    pub fn deepen(&mut self, tables: &Tables, threads: usize) {
        let roots = self.roots(tables, threads > 1);
        let next_root = AtomicUsize::new(0);
        parallel::together(threads, || {
            dispatch(Walk::new(self, tables, &roots, &next_root));
        });
        self.length += 1;
        self.settle(0);
    }

    /// The nodes that this length starts from. With `split`, each has only one first move.
    pub fn roots(&self, tables: &Tables, split: bool) -> Vec<Node> {
        // One view without pre-moves meets every solution. The others only find one sooner.
        let has_room = self.length + LEAST_ROOM_FOR_VIEWS < self.ceiling.load(Relaxed);
        let (views, most_premoves) = if has_room {
            let shortest = SHORTEST_AFTER_PREMOVES.max(tables.phase1_endgame.horizon());
            (&self.views[..], self.length.saturating_sub(shortest))
        } else {
            (&self.views[..1], 0)
        };
        let mut roots = Vec::new();
        // With pre-moves, each first phase starts twice as many second phases. So they go first.
        for premoves in (1..=most_premoves).chain([0]) {
            for (number, view) in (0..).zip(views) {
                let state = tables.phase1.state(view.cube);
                let mut root = Node::root(number, view.cube, state, premoves, view.first_moves);
                if split && self.length > 0 {
                    for turn in root.moves {
                        root.moves = MoveSet(1 << turn.0);
                        roots.push(root);
                    }
                } else {
                    roots.push(root);
                }
            }
        }
        roots
    }

    /// Second phases are wanted if they make a solution shorter than this.
    pub fn phase2_ceiling(&self) -> u8 {
        let ceiling = self.ceiling.load(Relaxed);
        if self.thorough {
            return ceiling;
        }
        let [least, most] = PHASE2_ALLOWANCE;
        let allowance = USUAL_TOTAL.saturating_sub(self.length).clamp(least, most);
        ceiling.min(self.length + allowance + 1)
    }

    /// Keeps the solution through `node`, if it is the shortest yet. The `rest` solves the node.
    pub fn record(&self, node: &Node, rest: &[Move]) {
        let moves = self.views[node.view as usize].restore(&node.solution(rest));
        let length = moves.len() as u8;
        let mut best = lock(&self.best);
        if self.ceiling.fetch_min(length, Relaxed) > length {
            *best = Some(moves);
        }
    }

    /// Counts more `lookups`. The search gives up if they are too many, and settles if its time for
    /// improving has run out.
    pub fn spend(&self, lookups: usize) {
        if self.lookups.fetch_add(lookups as u64, Relaxed) > self.most_lookups {
            self.ceiling.store(0, Relaxed);
        }
        if self.improve_until.is_some() {
            self.settle(0);
        }
    }

    /// Settles for the best solution so far, if there is one and no time is left to improve it.
    /// While phase 1 is short, a `SHORT` solution is still wanted. The caller has met this many
    /// `first_phases` of the present length.
    pub fn settle(&self, first_phases: usize) {
        let is_crowded = first_phases > CROWD && self.length > LOOK_ON_IF_CROWDED;
        let looks_on = self.length <= LOOK_ON_UNTIL && !is_crowded;
        if lock(&self.best).is_some()
            && self.improve_until.map_or(true, |end| Instant::now() >= end)
        {
            self.ceiling.fetch_min(if looks_on { SHORT + 1 } else { 0 }, Relaxed);
        }
    }
}
