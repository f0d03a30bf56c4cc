//! Rubik's cube: a piece model, its notations, and the solvers built on them.

pub mod cfop;
pub mod command;
pub mod facelets;
pub mod moves;
pub mod notation;
pub mod pieces;
#[cfg(test)]
mod tests;
