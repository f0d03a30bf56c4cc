//! One problem that is to be packed.

use super::version::Version;
use crate::bundle::Exporter;
use crate::discover::Target;
use crate::model::{Constants, Problem};
use crate::run::Session;

/// The limit on the size of a submission, unless the package sets another.
pub const USUAL_CODE_BYTES: usize = 128 << 10;

pub struct Job<'a> {
    /// The problem, and the solutions that are to become submissions.
    pub target: &'a Target,
    pub version: Version,
    pub exporter: Exporter<'a>,
}

impl<'a> Job<'a> {
    pub fn problem(&self) -> &'a Problem {
        &self.target.problem
    }

    pub fn session(&self) -> &'a Session<'a> {
        self.exporter.session
    }

    /// The values that the problem fills into its files. Each of its programs has them all.
    pub fn constants(&self) -> Constants {
        let problem = self.problem();
        let solutions = problem.solutions.iter().map(|solution| &solution.source);
        let mut sources =
            solutions.chain(problem.judging.sources()).chain(problem.authoring.sources());
        sources.next().map(|source| source.constants.clone()).unwrap_or_default()
    }
}
