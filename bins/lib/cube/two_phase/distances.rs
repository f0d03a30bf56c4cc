//! Exact distances out to a horizon, stored modulo 3.
//!
//! A move changes a distance by at most one, so the remainder tells a child's distance from its
//! parent's. Stopping at a horizon leaves the table nearly empty, and so nearly free to build.
//! The search loses little: it goes blind for its first few moves, where it has few nodes.

use std::path::Path;

use crate::cube::table::fill::{Filling, Space};
use crate::cube::table::memory::Memory;
use crate::cube::table::{entry, file};
use crate::io::Failure;

/// The code of the goal. Distance `d` has code `3 - d % 3`.
const GOAL: u8 = 3;

/// Three coordinates, from which a phase finds its entry.
pub type State = [u16; 3];

/// One of the two phases.
pub trait Phase: Space {
    /// The name and the size of its table.
    const NAME: &'static str;
    const BYTES: usize;
    fn after(&self, state: State, turn: usize) -> State;
    fn index(&self, state: State) -> usize;
}

pub struct Distances {
    pub memory: Memory,
    /// Stands for every distance past the horizon.
    pub far: u8,
    /// A child's distance, by its parent's and by its own code.
    steps: [[u8; 4]; 16],
    /// Absent from a table that is kept in a file.
    filling: Option<Filling>,
}

impl Distances {
    /// The table out to `horizon`, kept in `folder`. Without one, a table of the goal alone.
    pub fn new<P: Phase>(phase: &P, folder: Option<&Path>, horizon: u8) -> Result<Self, Failure> {
        let (memory, far, filling) = if let Some(folder) = folder {
            let build = |table: &mut [u8], threads| {
                let mut filling = Filling::start(phase, table, GOAL);
                while filling.depth < horizon {
                    advance(&mut filling, phase, table, threads);
                    file::note(&format!("  distance {} of {horizon}", filling.depth));
                }
            };
            let name = format!("{}-{horizon}", P::NAME);
            (file::load_or_build(folder, &name, P::BYTES, build)?, horizon + 1, None)
        } else {
            let mut memory = Memory::zeroed(P::BYTES)?;
            let filling = Filling::start(phase, &mut memory, GOAL);
            (memory, 1, Some(filling))
        };
        Ok(Self { memory, far, steps: steps(far), filling })
    }

    /// Moves the horizon out to `horizon`, unless the table is a stored one.
    pub fn extend(&mut self, space: &impl Space, horizon: u8, threads: usize) {
        while let Some(filling) = self.filling.as_mut().filter(|filling| filling.depth < horizon) {
            advance(filling, space, &mut self.memory, threads);
            self.far += 1;
            self.steps = steps(self.far);
        }
    }

    /// By their codes, the distances of the neighbours of a state at `distance`.
    pub fn around(&self, distance: u8) -> [u8; 4] {
        self.steps[distance as usize & 15]
    }

    /// The distance of `state`, counted by walking to the goal.
    pub fn of<P: Phase>(&self, phase: &P, mut state: State) -> u8 {
        let table = &*self.memory;
        let mut code = entry(table, phase.index(state));
        if code == 0 {
            return self.far;
        }
        let mut distance = 0;
        loop {
            code = code % 3 + 1;
            let mut neighbours = (0..P::MOVES).map(|turn| phase.after(state, turn));
            match neighbours.find(|&next| entry(table, phase.index(next)) == code) {
                Some(closer) => state = closer,
                None => return distance,
            }
            distance += 1;
        }
    }
}

/// Lists the frontier while that is much less than a pass over the table.
fn advance(filling: &mut Filling, space: &impl Space, table: &mut [u8], threads: usize) {
    filling.advance(space, table, filling.newest < 100_000, threads);
}

fn steps(far: u8) -> [[u8; 4]; 16] {
    std::array::from_fn(|parent| {
        let mut by_code = [far; 4];
        for child in (parent as u8).saturating_sub(1)..far.min(parent as u8 + 2) {
            by_code[(GOAL - child % 3) as usize] = child;
        }
        by_code
    })
}
