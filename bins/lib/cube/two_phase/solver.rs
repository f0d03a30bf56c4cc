//! Solving batches of cubes, with tables that grow as the work pays for them.

use std::time::{Duration, Instant};

use super::search::Search;
use super::tables::{Horizons, Tables};
use crate::cube::command::Answers;
use crate::cube::parallel;
use crate::cube::pieces::Cube;
use crate::cube::settings::{too_small, Settings};
use crate::io::Failure;

/// The tables to choose from, smallest first. Each comes with its price, which is the number of
/// random cubes on which it saves the time that it takes to build.
const STAGES: [(Horizons, usize); 6] = [
    (Horizons::new(6, 7, 4), 0),
    (Horizons::new(7, 7, 4), 6),
    (Horizons::new(7, 8, 4), 12),
    (Horizons::new(7, 9, 5), 300),
    (Horizons::new(8, 9, 5), 800),
    (Horizons::new(8, 10, 5), 15_000),
];

/// A cube takes about this many times as long if the goal is demanding.
const DEMANDING_WORK: usize = 30;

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

pub struct Solver {
    tables: Tables,
    /// Those of `STAGES` that fit in the memory allowed.
    stages: &'static [(Horizons, usize)],
    goal: Goal,
    threads: usize,
    /// The work so far, and that about to be done, counted in random cubes.
    work: usize,
}

impl Solver {
    pub fn new(settings: &Settings, goal: Goal) -> Result<Self, Failure> {
        let fitting = STAGES.partition_point(|(stage, _)| stage.bytes() <= settings.table_bytes);
        let (stages, smallest) = (&STAGES[..fitting], STAGES[0].0);
        let &(largest, _) = stages.last().ok_or_else(|| too_small(smallest.bytes()))?;
        let horizons = match settings.folder {
            Some(_) => Horizons { endings: smallest.endings, ..largest },
            None => smallest,
        };
        let tables = Tables::new(horizons, settings.folder.as_deref())?;
        Ok(Self { tables, stages, goal, threads: settings.threads, work: 0 })
    }

    /// Answers `cubes` in order. The threads share out the cubes for the usual lengths of
    /// phase 1, and then work together on each cube that needs more.
    pub fn solve(&mut self, cubes: &[Cube], answers: &mut Answers) -> Result<(), Failure> {
        let Goal { max_moves, improve } = self.goal;
        let demanding = self.goal.is_demanding();
        self.expect(cubes.len() * if demanding { DEMANDING_WORK } else { 1 })?;
        let mut searches: Vec<Search> =
            cubes.iter().map(|cube| Search::new(cube, max_moves, demanding)).collect();
        if improve.is_zero() && cubes.len() > 1 {
            parallel::for_each(self.threads, searches.iter_mut(), |search| {
                while !search.is_over() && search.length <= USUAL_LENGTH {
                    search.deepen(&self.tables, 1);
                }
            });
        }
        for mut search in searches {
            if !improve.is_zero() {
                search.improve_until = Some(Instant::now() + improve);
            }
            while !search.is_over() {
                answers.flush()?;
                self.deepen(&mut search)?;
            }
            match search.solution() {
                Some(moves) => answers.solved(&moves)?,
                None => answers.unsolved(&format!("none within --max-moves {max_moves}"))?,
            };
        }
        Ok(())
    }

    /// Searches the next length of phase 1, with the threads and the tables that it is worth.
    fn deepen(&mut self, search: &mut Search) -> Result<(), Failure> {
        match search.length.checked_sub(USUAL_LENGTH) {
            None => search.deepen(&self.tables, 1),
            Some(excess) => {
                // The last usual length costs about as much as two cubes.
                self.expect(2 * 12usize.pow(excess.min(4).into()))?;
                search.deepen(&self.tables, self.threads);
            }
        }
        Ok(())
    }

    /// Extends the tables as far as all work, with this much more, pays for.
    fn expect(&mut self, work: usize) -> Result<(), Failure> {
        self.work = self.work.saturating_add(work);
        let paid = self.stages.partition_point(|&(_, price)| price <= self.work);
        self.tables.extend(self.stages[paid - 1].0)
    }
}
