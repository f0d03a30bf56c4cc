//! Expanding many nodes at once, all with the same number of moves left.
//!
//! A node is probed six ways: along three axes, on the position and on its inverse. A solution
//! may grow at either end, since a move on the inverse is a last move for the position.
//!
//! - A bound equal to the moves left is *tight*: no move can be spared for that axis's U or D at
//!   the far end. That end loses six moves, and the end with fewer moves is the one extended.
//! - A move leaves the opposite side's probe along its own axis unchanged, so a child needs five.
//!
//! Nearly all the time would go to waiting for memory. So children are made hundreds at a time,
//! and sifted probe by probe: prefetch for all, then read for all and drop those that fail.

use std::sync::OnceLock;

use super::database::Database;
use crate::cube::moves::{Move, MoveSet, D};
use crate::cube::pieces::Cube;
use crate::cube::symmetry::Symmetry;
use crate::cube::vector::{prefetch, Lanes};

/// A batch is full once it has this many children, or this many parents.
const CHILDREN: usize = 1000;
const PARENTS: usize = 256;

/// Each stage of finding an entry is done for this many children in a row. The stages are long
/// chains of dependent loads, and short loops let the processor overlap them.
const BURST: usize = 16;

/// Prefetching after each burst overlaps the wait with the next one. But in a database of more
/// than this size, a prefetch also waits for the page tables, so all are best made together.
const HUGE_BYTES: usize = 1 << 30;

/// The turns of U and D, as the bits of a `MoveSet`. Each later axis has the next three bits.
const MOVES_OF_UD: u32 = 0o007_007;

/// A position in the search, with what is known of it.
#[derive(Clone, Copy)]
pub struct Node {
    /// The position and its inverse.
    pub sides: [Cube; 2],
    /// For each side, the moves that keep the sequence canonical.
    pub allowed: [MoveSet; 2],
    /// For each side and axis.
    pub bounds: [[u8; 3]; 2],
    /// `path[left]` is the move, and `side << 7`, after which `left` moves remained.
    pub path: [u8; 20],
    pub left: u8,
    /// The number of the opening that the node is under.
    pub opening: u32,
}

impl Node {
    /// The moves at one end that are canonical, and that no tight bound rules out.
    fn possible_moves(&self, side: usize) -> MoveSet {
        let mut moves = self.allowed[side];
        for (axis, &bound) in self.bounds[1 - side].iter().enumerate() {
            moves.0 &= !(u32::from(bound >= self.left) * (MOVES_OF_UD << (3 * axis)));
        }
        moves
    }
}

/// The three axes in order of their `bounds`. It ranks them by counting, to avoid branches.
fn highest_first([first, second, third]: [u8; 3]) -> [u8; 3] {
    let mut axes = [0; 3];
    axes[usize::from(second <= first) + usize::from(second < third)] = 1;
    axes[usize::from(third <= first) + usize::from(third <= second)] = 2;
    axes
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

/// A move from a parent, while it is being probed.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Child {
    /// Four bits for each probe, in the order of their numbers.
    bounds: u32,
    parent: u8,
    turn: u8,
    /// The axis of `turn`.
    axis: u8,
}

/// Probes 0 to 2 are of the opposite side, along the move's axis and the two that follow it.
/// Probes 3 to 5 are of the side being extended, along `Parent::axes`.
const FIRST_OWN_PROBE: usize = 3;

/// Each number modulo 3. For a face, that is its axis.
const AXES: [u8; 8] = [0, 1, 2, 0, 1, 2, 0, 1];

/// The bound that is tight with `left` moves to go, as far as four bits can say. No database
/// reaches 15, so the bounds of a side are never all taken to be tight by mistake.
fn tight(left: u8) -> u8 {
    left.min(15)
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

pub struct Batch<'a> {
    database: &'a Database,
    views: &'static Views,
    parents: Vec<Parent>,
    children: Vec<Child>,
    /// The entry that each child is probing.
    entries: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub fn new(database: &'a Database) -> Self {
        let (parents, children, entries) = Default::default();
        Self { database, views: views(), parents, children, entries }
    }

    /// Whether `node` may be added.
    pub fn has_room_for(&self, node: &Node) -> bool {
        self.parents.first().map_or(true, |first| first.node.left == node.left)
            && self.children.len() < CHILDREN
            && self.parents.len() < PARENTS
    }

    /// Chooses the end of `node` to extend, and adds the children at that end.
    #[inline(always)]
    pub fn add<V: Lanes>(&mut self, node: &Node) {
        let turns = [node.possible_moves(0), node.possible_moves(1)];
        let side = usize::from(turns[1].0.count_ones() < turns[0].0.count_ones());
        let parent = self.parents.len() as u8;
        for turn in turns[side] {
            let axis = AXES[turn.face() as usize];
            // After D, L or B, no move on the same axis is canonical, as if its bound were tight.
            let inherited = if turn.face() < D {
                node.bounds[1 - side][axis as usize]
            } else {
                tight(node.left - 1)
            };
            self.children.push(Child { bounds: inherited.into(), parent, turn: turn.0, axis });
        }
        let axes = highest_first(node.bounds[side]);
        let mut views = [[node.sides[side]; 3], [node.sides[1 - side]; 3]];
        for cubes in &mut views {
            for (cube, [back, forth]) in cubes.iter_mut().zip(&self.views.rotations).skip(1) {
                *cube = V::load(back).then(V::load(cube)).then(V::load(forth)).store();
            }
        }
        self.parents.push(Parent { node: *node, side, views, axes });
    }

    /// Empties the batch, and pushes on `stack` the children that pass every probe.
    #[inline(always)]
    pub fn finish<V: Lanes>(&mut self, stack: &mut Vec<Node>) {
        let Some(left) = self.parents.first().map(|parent| parent.node.left - 1) else {
            return;
        };
        // Far from the end, a child is most likely to fail by having three tight bounds, which the
        // opposite side shows in two probes. Nearer, it is by keeping its parent's highest bound.
        let order = if left > self.database.base + 1 { [1, 2, 3, 4, 5] } else { [3, 1, 2, 4, 5] };
        for probe in order {
            self.find_entries::<V>(probe);
            self.sift(probe, left);
        }
        for child in self.children.iter().rev() {
            stack.push(self.node::<V>(child));
        }
        self.parents.clear();
        self.children.clear();
    }

    /// Finds and prefetches each child's entry for this `probe`.
    #[inline(always)]
    fn find_entries<V: Lanes>(&mut self, probe: usize) {
        let (indexer, bytes) = (&self.database.indexer, &*self.database.memory);
        let (parents, turns) = (&self.parents[..], &self.views.turns);
        let mut cubes = [V::load(&Cube::SOLVED); BURST];
        self.entries.resize(self.children.len(), 0);
        for (children, entries) in self.children.chunks(BURST).zip(self.entries.chunks_mut(BURST)) {
            if probe < FIRST_OWN_PROBE {
                for (child, cube) in children.iter().zip(&mut cubes) {
                    let axis = AXES[(child.axis as usize + probe) % 8] as usize;
                    let view = V::load(&parents[child.parent as usize].views[1][axis]);
                    *cube = V::load(&turns[child.turn as usize][axis][1]).then(view);
                }
            } else {
                for (child, cube) in children.iter().zip(&mut cubes) {
                    let parent = &parents[child.parent as usize];
                    let axis = parent.axes[probe - FIRST_OWN_PROBE] as usize;
                    let turn = V::load(&turns[child.turn as usize][axis][0]);
                    *cube = V::load(&parent.views[0][axis]).then(turn);
                }
            }
            for (entry, &cube) in entries.iter_mut().zip(&cubes) {
                *entry = indexer.row(cube);
            }
            for (entry, &cube) in entries.iter_mut().zip(&cubes) {
                *entry = indexer.index(cube, *entry);
            }
            if bytes.len() <= HUGE_BYTES {
                entries.iter().for_each(|entry| prefetch(bytes, entry / 4));
            }
        }
        if bytes.len() > HUGE_BYTES {
            self.entries.iter().for_each(|entry| prefetch(bytes, entry / 4));
        }
    }

    /// Reads the entries, and keeps the children that may be solved in `left` moves.
    #[inline(always)]
    fn sift(&mut self, probe: usize, left: u8) {
        let (database, children) = (self.database, &mut self.children[..]);
        let bytes = &*database.memory;
        // The probes of this side, and what they hold if all are tight, so that no move can be last.
        let first = if probe < FIRST_OWN_PROBE { 0 } else { FIRST_OWN_PROBE };
        let (side, all_tight) =
            (0xFFF << (4 * first), (0x111 * u32::from(tight(left))) << (4 * first));
        for (child, entry) in children.iter_mut().zip(&mut self.entries) {
            let bound = database.bound(bytes, *entry, left);
            child.bounds |= u32::from(bound) << (4 * probe);
            *entry = usize::from((bound <= left) & (child.bounds & side != all_tight));
        }
        let mut kept = 0;
        for (place, survives) in self.entries[..children.len()].iter().enumerate() {
            children[kept] = children[place];
            kept += survives;
        }
        self.children.truncate(kept);
    }

    /// The node for a child that passed every probe.
    #[inline(always)]
    fn node<V: Lanes>(&self, child: &Child) -> Node {
        let parent = &self.parents[child.parent as usize];
        let (mut node, side) = (parent.node, parent.side);
        let [turn, undoing] = &self.views.turns[child.turn as usize][0];
        node.sides[side] = V::load(&parent.views[0][0]).then(V::load(turn)).store();
        node.sides[1 - side] = V::load(undoing).then(V::load(&parent.views[1][0])).store();
        node.allowed[side] = MoveSet::after(Move(child.turn));
        for probe in 0..FIRST_OWN_PROBE {
            let (opposite, own) = (AXES[child.axis as usize + probe], parent.axes[probe]);
            let bounds = child.bounds >> (4 * probe);
            node.bounds[1 - side][opposite as usize] = bounds as u8 & 15;
            node.bounds[side][own as usize] = (bounds >> (4 * FIRST_OWN_PROBE)) as u8 & 15;
        }
        node.left -= 1;
        node.path[node.left as usize] = child.turn | (side as u8) << 7;
        node
    }
}
