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
//! | `proof.rs` | Exact lower bounds. |
//! | `zero_half.rs` | Cuts that follow from parity. |

mod elimination;
mod factor;
mod matrix;
pub mod proof;
mod row;
pub mod simplex;
mod vector;
mod vertex;
pub mod zero_half;

pub use row::{deepest_cuts, Row, Term};

/// Whether a value is clearly not a whole number.
pub fn is_fraction(value: f64) -> bool {
    (1e-4..1.0 - 1e-4).contains(&(value - f64::from(value as i32)))
}
