//! Kociemba's two-phase algorithm.
//!
//! Phase 1 reaches the subgroup that U, D, R2, L2, F2 and B2 generate, and phase 2 solves the
//! cube within it. Ever longer first phases are tried until the two together are short enough.

mod endgame;
mod endings;
mod filter;
mod node;
mod phase1;
mod phase2;
mod scout;
mod search;
mod solver;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod walk;

pub use self::scout::Scout;
pub use self::solver::{Goal, Solver};
