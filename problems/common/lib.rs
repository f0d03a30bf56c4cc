//! What the problems' own programs share.

pub mod cube;

pub mod generator;

pub mod validator;
