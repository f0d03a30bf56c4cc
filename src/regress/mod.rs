//! Did an edit break a solution, slow it down, make it hungrier or make its score worse?
//!
//! A finished run is compared with an [`EarlierRun`]. That is either a saved report (`baseline.rs`),
//! or a git revision (`revision.rs`) whose solutions are run in turn with today's (`paired.rs`).
//! `case_digest.rs` tells whether a report is of the same cases, and `old_settings.rs` finds the
//! `judge.toml` that a revision is built with. Both ways end in `scores.rs`, which compares the
//! scores of a solution as a whole.

mod baseline;
mod case_digest;
mod change;
mod earlier;
mod old_settings;
mod paired;
mod paired_case;
mod revision;
mod score_finding;
mod scored_case;
mod scores;
mod statistics;

pub use case_digest::add_case_digests;
pub use earlier::EarlierRun;
pub use revision::Revision;
