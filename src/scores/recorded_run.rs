//! The record of one solution's run. Users have stored these, so no field may go or change its meaning.

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use super::best_scores::BestScores;
use super::best_tracker::KnownCase;
use crate::model::{Objective, Score, Verdict};
use crate::results::{CaseResult, Machine, PastRun};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedRun {
    pub format: u32,
    /// The name of its file gives this.
    #[serde(skip)]
    pub number: u64,
    pub time: DateTime<FixedOffset>,
    pub problem: String,
    pub solution: String,
    pub note: String,
    /// The options that it was built with, as they would be typed.
    pub options: String,
    pub objective: Objective,
    /// The name of the folder that has its problem's best scores.
    pub board: String,
    pub machine: Machine,
    /// See [`Summary::scorer`](crate::results::Summary::scorer).
    #[serde(default)]
    pub scorer: String,
    /// The solution's own file comes first.
    pub sources: Vec<RecordedSource>,
    pub score: f64,
    pub cases: Vec<RecordedCase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedSource {
    /// Its path from the project's folder.
    pub name: String,
    /// The name of its copy among the history's sources.
    pub copy: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedCase {
    pub case: String,
    /// The digest of its input.
    pub input: String,
    /// A digest of what gave its score, as in the journal of best scores.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rules: String,
    pub verdict: Verdict,
    /// Only an accepted case has one.
    pub score: Option<f64>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

impl RecordedRun {
    pub const FORMAT: u32 = 1;

    /// Its line in a list, with its scores measured against these `bests`.
    pub fn line(&self, bests: &BestScores) -> PastRun {
        let mut relative_sum = 0.0;
        for RecordedCase { input, rules, score, .. } in &self.cases {
            if let Some(score) = *score {
                let best =
                    bests.of_input(input).best_on_scale_of(rules).and_then(|entry| entry.score);
                relative_sum += self.objective.relative(score, best.unwrap_or(score));
            }
        }
        PastRun {
            run: self.number,
            time: self.time,
            problem: self.problem.clone(),
            solution: self.solution.clone(),
            note: self.note.clone(),
            options: self.options.clone(),
            cases: self.cases.len(),
            passed: self.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count(),
            score: self.score,
            relative: relative_sum / self.cases.len().max(1) as f64,
        }
    }
}

impl RecordedCase {
    pub fn new(result: &CaseResult, known: &KnownCase) -> Self {
        Self {
            case: result.case.clone(),
            input: known.input.digest.clone(),
            rules: known.rules.clone(),
            verdict: result.verdict,
            score: result.accepted_score(),
            cpu_ms: result.cpu_ms,
            wall_ms: result.wall_ms,
            memory_kib: result.memory_kib,
        }
    }

    /// The result that a report would have for this, under these names.
    pub fn as_result(&self, problem: &str, solution: &str, case: &str) -> CaseResult {
        CaseResult {
            problem: problem.to_owned(),
            solution: solution.to_owned(),
            case: case.to_owned(),
            verdict: self.verdict,
            cpu_ms: self.cpu_ms,
            wall_ms: self.wall_ms,
            memory_kib: self.memory_kib,
            message: String::new(),
            time_limit_ms: 0.0,
            memory_limit_kib: 0,
            score: self.score.map(Score::Points),
            standing: None,
            position: 0,
            case_digest: None,
            details: None,
        }
    }
}
