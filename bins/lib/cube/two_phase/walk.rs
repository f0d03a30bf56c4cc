//! One thread's depth-first walk through the first phases of one length, and their second phases.
//!
//! Beyond a table's horizon the walk tries every move, and within it only those that the filters
//! admit. It takes nodes a batch at a time: it asks the filters about all of their children, and
//! then makes nodes of the few that are admitted.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::endings::{Ending, Endings};
use super::filter::{Filter, Sieve, CAPACITY};
use super::node::Node;
use super::phase1::{Phase1, State, SHORTEST_DETOUR};
use super::phase2::{self, Phase2};
use super::search::Search;
use super::tables::Tables;
use crate::cube::moves::{Move, MoveSet};
use crate::cube::pieces::Cube;
use crate::cube::vector::{Job, Lanes};

/// The moves that phase 2 is allowed at its first try.
const FIRST_ALLOWANCE: u8 = 11;

/// A batch ends when the sieve could not take the questions about one more node.
const FULL: usize = CAPACITY - 18;

// A label has one byte for a place in the batch, and each node there has a question.
const _: () = assert!(CAPACITY <= 256);

/// In a label, this stands for a node itself, and not for one of its children.
const ITSELF: Move = Move(u8::MAX);

/// The label of a question about the child by `turn` of the node at this `place` in the batch.
fn label(place: usize, turn: Move) -> u16 {
    u16::from_be_bytes([place as u8, turn.0])
}

fn place_and_turn(label: u16) -> (usize, Move) {
    let [place, turn] = label.to_be_bytes();
    (place.into(), Move(turn))
}

pub struct Walk<'a> {
    search: &'a Search,
    /// The nodes to start from, and the first that no thread has taken.
    roots: &'a [Node],
    next_root: &'a AtomicUsize,
    turns: &'static [Cube; 18],
    phase1: &'a Phase1,
    phase2: &'a Phase2,
    /// The filter for each distance.
    phase1_filters: Vec<Filter<'a>>,
    phase2_filters: Vec<Filter<'a>>,
    endings: &'a Endings,
    /// The nodes that are one ending from the end of phase 1, each with its bucket.
    arrivals: Vec<(Node, &'a [Ending])>,
    /// The nodes that are still to be expanded.
    phase1_nodes: Vec<Node>,
    phase2_nodes: Vec<Node>,
    /// The nodes that the questions in the sieve are about. Each has at least one.
    batch: Vec<Node>,
}

impl Job for Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let mut sieve = Sieve::new();
        let mut first_phases = 0;
        while !self.search.is_over() {
            self.ask_phase1::<V>(&mut sieve);
            if sieve.count() == 0 {
                return;
            }
            self.search.spend(sieve.count());
            self.follow_phase1::<V>(sieve.admitted());
            self.end_phase1::<V>();
            first_phases += self.phase2_nodes.len();
            self.search_phase2::<V>(&mut sieve);
            self.search.settle(first_phases);
        }
    }
}

impl<'a> Walk<'a> {
    pub fn new(
        search: &'a Search,
        tables: &'a Tables,
        roots: &'a [Node],
        next_root: &'a AtomicUsize,
    ) -> Self {
        Self {
            search,
            roots,
            next_root,
            turns: Cube::turns(),
            phase1: &tables.phase1,
            phase2: &tables.phase2,
            phase1_filters: tables.phase1_endgame.filters(),
            phase2_filters: tables.phase2_endgame.filters(),
            endings: &tables.endings,
            arrivals: Vec::new(),
            phase1_nodes: Vec::new(),
            phase2_nodes: Vec::new(),
            batch: Vec::new(),
        }
    }

    fn take_root(&self) -> Option<Node> {
        self.roots.get(self.next_root.fetch_add(1, Relaxed)).copied()
    }

    #[inline(always)]
    fn turn<V: Lanes>(&self, turn: Move) -> V {
        V::load(&self.turns[turn.index()])
    }

    /// The node after `turn`, but with the `state` that it had.
    #[inline(always)]
    fn child<V: Lanes>(&self, node: &Node, turn: Move) -> Node {
        node.with_move(turn, V::load(&node.cube).then(self.turn(turn)).store())
    }

    /// Expands nodes of phase 1 until the empty `sieve` is full of questions, or none is left.
    #[inline(always)]
    fn ask_phase1<V: Lanes>(&mut self, sieve: &mut Sieve<'a>) {
        self.batch.clear();
        while sieve.count() <= FULL {
            let Some(node) = self.phase1_nodes.pop().or_else(|| self.take_root()) else {
                break;
            };
            let (place, left) = (self.batch.len(), usize::from(self.search.length - node.length));
            if node.premoves_left() > 0 {
                for turn in node.moves {
                    let cube = self.turn::<V>(turn).then(V::load(&node.cube));
                    let child = node.with_premove(turn, cube.store(), self.phase1.state(cube));
                    self.phase1_nodes.push(child);
                }
            } else if left > self.phase1_filters.len() {
                for turn in node.moves {
                    self.phase1_nodes.push(self.phase1_child::<V>(&node, turn));
                }
            } else if node.is_start && left < self.phase1_filters.len() {
                let key = self.phase1.key(node.state).into();
                sieve.ask(self.phase1_filters[left], [(label(place, ITSELF), key)]);
                self.batch.push(node);
            } else {
                let keys = self.phase1.keys_after(node.state);
                let keys = node.moves.map(|turn| (label(place, turn), keys[turn.index()].into()));
                sieve.ask(self.phase1_filters[left - 1], keys);
                self.batch.push(node);
            }
        }
    }

    #[inline(always)]
    fn phase1_child<V: Lanes>(&self, node: &Node, turn: Move) -> Node {
        let mut child = self.child::<V>(node, turn);
        child.state = self.phase1.after(node.state, turn);
        child
    }

    /// Keeps the nodes of phase 1 that the filters `admitted`, or moves them on to phase 2.
    #[inline(always)]
    fn follow_phase1<V: Lanes>(&mut self, admitted: &[u16]) {
        for &label in admitted {
            let mut node = match place_and_turn(label) {
                (place, ITSELF) => self.batch[place],
                (place, turn) => self.phase1_child::<V>(&self.batch[place], turn),
            };
            let left = self.search.length - node.length;
            let in_subgroup = node.state == State::GOAL;
            node.is_start = false;
            if in_subgroup && left == 0 {
                self.start_phase2::<V>(node);
            } else if left == self.endings.length {
                self.arrivals.push((node, self.endings.bucket(node.state)));
            } else if left >= SHORTEST_DETOUR || (left > 0 && !in_subgroup) {
                self.phase1_nodes.push(node);
            }
        }
    }

    /// Takes each of the `arrivals` into the subgroup by each of its endings.
    #[inline(always)]
    fn end_phase1<V: Lanes>(&mut self) {
        let last = self.endings.length - 1;
        while let Some((node, bucket)) = self.arrivals.pop() {
            for ending in bucket {
                if ending.hash == node.state.hash() && node.moves.contains(ending.turn(0)) {
                    let mut almost = node;
                    for earlier in 0..last {
                        almost = self.child::<V>(&almost, ending.turn(earlier));
                    }
                    for turn in [ending.turn(last), ending.turn(last).inverse()] {
                        self.start_phase2::<V>(self.child::<V>(&almost, turn));
                    }
                }
            }
        }
    }

    /// Takes a node that has ended phase 1, with its outermost pre-move in each direction.
    #[inline(always)]
    fn start_phase2<V: Lanes>(&mut self, mut node: Node) {
        node.is_start = true;
        self.phase2_nodes.push(node);
        if let Some(half_turn) = node.premove_reversal() {
            let cube = self.turn::<V>(half_turn).then(V::load(&node.cube));
            self.phase2_nodes.push(node.with_premove_reversed(cube.store()));
        }
    }

    /// Finds the shortest solution that is wanted through any of the `phase2_nodes`.
    ///
    /// Given many moves, a depth-first search would waste most of them, and then shorten its
    /// solution only slowly. So it is allowed more than `FIRST_ALLOWANCE` only one at a time.
    #[inline(always)]
    fn search_phase2<V: Lanes>(&mut self, sieve: &mut Sieve<'a>) {
        let mut ceiling = self.search.length + FIRST_ALLOWANCE;
        let may_repeat = ceiling + 1 < self.search.phase2_ceiling();
        let starts = if may_repeat { self.phase2_nodes.clone() } else { Vec::new() };
        while !self.phase2_nodes.is_empty() {
            ceiling += 1;
            while !self.phase2_nodes.is_empty() {
                self.ask_phase2::<V>(sieve, ceiling.min(self.search.phase2_ceiling()));
                self.search.spend(sieve.count());
                self.finish_phase2(sieve.admitted());
            }
            if ceiling < self.search.phase2_ceiling() {
                self.phase2_nodes.extend(&starts);
            }
        }
    }

    /// Expands nodes of phase 2 until the empty `sieve` is full of questions, or none is left.
    /// Solutions must be shorter than `ceiling`. A node's children matter only if that leaves it
    /// more moves than the table reaches.
    #[inline(always)]
    fn ask_phase2<V: Lanes>(&mut self, sieve: &mut Sieve<'a>, ceiling: u8) {
        self.batch.clear();
        let known = self.phase2_filters.len();
        while sieve.count() <= FULL {
            let Some(node) = self.phase2_nodes.pop() else {
                break;
            };
            // The node is of use only if fewer moves than this solve it.
            let room = usize::from(ceiling.saturating_sub(node.length));
            if room == 0 || (room <= known && !node.is_start) {
                continue;
            }
            let (place, cube) = (self.batch.len(), V::load(&node.cube));
            let filter = self.phase2_filters[room.min(known) - 1];
            self.batch.push(node);
            if node.is_start {
                sieve.ask(filter, [(label(place, ITSELF), self.phase2.key(cube))]);
            }
            if room > known {
                for turn in MoveSet(node.moves.0 & phase2::MOVES.0) {
                    let next = cube.reorder(self.turn(turn));
                    sieve.ask(filter, [(label(place, turn), self.phase2.key(next))]);
                    if room > known + 1 {
                        self.phase2_nodes.push(node.with_move(turn, next.store()));
                    }
                }
            }
        }
    }

    /// Records the solutions through the nodes of phase 2 that the filters `admitted`.
    fn finish_phase2(&self, admitted: &[u16]) {
        for &label in admitted {
            let node = match place_and_turn(label) {
                (place, ITSELF) => self.batch[place],
                (place, turn) => self.child::<Cube>(&self.batch[place], turn),
            };
            let room = usize::from(self.search.phase2_ceiling().saturating_sub(node.length));
            let filters = &self.phase2_filters[..room.min(self.phase2_filters.len())];
            if let Some(rest) = self.phase2.solve(node.cube, filters) {
                self.search.record(&node, &rest);
            }
        }
    }
}
