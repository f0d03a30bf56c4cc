//! What a run can be compared with.

use std::time::Duration;

use anyhow::Result;

use super::baseline::against_baseline;
use super::change::solutions_to_compare;
use super::paired::against_revision;
use super::revision::Revision;
use crate::digest::Digest;
use crate::results::{NamedReport, Report, RunComparison};
use crate::run::{BuiltSubmission, Session};

pub enum EarlierRun {
    Baseline(Box<NamedReport>),
    /// Every case is run once in its old version, however long that takes.
    Revision(Box<Revision>),
}

impl EarlierRun {
    /// Compares `report`, which is of these `submissions`. Some cases may be run again to tell a
    /// change from noise, for about as long as the `budget`.
    pub fn compare(
        &self,
        session: &Session,
        submissions: &[BuiltSubmission],
        report: &Report,
        budget: Duration,
    ) -> Result<RunComparison> {
        let solutions = solutions_to_compare(submissions, report);
        let mut comparison = match self {
            Self::Baseline(baseline) => {
                against_baseline(session, &solutions, report, baseline, budget)?
            }
            Self::Revision(revision) => against_revision(session, &solutions, revision, budget)?,
        };
        let case_count: usize = solutions.iter().map(|solution| solution.results.len()).sum();
        comparison.left_out = case_count - comparison.cases.len();
        Ok(comparison)
    }

    /// Tells it from any other earlier run, in the same way on every machine.
    pub fn fingerprint(&self) -> Digest {
        match self {
            Self::Baseline(baseline) => {
                let results = baseline.report.all_results();
                let figures = results.map(|it| (&it.case, it.verdict.code(), it.cpu_ms));
                Digest::of(&figures.collect::<Vec<_>>())
            }
            Self::Revision(revision) => Digest::of(&revision.tree_id),
        }
    }
}
