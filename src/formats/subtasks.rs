//! The subtasks of an olympiad task, which name their cases and may share them.

use std::collections::{HashMap, HashSet};

use crate::model::{Group, Member, Omission, Problem, ScoreAggregation, ScoreRule, Scoring};
use crate::text;

/// What a task is worth unless it says otherwise.
pub const FULL_SCORE: f64 = 100.0;
/// The name of the one subtask of a task that is not divided.
const WHOLE: &str = "all";

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// The names of its cases.
    pub cases: Vec<String>,
}

impl Subtask {
    /// One subtask that has all the cases of `problem`, for a task that is not divided.
    pub fn of_all_cases(problem: &Problem, points: f64) -> Self {
        let cases = problem.names_of_intended_cases().into_iter().map(str::to_owned).collect();
        Self { name: WHOLE.to_owned(), points, cases }
    }
}

/// Scores `problem` by its `subtasks`, each of which adds up its cases by `aggregation`.
pub fn score_by_subtasks(
    problem: &mut Problem,
    subtasks: &[Subtask],
    aggregation: ScoreAggregation,
) {
    note_missing_cases(problem, subtasks);
    let mut index_by_name = HashMap::new();
    for (index, case) in problem.cases.iter_mut().enumerate() {
        case.settings_mut().score_rule = ScoreRule::Share;
        index_by_name.insert(case.name.as_str(), index);
    }
    let mut groups = Vec::new();
    for Subtask { name, points, cases } in subtasks {
        let known = cases.iter().filter_map(|case| index_by_name.get(case.as_str()));
        let mut indices: Vec<usize> = known.copied().collect();
        indices.sort_unstable();
        indices.dedup();
        if !indices.is_empty() {
            groups.push(Group::subtask(name.clone(), &indices, *points, aggregation));
        }
    }

    // A group without a name gets no column of its own in the table of scores.
    if let [only] = groups.as_mut_slice()
        && only.name == WHOLE
    {
        only.name.clear();
    }

    // A case that is in no subtask is worth nothing, but still counts toward the verdict.
    let grouped: HashSet<usize> = groups.iter().flat_map(Group::cases).collect();
    let ungrouped = Vec::from_iter((0..problem.cases.len()).filter(|it| !grouped.contains(it)));
    if !ungrouped.is_empty() {
        let names: Vec<&String> = ungrouped.iter().map(|&it| &problem.cases[it].name).collect();
        let names = text::some_of(&names);
        problem.warnings.push(format!("cases that are in no subtask earn nothing: {names}"));
    }
    let mut members = Vec::from_iter(ungrouped.into_iter().map(|it| Member::case(it, 0.0)));
    members.extend(groups.into_iter().map(Member::from));
    problem.scoring = Scoring::sum_of(members);
}

/// Adds omissions for the cases that are listed but absent, and for points that no case can earn.
fn note_missing_cases(problem: &mut Problem, subtasks: &[Subtask]) {
    let mut seen: HashSet<&str> = problem.names_of_intended_cases().into_iter().collect();
    let mut missing = Vec::new();
    for case in subtasks.iter().flat_map(|subtask| &subtask.cases) {
        if seen.insert(case) {
            missing.push(case.clone());
        }
    }
    if !missing.is_empty() {
        let names = text::some_of(&missing);
        let reason = format!("the subtasks have cases that are missing: {names}; add their files");
        problem.omissions.push(Omission { reason, cases: missing });
    }
    for Subtask { name, points, cases } in subtasks {
        if cases.is_empty() && *points > 0.0 {
            let reason = format!("the subtask {name:?} has points but no cases; give it some");
            problem.omissions.push(Omission::of_problem(reason));
        }
    }
}
