//! The bundler for Rust, which makes one crate in one file of a solution, its modules and its
//! libraries.
//!
//! No stage prints a syntax tree, since that would lose the comments and the layout. Each stage
//! parses text, edits it by position, and hands the new text on.
//!
//! | Stage | Its job |
//! |---|---|
//! | `manifest/` | Finds the solution's packages and their features. |
//! | `crates.rs` | Chooses the crates that the solution names. |
//! | `load/` | Reads each crate into one text. `procedural.rs` stands in for one that cannot be read so. |
//! | `link/` | Joins those texts into one crate. |
//! | `outline/` | Lists the items of that crate, with the help of `expand/` for those that macros make. |
//! | `prune/` | Drops the items that the solution does not reach. |
//! | `project.rs` | Works out what the bundle still needs from Cargo. |
//! | `write/` | Writes what is left in each style. `notices.rs` adds the licences. |
//! | `shorten/` | Gives it shorter names, if it is too large in every style. |
//!
//! `assemble.rs` runs the stages in this order, and `attempts.rs` runs them again if the result does
//! not compile. `syntax/` holds the tokens and edits that they all work with, `cfg.rs` evaluates
//! conditions, and `edition.rs` chooses the edition.

mod assemble;
mod attempts;
mod cfg;
mod crates;
mod edition;
mod expand;
mod link;
mod load;
mod manifest;
mod notices;
mod outline;
mod procedural;
mod project;
mod prune;
mod shorten;
mod syntax;
mod write;

pub use attempts::export;
