//! Light Up: the fewest lamps that light a board, with proof.
//!
//! `model` states the rules as variables and `state` draws their consequences. `solver` splits what
//! is left into independent parts, and tries on each, in order of cost:
//!
//! 1. `small`, a search on bit sets, which settles contest boards and the crumbs of large ones;
//! 2. `probe`, deduction by trial, which all but solves published puzzles;
//! 3. `learn`, conflict-driven search for a first solution or a proof that there is none;
//! 4. `tree`, branch and cut over a linear `relaxation`, for open boards.

pub mod board;
mod branching;
mod cliques;
pub mod input;
mod learn;
mod lists;
mod lp;
mod model;
mod part;
mod probe;
mod relaxation;
mod small;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod tree;

use std::time::{Duration, Instant};

// The modules share this vocabulary.
use crate::rng::Rng;
use board::Board;
use branching::{Choice, Gains};
use lp::proof::Proof;
use lp::simplex::{Simplex, Status, PERTURBATION};
use lp::{zero_half, Row};
use model::{Model, Var};
use part::Part;
use relaxation::{is_fraction, Relaxation};
use solver::Solver;
use state::{Cause, Conflict, Fact, State};

/// More lamps than any board holds: the minimum of a board that has no solution.
const UNSOLVABLE: usize = 1 << 24;

/// What is proven about a board. Lamps are given by their places.
#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Minimum(Vec<usize>),
    NoSolution,
    /// Time ran out. No solution has fewer than `lower` lamps, and `best` is the best one found.
    Unfinished {
        lower: usize,
        best: Option<Vec<usize>>,
    },
}

/// Solves `board`, giving up soon after `time_limit`. The problem is NP-hard, so without a limit a
/// large open board can take any time.
pub fn solve(board: &Board, time_limit: Option<Duration>) -> Answer {
    let deadline = Deadline(time_limit.and_then(|limit| Instant::now().checked_add(limit)));
    solve_with(board, Methods::ALL, deadline)
}

fn solve_with(board: &Board, methods: Methods, deadline: Deadline) -> Answer {
    let model = Model::new(board);
    let Some(state) = State::new(&model) else {
        return Answer::NoSolution;
    };
    let cells: Vec<Var> = (0..model.places.len()).collect();
    let Outcome { lower, lamps } =
        Solver::new(state, methods, deadline).minimize(&cells, UNSOLVABLE, true);
    let best: Option<Vec<usize>> =
        lamps.map(|lamps| lamps.iter().map(|&cell| model.places[cell]).collect());
    assert!(best.iter().all(|lamps| board.is_solved_by(lamps)), "the lamps found break a rule");
    match best {
        Some(lamps) if lamps.len() == lower => Answer::Minimum(lamps),
        None if lower > cells.len() => Answer::NoSolution,
        _ => Answer::Unfinished { lower, best },
    }
}

/// The methods that go before branch and cut. Each only saves time; tests switch them off in turn.
#[derive(Clone, Copy, Debug)]
struct Methods {
    /// How many nodes the search on bit sets may visit in one part.
    small_nodes: usize,
    probing: bool,
    learning: bool,
}

impl Methods {
    const ALL: Self = Self { small_nodes: 2000, probing: true, learning: true };
}

#[derive(Clone, Copy)]
struct Deadline(Option<Instant>);

impl Deadline {
    fn passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What a search has established about some cells.
struct Outcome {
    /// No solution has fewer lamps.
    lower: usize,
    /// The best solution found below the search's cutoff.
    lamps: Option<Vec<Var>>,
}

impl Outcome {
    fn optimal(lamps: Vec<Var>) -> Self {
        Self { lower: lamps.len(), lamps: Some(lamps) }
    }

    fn at_least(lower: usize) -> Self {
        Self { lower, lamps: None }
    }

    /// Includes an independent part.
    fn add(&mut self, part: Self) {
        self.lower += part.lower;
        match (&mut self.lamps, part.lamps) {
            (Some(lamps), Some(more)) => lamps.extend(more),
            _ => self.lamps = None,
        }
    }
}
