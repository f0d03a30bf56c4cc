//! Kociemba's two-phase algorithm.
//!
//! Phase 1 reaches the subgroup that U, D, R2, L2, F2 and B2 generate, and phase 2 solves the
//! cube within it. Ever longer first phases are tried until the two together are short enough.

mod distances;
mod phase1;
mod phase2;
mod search;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use self::distances::{Distances, Phase};
use self::phase1::Phase1;
use self::phase2::Phase2;
use self::search::Search;
use super::command::Answers;
use super::parallel::{self, lock};
use super::pieces::Cube;
use super::settings::{too_small, Settings};
use crate::io::Failure;

/// The horizons of the two tables, each pair after this much work, counted in random cubes.
const HORIZONS: [(usize, [u8; 2]); 6] =
    [(0, [6, 7]), (2, [7, 7]), (5, [7, 8]), (40, [7, 9]), (150, [8, 9]), (1000, [8, 10])];

/// Nearly every cube is solved with a phase 1 of at most this length.
const USUAL_LENGTH: u8 = 11;

/// When a solution is good enough.
#[derive(Clone, Copy)]
pub struct Goal {
    /// At most 30.
    pub max_moves: u8,
    /// The time to spend on each cube looking for shorter solutions.
    pub improve: Duration,
}

impl Goal {
    fn is_demanding(self) -> bool {
        self.max_moves < 20 || !self.improve.is_zero()
    }
}

struct Tables {
    first: (Distances, Phase1),
    second: (Distances, Phase2),
}

pub struct Solver {
    tables: Tables,
    goal: Goal,
    threads: usize,
    /// The work so far, and that about to be done, counted in random cubes.
    work: usize,
}

impl Solver {
    pub fn new(settings: &Settings, goal: Goal) -> Result<Self, Failure> {
        let needed = Phase1::BYTES + Phase2::BYTES;
        if settings.table_bytes < needed as u64 {
            return Err(too_small(needed));
        }
        let (first, second) = (Phase1::new(), Phase2::new());
        let (folder, (_, horizons)) = (settings.folder.as_deref(), HORIZONS[HORIZONS.len() - 1]);
        let tables = Tables {
            first: (Distances::new(&first, folder, horizons[0])?, first),
            second: (Distances::new(&second, folder, horizons[1])?, second),
        };
        Ok(Self { tables, goal, threads: settings.threads, work: 0 })
    }

    /// Answers `cubes` in order. The threads share out the cubes for the usual lengths of
    /// phase 1, and then work together on each cube that needs more.
    pub fn solve(&mut self, cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        let Goal { max_moves, improve } = self.goal;
        self.expect(cubes.len() * if self.goal.is_demanding() { 50 } else { 1 });
        let mut searches: Vec<Option<Search>> = cubes.iter().map(|_| None).collect();
        if improve.is_zero() && cubes.len() > 1 {
            let pairs = searches.iter_mut().zip(cubes);
            parallel::for_each(self.threads, pairs, |(search, cube)| {
                let search = search.insert(Search::new(cube, self.goal));
                while !search.is_over() && search.length <= USUAL_LENGTH {
                    search.deepen(&self.tables, 1);
                }
            });
        }
        for (search, cube) in searches.into_iter().zip(cubes) {
            let mut search = search.unwrap_or_else(|| Search::new(cube, self.goal));
            search.improve_until = (!improve.is_zero()).then(|| Instant::now() + improve);
            while !search.is_over() {
                answers.flush()?;
                // The last usual length costs about as much as two cubes.
                let excess = search.length.checked_sub(USUAL_LENGTH);
                self.expect(excess.map_or(0, |excess| 2 * 12usize.pow(excess.min(4).into())));
                search.deepen(&self.tables, excess.map_or(1, |_| self.threads));
            }
            match &*lock(&search.best) {
                Some(moves) => answers.solved(moves)?,
                None => answers.unsolved(&format!("none within --max-moves {max_moves}"))?,
            };
        }
        Ok(())
    }

    /// Extends the tables as far as all work, with this much more, pays for.
    fn expect(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
        let Tables { first, second } = &mut self.tables;
        for (_, horizons) in HORIZONS.iter().filter(|(due, _)| *due <= self.work) {
            first.0.extend(&first.1, horizons[0], self.threads);
            second.0.extend(&second.1, horizons[1], self.threads);
        }
    }
}
