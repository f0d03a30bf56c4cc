//! The search for one cube's solutions whose phase 1 has a given length.
//!
//! A short phase 1 leaves more moves for phase 2, so each short one is worth several longer
//! ones. Two devices multiply them:
//!
//! - Views: the cube is searched along each of its three axes, and so is its inverse.
//! - Pre-moves: if S solves the position P·cube, then S followed by P solves the cube. The moves
//!   P count towards phase 1.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::Mutex;
use std::time::Instant;

use super::distances::{Phase, State};
use super::phase2::TURNS;
use super::{Goal, Tables};
use crate::cube::moves::{simplify, undo, Move, MoveSet};
use crate::cube::parallel::{self, lock};
use crate::cube::pieces::Cube;
use crate::cube::symmetry::Symmetry;
use crate::cube::table::entry;
use crate::cube::vector::{after, prefetch};

const CLOCKWISE: u32 = 0o111_111;

/// The clockwise quarter turns that leave the subgroup. An anticlockwise one differs by a half
/// turn, which stays inside, so next to phase 2 one search serves for both.
const LEAVING: MoveSet = MoveSet(0o110_110);

/// Pre-moves leave at least this many moves for phase 1: shorter searches rarely succeed.
const SHORTEST_AFTER_PREMOVES: u8 = 8;

/// Even with a solution in hand, phase 1 is searched this far for one of at most `SHORT` moves.
const LOOK_ON_UNTIL: u8 = 9;
const SHORT: u8 = 12;

/// That is nearly free, except close to the subgroup, where first phases abound. There it stops
/// at this length. So a cube this close to solved always gets a shortest solution.
const LOOK_ON_IF_CROWDED: u8 = 7;
const CROWD: u32 = 256;

struct View {
    cube: Cube,
    axis: usize,
    inverted: bool,
    /// The first moves that no symmetry of the view maps to an earlier move.
    first_moves: MoveSet,
}

pub struct Search {
    views: Vec<View>,
    /// The phase-1 length to search next.
    pub length: u8,
    /// Only solutions shorter than this are still wanted.
    ceiling: AtomicU8,
    pub best: Mutex<Option<Vec<Move>>>,
    /// Until then, any shorter solution is wanted.
    pub improve_until: Option<Instant>,
    /// Whether to miss no solution.
    thorough: bool,
}

impl Search {
    pub fn new(cube: &Cube, goal: Goal) -> Self {
        let upright = &Symmetry::all()[..16];
        let mut views: Vec<View> = Vec::new();
        for (axis, inverted) in (0..6).map(|view| (view / 2, view % 2 == 1)) {
            let cube = Symmetry::view(axis).apply(&if inverted { cube.inverse() } else { *cube });
            let images: Vec<Cube> = upright.iter().map(|symmetry| symmetry.apply(&cube)).collect();
            if !views.iter().any(|view| images.contains(&view.cube)) {
                let mut first_moves = MoveSet::ALL;
                for (symmetry, _) in
                    upright.iter().zip(images).skip(1).filter(|&(_, image)| image == cube)
                {
                    let redundant = MoveSet::ALL.filter(|&turn| symmetry.apply_to(turn) < turn);
                    redundant.for_each(|turn| first_moves.0 &= !(1 << turn.0));
                }
                views.push(View { cube, axis, inverted, first_moves });
            }
        }
        Self {
            views,
            length: 0,
            ceiling: (goal.max_moves + 1).into(),
            best: Mutex::new(None),
            improve_until: None,
            thorough: goal.is_demanding(),
        }
    }

    /// Whether a longer phase 1 can give nothing that is wanted.
    pub fn is_over(&self) -> bool {
        self.length >= self.ceiling.load(Relaxed)
    }

    /// Settles for the best solution so far, if there is one and no time is left to improve it.
    fn settle(&self, look_on_until: u8) {
        if self.improve_until.map_or(true, |end| Instant::now() >= end)
            && lock(&self.best).is_some()
        {
            let ceiling = if self.length <= look_on_until { SHORT + 1 } else { 0 };
            self.ceiling.fetch_min(ceiling, Relaxed);
        }
    }

    /// Searches the next length of phase 1.
    pub fn deepen(&mut self, tables: &Tables, threads: usize) {
        // One view without pre-moves meets every solution. The others are a better bet only
        // while phase 2 still has room.
        let roomy = self.length + 4 < self.ceiling.load(Relaxed);
        let views = &self.views[..if roomy { self.views.len() } else { 1 }];
        let most_premoves = self.length.saturating_sub(SHORTEST_AFTER_PREMOVES) * u8::from(roomy);
        let mut parts = Vec::new();
        for premoves in 0..=most_premoves {
            for view in views {
                if threads == 1 {
                    parts.push((view, premoves, view.first_moves));
                } else {
                    parts.extend(
                        view.first_moves.map(|turn| (view, premoves, MoveSet(1 << turn.0))),
                    );
                }
            }
        }
        parallel::for_each(threads, parts.into_iter(), |(view, premoves, first_moves)| {
            let mut walk = Walk {
                search: self,
                tables,
                view,
                starts: Vec::new(),
                premoves: Vec::new(),
                path: Vec::new(),
                leaves: 0,
            };
            walk.premove(view.cube, premoves, first_moves);
        });
        self.length += 1;
        self.settle(LOOK_ON_UNTIL);
    }
}

/// One thread's depth-first walk through part of a view.
struct Walk<'a> {
    search: &'a Search,
    tables: &'a Tables,
    view: &'a View,
    /// The view after the pre-moves, with the outermost in each direction.
    starts: Vec<Cube>,
    /// Innermost first, which is the reverse of their order in the solution.
    premoves: Vec<Move>,
    /// The moves of both phases.
    path: Vec<Move>,
    leaves: u32,
}

impl Walk<'_> {
    /// Tries every way to put `left` more pre-moves before `cube`, and then searches phase 1.
    fn premove(&mut self, cube: Cube, left: u8, allowed: MoveSet) {
        if left == 0 {
            self.starts = vec![cube];
            return self.start(allowed);
        }
        for turn in MoveSet(allowed.0 & if left == 1 { LEAVING.0 } else { !0 }) {
            if self.search.is_over() {
                return;
            }
            let before = |turn: Move| Cube::turns()[turn.index()] * cube;
            self.premoves.push(turn);
            if left == 1 {
                self.starts.clear();
                self.starts.extend([turn, turn.inverse()].map(before));
                self.start(MoveSet::ALL);
            } else {
                self.premove(before(turn), left - 1, MoveSet::after(turn));
            }
            self.premoves.pop();
        }
    }

    fn start(&mut self, allowed: MoveSet) {
        let (distances, phase) = &self.tables.first;
        let state = phase.state(&self.starts[0]);
        let distance = distances.of(phase, state);
        match self.search.length - self.premoves.len() as u8 {
            0 if distance == 0 => self.try_phase2(0, &self.view.cube.clone()),
            left if left >= distance.max(1) => self.phase1(state, distance, left, allowed),
            _ => {}
        }
    }

    /// Finds the ways into the subgroup in exactly `left` moves, at least one.
    fn phase1(&mut self, state: State, distance: u8, left: u8, allowed: MoveSet) {
        let (distances, phase) = &self.tables.first;
        let allowed = MoveSet(if left == 1 { allowed.0 & LEAVING.0 } else { allowed.0 });
        let (table, around) = (&*distances.memory, distances.around(distance));
        let [twists, flips, slices] =
            [0, 1, 2].map(|part| &phase.turned[part][state[part] as usize]);
        let child = |turn: usize| [twists[turn], flips[turn], slices[turn]];
        let mut found = [0; 18];
        let (mut promising, mut hopeless) = (MoveSet(0), 0);
        // It takes five moves to leave the subgroup and come back.
        let nearest = u8::from((2..=5).contains(&left));
        // A face's turns are one move from each other. So try one of each face first: if that
        // is two moves too far, the others are too far as well.
        let first = if left < distances.far { CLOCKWISE } else { !0 };
        for turns in [first, !first] {
            for turn in MoveSet(allowed.0 & turns & !(7 * hopeless)) {
                let distance = around[entry(table, phase.index(child(turn.index()))) as usize];
                found[turn.index()] = distance;
                promising.0 |= u32::from((distance >= nearest) & (distance < left)) << turn.0;
                hopeless |= u32::from(distance > left) << turn.0;
            }
        }
        for turn in promising {
            if self.search.is_over() {
                return;
            }
            self.path.push(turn);
            if left == 1 {
                self.leaf(turn);
            } else {
                self.phase1(
                    child(turn.index()),
                    found[turn.index()],
                    left - 1,
                    MoveSet::after(turn),
                );
            }
            self.path.pop();
        }
    }

    /// Tries phase 2 for both directions of the `last` move, and of the outermost pre-move.
    fn leaf(&mut self, last: Move) {
        let end = self.path.len() - 1;
        for start in 0..self.starts.len() {
            let almost = after(&self.starts[start], &self.path[..end]);
            for turn in [last, last.inverse()] {
                self.path[end] = turn;
                self.try_phase2(start, &after(&almost, &[turn]));
            }
        }
        self.leaves += 1;
        if self.leaves % CROWD == 0 {
            self.search.settle(LOOK_ON_IF_CROWDED);
        }
    }

    /// Looks for the shortest phase 2 from `cube`, if that makes a solution that is wanted.
    fn try_phase2(&mut self, start: usize, cube: &Cube) {
        let (distances, phase) = &self.tables.second;
        let length = self.search.length;
        let room = self.search.ceiling.load(Relaxed).saturating_sub(length);
        // Within twenty moves solutions abound, and another phase 1 is cheaper than a long phase 2.
        let worthwhile = 20u8.saturating_sub(length).clamp(11, 14);
        let room = if self.search.thorough { room } else { room.min(worthwhile + 1) };
        let state = phase.state(cube);
        let bound = phase.small_bound(state);
        if bound >= room {
            return;
        }
        let distance = distances.of(phase, state);
        let end = self.path.len();
        let allowed = MoveSet::following(&self.path);
        if (bound.max(distance)..room).any(|left| self.phase2(state, distance, left, allowed)) {
            self.record(start);
            self.path.truncate(end);
        }
    }

    /// Extends the path by `left` moves that solve `state`, if there are such. Neither of the
    /// state's bounds may exceed `left`.
    fn phase2(&mut self, state: State, distance: u8, left: u8, allowed: MoveSet) -> bool {
        if left == 0 {
            return true;
        }
        let (distances, phase) = &self.tables.second;
        let (table, around) = (&*distances.memory, distances.around(distance));
        let [corners, edges, slices] =
            [0, 1, 2].map(|part| &phase.turned[part][state[part] as usize]);
        let child = |turn: usize| [corners[turn], edges[turn], slices[turn]];
        let mut promising = MoveSet(0);
        for (turn_index, turn) in TURNS.iter().enumerate() {
            let is_within_reach = phase.small_bound(child(turn_index)) < left;
            promising.0 |= (u32::from(is_within_reach) & allowed.0 >> turn.0) << turn_index;
        }
        let mut indices = [0; 10];
        for turn_index in promising.map(Move::index) {
            indices[turn_index] = phase.index(child(turn_index));
            prefetch(table, indices[turn_index] / 4);
        }
        for turn_index in promising.map(Move::index) {
            let distance = around[entry(table, indices[turn_index]) as usize];
            if distance < left {
                self.path.push(TURNS[turn_index]);
                let allowed_next = MoveSet::after(TURNS[turn_index]);
                if self.phase2(child(turn_index), distance, left - 1, allowed_next) {
                    return true;
                }
                self.path.pop();
            }
        }
        false
    }

    /// Turns the path and the pre-moves into a solution of the cube as it was given.
    fn record(&self, start: usize) {
        let mut premoves: Vec<Move> = self.premoves.iter().rev().copied().collect();
        if start == 1 {
            premoves[0] = premoves[0].inverse();
        }
        let back = &Symmetry::view((3 - self.view.axis) % 3).faces;
        let moves = simplify(self.path.iter().chain(&premoves).map(|turn| turn.rotated(back)));
        let length = moves.len() as u8;
        let mut best = lock(&self.search.best);
        if self.search.ceiling.fetch_min(length, Relaxed) > length {
            *best = Some(if self.view.inverted { undo(&moves) } else { moves });
        }
        drop(best);
        self.search.settle(LOOK_ON_UNTIL);
    }
}
