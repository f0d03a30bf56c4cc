//! How the results of cases add up: one tree that serves every format's groups and subtasks.

use serde::Serialize;

use super::Source;

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub verdicts: Verdicts,
    pub scores: Scores,
    /// Set when the members after the first rejected one do not count.
    pub stops_at_rejection: bool,
    pub accepts_if_any_accepted: bool,
    /// Set when the member group `sample` does not count.
    pub ignores_sample: bool,
    /// Earlier groups that must be accepted in full, or else this one scores nothing.
    pub requires: Vec<String>,
    /// The best score, where there is one.
    pub best_score: Option<f64>,
    /// The scores that are possible at all.
    pub range: Option<(f64, f64)>,
    /// A program that adds up the members, in place of `verdicts` and `scores`.
    pub grader: Option<Box<Source>>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// A case by its index in the problem, and its score when the checker gives none.
    Case {
        index: usize,
        if_accepted: f64,
        if_rejected: f64,
    },
    Group(Box<Group>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verdicts {
    #[default]
    FirstFailure,
    Worst,
    AlwaysAccepted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scores {
    #[default]
    Sum,
    Average,
    Least,
    Greatest,
    /// The best score if every member is accepted, and otherwise none.
    AllOrNothing,
}

/// What a checker may say about a case's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreRule {
    /// Any score that it gives is taken as it is.
    #[default]
    Free,
    /// Any score that it gives is ignored.
    Ignored,
    Forbidden,
    Required,
    /// Any score that it gives is a share, from 0 to 1, of what the case is worth.
    Share,
    /// It may give a score up to this, or a share of this.
    UpTo(f64),
}

impl Group {
    /// A subtask worth `points`: split evenly among its cases for [`Scores::Sum`], and otherwise
    /// the worth of each.
    pub fn subtask(name: String, cases: &[usize], points: f64, scores: Scores) -> Self {
        let if_accepted = if scores == Scores::Sum { points / cases.len() as f64 } else { points };
        let members =
            cases.iter().map(|&index| Member::Case { index, if_accepted, if_rejected: 0.0 });
        Self {
            name,
            members: members.collect(),
            scores,
            best_score: Some(points),
            ..Self::default()
        }
    }

    /// A group whose score is the sum of its members'.
    pub fn total(name: String, members: Vec<Member>) -> Self {
        let best_score = members.iter().map(Member::best_score).sum();
        Self { name, members, best_score, ..Self::default() }
    }

    /// Calls `visit` with each case below it, in order.
    pub fn for_each_case(&self, visit: &mut impl FnMut(usize)) {
        for member in &self.members {
            match member {
                Member::Case { index, .. } => visit(*index),
                Member::Group(group) => group.for_each_case(visit),
            }
        }
    }

    /// For each of `count` cases, the index at which the cases end that no longer count once it
    /// has failed. Groups that stop at a rejection hold their cases in order.
    pub fn moot_until(&self, count: usize) -> Vec<usize> {
        let mut ends = vec![0; count];
        self.mark_moot(0, &mut ends);
        ends
    }

    /// `outer_end` is where a rejection of this whole group takes effect until.
    fn mark_moot(&self, outer_end: usize, ends: &mut [usize]) {
        let mut own_end = 0;
        self.for_each_case(&mut |index| own_end = index + 1);
        let passes_on = self.verdicts != Verdicts::AlwaysAccepted
            && !self.accepts_if_any_accepted
            && self.grader.is_none();
        let end = match (self.stops_at_rejection, passes_on) {
            (false, _) => 0,
            (true, false) => own_end,
            (true, true) => own_end.max(outer_end),
        };
        for member in &self.members {
            match member {
                Member::Case { index, .. } => ends[*index] = end,
                Member::Group(group) if self.ignores_sample && group.name == "sample" => {
                    group.mark_moot(0, ends)
                }
                Member::Group(group) => group.mark_moot(end, ends),
            }
        }
    }

    /// It and all the groups below it, each before its members.
    pub fn with_descendants(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.with_descendants(),
            Member::Case { .. } => Vec::new(),
        });
        std::iter::once(self).chain(below).collect()
    }
}

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}

impl Member {
    pub fn best_score(&self) -> Option<f64> {
        match self {
            Self::Case { if_accepted, .. } => Some(*if_accepted),
            Self::Group(group) => group.best_score,
        }
    }
}
