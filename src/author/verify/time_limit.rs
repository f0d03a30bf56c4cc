//! Checks that the time limit lies well between the solutions that should pass and those that should not,
//! and suggests one that does.

use std::time::Duration;

use anyhow::Result;

use super::findings::{Findings, SuggestedTimeLimit};
use crate::model::{Problem, Verdict};
use crate::results::{CaseResult, Report};
use crate::run::{Activity, BuiltSubmission, Session};
use crate::units::{show_ms, show_number, show_time};

/// A lower limit than this is at the mercy of a runtime's start, so it is suggested only for a reason.
const USUAL_LEAST_LIMIT: Duration = Duration::from_secs(1);

pub fn check(
    session: &Session,
    problem: &Problem,
    submissions: &[BuiltSubmission],
    report: &Report,
    findings: &mut Findings,
) -> Result<()> {
    let timing = problem.limits.timing;
    let mut must_be_in_time = Vec::new();
    let mut room = Room::default();
    for solution in report.by_solution() {
        let built = &submissions[solution.summary.position];
        let expectation = &built.submission.solution.expectation;
        let (mut timed_out, mut in_time): (Vec<&CaseResult>, Vec<&CaseResult>) =
            solution.results.iter().partition(|result| result.verdict == Verdict::TimeLimit);
        in_time.retain(|result| expectation.must_be_in_time(&result.case));
        room.has_time_out |= timed_out.iter().any(|it| expectation.must_be_in_time(&it.case));
        room.add_runs_in_time(built, &in_time);
        must_be_in_time.extend(in_time);
        timed_out.retain(|result| expectation.must_be_too_slow(&result.case));
        let near_miss = near_miss(session, built, &timed_out, timing.too_slow_factor)?;
        if !timed_out.is_empty() {
            room.add_slow_solution(built, near_miss, timing.too_slow_factor);
        }
        if let Some(near_miss) = near_miss {
            findings.faults.push(format!(
                "lower the time limit or add a harder case: {} needs only {}, under {} × the limit \
                 of {}",
                solution.summary.solution,
                show_time(near_miss.needed),
                show_number(timing.too_slow_factor, 2),
                show_time(near_miss.limit)
            ));
        }
    }
    findings.faults.extend(lack_of_room(&must_be_in_time, timing.accepted_factor));
    // A solution that is ranked by its scores uses whatever time it is given.
    if problem.scoring.objective.is_none() {
        findings.suggested_limit = room.suggestion(timing.accepted_factor);
    }
    Ok(())
}

/// The room that the solutions leave for a time limit. Its times are without any time factors.
#[derive(Default)]
struct Room {
    /// The slowest run that has to be in time.
    slowest: Option<Duration>,
    /// Whether such a run was stopped, so that its time is unknown.
    has_time_out: bool,
    /// The highest limit that all the solutions which are meant to be too slow are known to miss by far.
    ceiling: Option<Duration>,
}

impl Room {
    fn add_runs_in_time(&mut self, built: &BuiltSubmission, results: &[&CaseResult]) {
        for result in results.iter().filter(|result| result.has_run()) {
            let case = built.submission.case(result.position);
            if built.submission.solution.limits.time.or(case.settings.limits.time).is_none() {
                let time = Duration::from_secs_f64(result.cpu_ms / 1000.0 / built.time_factor());
                self.slowest = self.slowest.max(Some(time));
            }
        }
    }

    fn add_slow_solution(&mut self, built: &BuiltSubmission, near: Option<NearMiss>, factor: f64) {
        let missed = match near {
            Some(near_miss) => near_miss.needed.div_f64(factor * built.time_factor()),
            None => built.problem_limits().time,
        };
        self.ceiling = Some(self.ceiling.map_or(missed, |ceiling| ceiling.min(missed)));
    }

    /// A round limit that is at least `factor` times the slowest run.
    fn suggestion(&self, factor: f64) -> Option<SuggestedTimeLimit> {
        let slowest = self.slowest.filter(|_| !self.has_time_out)?;
        let needed_ms = slowest.mul_f64(factor).as_millis().max(1);
        let step_ms = match needed_ms {
            ..1000 => 100,
            1000..3000 => 500,
            3000.. => 1000,
        };
        let floor = self.ceiling.map_or(USUAL_LEAST_LIMIT, |it| it.min(USUAL_LEAST_LIMIT));
        let limit_ms = needed_ms.next_multiple_of(step_ms).max(floor.as_millis() / 100 * 100);
        Some(SuggestedTimeLimit { limit: Duration::from_millis(limit_ms as u64), slowest })
    }
}

/// The fault, if the limit is less than `factor` times the slowest of `results`.
fn lack_of_room(results: &[&CaseResult], factor: f64) -> Option<String> {
    let too_close = results.iter().filter(|result| result.share_of_time_limit() * factor > 1.0);
    let slowest = too_close.max_by(|first, second| {
        first.share_of_time_limit().total_cmp(&second.share_of_time_limit())
    })?;
    Some(format!(
        "raise the time limit: {} is under {} × the {} that {} needs on {}",
        show_ms(slowest.time_limit_ms),
        show_number(factor, 2),
        show_ms(slowest.cpu_ms),
        slowest.solution,
        slowest.case
    ))
}

/// A run that is too slow, but not by much.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NearMiss {
    needed: Duration,
    limit: Duration,
}

/// The slowest of the runs that `timed_out`, if every one of them ends within `factor` times the
/// limit. They were stopped at the limit, so only running them again shows how slow they are.
fn near_miss(
    session: &Session,
    built: &BuiltSubmission,
    timed_out: &[&CaseResult],
    factor: f64,
) -> Result<Option<NearMiss>> {
    let Some(runnable) = built.runnable() else { return Ok(None) };
    let mut slowest = None;
    for result in timed_out {
        session.begin(Activity::TimingSlowSolution, None);
        let mut run = built.case_run(&runnable.program, result.position, session.cancel);
        let limit = run.limits.time;
        run.limits.time = limit.mul_f64(factor);
        let judgement = session.workers.with_one(|worker| runnable.judge.judge(worker, run))?;
        if judgement.verdict == Verdict::TimeLimit {
            return Ok(None);
        }
        slowest = slowest.max(Some(NearMiss { needed: judgement.usage.cpu, limit }));
    }
    Ok(slowest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggested_limit_is_round_and_below_a_second_only_for_a_slow_solution() {
        let table = [
            (10, None, 1000),
            (10, Some(2000), 1000),
            (10, Some(450), 400),
            (260, Some(450), 600),
            (600, None, 1500),
            (1600, None, 4000),
        ];
        for (slowest_ms, ceiling_ms, expected_ms) in table {
            let room = Room {
                slowest: Some(Duration::from_millis(slowest_ms)),
                has_time_out: false,
                ceiling: ceiling_ms.map(Duration::from_millis),
            };
            assert_eq!(room.suggestion(2.0).unwrap().limit.as_millis(), expected_ms);
        }
    }
}
