//! What the cube problems share. The checkers judge on a sticker model, with a reader of their
//! own, so that no slip in the solvers' piece model or notation can approve itself.

pub mod checker;
pub mod generator;
pub mod input;
pub mod stickers;
