//! Makes a report of recorded runs, so that they can serve as a baseline.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};

use super::folder::Board;
use super::history::{History, RunName};
use super::input::InputFacts;
use super::recorded_run::{RecordedCase, RecordedRun};
use crate::config::Config;
use crate::model::Submission;
use crate::results::{CaseResult, NamedReport, Report, Summary};

/// The last run is looked for among this many.
const RUNS_SEARCHED: usize = 100;

/// The recorded run called `name`, as an earlier version of each of the `submissions` that it suits.
/// For `last`, each submission gets a run of its own.
pub fn baseline_from_history(
    name: RunName,
    submissions: &[Submission],
    config: &Config,
) -> Result<NamedReport> {
    let pairs = match name {
        RunName::Last => latest_of_each(submissions, config),
        RunName::Number(_) => one_for_all(name, submissions, config)?,
    };
    let (_, first) = pairs
        .first()
        .context("no earlier run of this problem is in the history; run once without --baseline")?;
    let mut report = Report::new(Vec::new(), Vec::new());
    for (submission, run) in &pairs {
        report.solutions.push(Summary { scorer: run.scorer.clone(), ..Summary::of(submission) });
        report.results.extend(results_of(run, submission, &digests_of_inputs(submission)));
    }
    report.machine = Some(first.machine.clone());
    let is_one_run = pairs.iter().all(|(_, run)| run.number == first.number);
    let name =
        if is_one_run { format!("run {}", first.number) } else { "the last runs".to_owned() };
    ensure!(
        !report.results.is_empty(),
        "{name} has none of these inputs; `judge history` lists the runs"
    );
    Ok(NamedReport { name, report })
}

/// Each submission, with the latest of the runs that suit it best.
fn latest_of_each<'s, 'a>(
    submissions: &'s [Submission<'a>],
    config: &Config,
) -> Vec<(&'s Submission<'a>, RecordedRun)> {
    let mut pairs = Vec::new();
    for submission in submissions {
        let board = Board::of(submission.problem, config);
        if !board.path().is_dir() {
            continue;
        }
        let history = History { folder: board.folder };
        let inputs = digests_of_inputs(submission);
        let mut best: Option<(Suitability, RecordedRun)> = None;
        for run in history.latest_first().filter(|run| run.board == board.name).take(RUNS_SEARCHED)
        {
            let suitability = Suitability {
                covers_inputs: covers(&run, &inputs),
                has_same_problem: run.problem == submission.problem.id,
                has_same_solution: submissions.len() == 1
                    || run.solution == submission.solution.name,
            };
            if best.as_ref().is_none_or(|(known, _)| suitability > *known) {
                best = Some((suitability, run));
            }
            if suitability.covers_inputs
                && suitability.has_same_problem
                && suitability.has_same_solution
            {
                break;
            }
        }
        pairs.extend(best.map(|(_, run)| (submission, run)));
    }
    pairs
}

/// How well a run suits a submission as its last one. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Suitability {
    covers_inputs: bool,
    has_same_problem: bool,
    /// A solution that is run alone may have been renamed, so any name will do for it.
    has_same_solution: bool,
}

/// Whether `run` has a score for at least half of these `inputs`, unlike a trial of one case or a crash.
fn covers(run: &RecordedRun, inputs: &[Option<String>]) -> bool {
    let scored: HashSet<&String> =
        run.cases.iter().filter(|it| it.score.is_some()).map(|it| &it.input).collect();
    2 * inputs.iter().flatten().filter(|input| scored.contains(input)).count() >= inputs.len()
}

/// For each case of `submission`, the digest of its input if that can be read.
fn digests_of_inputs(submission: &Submission) -> Vec<Option<String>> {
    let inputs =
        submission.cases.iter().map(|&index| InputFacts::of_file(&submission.case(index).input));
    inputs.map(|input| Some(input.ok()?.digest)).collect()
}

/// One run with each submission of its problem, or with all if they have a single problem.
fn one_for_all<'s, 'a>(
    name: RunName,
    submissions: &'s [Submission<'a>],
    config: &Config,
) -> Result<Vec<(&'s Submission<'a>, RecordedRun)>> {
    let mut boards = Submission::by_problem(submissions).map(|it| Board::of(it[0].problem, config));
    let history = match boards.find(|board| board.path().is_dir()) {
        Some(board) => History { folder: board.folder },
        None => History::around(&config.current_folder)?,
    };
    let run = history.named(name)?;
    let has_one_problem = Submission::by_problem(submissions).count() == 1;
    let suited = submissions.iter().filter(|it| has_one_problem || it.problem.id == run.problem);
    Ok(suited.map(|submission| (submission, run.clone())).collect())
}

/// What `run` got on the cases of `submission`. They are matched by their inputs, whatever their names.
fn results_of(
    run: &RecordedRun,
    submission: &Submission,
    inputs: &[Option<String>],
) -> Vec<CaseResult> {
    let mut by_input: HashMap<&str, Vec<&RecordedCase>> = HashMap::new();
    for recorded in &run.cases {
        by_input.entry(&recorded.input).or_default().push(recorded);
    }
    let mut results = Vec::new();
    for (&index, input) in submission.cases.iter().zip(inputs) {
        let case = submission.case(index);
        if let Some(input) = input
            && let Some(alike) = by_input.get(input.as_str())
        {
            let recorded = alike.iter().find(|it| it.case == case.name).unwrap_or(&alike[0]);
            results.push(recorded.as_result(
                &submission.problem.id,
                &submission.solution.name,
                &case.name,
            ));
        }
    }
    results
}
