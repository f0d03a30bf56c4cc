//! One case whose scores are compared, with every score that each version has had on it.

use std::collections::HashMap;

use crate::model::{Member, Score, Scoring, Verdict};
use crate::results::{CaseResult, Mean, Measurement, ScorePair};

pub struct ScoredCase<'a> {
    /// What the new version got in the run that is being compared.
    pub result: &'a CaseResult,
    /// What the old version got when it was first run.
    pub first_before: Measurement,
    pub scale: Scale,
    /// Neither of these is empty.
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

/// How a run on a case becomes a number.
#[derive(Clone, Copy)]
pub enum Scale {
    /// It is the score of an accepted output. A failure has none, and is a change of its own kind.
    Ranked,
    /// It is the part of the case's `worth` that the run has earned.
    Partial { worth: f64 },
}

impl Scale {
    /// For each case of a subtask that is worth something by itself, its scale by its index.
    pub fn of_subtask_cases(scoring: &Scoring) -> HashMap<usize, Self> {
        let mut scales = HashMap::new();
        let groups = scoring.root.iter().flat_map(|root| root.with_descendants());
        for member in groups.flat_map(|group| &group.members) {
            if let Member::Case { index, if_accepted, .. } = *member
                && if_accepted > 0.0
            {
                scales.insert(index, Self::Partial { worth: if_accepted });
            }
        }
        scales
    }

    pub fn number(self, run: Measurement) -> Option<f64> {
        if matches!(run.verdict, Verdict::CompileError | Verdict::JudgeError | Verdict::Unchecked) {
            return None;
        }
        let is_accepted = run.verdict == Verdict::Accepted;
        match (self, run.score) {
            (Self::Ranked, Some(score)) if is_accepted => Some(score.number()),
            (Self::Ranked, _) => None,
            (Self::Partial { .. }, Some(Score::Points(points))) => Some(points),
            (Self::Partial { worth }, Some(Score::Share(share))) => Some(share * worth),
            (Self::Partial { worth }, None) => Some(if is_accepted { worth } else { 0.0 }),
        }
    }
}

impl<'a> ScoredCase<'a> {
    /// There is none unless both versions have a number on the `scale`.
    pub fn new(result: &'a CaseResult, first_before: Measurement, scale: Scale) -> Option<Self> {
        let before = vec![scale.number(first_before)?];
        let after = vec![scale.number(result.measurement())?];
        Some(Self { result, first_before, scale, before, after })
    }

    /// The mean score of each version.
    pub fn pair(&self) -> ScorePair {
        ScorePair { before: Mean::of(&self.before).value, after: Mean::of(&self.after).value }
    }

    /// Whether a version has ever had two different scores on it.
    pub fn has_varied(&self) -> bool {
        [&self.before, &self.after].iter().any(|scores| scores.iter().any(|it| *it != scores[0]))
    }

    /// Whether either version's first run has earned a part of its worth, and not all or nothing.
    pub fn has_partial_score(&self) -> bool {
        let scores = [self.first_before.score, self.result.score];
        scores.iter().flatten().any(|score| score.number() > 0.0)
    }

    /// Whether one version passes it and the other earns nothing, which needs no repeats to be believed.
    pub fn has_flipped(&self) -> bool {
        self.first_before.verdict != self.result.verdict && !self.has_partial_score()
    }
}
