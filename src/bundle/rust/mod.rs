//! The bundler for Rust, which makes one crate in one file of a solution, its modules and its local
//! crates.
//!
//! No stage prints a syntax tree, since that would lose the comments and the layout. Each stage
//! parses text, edits it by position, and hands the new text on.
//!
//! | Stage | Its job |
//! |---|---|
//! | `manifest.rs` | Finds the solution's packages and their features. |
//! | `crates.rs` | Chooses the local crates that the solution names. |
//! | `load/` | Reads each crate into one text. |
//! | `link/` | Joins those texts into one crate. |
//! | `outline/` | Lists the items of that crate, and looks names up among them. |
//! | `prune/` | Drops the items that the solution does not reach. |
//! | `write/` | Writes what is left in each style. |
//! | `project.rs` | Works out what the bundle still needs from Cargo. |
//!
//! `assemble.rs` runs the stages in this order. `syntax/` holds the tokens and edits that they all
//! work with, and `cfg.rs` evaluates conditions.

mod assemble;
mod attempts;
mod cfg;
mod crates;
mod expand;
mod link;
mod load;
mod manifest;
mod outline;
mod project;
mod prune;
mod syntax;
mod write;

pub use attempts::export;
