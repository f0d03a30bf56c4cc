//! Light Up: the fewest lamps that light a board, with proof.
//!
//! The rules are stated as true-or-false variables, and their direct consequences are drawn. What is
//! left falls into independent parts. Each part gets the cheapest method that settles it, and the
//! table lists the methods in that order.
//!
//! | File | Its job |
//! |---|---|
//! | `board.rs`, `input.rs` | The board as the puzzle states it, and its reader. |
//! | `model.rs`, `state.rs` | The variables, and a partial assignment of them. |
//! | `part.rs`, `solver.rs` | Split the board into parts, and choose the methods for each. |
//! | `probe.rs` | Deduction by trial, which nearly solves published puzzles. |
//! | `learn.rs` | Conflict-driven search, for a first solution or a proof that there is none. |
//! | `cover.rs`, `matching.rs` | A search for the segments to use, for small parts and open ones. |
//! | `tree.rs`, `branching.rs` | Branch and cut, for all other parts. |
//! | `relaxation.rs`, `dominance.rs`, `lp/` | The linear program and cuts that give it bounds. |
//! | `incumbent.rs` | Its best solution, and the search for better ones. |
//! | `counting.rs` | A quick lower bound, for when time has run out. |
//! | `outcome.rs`, `deadline.rs` | What a method returns, and when it has to stop. |
//! | `lists.rs` | Many short lists in one allocation. |

pub mod board;
mod branching;
mod counting;
mod cover;
mod deadline;
mod dominance;
mod incumbent;
pub mod input;
mod learn;
mod lists;
mod lp;
mod matching;
mod model;
mod outcome;
mod part;
mod probe;
mod relaxation;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod tree;

use std::time::Duration;

use board::Board;
use deadline::Deadline;
use model::{Model, Variable};
use outcome::{Outcome, UNSOLVABLE};
use solver::{Methods, Probing, Solver};
use state::State;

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
    solve_with(board, Methods::ALL, Deadline::after(time_limit))
}

fn solve_with(board: &Board, methods: Methods, deadline: Deadline) -> Answer {
    let model = Model::new(board);
    let Some(state) = State::new(&model) else {
        return Answer::NoSolution;
    };
    let cells: Vec<Variable> = (0..model.places.len()).collect();
    let Outcome { lower, lamps } =
        Solver::new(state, methods, deadline).minimize(&cells, UNSOLVABLE, Probing::Due);
    let best: Option<Vec<usize>> =
        lamps.map(|lamps| lamps.iter().map(|&cell| model.places[cell]).collect());
    assert!(best.iter().all(|lamps| board.is_solved_by(lamps)), "the lamps found break a rule");
    match best {
        Some(lamps) if lamps.len() == lower => Answer::Minimum(lamps),
        None if lower > cells.len() => Answer::NoSolution,
        _ => Answer::Unfinished { lower, best },
    }
}
