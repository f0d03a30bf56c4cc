//! What the problems' own programs share.

pub mod generator;

pub mod validator;
