//! Everything that one run found.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::case_result::{CaseKey, CaseResult};
use super::comparison::{CaseChange, RunComparison};
use super::past_run::PastRun;
use super::score_change::ScoreChange;
use super::summary::Summary;
use crate::model::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The version of the JSON format.
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default)]
    pub solutions: Vec<Summary>,
    pub results: Vec<CaseResult>,
    /// Cases that ran cleanly but have no answer. They are kept apart, so that no reader of
    /// `results` takes them for passed or failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<RunComparison>,
    /// The latest recorded runs on its optimisation problems, from the oldest to its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<PastRun>,
    /// Why some of what was asked for could not be judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// What was passed over or not used in finding the cases. These do not change the outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whether only the cases that failed last time were asked for, and there were none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nothing_to_rerun: bool,
}

/// The computer that a run was made on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub host: String,
    pub processor: String,
    pub cores: usize,
}

/// Marks a report as one part of a run that was split among machines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    /// The first shard has the index 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the whole run's cases and rules, which is the same in all its shards.
    pub plan: String,
}

/// One solution's summary, with its results in the order of their cases.
pub struct SolutionResults<'a> {
    pub summary: &'a Summary,
    pub results: Vec<&'a CaseResult>,
}

impl SolutionResults<'_> {
    /// Splits a report's solutions into stretches that each belong to one problem.
    pub fn by_problem(solutions: &[Self]) -> impl Iterator<Item = &[Self]> {
        solutions.chunk_by(|first, next| first.summary.problem == next.summary.problem)
    }

    /// How many of its cases got `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.results.iter().filter(|result| result.verdict == verdict).count()
    }

    /// The mean of its cases' relative scores, if they have any.
    pub fn mean_relative_score(&self) -> Option<f64> {
        let standings = self.results.iter().filter_map(|result| result.standing.as_ref());
        let relatives: Vec<f64> = standings.map(|standing| standing.relative).collect();
        if relatives.is_empty() {
            return None;
        }
        Some(relatives.iter().sum::<f64>() / relatives.len() as f64)
    }

    /// The verdict of its cases together, without regard to any groups.
    pub fn overall_verdict(&self) -> Option<Verdict> {
        Verdict::overall(self.results.iter().map(|result| result.verdict))
    }
}

impl Report {
    pub const FORMAT: u32 = 1;

    pub fn new(solutions: Vec<Summary>, all_results: Vec<CaseResult>) -> Self {
        let (unchecked, results) =
            all_results.into_iter().partition(|result| result.verdict == Verdict::Unchecked);
        Self {
            format: Self::FORMAT,
            machine: None,
            shard: None,
            solutions,
            results,
            unchecked,
            comparison: None,
            history: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            nothing_to_rerun: false,
        }
    }

    /// The report of a run that ended with `error` before it had anything else to report.
    pub fn of_failure(error: String) -> Self {
        Self { errors: vec![error], ..Self::new(Vec::new(), Vec::new()) }
    }

    /// Every result, checked or not.
    pub fn all_results(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().chain(&self.unchecked)
    }

    pub fn by_solution(&self) -> Vec<SolutionResults<'_>> {
        let mut by_name: HashMap<_, Vec<&CaseResult>> = HashMap::new();
        for result in self.all_results() {
            by_name.entry((&result.problem, &result.solution)).or_default().push(result);
        }
        let mut solutions = Vec::new();
        for summary in &self.solutions {
            let name = (&summary.problem, &summary.solution);
            let mut results = by_name.get(&name).cloned().unwrap_or_default();
            results.sort_by_key(|result| result.position);
            solutions.push(SolutionResults { summary, results });
        }
        solutions
    }

    /// Each case that was compared with an earlier run.
    pub fn changes(&self) -> impl Iterator<Item = &CaseChange> {
        self.comparison.iter().flat_map(|comparison| &comparison.cases)
    }

    /// How each solution's scores have changed since an earlier run.
    pub fn score_changes(&self) -> impl Iterator<Item = &ScoreChange> {
        self.comparison.iter().flat_map(|comparison| &comparison.scores)
    }

    pub fn changes_by_key(&self) -> HashMap<CaseKey<'_>, &CaseChange> {
        self.changes().map(|change| (change.key(), change)).collect()
    }

    /// A report that another tool wrote may have results alone. This gives each of their solutions
    /// a summary, in which it is expected to be accepted.
    pub fn add_missing_summaries(&mut self) {
        let mut known: HashSet<_> =
            self.solutions.iter().map(|summary| (&summary.problem, &summary.solution)).collect();
        let mut missing = Vec::new();
        for CaseResult { problem, solution, .. } in &self.results {
            if known.insert((problem, solution)) {
                missing.push(Summary {
                    problem: problem.clone(),
                    solution: solution.clone(),
                    ..Summary::default()
                });
            }
        }
        let first_added = self.solutions.len();
        self.solutions.extend(missing);
        let verdicts: Vec<_> =
            self.by_solution().iter().map(SolutionResults::overall_verdict).collect();
        for (summary, verdict) in self.solutions.iter_mut().zip(verdicts).skip(first_added) {
            summary.verdict = verdict;
            summary.as_expected = verdict == Some(Verdict::Accepted);
        }
    }
}
