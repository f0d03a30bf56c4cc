//! A run set against an earlier one.

use serde::{Deserialize, Serialize};

use super::case_result::{CaseKey, Measurement};
use super::score_change::{ScoreChange, ScorePair};
use crate::model::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunComparison {
    /// The name of the earlier run: a git revision, or a report's file.
    pub against: String,
    /// There is one of these for each case that both runs have, whether it changed or not.
    pub cases: Vec<CaseChange>,
    /// How many of this run's cases have no entry above, since they could not be compared.
    #[serde(skip_serializing_if = "is_zero")]
    pub left_out: usize,
    /// There is one of these for each solution whose scores were compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<ScoreChange>,
    pub warnings: Vec<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// What can be said of a case in which no change was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// A version did not build or could not be judged, so nothing is known.
    NotCompared,
    FailsDifferently,
    /// The case has no answer, so the outputs may well differ.
    SameUsage,
    /// Its score has moved, which is weighed together with the solution's other scores.
    OtherScore,
    Unchanged,
}

/// One case, before and after.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseChange {
    pub problem: String,
    pub solution: String,
    pub case: String,
    pub before: Measurement,
    pub after: Measurement,
    /// The time after, divided by the time before.
    pub ratio: f64,
    /// How often the new version was run.
    pub runs: usize,
    pub changes: Vec<ChangeKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<ScorePair>,
}

/// The ways in which a case can change, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    NewlyFailing,
    Slower,
    /// It uses more memory.
    Hungrier,
    /// The times were too noisy to tell within the budget.
    Unclear,
    NewlyFixed,
    Faster,
}

impl RunComparison {
    pub fn count(&self, likeness: Likeness) -> usize {
        self.cases.iter().filter(|case| case.likeness() == Some(likeness)).count()
    }

    /// The cases behind `change`, each with its scores.
    pub fn scored_cases(&self, change: &ScoreChange) -> Vec<(&CaseChange, ScorePair)> {
        let own = self
            .cases
            .iter()
            .filter(|it| it.problem == change.problem && it.solution == change.solution);
        own.filter_map(|case| Some((case, case.score?))).collect()
    }
}

impl ChangeKind {
    pub fn is_regression(self) -> bool {
        matches!(self, Self::NewlyFailing | Self::Slower | Self::Hungrier)
    }
}

impl CaseChange {
    pub fn key(&self) -> CaseKey<'_> {
        CaseKey { problem: &self.problem, solution: &self.solution, case: &self.case }
    }

    /// How alike the two versions are, if no change was found between them.
    pub fn likeness(&self) -> Option<Likeness> {
        use Verdict::{Accepted, CompileError, JudgeError, Unchecked};
        if !self.changes.is_empty() {
            return None;
        }
        if self.score.is_some_and(ScorePair::has_moved) {
            return Some(Likeness::OtherScore);
        }
        Some(match (self.before.verdict, self.after.verdict) {
            (CompileError | JudgeError, _) | (_, CompileError | JudgeError) => {
                Likeness::NotCompared
            }
            (Accepted | Unchecked, Unchecked) | (Unchecked, Accepted) => Likeness::SameUsage,
            (_, Unchecked) => Likeness::NotCompared,
            (before, after) if before == after => Likeness::Unchanged,
            _ => Likeness::FailsDifferently,
        })
    }

    /// The first way in which the case has got worse, if it has.
    pub fn regression(&self) -> Option<ChangeKind> {
        self.changes.iter().copied().find(|kind| kind.is_regression())
    }
}
