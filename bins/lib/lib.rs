//! The algorithms behind the solutions in `bins/`.
//!
//! The programs are the product; this library is their shared inside and promises no stable API.

pub mod cube;

pub mod io;

pub mod light_up;
pub mod matrix_shift;

pub mod rng;
