//! Joins crates into one. Each library becomes a top-level module, and paths are changed to suit.
//!
//! In the library `algo`, for example, `crate::gcd` becomes `crate::algo::gcd`. In the crates that
//! use it, so does `algo::gcd`.
//!
//! Exported macros need more care, since they land in the root of the crate whichever module
//! defines them. Each gets a name that clashes with nothing there, such as `__algo_read` for
//! `read`, and its library's module offers it again under the original name.
//!
//! | File | Its job |
//! |---|---|
//! | `survey.rs` | Lists the scopes of a crate, the names bound in them, and its macros. |
//! | `parsed.rs` | A crate that is ready to be linked. |
//! | `paths.rs` | Rewrites the paths of one crate. |
//! | `migrate.rs` | Rewrites it for a later edition. |
//! | `fastout.rs` | Writes out what proconio's `#[fastout]` does. |
//! | `rewrite.rs` | Rewrites the rest of it: attributes, `extern crate` and exported macros. |
//! | `join.rs` | Names the modules of the libraries, and puts the crates in order. |

mod fastout;
mod join;
mod migrate;
mod parsed;
mod paths;
mod rewrite;
mod survey;

pub use fastout::{FASTOUT, FASTOUT_PACKAGE};
pub use join::link;
pub use parsed::{Crate, STANDARD_CRATES};
