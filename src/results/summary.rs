//! How one solution did on all its cases together.

use serde::{Deserialize, Serialize};

use crate::model::{Objective, Submission, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub problem: String,
    pub solution: String,
    /// There is no verdict if the solution was skipped.
    pub verdict: Option<Verdict>,
    pub as_expected: bool,
    /// Whether the solution is not meant to be accepted on every case.
    #[serde(skip_serializing_if = "is_default")]
    pub may_fail: bool,
    /// How it missed what was expected, beyond what its cases show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// A line for each of the compiler's warnings about the user's own files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<String>,
    /// If there are any, this is the path of a file with all that the compiler said.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub compiler_output: String,
    /// What its time limits were multiplied by, unless that is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_factor: Option<f64>,
    /// Why it was skipped, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// How many cases `--changed` left out.
    #[serde(skip_serializing_if = "is_default")]
    pub unchanged: usize,
    /// How many cases were left out after a failure.
    #[serde(skip_serializing_if = "is_default")]
    pub not_run: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_score: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// It has one if it is ranked by its scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// If it is ranked, this is a digest of the files of the programs that have scored it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scorer: String,
    /// The mean of its cases' relative scores, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
    /// On how many cases it has beaten the best score of earlier runs.
    #[serde(skip_serializing_if = "is_default")]
    pub new_bests: usize,
    /// Its number in the history, if it was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u64>,
    /// Its place in the whole run, from 0.
    pub position: usize,
    /// In a shard, this is a digest of the solution's source files.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sources: String,
}

/// How a solution did on one of a problem's subtasks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub best_score: Option<f64>,
}

impl Summary {
    /// A summary that so far says only whose it is.
    pub fn of(submission: &Submission) -> Self {
        Self {
            problem: submission.problem.id.clone(),
            solution: submission.solution.name.clone(),
            position: submission.position,
            ..Self::default()
        }
    }

    /// Whether the solution failed, and was meant to.
    pub fn failed_as_expected(&self) -> bool {
        self.as_expected && self.verdict.is_some_and(Verdict::is_failure)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
