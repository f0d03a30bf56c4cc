//! Rubik's cube: a piece model, its notations, and the solvers built on them.

pub mod bidirectional;
pub mod cfop;
pub mod command;
pub mod coordinates;
pub mod facelets;
pub mod moves;
pub mod notation;
pub mod optimal;
pub mod parallel;
pub mod pieces;
pub mod settings;
pub mod symmetry;
pub mod table;
#[cfg(test)]
mod tests;
pub mod two_phase;
pub mod vector;
