//! Makes a report of recorded runs, so that they can serve as a baseline.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::folder::Board;
use super::history::{History, RunName};
use super::input::InputFacts;
use super::recorded_run::{RecordedCase, RecordedRun};
use crate::config::Config;
use crate::model::Submission;
use crate::results::{CaseResult, NamedReport, Report};

/// The recorded run called `name`, as an earlier version of each of the `submissions` that it suits.
/// For each submission, the last run is its own latest one.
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
    let mut report =
        Report::new(Vec::new(), pairs.iter().flat_map(|(it, run)| results_of(run, it)).collect());
    report.machine = Some(first.machine.clone());
    report.add_missing_summaries();
    let is_one_run = pairs.iter().all(|(_, run)| run.number == first.number);
    let name =
        if is_one_run { format!("run {}", first.number) } else { "the last runs".to_owned() };
    ensure!(
        !report.results.is_empty(),
        "{name} has none of these inputs; `judge history` lists the runs"
    );
    Ok(NamedReport { name, report })
}

/// Each submission with its latest run. One that is alone may have had another name in that run.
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
        let latest = history.latest_first().find(|run| {
            run.board == board.name
                && (submissions.len() == 1 || run.solution == submission.solution.name)
        });
        pairs.extend(latest.map(|run| (submission, run)));
    }
    pairs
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
fn results_of(run: &RecordedRun, submission: &Submission) -> Vec<CaseResult> {
    let mut by_input: HashMap<&str, Vec<&RecordedCase>> = HashMap::new();
    for recorded in &run.cases {
        by_input.entry(&recorded.input).or_default().push(recorded);
    }
    let mut results = Vec::new();
    for &index in &submission.cases {
        let case = submission.case(index);
        if let Ok(input) = InputFacts::of_file(&case.input)
            && let Some(alike) = by_input.get(input.digest.as_str())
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
