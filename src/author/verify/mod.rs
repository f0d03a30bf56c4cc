//! Is a problem sound? Each check adds faults or warnings to the [`Findings`].
//!
//! | Files | What they find |
//! |---|---|
//! | `cases.rs`, `inputs.rs`, `answers.rs`, `checker.rs`, `solutions.rs`, `time_limit.rs` | Faults in the part that each is named after. |
//! | `lax_validator.rs`, `lax_checker.rs` | A program that accepts too much. They alter the cases that `small_cases.rs` gives. |
//! | `whitespace.rs` | Stray white space in cases. |
//! | `bounds.rs`, `bounds_log.rs` | Bounds that no case reaches. |
//! | `generators.rs` | Generators that are not repeatable or ignore their seeds. |
//! | `forgotten.rs` | Programs and cases that nothing accounts for. |

mod answers;
mod bounds;
mod bounds_log;
mod cases;
mod checker;
mod findings;
mod forgotten;
mod generators;
mod inputs;
mod lax_checker;
mod lax_validator;
mod small_cases;
mod solutions;
mod time_limit;
mod whitespace;

use anyhow::Result;

pub use findings::{Findings, SuggestedTimeLimit};

use crate::model::Problem;
use crate::results::Report;
use crate::run::{self, RunOptions, Session};

/// Runs every check, and returns what they found with the report of the problem's solutions.
pub fn verify(
    session: &Session,
    problem: &Problem,
    options: &RunOptions,
) -> Result<(Findings, Report)> {
    let mut findings = Findings {
        faults: problem.authoring.flaws.clone(),
        warnings: problem.all_warnings(),
        suggested_limit: None,
    };
    findings.faults.extend(problem.omissions.iter().map(|omission| omission.reason.clone()));
    cases::check(problem, &mut findings)?;
    let submissions = solutions::submissions_with_cases(problem, &mut findings);
    let built = run::prepare(session, &submissions, options)?;
    // A validator or a checker that does not build is one more thing to fix, and the rest goes on.
    for check in [check_inputs, answers::check, check_checker] {
        if let Err(error) = check(session, problem, &mut findings) {
            findings.faults.push(format!("{error:#}"));
        }
    }
    let report = run::execute(session, &built, &RunOptions { exhaustive: true, ..*options })?;
    solutions::check(&report, &mut findings);
    time_limit::check(session, problem, &built, &report, &mut findings)?;
    generators::check(session, problem, &mut findings)?;
    forgotten::check_cases(session, problem, &mut findings)?;
    forgotten::check_programs(session, problem, &mut findings);
    Ok((findings, report))
}

fn check_inputs(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    inputs::check(session, problem, findings)?;
    let rejected_flaws = lax_validator::check(session, problem, findings)?;
    whitespace::check(problem, &rejected_flaws, findings)?;
    bounds::check(session, problem, findings)
}

fn check_checker(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    checker::check(session, problem, findings)?;
    lax_checker::check(session, problem, findings)
}
