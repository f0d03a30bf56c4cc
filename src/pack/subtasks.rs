//! Flattens a problem's tree of groups into a list of subtasks whose scores are summed.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use crate::model::{
    Group, Member, Problem, ScoreAggregation, ScoreRule, VerdictAggregation, scores_are_equal,
};

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub kind: Kind,
    /// Indices into the problem's cases.
    pub cases: Vec<usize>,
    /// Groups that a solution must pass in order to score here, with all that those require.
    pub required: Vec<Prerequisite>,
}

/// How a subtask's cases earn its points.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    AllOrNothing,
    /// The case with the least share decides.
    Least,
    /// Each case earns an equal part.
    Sum,
}

#[derive(Clone, PartialEq)]
pub struct Prerequisite {
    pub name: String,
    pub cases: Vec<usize>,
}

/// The subtasks below `root`. If the checker `may_score`, a case can earn a part of its worth.
pub fn subtasks_of(problem: &Problem, root: &Group, may_score: bool) -> Result<Vec<Subtask>> {
    let mut flattening =
        Flattening { problem, groups: root.with_descendants(), may_score, subtasks: Vec::new() };
    flattening.add_group(root, Vec::new())?;
    Ok(flattening.subtasks)
}

/// `points` to the six decimals that Kattis's grader prints.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

struct Flattening<'a> {
    problem: &'a Problem,
    groups: Vec<&'a Group>,
    may_score: bool,
    subtasks: Vec<Subtask>,
}

impl Flattening<'_> {
    fn add_group(&mut self, group: &Group, mut required: Vec<Prerequisite>) -> Result<()> {
        ensure!(group.custom_grader.is_none(), refusal(group, "has a custom grader"));
        self.add_prerequisites(group, &mut required);
        if group.score_aggregation == ScoreAggregation::AllOrNothing {
            let points = group.best_score.unwrap_or(0.0);
            self.push(&group.name, points, Kind::AllOrNothing, group.cases(), &required);
            return Ok(());
        }
        let mut cases = Vec::new();
        let mut inner = Vec::new();
        for member in &group.members {
            match member {
                &Member::Case { index, if_accepted, if_rejected } => {
                    ensure!(if_rejected == 0.0, refusal(group, "gives points for a failure"));
                    ensure!(if_accepted >= 0.0, refusal(group, "gives negative points"));
                    cases.push((index, if_accepted));
                }
                Member::Group(member) if group.counts(member) => inner.push(&**member),
                Member::Group(_) => {}
            }
        }
        if inner.is_empty() {
            return self.add_cases(group, &cases, &required);
        }
        if group.score_aggregation != ScoreAggregation::Sum && inner.len() + cases.len() > 1 {
            return self.add_nested(group, &inner, required);
        }
        ensure!(
            cases.is_empty() || !group.stops_at_rejection,
            refusal(group, "stops at the first failure among both cases and groups")
        );
        self.add_sum(&group.name, &cases, &required);
        self.add_summed_groups(group, &inner, required)
    }

    fn add_summed_groups(
        &mut self,
        group: &Group,
        inner: &[&Group],
        mut required: Vec<Prerequisite>,
    ) -> Result<()> {
        for (position, member) in inner.iter().enumerate() {
            self.add_group(member, required.clone())?;
            let may_stop = group.stops_at_rejection
                && position + 1 < inner.len()
                && member.verdict_aggregation != VerdictAggregation::AlwaysAccepted;
            if may_stop {
                ensure!(
                    !member.accepts_if_any_accepted,
                    refusal(group, "stops at a group in which every case fails")
                );
                required.push(Prerequisite { name: member.name.clone(), cases: member.cases() });
            }
        }
        Ok(())
    }

    /// Adds a group that takes the least or the average of the scores of its `inner` groups.
    fn add_nested(
        &mut self,
        group: &Group,
        inner: &[&Group],
        required: Vec<Prerequisite>,
    ) -> Result<()> {
        let first = self.subtasks.len();
        for member in inner {
            self.add_group(member, required.clone())?;
        }
        let parts = self.subtasks.split_off(first);
        let are_alike = parts.len() == inner.len()
            && parts.iter().all(|it| it.points == parts[0].points && it.required == required);
        let is_added = match group.score_aggregation {
            _ if group.has_own_cases() => false,
            ScoreAggregation::Least if are_alike => self.add_least(group, &parts, required),
            ScoreAggregation::Average if group.stops_at_rejection => false,
            ScoreAggregation::Average
                if are_alike && parts.iter().all(|it| it.cases.len() == 1) =>
            {
                self.push(&group.name, parts[0].points, Kind::Sum, group.cases(), &required);
                true
            }
            // The points that a checker gives could not be scaled down with these.
            ScoreAggregation::Average if !self.may_score => {
                for part in parts {
                    let points = part.points / inner.len() as f64;
                    self.push(&part.name, points, part.kind, part.cases, &part.required);
                }
                true
            }
            _ => false,
        };
        ensure!(is_added, refusal(group, "has groups in it, and does not sum their scores"));
        Ok(())
    }

    /// Adds the least of `parts` that are worth the same, and returns whether that is one subtask.
    fn add_least(
        &mut self,
        group: &Group,
        parts: &[Subtask],
        mut required: Vec<Prerequisite>,
    ) -> bool {
        if let [gate, own] = parts
            && gate.kind == Kind::AllOrNothing
            && own.kind != Kind::AllOrNothing
        {
            required.push(Prerequisite { name: gate.name.clone(), cases: gate.cases.clone() });
            self.push(&group.name, own.points, own.kind, own.cases.clone(), &required);
            return true;
        }
        if parts.iter().any(|part| part.kind == Kind::Sum || part.kind != parts[0].kind) {
            return false;
        }
        self.push(&group.name, parts[0].points, parts[0].kind, group.cases(), &required);
        true
    }

    /// Adds a group that has only `cases`, each with its worth.
    fn add_cases(
        &mut self,
        group: &Group,
        cases: &[(usize, f64)],
        required: &[Prerequisite],
    ) -> Result<()> {
        let Some(&(_, first_worth)) = cases.first() else { return Ok(()) };
        let indices: Vec<usize> = cases.iter().map(|&(index, _)| index).collect();
        let total: f64 = cases.iter().map(|(_, worth)| worth).sum();
        let mut points = first_worth;
        if self.may_score && indices.iter().any(|&index| self.takes_any_points(index)) {
            let is_split = group.score_aggregation == ScoreAggregation::Sum && cases.len() > 1;
            match group.best_score {
                Some(best) if !is_split || scores_are_equal(best, total) => points = best,
                _ => bail!(refusal(group, "lets the checker give a case any number of points")),
            }
        } else if let Some(points) = group.score_unless_checker_scores {
            self.push(&group.name, points, Kind::AllOrNothing, indices, required);
            return Ok(());
        }
        let kind = match group.score_aggregation {
            _ if cases.len() == 1 => Kind::Least,
            ScoreAggregation::Least | ScoreAggregation::AllOrNothing => Kind::Least,
            ScoreAggregation::Product if !self.may_score => Kind::AllOrNothing,
            ScoreAggregation::Product => {
                bail!(refusal(group, "multiplies the shares of its cases"))
            }
            _ if total == 0.0 && points == 0.0 => Kind::AllOrNothing,
            ScoreAggregation::Greatest => bail!(refusal(group, "takes the score of its best case")),
            _ if group.stops_at_rejection => {
                bail!(refusal(group, "counts only the cases before the first failure"))
            }
            ScoreAggregation::Average => Kind::Sum,
            ScoreAggregation::Sum => {
                self.add_sum(&group.name, cases, required);
                return Ok(());
            }
        };
        self.push(&group.name, points, kind, indices, required);
        Ok(())
    }

    /// Adds a subtask for each stretch of cases that are worth the same.
    fn add_sum(&mut self, name: &str, cases: &[(usize, f64)], required: &[Prerequisite]) {
        for stretch in cases.chunk_by(|first, second| first.1 == second.1) {
            let points = stretch[0].1 * stretch.len() as f64;
            let indices = stretch.iter().map(|&(index, _)| index).collect();
            self.push(name, points, Kind::Sum, indices, required);
        }
    }

    fn push(
        &mut self,
        name: &str,
        points: f64,
        mut kind: Kind,
        cases: Vec<usize>,
        required: &[Prerequisite],
    ) {
        if points == 0.0 || (kind == Kind::Least && !self.may_score) {
            kind = Kind::AllOrNothing;
        }
        let name = match name {
            "" if points == 0.0 => "unscored",
            "" | "secret" => "all",
            _ => name,
        };
        let (name, required) = (name.to_owned(), required.to_vec());
        self.subtasks.push(Subtask { name, points: rounded(points), kind, cases, required });
    }

    /// Adds the groups that `group` requires, directly or through others.
    fn add_prerequisites(&self, group: &Group, required: &mut Vec<Prerequisite>) {
        let mut seen: HashSet<&str> = HashSet::from([group.name.as_str()]);
        let mut unread: Vec<&String> = group.requires.iter().collect();
        while let Some(name) = unread.pop() {
            if seen.insert(name)
                && let Some(other) = self.groups.iter().find(|other| other.name == *name)
            {
                unread.extend(&other.requires);
            }
        }
        for other in &self.groups {
            if other.name != group.name && seen.contains(other.name.as_str()) {
                let prerequisite = Prerequisite { name: other.name.clone(), cases: other.cases() };
                if !required.contains(&prerequisite) {
                    required.push(prerequisite);
                }
            }
        }
    }

    /// Whether the checker's points for a case count as they are, however many they are.
    fn takes_any_points(&self, case: usize) -> bool {
        let rule = self.problem.cases[case].settings.score_rule;
        matches!(rule, ScoreRule::Free | ScoreRule::OnlyIfAccepted | ScoreRule::Required)
    }
}

fn refusal(group: &Group, fault: &str) -> String {
    let name = if group.name.is_empty() { "at the top" } else { &group.name };
    format!(
        "the group {name} {fault}, which judge cannot convert; give it fixed points, which its \
         worst case earns or its cases share"
    )
}
