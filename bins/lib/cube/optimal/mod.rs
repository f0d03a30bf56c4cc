//! Shortest solutions, by IDA* over a pattern database.
//!
//! Each iteration that fails proves that no solution is so short. Any solution of the next length
//! is then a shortest one, however it is found. So a two-phase search gets a brief try at each
//! length first, which mostly saves the last and longest iteration.

mod batch;
mod database;
mod pattern;
mod search;
mod space;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use self::database::{Database, Plan};
use self::search::{Iteration, Opening};
use super::command::Answers;
use super::moves::Move;
use super::parallel::{self, lock};
use super::pieces::Cube;
use super::settings::{too_small, Settings};
use super::symmetry::Symmetry;
use super::two_phase::Scout;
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
const TRANSIENT: [(Plan, u64); 6] = [
    (Plan::new(1, 1, 4, 4), 0),
    (Plan::new(70, 1, 4, 5), 300_000),
    (Plan::new(70, 3, 4, 6), 2_000_000),
    (Plan::new(35, 1, 8, 7), 10_000_000),
    (Plan::new(70, 1, 8, 8), 50_000_000),
    (Plan::new(70, 3, 8, 8), 150_000_000),
];

/// Each iteration takes about this many times as long as the one before.
const GROWTH: u64 = 13;

/// On a search of this many nodes, the scout saves about the time that its tables take to build.
const SCOUT_PRICE: u64 = 2_000_000;

/// The lookups that the scout may make at a length, for each node of the iteration before. About
/// 40 take as long as a node. From 18 moves on it gets more, because a solution is then all but
/// certain to exist.
fn scout_effort(length: u8) -> u64 {
    if length < 18 {
        15
    } else {
        100
    }
}

/// One cube's search, between iterations.
struct Progress {
    cube: Cube,
    /// No solution is shorter.
    length: u8,
    solution: Option<Vec<Move>>,
    /// They carry over what one iteration learns to the next.
    openings: Vec<Opening>,
    /// The nodes of the last iteration.
    nodes: u64,
}

impl Progress {
    fn new(cube: Cube) -> Self {
        let solution = (cube == Cube::SOLVED).then(Vec::new);
        Self { cube, length: 1, solution, openings: vec![Opening::default()], nodes: 0 }
    }

    /// Searches the next length, and returns the nodes that took.
    fn deepen(&mut self, database: &Database, threads: usize) -> u64 {
        // Openings end where pruning begins.
        let wanted = self.length.saturating_sub(database.base + 3).clamp(1, 4);
        while self.openings[0].moves().len() < wanted as usize {
            self.lengthen_openings();
        }
        let iteration = Iteration::new(database, self.cube, self.length, &self.openings);
        let counts = Mutex::new(vec![0; self.openings.len()]);
        parallel::together(threads, || {
            let own = dispatch(&iteration);
            for (sum, own) in lock(&counts).iter_mut().zip(own) {
                *sum += own;
            }
        });
        self.solution = iteration.solution.into_inner();
        // A solution most likely starts where the most nodes survived, so look there first.
        for (opening, nodes) in self.openings.iter_mut().zip(&*lock(&counts)) {
            opening.weight = nodes * 60 / u64::from(opening.followers().0.count_ones());
        }
        if self.solution.is_some() {
            self.openings = Vec::new();
        }
        self.openings.sort_unstable_by_key(|opening| !opening.weight);
        self.length += 1;
        self.nodes = lock(&counts).iter().sum();
        self.nodes
    }

    /// Makes the openings one move longer. Of those that a symmetry of the cube maps to each
    /// other, only the first in dictionary order is needed.
    fn lengthen_openings(&mut self) {
        let others = Symmetry::all()[1..].iter();
        let symmetries: Vec<_> =
            others.filter(|symmetry| symmetry.maps(&self.cube, &self.cube)).collect();
        let longer = |&short: &Opening| short.followers().map(move |turn| short.then(turn));
        self.openings = self.openings.iter().flat_map(longer).collect();
        for symmetry in symmetries {
            self.openings.retain(|opening| {
                let moves = opening.moves().iter().copied();
                moves.clone().map(|turn| symmetry.apply_to(turn)).ge(moves)
            });
        }
    }
}

pub struct Solver {
    settings: Settings,
    database: Database,
    /// The larger databases that may still be built.
    upgrades: &'static [(Plan, u64)],
    /// The nodes searched since the last one was.
    spent: u64,
    /// It is built when a long iteration first pays for it.
    scout: Option<Scout>,
}

impl Solver {
    pub fn new(settings: Settings) -> Result<Self, Failure> {
        let fits = |plan: &Plan| plan.bytes() <= settings.table_bytes.min(isize::MAX as u64 / 4);
        let largest = STORED.into_iter().rfind(fits);
        let largest = largest.ok_or_else(|| too_small(STORED[0].bytes()))?;
        let fitting = TRANSIENT.partition_point(|(plan, _)| fits(plan));
        let (plan, upgrades) = match settings.folder {
            Some(_) => (largest, &[][..]),
            None => (TRANSIENT[0].0, &TRANSIENT[1..fitting]),
        };
        let database = Database::new(plan, settings.folder.as_deref(), settings.threads)?;
        Ok(Self { settings, database, upgrades, spent: 0, scout: None })
    }

    /// Answers `cubes` in order. The threads share out the cubes for their quick iterations, and
    /// then work together on each cube that needs more.
    pub fn solve(&mut self, cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        let threads = self.settings.threads;
        let mut searches: Vec<Progress> = cubes.iter().copied().map(Progress::new).collect();
        for first in 0..searches.len() {
            while searches[first].solution.is_none() {
                let waiting = searches[first..].iter().filter(|search| search.solution.is_none());
                self.upgrade(waiting.map(|search| search.nodes * GROWTH).sum())?;
                let (database, length) = (&self.database, searches[first].length);
                if length > database.base + 5 {
                    answers.flush()?;
                    self.deepen_together(&mut searches[first])?;
                    continue;
                }
                let spent = Mutex::new(&mut self.spent);
                let due =
                    |search: &&mut Progress| search.solution.is_none() && search.length == length;
                let due = searches[first..].iter_mut().filter(due);
                parallel::for_each(threads, due, |search| {
                    let nodes = search.deepen(database, 1);
                    **lock(&spent) += nodes;
                });
            }
            searches[first].openings = Vec::new();
            answers.solved(&searches[first].solution.take().unwrap_or_default())?;
        }
        Ok(())
    }

    /// Searches the next length of one cube on all threads, unless the scout solves it first.
    fn deepen_together(&mut self, search: &mut Progress) -> Result<(), Failure> {
        let threads = self.settings.threads;
        if self.scout.is_none() && self.should_build_scout(search.nodes * GROWTH) {
            self.scout = Some(Scout::new()?);
        }
        if let Some(scout) = &self.scout {
            let lookups = search.nodes * scout_effort(search.length);
            search.solution = scout.find(&search.cube, search.length, lookups, threads);
        }
        if search.solution.is_none() {
            self.spent += search.deepen(&self.database, threads);
        }
        Ok(())
    }

    /// Whether there is room for the scout, and the search so far and the `expected` nodes pay for
    /// it. Without a folder, the solver keeps to the memory of an online judge, which has no room.
    fn should_build_scout(&self, expected: u64) -> bool {
        // Beside the largest databases the scout's tables hardly count, so they may add 1%.
        let needed = self.database.memory.len() as u64 + Scout::bytes();
        needed - needed / 100 <= self.settings.table_bytes
            && self.settings.folder.is_some()
            && self.spent + expected > SCOUT_PRICE
    }

    /// Builds the largest database that the search so far and the `expected` nodes pay for.
    fn upgrade(&mut self, expected: u64) -> Result<(), Failure> {
        let budget = self.spent + expected;
        let paid = self.upgrades.partition_point(|&(_, price)| price <= budget);
        if let Some(&(plan, _)) = self.upgrades[..paid].last() {
            self.database.memory = Default::default();
            self.database = Database::new(plan, None, self.settings.threads)?;
            self.upgrades = &self.upgrades[paid..];
            self.spent = 0;
        }
        Ok(())
    }
}
