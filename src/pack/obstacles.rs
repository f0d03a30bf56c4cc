//! Names what a problem has and the format cannot express.

use anyhow::{Result, bail, ensure};

use super::job::Job;
use super::version::Version;
use crate::model::{Case, Judging, LimitOverrides, Problem, Protocol};
use crate::text;

/// Fails if the problem is of a kind that the format lacks. This needs none of its cases.
pub fn check_kind(problem: &Problem, version: Version) -> Result<()> {
    let mut obstacles = Vec::new();
    obstacles.extend(match problem.judging {
        Judging::Batch { .. } | Judging::Interactive { .. } => None,
        Judging::MultiPass { .. } if version != Version::Legacy => None,
        Judging::MultiPass { .. } => Some("several passes, which need --format 2025-09"),
        Judging::Communication { .. } => Some("a communication task; give it an interactor"),
        Judging::TwoSteps { .. } | Judging::RunTwice { .. } => {
            Some("a solution that is run twice; write it with `passes`")
        }
        Judging::OutputOnly { .. } => Some("an output-only task; let its solutions be programs"),
    });
    if problem.scoring.objective.is_some()
        || problem.judging.programs().any(|program| program.protocol.prints_score())
    {
        obstacles.push("scores that are ranked by an objective; use a checker and subtasks");
    }
    if problem.interface.input_file.is_some() || problem.interface.output_file.is_some() {
        obstacles.push("input or output through files; use the standard streams");
    }
    let name = version.name();
    ensure!(obstacles.is_empty(), "the {name} format cannot express {}", obstacles.join(", nor "));
    Ok(())
}

/// Fails if a case is missing, or has something that the format lacks.
pub fn check_cases(job: &Job) -> Result<()> {
    let problem = job.problem();
    job.target.require_cases()?;
    if let Some(omission) = problem.omissions.first() {
        bail!("{}", omission.reason);
    }
    for case in &problem.cases {
        ensure!(!case.is_pending, "the case {} has not been made; run `judge gen`", case.name);
        if let Some(obstacle) = obstacle_of(case, job.version) {
            let name = job.version.name();
            bail!("the {name} format cannot express that the case {} has {obstacle}", case.name);
        }
    }
    let unanswered = names_without_answers(problem);
    ensure!(
        unanswered.is_empty() || !needs_answers(problem),
        "there is no answer for {}; record one with `judge accept`",
        text::some_of(&unanswered)
    );
    Ok(())
}

fn obstacle_of(case: &Case, version: Version) -> Option<&'static str> {
    let settings = &case.settings;
    if sets_any(settings.limits) {
        return Some("limits of its own; give all cases the same");
    }
    if !settings.other_answers.is_empty() {
        return Some("several answers; write a checker");
    }
    let gives_more = !settings.solution_args.is_empty() || settings.files.is_some();
    if gives_more && version.has_legacy_grading() {
        return Some("arguments or files for the solution; use --format 2025-09");
    }
    None
}

pub fn sets_any(limits: LimitOverrides) -> bool {
    limits.time.is_some() || limits.memory_bytes.is_some() || limits.output_bytes.is_some()
}

fn names_without_answers(problem: &Problem) -> Vec<&String> {
    problem.cases.iter().filter(|case| case.answer.is_none()).map(|case| &case.name).collect()
}

fn needs_answers(problem: &Problem) -> bool {
    let checker = problem.judging.checker();
    let reads_answers = checker.programs().iter().any(|it| it.protocol != Protocol::Cph);
    checker.is_builtin() || (reads_answers && !problem.answer_optional)
}
