//! What every bundler returns.

use std::path::PathBuf;

use super::fit::Draft;
use super::stage::Project;

/// A bundled solution that has yet to be fitted to the size limit and compiled.
#[derive(Default)]
pub struct Candidate {
    pub draft: Draft,
    /// The files that it was made from.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The reasons for which the online judge would refuse it, such as a library that it lacks.
    pub refusals: Vec<String>,
    /// What the file must be called, if it cannot have the name of the solution's.
    pub file_name: Option<PathBuf>,
    /// The Cargo project to compile it in. There is none if bare `rustc` will do, or if the
    /// solution is not in Rust.
    pub project: Option<Project>,
}
