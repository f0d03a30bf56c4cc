//! Solving batches of cubes, with tables that grow as the work pays for them.

use std::time::{Duration, Instant};

use super::search::Search;
use super::tables::{Horizons, Tables};
use crate::cube::command::Answers;
use crate::cube::parallel;
use crate::cube::pieces::Cube;
use crate::cube::settings::{too_small, Settings};
use crate::io::Failure;

/// One choice of tables.
struct Stage {
    horizons: Horizons,
    /// The number of random cubes on which these tables save the time that they take to build.
    price: f64,
    /// The mean lookups that a random cube takes with them, at a limit of 20 moves.
    lookups_per_cube: f64,
}

/// The smallest come first.
const STAGES: [Stage; 6] = [
    Stage { horizons: Horizons::new(6, 7, 4), price: 0.0, lookups_per_cube: 550e3 },
    Stage { horizons: Horizons::new(7, 7, 4), price: 6.0, lookups_per_cube: 150e3 },
    Stage { horizons: Horizons::new(7, 8, 4), price: 12.0, lookups_per_cube: 45e3 },
    Stage { horizons: Horizons::new(7, 9, 5), price: 300.0, lookups_per_cube: 28e3 },
    Stage { horizons: Horizons::new(8, 9, 5), price: 800.0, lookups_per_cube: 9e3 },
    Stage { horizons: Horizons::new(8, 10, 5), price: 15e3, lookups_per_cube: 6e3 },
];

/// The next length of phase 1 is expected to take this many times the work of all before it. The
/// whole of it would take 12 times as much, but a search mostly ends early in its last length.
const GROWTH: f64 = 2.0;

/// For a demanding goal, even the first cube is expected to take the work of this many.
const DEMANDING_WORK: f64 = 20.0;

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
    /// Whether the search must miss no solution.
    fn is_demanding(self) -> bool {
        self.max_moves < 20 || !self.improve.is_zero()
    }
}

pub struct Solver {
    tables: Tables,
    /// The stage of `tables`, and then the later ones that fit in the memory allowed.
    stages: &'static [Stage],
    goal: Goal,
    threads: usize,
    /// The cubes answered so far, and the number of random cubes that would have cost as much.
    answered: usize,
    work: f64,
}

impl Solver {
    pub fn new(settings: &Settings, goal: Goal) -> Result<Self, Failure> {
        let fitting =
            STAGES.partition_point(|stage| stage.horizons.bytes() <= settings.table_bytes);
        if fitting == 0 {
            return Err(too_small(STAGES[0].horizons.bytes()));
        }
        let first = if settings.folder.is_some() { fitting - 1 } else { 0 };
        let tables = Tables::new(STAGES[first].horizons, settings.folder.as_deref())?;
        let stages = &STAGES[first..fitting];
        Ok(Self { tables, stages, goal, threads: settings.threads, answered: 0, work: 0.0 })
    }

    /// Answers `cubes` in order. It takes them in ever larger groups, and before each it builds
    /// the tables that are worthwhile if the cubes to come are as hard as those so far.
    pub fn solve(&mut self, mut cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        if self.goal.is_demanding() {
            self.prepare_for(DEMANDING_WORK)?;
        }
        while !cubes.is_empty() {
            self.prepare_for(self.work / self.answered.max(1) as f64 * cubes.len() as f64)?;
            let count = self.group_size().min(cubes.len());
            self.solve_group(&cubes[..count], answers)?;
            cubes = &cubes[count..];
        }
        Ok(())
    }

    /// The number of cubes to solve before the tables are chosen again. Hard cubes may follow easy
    /// ones, so it is never many more than would pay for the next stage.
    fn group_size(&self) -> usize {
        let most = self.stages.get(1).map_or(usize::MAX, |next| 2 * next.price as usize);
        most.min(3 * self.answered).max(2 * self.threads)
    }

    /// The threads share out the cubes for the usual lengths of phase 1, and then work together
    /// on each cube that needs more.
    fn solve_group(&mut self, cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        let Goal { max_moves, improve } = self.goal;
        let thorough = self.goal.is_demanding();
        let mut searches: Vec<Search> =
            cubes.iter().map(|cube| Search::new(cube, max_moves, thorough)).collect();
        if improve.is_zero() && cubes.len() > 1 {
            parallel::for_each(self.threads, searches.iter_mut(), |search| {
                while !search.is_over() && search.length <= USUAL_LENGTH {
                    search.deepen(&self.tables, 1);
                }
            });
            self.work += self.in_cubes(searches.iter().map(Search::lookups).sum());
        }
        for mut search in searches {
            if !improve.is_zero() {
                search.improve_until = Some(Instant::now() + improve);
            }
            self.finish(&mut search, answers)?;
            match search.solution() {
                Some(moves) => answers.solved(&moves)?,
                None => answers.unsolved(&format!("none within --max-moves {max_moves}"))?,
            };
            self.answered += 1;
        }
        Ok(())
    }

    /// Runs `search` to its end, each length with the threads and the tables that it is worth.
    fn finish(&mut self, search: &mut Search, answers: &mut Answers) -> Result<(), Failure> {
        let mut own_work = self.in_cubes(search.lookups());
        while !search.is_over() {
            answers.flush()?;
            self.prepare_for(GROWTH * own_work)?;
            let threads = if search.length < USUAL_LENGTH { 1 } else { self.threads };
            let earlier = search.lookups();
            search.deepen(&self.tables, threads);
            let work = self.in_cubes(search.lookups() - earlier);
            own_work += work;
            self.work += work;
        }
        Ok(())
    }

    /// The number of random cubes that take this many `lookups` with the present tables.
    fn in_cubes(&self, lookups: u64) -> f64 {
        lookups as f64 / self.stages[0].lookups_per_cube
    }

    /// Extends the tables as far as the work so far, with this much `more`, pays for.
    fn prepare_for(&mut self, more: f64) -> Result<(), Failure> {
        let paid = self.stages[1..].partition_point(|stage| stage.price <= self.work + more);
        self.stages = &self.stages[paid..];
        self.tables.extend(self.stages[0].horizons)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_easy_cubes_do_not_commit_a_large_group_to_the_smallest_tables() {
        let settings = Settings { threads: 1, folder: None, table_bytes: 200 << 20 };
        let goal = Goal { max_moves: 20, improve: Duration::ZERO };
        let mut solver = Solver::new(&settings, goal).unwrap();
        assert_eq!(solver.group_size(), 2);
        solver.answered = 10_000;
        assert_eq!(solver.group_size(), 12);
    }
}
