//! One iteration of IDA*: is there a solution of exactly this length?
//!
//! A node is probed six ways: along three axes, on the position and on its inverse. A solution
//! may grow at either end, since a move on the inverse is a last move for the position.
//!
//! - A bound equal to the moves left means that no move can be spared for that axis's U or D at
//!   the far end. That end loses six moves, and the end with fewer moves is the one extended.
//! - A move leaves the opposite side's probe along its own axis unchanged, so a child needs five.
//!
//! Nearly all the time would go to waiting for memory. So children are made hundreds at a time,
//! and sifted probe by probe: prefetch for all, then read for all and drop those that fail.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

use super::database::Database;
use crate::cube::moves::{undo, Move, MoveSet};
use crate::cube::pieces::Cube;
use crate::cube::symmetry::Symmetry;
use crate::cube::vector::{after, prefetch, Job, Lanes};

/// Children are sifted once there are this many, or `PARENTS` nodes have been expanded.
const CHILDREN: usize = 320;
const PARENTS: usize = 64;

/// Each stage of finding an entry is done for this many children in a row. The stages are long
/// chains of dependent loads, and short loops let the processor overlap them.
const BURST: usize = 16;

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

#[derive(Clone, Copy)]
struct Node {
    /// The position and its inverse.
    sides: [Cube; 2],
    /// For each side, the moves that keep the sequence canonical.
    allowed: [MoveSet; 2],
    /// For each side and axis.
    bounds: [[u8; 3]; 2],
    /// `path[left]` is the move, and `side << 7`, after which `left` moves remained.
    path: [u8; 20],
    left: u8,
    opening: u32,
}

/// A node being expanded.
#[derive(Clone, Copy)]
struct Parent {
    node: Node,
    side: usize,
    /// The side being extended and then the other, each seen along the three axes.
    views: [[Cube; 3]; 2],
    /// The axes of the side being extended, the highest bound first: it most likely fails.
    axes: [u8; 3],
}

#[derive(Clone, Copy, Default)]
struct Child {
    /// The entry being probed.
    index: usize,
    /// Four bits for each probe, in the order of `Parent::views`.
    bounds: u32,
    parent: u8,
    turn: u8,
    left: u8,
    /// Where in `bounds` the current probe goes.
    shift: u8,
}

/// The cube as seen along each axis.
struct Views {
    /// The rotation that brings the axis to UD, after its inverse.
    rotations: [[Cube; 2]; 3],
    /// Each move and its inverse.
    turns: [[[Cube; 2]; 3]; 18],
}

fn views() -> &'static Views {
    static VIEWS: OnceLock<Views> = OnceLock::new();
    VIEWS.get_or_init(|| {
        let both = |cube: Cube| [cube, cube.inverse()];
        let views = [0, 1, 2].map(Symmetry::view);
        Views {
            rotations: views.map(|view| both(Cube::carrying(&view.faces, |_| true).inverse())),
            turns: Cube::turns().map(|turn| views.map(|view| both(view.apply(&turn)))),
        }
    })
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
        let views = views();
        let mut counts = vec![0; self.openings.len()];
        let (mut stack, mut parents) = (Vec::new(), Vec::with_capacity(PARENTS));
        let mut children = [Child::default(); CHILDREN + 18];
        while self.solution.get().is_none() {
            let mut count = 0;
            parents.clear();
            while count < CHILDREN && parents.len() < PARENTS {
                let Some(node) = stack.pop().or_else(|| self.next_root()) else {
                    break;
                };
                counts[node.opening as usize] += 1;
                if node.left == 1 {
                    self.finish(node);
                    continue;
                }
                let (parent, turns) = expand::<V>(node, views);
                let inherited = node.bounds[1 - parent.side];
                for turn in turns {
                    let axis = AXES[turn.index()] as usize;
                    children[count] = Child {
                        bounds: u32::from(inherited[axis]) << (12 + 4 * axis),
                        parent: parents.len() as u8,
                        turn: turn.0,
                        left: node.left - 1,
                        ..Child::default()
                    };
                    count += 1;
                }
                parents.push(parent);
            }
            if parents.is_empty() {
                break;
            }
            for probe in 0..5 {
                count = self.sift::<V>(probe, &mut children[..count], &parents, views);
            }
            for child in children[..count].iter().rev() {
                stack.push(grow::<V>(child, &parents[child.parent as usize], views));
            }
        }
        counts
    }
}

/// The axis of each move, continued so that three places on is the next axis.
const AXES: &[u8; 24] = &[0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 1, 1, 1];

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

    /// Makes one of the five probes for all `children`, and moves the survivors to the front.
    /// The opposite side goes first: its bounds can change by any amount, the others by one.
    #[inline(always)]
    fn sift<V: Lanes>(
        &self,
        probe: usize,
        children: &mut [Child],
        parents: &[Parent],
        views: &Views,
    ) -> usize {
        let (indexer, bytes) = (&self.database.indexer, &*self.database.memory);
        let mut cubes = [V::load(&Cube::SOLVED); BURST];
        for burst in children.chunks_mut(BURST) {
            for (child, cube) in burst.iter_mut().zip(&mut cubes) {
                let parent = &parents[child.parent as usize];
                let turns = &views.turns[child.turn as usize];
                *cube = if probe < 2 {
                    let axis = AXES[child.turn as usize + 3 * probe + 3] as usize;
                    child.shift = 12 + 4 * axis as u8;
                    V::load(&turns[axis][1]).then(V::load(&parent.views[1][axis]))
                } else {
                    let axis = parent.axes[probe - 2] as usize;
                    child.shift = 4 * axis as u8;
                    V::load(&parent.views[0][axis]).then(V::load(&turns[axis][0]))
                };
            }
            for (child, &cube) in burst.iter_mut().zip(&cubes) {
                child.index = indexer.row(cube);
            }
            for (child, &cube) in burst.iter_mut().zip(&cubes) {
                child.index = indexer.index(cube, child.index);
            }
            burst.iter().for_each(|child| prefetch(bytes, child.index / 4));
        }
        for child in children.iter_mut() {
            let bound = self.database.bound(bytes, child.index, child.left);
            child.bounds |= u32::from(bound) << child.shift;
            // With all three axes tight, no move can come last.
            let own_side = child.bounds >> if probe < 2 { 12 } else { 0 } & 0xFFF;
            child.index =
                usize::from((bound <= child.left) & (own_side != 0x111 * u32::from(child.left)));
        }
        let mut kept = 0;
        for position in 0..children.len() {
            let child = children[position];
            children[kept] = child;
            kept += child.index;
        }
        kept
    }
}

/// Chooses the end to extend, and returns its moves.
#[inline(always)]
fn expand<V: Lanes>(node: Node, views: &Views) -> (Parent, MoveSet) {
    let mut turns = node.allowed;
    for (side, turns) in turns.iter_mut().enumerate() {
        for axis in 0..3 {
            let tight = node.bounds[1 - side][axis] >= node.left;
            turns.0 &= !(u32::from(tight) * (0o007_007 << (3 * axis)));
        }
    }
    let side = usize::from(turns[1].0.count_ones() < turns[0].0.count_ones());
    let [first, second, third] = node.bounds[side];
    let mut axes = [0; 3];
    axes[usize::from(second <= first) + usize::from(second < third)] = 1;
    axes[usize::from(third <= first) + usize::from(third <= second)] = 2;
    let mut seen = [[node.sides[side]; 3], [node.sides[1 - side]; 3]];
    for cubes in &mut seen {
        for (cube, [back, forth]) in cubes.iter_mut().zip(&views.rotations).skip(1) {
            *cube = V::load(back).then(V::load(cube)).then(V::load(forth)).store();
        }
    }
    (Parent { node, side, views: seen, axes }, turns[side])
}

/// The node for a child that passed every probe.
#[inline(always)]
fn grow<V: Lanes>(child: &Child, parent: &Parent, views: &Views) -> Node {
    let (mut node, side) = (parent.node, parent.side);
    let [turn, undoing] = &views.turns[child.turn as usize][0];
    node.sides[side] = V::load(&parent.views[0][0]).then(V::load(turn)).store();
    node.sides[1 - side] = V::load(undoing).then(V::load(&parent.views[1][0])).store();
    node.allowed[side] = MoveSet::after(Move(child.turn));
    for axis in 0..3 {
        node.bounds[side][axis] = (child.bounds >> (4 * axis)) as u8 & 15;
        node.bounds[1 - side][axis] = (child.bounds >> (12 + 4 * axis)) as u8 & 15;
    }
    node.left = child.left;
    node.path[child.left as usize] = child.turn | (side as u8) << 7;
    node
}
