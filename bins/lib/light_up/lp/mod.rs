//! Linear programs over variables between 0 and 1, with integer rows.
//!
//! The simplex method works in floating point and only ever advises. Whatever decides an answer,
//! a bound or a cutting plane, is derived again in integers.
//!
//! | File | Its job |
//! |---|---|
//! | `row.rs` | A constraint, and the choice of the best among some cuts. |
//! | `simplex.rs`, `vertex.rs` | The dual simplex method, and its choice of a pivot. |
//! | `factor.rs`, `elimination.rs` | The LU factors of a basis, and the elimination that finds them. |
//! | `matrix.rs`, `vector.rs` | Sparse matrices and vectors. |
//! | `pool.rs` | The cuts that are set aside for now. |
//! | `proof.rs` | Exact lower bounds. |
//! | `zero_half.rs` | Cuts that follow from parity. |

mod elimination;
mod factor;
mod matrix;
pub mod pool;
pub mod proof;
mod row;
pub mod simplex;
#[cfg(test)]
mod tests;
mod vector;
mod vertex;
pub mod zero_half;

use crate::rng::Rng;
pub use row::{deepest_cuts, Row, Term};

/// A random number from 0 to 1.
pub fn random_share(rng: &mut Rng) -> f64 {
    rng.below(1 << 20) as f64 / f64::from(1 << 20)
}

/// Whether a value is clearly not a whole number.
pub fn is_fraction(value: f64) -> bool {
    (1e-4..1.0 - 1e-4).contains(&(value - f64::from(value as i32)))
}
