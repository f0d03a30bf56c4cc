//! How the results of cases add up: one tree of groups that serves every format's subtasks.
//!
//! This file describes the tree. `results/grading.rs` does the adding.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::optimisation::Objective;
use super::source::Source;
use super::verdict::Verdict;

/// Scores that differ by less than this are the same, apart from rounding.
const SCORE_TOLERANCE: f64 = 1e-6;

pub fn scores_are_equal(first: f64, second: f64) -> bool {
    (first - second).abs() < SCORE_TOLERANCE
}

/// How a problem adds up its cases.
#[derive(Clone, Debug, Default)]
pub struct Scoring {
    /// The group that holds all others. Without one, the first failure decides.
    pub root: Option<Group>,
    /// Whether the groups give solutions a score as well as a verdict.
    pub has_scores: bool,
    /// A problem that has one is an optimisation problem. Its cases have scores of any size, which
    /// are measured against the best that is known.
    pub objective: Option<Objective>,
    /// Whether these very cases are what counts in an optimisation problem, so that two versions of a
    /// solution are compared by their totals.
    pub is_compared_by_total: bool,
}

impl Scoring {
    /// A total score that is the sum of these members' scores.
    pub fn sum_of(members: Vec<Member>) -> Self {
        Self {
            root: Some(Group::total(String::new(), members)),
            has_scores: true,
            ..Self::default()
        }
    }

    /// The rule for a case that has the rule `own`. With an objective, a small score is no failure.
    pub fn rule_for(&self, own: ScoreRule) -> ScoreRule {
        match own {
            ScoreRule::ShareOrPoints if self.objective.is_some() => ScoreRule::Positive,
            ScoreRule::Share if self.objective.is_some() => ScoreRule::PositiveShareOrPoints,
            _ => own,
        }
    }

    /// The objective by which solutions are ranked, if they are. Where the problem states none, a
    /// checker that `gives_points` without any bound is taken to want many.
    pub fn ranking_objective(&self, gives_points: bool) -> Option<Objective> {
        let is_bounded =
            self.root.as_ref().is_some_and(|root| !self.has_scores || root.best_score.is_some());
        if gives_points && !is_bounded {
            return Some(self.objective.unwrap_or_default());
        }
        self.objective
    }

    /// The problem's own programs for adding up groups.
    pub fn custom_graders(&self) -> impl Iterator<Item = &Source> {
        let groups = self.root.iter().flat_map(Group::with_descendants);
        groups.filter_map(|group| group.custom_grader.as_deref())
    }
}

/// Cases and smaller groups whose results add up to one verdict and one score.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The root's name is empty.
    pub name: String,
    pub members: Vec<Member>,
    pub verdict_aggregation: VerdictAggregation,
    pub score_aggregation: ScoreAggregation,
    /// Whether the members after the first rejected one do not count.
    pub stops_at_rejection: bool,
    pub accepts_if_any_accepted: bool,
    /// The name of a member group that is judged but does not count, such as the samples.
    pub ignored_member: Option<&'static str>,
    /// The names of earlier groups that must be accepted, or else this one scores nothing.
    pub requires: Vec<String>,
    pub best_score: Option<f64>,
    /// If this is set and the checker scores none of its cases, it is what they earn together if all
    /// are accepted.
    pub score_unless_checker_scores: Option<f64>,
    /// The scores that are possible at all.
    pub range: Option<ScoreRange>,
    /// A program that adds up the members, in place of the two aggregations.
    pub custom_grader: Option<Box<Source>>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// A case, by its index in the problem, and its score for when the checker gives none.
    Case {
        index: usize,
        if_accepted: f64,
        if_rejected: f64,
    },
    Group(Box<Group>),
}

/// How the verdicts of a group's members become its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictAggregation {
    #[default]
    FirstFailure,
    Worst,
    AlwaysAccepted,
}

/// How the scores of a group's members become its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreAggregation {
    #[default]
    Sum,
    Average,
    Least,
    Greatest,
    /// The group's best score is multiplied by the share of it that each member gets.
    Product,
    /// The group gets its best score if every member is accepted, and nothing otherwise.
    AllOrNothing,
}

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

/// A score that a checker gives to one output. It is stored in reports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Points(f64),
    /// A share, from 0 to 1, of what the case is worth.
    Share(f64),
}

impl Score {
    /// The points or the share.
    pub fn number(self) -> f64 {
        let (Self::Points(number) | Self::Share(number)) = self;
        number
    }
}

/// What a checker may say about a case's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreRule {
    /// A score from 0 to 1 is a share of what the case is worth, and any other is taken as it is.
    #[default]
    ShareOrPoints,
    /// Any score that it gives is taken as it is.
    Free,
    /// As `Free`, but an output that it rejects must get no score other than 0.
    OnlyIfAccepted,
    /// Any score that it gives is ignored.
    Ignored,
    /// It must not give a score.
    Forbidden,
    /// It must give points to an output that it accepts.
    Required,
    /// Any score that it gives is a share, from 0 to 1, of what the case is worth.
    Share,
    /// It may give points up to this number, or a share of this number.
    UpTo(f64),
    /// Any points that it gives are out of this many, which earn all that the case is worth.
    OutOf(f64),
    /// An output is accepted only with a score above 0.
    Positive,
    /// Any score above 0 accepts. One up to 1 is a share of what the case is worth.
    PositiveShareOrPoints,
}

/// The scores from `least` to `greatest`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoreRange {
    pub least: f64,
    pub greatest: f64,
}

impl ScoreRange {
    /// Whether `score` lies in the range, apart from rounding.
    pub fn contains(self, score: f64) -> bool {
        (self.least - SCORE_TOLERANCE..=self.greatest + SCORE_TOLERANCE).contains(&score)
    }
}

impl fmt::Display for ScoreRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.least == self.greatest {
            write!(formatter, "{}", self.least)
        } else {
            write!(formatter, "{} to {}", self.least, self.greatest)
        }
    }
}

impl Group {
    /// A subtask that is worth `points`. If its scores are summed, the points are split evenly
    /// among its cases. Otherwise each case is worth them all.
    pub fn subtask(
        name: String,
        cases: &[usize],
        points: f64,
        score_aggregation: ScoreAggregation,
    ) -> Self {
        let worth = score_aggregation.worth_of_each(cases.len(), points);
        let members = cases.iter().map(|&index| Member::case(index, worth)).collect();
        Self { name, members, score_aggregation, best_score: Some(points), ..Self::default() }
    }

    /// A group whose score is the sum of its members' scores.
    pub fn total(name: String, members: Vec<Member>) -> Self {
        let best_score = members.iter().map(Member::best_score).sum();
        Self { name, members, best_score, ..Self::default() }
    }

    /// Whether the result of `member`, which is one of its member groups, counts toward its own.
    pub fn counts(&self, member: &Self) -> bool {
        self.ignored_member != Some(member.name.as_str())
    }

    /// Whether some of its own members are cases.
    pub fn has_own_cases(&self) -> bool {
        self.members.iter().any(|member| matches!(member, Member::Case { .. }))
    }

    /// The indices of all the cases below it, in order.
    pub fn cases(&self) -> Vec<usize> {
        let mut cases = Vec::new();
        for member in &self.members {
            match member {
                Member::Case { index, .. } => cases.push(*index),
                Member::Group(group) => cases.extend(group.cases()),
            }
        }
        cases
    }

    /// This group and all the groups below it, each before its members.
    pub fn with_descendants(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                groups.extend(group.with_descendants());
            }
        }
        groups
    }
}

impl ScoreAggregation {
    /// What each of `count` members has to be worth for their group to be worth `points`.
    pub fn worth_of_each(self, count: usize, points: f64) -> f64 {
        if self == Self::Sum { points / count as f64 } else { points }
    }
}

impl Member {
    /// A case that scores `points` if it is accepted, and nothing if it is not.
    pub fn case(index: usize, points: f64) -> Self {
        Self::Case { index, if_accepted: points, if_rejected: 0.0 }
    }

    pub fn best_score(&self) -> Option<f64> {
        match self {
            Self::Case { if_accepted, .. } => Some(*if_accepted),
            Self::Group(group) => group.best_score,
        }
    }
}

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}
