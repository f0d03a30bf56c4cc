//! Shortest solutions, by IDA* over a pattern database.

mod database;
mod pattern;
mod search;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, OnceLock};

use self::database::{Database, Plan};
use self::search::{Iteration, Opening};
use super::command::Answers;
use super::moves::{Move, MoveSet};
use super::parallel::{self, lock};
use super::pieces::Cube;
use super::settings::{too_small, Settings};
use super::symmetry::Symmetry;
use super::vector::dispatch;
use crate::io::Failure;

/// The databases that `--tables` chooses from, smallest first. Each base is the one that makes
/// `base + 3` the greatest distance with a fair share of the patterns.
const STORED: [Plan; 10] = [
    Plan::new(1, 1, 4, 5),
    Plan::new(1, 1, 8, 6),
    Plan::new(70, 1, 4, 7),
    Plan::new(70, 3, 4, 7),
    Plan::new(35, 1, 8, 7),
    Plan::new(70, 1, 8, 8),
    Plan::new(35, 3, 8, 8),
    Plan::new(70, 3, 8, 8),
    Plan::new(70, 1, 11, 9),
    Plan::new(35, 3, 11, 9),
];

/// The databases built without files, each with its cost, counted in nodes of search. A low base
/// is cheap because the table stays nearly empty. The next is built once the search has cost as
/// much, or is about to, so the total is within a small factor of the best choice in hindsight.
const TRANSIENT: [(Plan, u64); 5] = [
    (Plan::new(1, 1, 4, 4), 0),
    (Plan::new(70, 1, 4, 5), 300_000),
    (Plan::new(70, 3, 4, 6), 3_000_000),
    (Plan::new(35, 1, 8, 7), 20_000_000),
    (Plan::new(70, 3, 8, 8), 300_000_000),
];

/// Each iteration takes about this many times as long as the one before.
const GROWTH: u64 = 13;

/// One cube's search, between iterations.
struct Progress {
    cube: Cube,
    /// No solution is shorter.
    length: u8,
    solution: Option<Vec<Move>>,
    /// The nodes of the last iteration.
    nodes: u64,
}

impl Progress {
    fn new(cube: Cube) -> Self {
        let solution = (cube == Cube::SOLVED).then(Vec::new);
        Self {
            cube,
            length: 1,
            solution,
            nodes: 0,
        }
    }

    /// Searches the next length. `openings` carries over what one iteration learns to the next.
    fn deepen(&mut self, database: &Database, openings: &mut Vec<Opening>, threads: usize) {
        // Openings end where pruning begins.
        let wanted = self.length.saturating_sub(database.base + 3).clamp(1, 4);
        while openings.first().map_or(0, |it| it.moves.len()) < wanted as usize {
            *openings = self.lengthen(openings);
        }
        let iteration = Iteration {
            database,
            cube: self.cube,
            length: self.length,
            openings,
            next_opening: 0.into(),
            solution: OnceLock::new(),
        };
        let counts = Mutex::new(Vec::new());
        parallel::together(threads, || {
            let own = dispatch(&iteration);
            lock(&counts).push(own);
        });
        self.solution = iteration.solution.into_inner();
        self.length += 1;
        self.nodes = 0;
        // A solution most likely starts where the most nodes survived, so look there first.
        let counts = lock(&counts);
        for (at, opening) in openings.iter_mut().enumerate() {
            let nodes: u64 = counts.iter().map(|own| u64::from(own[at])).sum();
            self.nodes += nodes;
            opening.weight = (nodes * 60 / opening.followers().count() as u64) as u32;
        }
        openings.sort_by_key(|opening| !opening.weight);
    }

    /// The openings one move longer. Of those that a symmetry of the cube maps to each other,
    /// only the first in dictionary order is needed.
    fn lengthen(&self, openings: &[Opening]) -> Vec<Opening> {
        let symmetries = Symmetry::stabilisers(&Symmetry::all()[1..], &self.cube);
        let empty = [Opening {
            moves: Vec::new(),
            weight: 0,
        }];
        let mut longer = Vec::new();
        for opening in if openings.is_empty() {
            &empty
        } else {
            openings
        } {
            for turn in opening.followers() {
                let moves = [&opening.moves[..], &[turn]].concat();
                let image_is_earlier = |it: &&Symmetry| {
                    moves
                        .iter()
                        .map(|&turn| it.apply_to(turn))
                        .lt(moves.iter().copied())
                };
                if !symmetries.iter().any(image_is_earlier) {
                    longer.push(Opening { moves, ..*opening });
                }
            }
        }
        longer
    }
}

impl Opening {
    fn followers(&self) -> MoveSet {
        self.moves
            .last()
            .map_or(MoveSet::ALL, |&last| MoveSet::after(last))
    }
}

pub struct Solver {
    settings: Settings,
    database: Database,
    /// The larger databases that may still be built.
    upgrades: &'static [(Plan, u64)],
    /// The nodes searched since the last one was.
    spent: u64,
}

impl Solver {
    pub fn new(settings: Settings) -> Result<Self, Failure> {
        let fits = |plan: &Plan| plan.bytes() <= settings.table_bytes.min(isize::MAX as u64 / 4);
        let largest = STORED.into_iter().rfind(fits);
        let largest = largest.ok_or_else(|| too_small(STORED[0].bytes() as usize))?;
        let (plan, upgrades) = match settings.folder {
            Some(_) => (largest, &[][..]),
            None => (
                TRANSIENT[0].0,
                &TRANSIENT[1..TRANSIENT.partition_point(|(plan, _)| fits(plan))],
            ),
        };
        let database = Database::new(plan, settings.folder.as_deref(), settings.threads)?;
        Ok(Self {
            settings,
            database,
            upgrades,
            spent: 0,
        })
    }

    /// Answers `cubes` in order. The threads share out the cubes for their quick iterations, and
    /// then work together on each cube that needs more.
    pub fn solve(&mut self, cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        let threads = self.settings.threads;
        let mut searches: Vec<Progress> = cubes.iter().copied().map(Progress::new).collect();
        for first in 0..searches.len() {
            let mut openings = Vec::new();
            while searches[first].solution.is_none() {
                let waiting = searches[first..].iter().filter(|it| it.solution.is_none());
                self.upgrade(waiting.map(|it| it.nodes * GROWTH).sum())?;
                let (database, quick) = (&self.database, self.database.base + 5);
                let length = searches[first].length;
                let searched = if length <= quick {
                    let due = searches[first..].iter_mut();
                    let due = due.filter(|it| it.solution.is_none() && it.length == length);
                    let nodes = Mutex::new(0);
                    parallel::for_each(threads, due, |search| {
                        search.deepen(database, &mut Vec::new(), 1);
                        *lock(&nodes) += search.nodes;
                    });
                    let nodes = *lock(&nodes);
                    nodes
                } else {
                    answers.flush()?;
                    searches[first].deepen(database, &mut openings, threads);
                    searches[first].nodes
                };
                self.spent += searched;
            }
            answers.solved(&searches[first].solution.take().unwrap_or_default())?;
        }
        Ok(())
    }

    /// Builds the largest database that the search so far and the `expected` nodes pay for.
    fn upgrade(&mut self, expected: u64) -> Result<(), Failure> {
        let paid = self
            .upgrades
            .partition_point(|&(_, cost)| cost <= self.spent + expected);
        if let Some(&(plan, _)) = self.upgrades[..paid].last() {
            self.database.memory = Default::default();
            self.database = Database::new(plan, None, self.settings.threads)?;
            self.upgrades = &self.upgrades[paid..];
            self.spent = 0;
        }
        Ok(())
    }
}
