//! Whether a solution's scores are better or worse than in an earlier run.
//!
//! Each case gives the change of its score as a share of the larger of the two, which is also the
//! change of its relative score in a contest between the two versions. That share lies between -1
//! and 1, so no one case can decide, and it only changes its sign when the versions swap places.
//!
//! The cases are taken for a sample of all possible inputs, and Student's t gives an interval for the
//! mean of the shares. That allows both for a solution's randomness and for its luck on an input.

use serde::{Deserialize, Serialize};

use crate::model::Objective;

/// With fewer cases than this, an interval rests on too little to decide.
const CASES_FOR_A_FINDING: usize = 5;
/// If this many cases move and all go the same way, the chance that it is luck is under 1%.
const MOVES_THAT_ARE_NO_LUCK: usize = 7;
/// Scores that differ by less than this share are the same, apart from rounding.
const ROUNDING: f64 = 1e-12;
/// A rise from nothing is an infinite change, which JSON cannot hold, so a rise is cut to this.
pub const GREATEST_RISE: f64 = 1000.0;

/// One case's score before and after. Where a case was run several times, these are means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScorePair {
    pub before: f64,
    pub after: f64,
}

/// How one solution's scores have changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreChange {
    pub problem: String,
    pub solution: String,
    pub objective: Objective,
    pub finding: ScoreFinding,
    pub basis: ScoreBasis,
    /// The total of the cases that were compared.
    pub total: ScorePair,
    #[serde(flatten)]
    pub statistics: ScoreStatistics,
    /// The subtasks whose scores have changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupChange {
    pub name: String,
    #[serde(flatten)]
    pub score: ScorePair,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreFinding {
    Worse,
    Better,
    /// Scores differ, but by no more than luck could explain.
    Unclear,
    /// No score differs.
    Same,
}

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreBasis {
    /// The interval, or the number of cases that have gone one way.
    Cases,
    /// More runs of the few cases that have moved.
    Repeats,
    /// The total, of scores that do not vary.
    Total,
}

/// What the cases' scores say together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScoreStatistics {
    /// The mean relative change of the scores. It is -0.01 if they have fallen by 1%.
    pub change: f64,
    /// The 95% confidence interval of that change. One case alone gives none.
    pub interval: Option<[f64; 2]>,
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
}

/// The mean of some numbers, and how uncertain it is.
#[derive(Clone, Copy)]
pub struct Mean {
    pub value: f64,
    /// This is 0 for a single number.
    pub standard_error: f64,
}

impl Mean {
    /// There must be at least one number.
    pub fn of(numbers: &[f64]) -> Self {
        let count = numbers.len() as f64;
        let value = numbers.iter().sum::<f64>() / count;
        let squares: f64 = numbers.iter().map(|number| (number - value).powi(2)).sum();
        Self { value, standard_error: (squares / (count - 1.0).max(1.0) / count).sqrt() }
    }
}

impl ScorePair {
    /// The change as a share of the larger score, from -1 to 1.
    fn share(self) -> f64 {
        let larger = self.before.abs().max(self.after.abs());
        let difference = self.after - self.before;
        if difference.abs() <= ROUNDING * larger {
            return 0.0;
        }
        (difference / larger).clamp(-1.0, 1.0)
    }

    /// The same share, with the sign that makes it positive if the score has got better.
    pub fn gain(self, objective: Objective) -> f64 {
        if objective == Objective::Max { self.share() } else { -self.share() }
    }

    pub fn has_moved(self) -> bool {
        self.share() != 0.0
    }

    /// The change as a share of the earlier score.
    pub fn change(self) -> f64 {
        relative_change(self.share())
    }
}

/// Turns a share of the larger score into a share of the earlier one. For a fall, they are the same.
fn relative_change(share: f64) -> f64 {
    let share = share.clamp(-1.0, 1.0);
    if share <= 0.0 { share } else { (share / (1.0 - share)).min(GREATEST_RISE) }
}

impl ScoreStatistics {
    /// There must be at least one pair.
    pub fn of(pairs: &[ScorePair], objective: Objective) -> Self {
        let mean = Mean::of(&Vec::from_iter(pairs.iter().map(|pair| pair.share())));
        let mut interval = None;
        if pairs.len() > 1 {
            let margin = student_t(pairs.len() - 1) * mean.standard_error;
            interval = Some([mean.value - margin, mean.value + margin].map(relative_change));
        }
        let wins = pairs.iter().filter(|pair| pair.gain(objective) > 0.0).count();
        let losses = pairs.iter().filter(|pair| pair.gain(objective) < 0.0).count();
        let ties = pairs.len() - wins - losses;
        Self { change: relative_change(mean.value), interval, wins, losses, ties }
    }

    /// The way in which all the cases have gone that have moved, if they agree.
    pub fn unanimous_direction(&self) -> Option<ScoreFinding> {
        match (self.wins, self.losses) {
            (0, 1..) => Some(ScoreFinding::Worse),
            (1.., 0) => Some(ScoreFinding::Better),
            _ => None,
        }
    }

    pub fn finding(&self, objective: Objective) -> ScoreFinding {
        let moves = self.wins + self.losses;
        if moves == 0 {
            return ScoreFinding::Same;
        }
        if moves >= MOVES_THAT_ARE_NO_LUCK
            && let Some(direction) = self.unanimous_direction()
        {
            return direction;
        }
        match self.interval {
            Some([low, high]) if moves + self.ties >= CASES_FOR_A_FINDING && low * high > 0.0 => {
                if objective.is_better(self.change, 0.0) {
                    ScoreFinding::Better
                } else {
                    ScoreFinding::Worse
                }
            }
            _ => ScoreFinding::Unclear,
        }
    }
}

/// How many standard errors lie between a mean and each end of its 95% interval.
fn student_t(degrees_of_freedom: usize) -> f64 {
    const FIRST_FEW: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    const NORMAL: f64 = 1.959_964;
    if let Some(&known) = FIRST_FEW.get(degrees_of_freedom - 1) {
        return known;
    }
    // Fisher's series: Abramowitz and Stegun, 26.7.5.
    let (x, freedom) = (NORMAL, degrees_of_freedom as f64);
    let first = (x.powi(3) + x) / 4.0;
    let second = (5.0 * x.powi(5) + 16.0 * x.powi(3) + 3.0 * x) / 96.0;
    let third = (3.0 * x.powi(7) + 19.0 * x.powi(5) + 17.0 * x.powi(3) - 15.0 * x) / 384.0;
    x + first / freedom + second / freedom.powi(2) + third / freedom.powi(3)
}

#[cfg(test)]
mod tests {
    use super::Objective::{Max, Min};
    use super::ScoreFinding::{Better, Same, Unclear, Worse};
    use super::*;

    fn from_100(scores: &[f64]) -> Vec<ScorePair> {
        scores.iter().map(|&after| ScorePair { before: 100.0, after }).collect()
    }

    #[test]
    fn the_quantiles_are_those_of_the_printed_tables() {
        for (freedom, quantile) in [(2, 4.303), (5, 2.571), (10, 2.228), (30, 2.042), (99, 1.984)] {
            assert!((student_t(freedom) - quantile).abs() < 0.004, "{freedom}");
        }
    }

    #[test]
    fn a_change_that_all_cases_share_is_the_mean_change() {
        for (after, change) in [(20.0, -0.8), (0.0, -1.0), (300.0, 2.0), (100.0, 0.0)] {
            let statistics = ScoreStatistics::of(&from_100(&[after; 3]), Max);
            assert!((statistics.change - change).abs() < 1e-9, "{after}");
        }
        assert_eq!(ScorePair { before: 0.0, after: 1.0 }.change(), GREATEST_RISE);
    }

    #[test]
    fn the_interval_is_students() {
        // The mean fall is 3%, its standard error is √(2.5 / 5)%, and t is 2.776.
        let statistics = ScoreStatistics::of(&from_100(&[99.0, 98.0, 97.0, 96.0, 95.0]), Max);
        let [low, high] = statistics.interval.unwrap();
        assert!((low + 0.04963).abs() < 1e-5 && (high + 0.01037).abs() < 1e-5, "{low} {high}");
    }

    #[test]
    fn a_finding_needs_an_interval_beside_zero_or_many_moves_one_way() {
        let one_way = [99.9, 99.9, 99.9, 99.9, 99.9, 99.9, 10.0, 100.0];
        let table: [(&[f64], Objective, ScoreFinding); 6] = [
            (&[90.0, 91.0, 89.0, 92.0, 101.0], Max, Worse),
            (&[90.0, 91.0, 89.0, 92.0, 101.0], Min, Better),
            (&[90.0, 111.0, 89.0, 102.0, 101.0], Max, Unclear),
            (&[90.0, 90.0], Max, Unclear),
            (&one_way, Max, Worse),
            (&[100.0; 9], Min, Same),
        ];
        for (scores, objective, finding) in table {
            let statistics = ScoreStatistics::of(&from_100(scores), objective);
            assert_eq!(statistics.finding(objective), finding, "{scores:?}");
        }
    }
}
