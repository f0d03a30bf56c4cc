//! Reads a crate into one text.
//!
//! The files of its modules and the files that it includes are inlined. Its tests are removed, and
//! conditions on its features are decided.
//!
//! | File | Its job |
//! |---|---|
//! | `inputs.rs` | Reads files, and keeps the list of them. |
//! | `conditions.rs` | Applies and rewrites `#[cfg]`, `#[cfg_attr]` and `cfg!`. |
//! | `documentation.rs` | Finds the documentation that a bundle does without. |
//! | `in_macros.rs` | Finds the modules and tests that lie inside macros. |
//! | `walk.rs` | Walks the syntax tree of a file, to find what is excluded and what is elsewhere. |
//! | `include.rs` | Understands calls of `include!` and its relatives. |
//! | `obstacles.rs` | Postpones faults until it is known whether the solution reaches them. |
//! | `loader.rs` | Puts those together, file by file. |

mod conditions;
mod documentation;
mod in_macros;
mod include;
mod inputs;
mod loader;
mod obstacles;
mod walk;

pub use loader::{CrateSettings, Loader};
