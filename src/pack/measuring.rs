//! Runs a solution whose expectation does not settle which folder of `submissions/` it belongs in.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::job::Job;
use crate::model::{Solution, Submission};
use crate::results::CaseResult;
use crate::run::{self, RunOptions};

/// Why a solution is neither accepted nor partly so.
pub const FAILS_FOR_NO_POINTS: &str =
    "it gets all the points but fails a case, and no folder is for such a solution";

/// The results by the indices of their cases.
pub type Results = BTreeMap<usize, CaseResult>;

/// The solution's result on every case.
pub fn measure(job: &Job, solution: &Solution) -> Result<Results> {
    let solution = Solution { only_cases: Vec::new(), ..solution.clone() };
    let submissions = [Submission::new(job.problem(), &solution)];
    let options = RunOptions { exhaustive: true, ..RunOptions::default() };
    let built = run::prepare(job.session(), &submissions, &options)?;
    let report = run::execute(job.session(), &built, &options)?;
    let results: Results = report.all_results().map(|it| (it.position, it.clone())).collect();
    ensure!(
        results.len() == job.problem().cases.len(),
        "its folder depends on its verdict, and it cannot be run here"
    );
    Ok(results)
}
