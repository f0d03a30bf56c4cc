//! Is a problem sound? Each file here checks the part that it is named after: the cases, the inputs,
//! the answers, the checker, the solutions or the time limit. They all add to the [`Findings`].

mod answers;
mod cases;
mod checker;
mod findings;
mod inputs;
mod solutions;
mod time_limit;

use anyhow::Result;

pub use findings::Findings;

use crate::model::Problem;
use crate::results::Report;
use crate::run::{self, RunOptions, Session};

/// Runs every check, and returns what they found with the report of the problem's solutions.
pub fn verify(
    session: &Session,
    problem: &Problem,
    options: &RunOptions,
) -> Result<(Findings, Report)> {
    let mut findings =
        Findings { faults: problem.authoring.flaws.clone(), doubts: problem.all_warnings() };
    findings.faults.extend(problem.omissions.iter().map(|omission| omission.reason.clone()));
    cases::check(problem, &mut findings)?;
    let submissions = solutions::submissions_with_cases(problem, &mut findings);
    let built = run::prepare(session, &submissions, options)?;
    // A validator or a checker that does not build is one more thing to fix, and the rest goes on.
    for check in [inputs::check, answers::check, checker::check] {
        if let Err(error) = check(session, problem, &mut findings) {
            findings.faults.push(format!("{error:#}"));
        }
    }
    let report = run::execute(session, &built, &RunOptions { exhaustive: true, ..*options })?;
    solutions::check(&report, &mut findings);
    time_limit::check(session, problem, &built, &report, &mut findings)?;
    Ok((findings, report))
}
