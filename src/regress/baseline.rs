//! Compares a run with a saved report.
//!
//! The report has one time for each case, taken on some other day, so the allowance for noise is
//! wide. A case that looks worse is run again, and its best figures count.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::change::{BeforeAndAfter, ComparedSolution};
use super::scores::compare_scores;
use crate::results::{
    CaseChange, CaseKey, CaseResult, ChangeKind, Measurement, NamedReport, Report, RunComparison,
};
use crate::run::{self, Session};
use crate::text::{self, count_of};

/// A time has changed when it has moved by both this ratio and this amount.
const TIME_RATIO: f64 = 1.4;
const TIME_MS: f64 = 15.0;
const MAX_RUNS: usize = 5;

pub fn against_baseline(
    session: &Session,
    solutions: &[ComparedSolution],
    report: &Report,
    baseline: &NamedReport,
    budget: Duration,
) -> Result<RunComparison> {
    let name = &baseline.name;
    // With one solution on each side, their names do not matter: `old.cpp` is set against `new.cpp`.
    let ignores_names = report.solutions.len() == 1 && baseline.report.solutions.len() == 1;
    let mut earlier = HashMap::new();
    for result in baseline.report.all_results() {
        earlier.insert(key_of(result, ignores_names), result);
    }

    let mut comparison = RunComparison { against: name.clone(), ..RunComparison::default() };
    let mut new_cases = 0;
    let mut changed_cases = BTreeSet::new();
    for solution in solutions {
        for result in &solution.results {
            match earlier.get(&key_of(result, ignores_names)) {
                Some(before) if has_other_files(before, result) => {
                    changed_cases.insert(&result.case);
                }
                Some(before) => {
                    comparison.cases.push(compare(
                        session,
                        solution,
                        result,
                        before.measurement(),
                    )?);
                }
                None => new_cases += 1,
            }
        }
    }
    if new_cases > 0 {
        ensure!(
            !comparison.cases.is_empty() || !changed_cases.is_empty(),
            "{name} has none of the cases that were run; is it a report of other solutions?"
        );
        let cases = count_of(new_cases, "case");
        comparison.warnings.push(format!("{name} lacks {cases}, which could not be compared"));
    }
    let deadline = Instant::now() + budget;
    for solution in solutions {
        compare_scores(session, solution, None, deadline, &mut comparison)?;
    }
    comparison.warnings.extend(warning_of_changed_cases(changed_cases, name));
    if ignores_names {
        comparison.warnings.extend(warning_of_problem(report, baseline));
    }
    comparison.warnings.extend(warning_of_lost_cases(solutions, baseline, ignores_names));
    comparison.warnings.extend(warning_of_scorer(report, baseline, ignores_names));
    comparison.warnings.extend(warning_of_machine(baseline));
    Ok(comparison)
}

fn key_of(result: &CaseResult, ignores_names: bool) -> CaseKey<'_> {
    if ignores_names { CaseKey { problem: "", solution: "", ..result.key() } } else { result.key() }
}

/// Whether a case's files are known to have changed. A report need not have digests.
fn has_other_files(before: &CaseResult, after: &CaseResult) -> bool {
    before.case_digest.as_ref().zip(after.case_digest.as_ref()).is_some_and(|(old, new)| old != new)
}

/// Compares one case, and runs it again for as long as it looks worse than `before`.
fn compare(
    session: &Session,
    solution: &ComparedSolution,
    result: &CaseResult,
    before: Measurement,
) -> Result<CaseChange> {
    let built = solution.built;
    let is_timed = !solution.runs_to_a_timer(result, before);
    let mut pair = BeforeAndAfter { before, after: result.measurement() };
    let mut runs = 1;
    while let Some(runnable) = built.runnable()
        && runs < MAX_RUNS
        && looks_worse(pair, is_timed)
    {
        let run = built.case_run(&runnable.program, result.position, session.cancel);
        let again = session.workers.with_one(|it| runnable.judge.judge(it, run))?.measurement();
        runs += 1;
        if again.verdict == pair.after.verdict {
            pair.after.cpu_ms = pair.after.cpu_ms.min(again.cpu_ms);
            pair.after.memory_kib = pair.after.memory_kib.min(again.memory_kib);
        }
    }
    let in_time = if is_timed { change_in_time(pair) } else { None };
    Ok(CaseChange { runs, ..pair.record(result, in_time) })
}

fn looks_worse(pair: BeforeAndAfter, is_timed: bool) -> bool {
    let is_slower = is_timed && change_in_time(pair) == Some(ChangeKind::Slower);
    pair.are_comparable() && (pair.is_hungrier() || is_slower)
}

fn change_in_time(BeforeAndAfter { before, after }: BeforeAndAfter) -> Option<ChangeKind> {
    if is_clearly_more(after.cpu_ms, before.cpu_ms) {
        Some(ChangeKind::Slower)
    } else if is_clearly_more(before.cpu_ms, after.cpu_ms) {
        Some(ChangeKind::Faster)
    } else {
        None
    }
}

fn is_clearly_more(ms: f64, other_ms: f64) -> bool {
    ms > other_ms * TIME_RATIO && ms > other_ms + TIME_MS
}

fn warning_of_changed_cases(cases: BTreeSet<&String>, baseline_name: &str) -> Option<String> {
    if cases.is_empty() {
        return None;
    }
    let names = text::some_of(&Vec::from_iter(cases));
    Some(format!(
        "the files of {names} have changed since {baseline_name}, so they were not compared"
    ))
}

fn warning_of_problem(report: &Report, baseline: &NamedReport) -> Option<String> {
    let earlier = &baseline.report.solutions.first()?.problem;
    if report.solutions.first()?.problem == *earlier {
        return None;
    }
    Some(format!("{} is a report on {earlier}, whose cases may be other ones", baseline.name))
}

/// Names the cases of the baseline that their problems no longer have.
fn warning_of_lost_cases(
    solutions: &[ComparedSolution],
    baseline: &NamedReport,
    ignores_names: bool,
) -> Option<String> {
    let mut cases_by_problem: HashMap<&str, HashSet<&str>> = HashMap::new();
    for solution in solutions {
        let problem = solution.built.submission.problem;
        let id = if ignores_names { "" } else { &problem.id };
        cases_by_problem
            .entry(id)
            .or_insert_with(|| problem.names_of_intended_cases().into_iter().collect());
    }
    let mut lost = BTreeSet::new();
    for result in baseline.report.all_results() {
        let CaseKey { problem, case, .. } = key_of(result, ignores_names);
        if cases_by_problem.get(problem).is_some_and(|cases| !cases.contains(case)) {
            lost.insert(case);
        }
    }
    if lost.is_empty() {
        return None;
    }
    let names = text::some_of(&Vec::from_iter(lost));
    Some(format!("{} has cases that are gone: {names}", baseline.name))
}

fn warning_of_scorer(
    report: &Report,
    baseline: &NamedReport,
    ignores_names: bool,
) -> Option<String> {
    for now in report.solutions.iter().filter(|summary| !summary.scorer.is_empty()) {
        let mut earlier = baseline.report.solutions.iter();
        let before = earlier
            .find(|it| ignores_names || (it.problem == now.problem && it.solution == now.solution));
        if before.is_some_and(|before| !before.scorer.is_empty() && before.scorer != now.scorer) {
            return Some(format!(
                "{} was scored by another scorer, so its scores may not be comparable",
                baseline.name
            ));
        }
    }
    None
}

fn warning_of_machine(NamedReport { name, report }: &NamedReport) -> Option<String> {
    let doubt = "so its times may not be comparable";
    let Some(machine) = &report.machine else {
        return Some(format!("{name} does not say which machine it comes from, {doubt}"));
    };
    if *machine == run::this_machine() {
        return None;
    }
    let cores = count_of(machine.cores, "core");
    let description = format!("{}: {}, {cores}", machine.host, machine.processor);
    Some(format!("{name} comes from another machine ({description}), {doubt}"))
}
