//! Drops the code that the solution does not reach.
//!
//! Code that has to stay is called live. The solution's own file is live, and so is whatever live
//! code names. Types are not inferred, so the rules err on the side of keeping. An `impl` is live if
//! its trait and its types are, and a method if live code calls any method of that name. A macro
//! call is live if anything that it makes is, and then so is all that it makes.
//!
//! A macro that cannot be expanded can still hide a name from these rules. Nearly always, the export
//! then fails to compile, and the solution is bundled again without pruning.
//!
//! | File | Its job |
//! |---|---|
//! | `subjects.rs` | Works out which of the bundle's types and traits an `impl` is about. |
//! | `liveness.rs` | What is known to be live, and the rules for code that is needed without being named. |
//! | `reach.rs` | Follows names from live code until nothing more is found. |
//! | `remove.rs` | Takes the rest out of the text. |

mod liveness;
mod reach;
mod remove;
mod subjects;

pub use remove::prune;
