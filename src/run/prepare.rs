//! The first step of a run: builds every program, and settles every limit.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::built_submission::{BuildState, BuiltSubmission, SharedJudge};
use super::case_judge::CaseJudge;
use super::event::Activity;
use super::options::RunOptions;
use super::session::Session;
use super::time_limit;
use crate::model::{Problem, Source, Submission};

/// Builds all that the submissions need, and derives any time limit that their problems leave open.
pub fn prepare<'a>(
    session: &Session,
    submissions: &[Submission<'a>],
    options: &RunOptions,
) -> Result<Vec<BuiltSubmission<'a>>> {
    session.begin(Activity::Building, None);
    let options =
        &RunOptions { keeps_going: options.keeps_going && submissions.len() > 1, ..*options };
    // Whatever goes wrong here does so again below, where it is known whose trouble it is.
    _ = build_side_by_side(session, submissions);
    let mut built = Vec::new();
    for of_problem in Submission::by_problem(submissions) {
        built.extend(prepare_problem(session, of_problem, options)?);
    }
    Ok(built)
}

/// The time limit that `problem` gets on this machine if it states none, as a limit that overrides
/// others has to be given: before the machine's factor.
pub fn derived_time_limit(session: &Session, problem: &Problem) -> Result<Option<Duration>> {
    if problem.limits.timing.derive_in_steps_of.is_none() {
        return Ok(None);
    }
    let mut submissions = Vec::new();
    for solution in problem.trusted_solutions() {
        submissions.push(Submission { problem, solution, cases: Vec::new(), position: 0 });
    }
    let options = RunOptions { keeps_going: true, ..RunOptions::default() };
    let built = prepare(session, &submissions, &options)?;
    let runnable = built.iter().find(|submission| submission.runnable().is_some());
    Ok(runnable.map(|it| it.time_limit_on_this_machine().div_f64(session.time_factor.0)))
}

fn build_side_by_side(session: &Session, submissions: &[Submission]) -> Result<()> {
    let solutions: Vec<Source> = submissions.iter().map(Submission::source).collect();
    let mut problem_programs = Vec::new();
    for of_problem in Submission::by_problem(submissions) {
        let problem = of_problem[0].problem;
        problem_programs.extend(problem.judging.sources().chain(problem.scoring.custom_graders()));
    }
    session.build_ahead(&solutions, problem_programs)
}

/// Prepares submissions that all belong to one problem.
fn prepare_problem<'a>(
    session: &Session,
    submissions: &[Submission<'a>],
    options: &RunOptions,
) -> Result<Vec<BuiltSubmission<'a>>> {
    let problem = submissions[0].problem;
    let judge = build_judge(session, problem);
    let mut built = Vec::new();
    for submission in submissions {
        let state = match BuildState::of(session, submission, &judge) {
            Err(error) if options.keeps_going => BuildState::judge_error(&error),
            other => other?,
        };
        built.push(BuiltSubmission::new(session, submission.clone(), options.limits, state));
    }
    if let Some(step) = problem.limits.timing.derive_in_steps_of
        && options.limits.time.is_none()
        && built.iter().any(|submission| submission.runnable().is_some())
    {
        time_limit::derive(session, &mut built, step, &judge, options)?;
    }
    Ok(built)
}

/// Builds all of a problem's programs that a verdict depends on.
fn build_judge<'a>(session: &Session, problem: &'a Problem) -> SharedJudge<'a> {
    for grader in problem.scoring.custom_graders() {
        session.build_required("grader", grader)?;
    }
    Ok(Arc::new(CaseJudge::new(session, problem)?))
}
