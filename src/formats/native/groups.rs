//! The `[[groups]]` of `problem.toml`, which are its subtasks.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::manifest::{GroupEntry, GroupScoring, case_patterns};
use crate::formats::fields::OneOrMany;
use crate::model::{
    CaseSettings, Group, Member, Omission, Pattern, Problem, ScoreAggregation, ScoreRule, Scoring,
    Solution, matches_of_each,
};
use crate::text;

/// What one glob of a group matches, as indices into the problem's cases.
struct Matches {
    pattern: Pattern,
    cases: Vec<usize>,
}

pub fn add_groups(problem: &mut Problem, entries: Vec<GroupEntry>) -> Result<()> {
    if entries.is_empty() {
        ensure!(
            !problem.solutions.iter().any(expects_score),
            "a solution expects a score, but there are no [[groups]]"
        );
        return Ok(());
    }
    check_entries(&entries)?;
    let matches = match_globs(problem, &entries)?;
    let mut groups = Vec::new();
    for (entry, matches) in entries.into_iter().zip(matches) {
        check_matches(problem, &entry.name, &matches)?;
        groups.push(make_group(problem, entry, &matches));
    }
    // A case that is in no group is worth nothing, but still counts toward the verdict.
    let grouped: HashSet<usize> = groups.iter().flat_map(Group::cases).collect();
    let ungrouped = (0..problem.cases.len()).filter(|index| !grouped.contains(index));
    let mut members: Vec<Member> = ungrouped.map(|index| Member::case(index, 0.0)).collect();
    members.extend(groups.into_iter().map(Member::from));
    problem.scoring = Scoring { objective: problem.scoring.objective, ..Scoring::sum_of(members) };
    Ok(())
}

fn expects_score(solution: &Solution) -> bool {
    solution.expectation.requirements.iter().any(|requirement| requirement.score.is_some())
}

/// Fails unless each group has points and a name of its own, and requires only earlier groups.
fn check_entries(entries: &[GroupEntry]) -> Result<()> {
    let mut earlier = HashSet::new();
    for (index, GroupEntry { name, points, requires, .. }) in entries.iter().enumerate() {
        let has_points = points.is_finite() && *points >= 0.0;
        ensure!(has_points, "the group {name:?} needs points of 0 or more");
        for required in OneOrMany::list(requires.clone()) {
            if !earlier.contains(&required) {
                let names: Vec<&String> = entries[..index].iter().map(|it| &it.name).collect();
                let advice = text::suggest(&required, &names);
                bail!(
                    "the group {name:?} requires {required:?}, which is no earlier group; {advice}"
                );
            }
        }
        ensure!(earlier.insert(name), "two groups are called {name:?}");
    }
    Ok(())
}

/// By default, a group has the cases in the folder of its own name.
fn patterns_of(entry: &GroupEntry) -> Result<Vec<Pattern>> {
    match &entry.cases {
        Some(globs) => case_patterns(Some(globs.clone())),
        None => Ok(vec![Pattern::literal(entry.name.trim_end_matches('/'))]),
    }
}

/// For each group, what each of its globs matches.
fn match_globs(problem: &Problem, entries: &[GroupEntry]) -> Result<Vec<Vec<Matches>>> {
    let by_group: Vec<Vec<Pattern>> = entries.iter().map(patterns_of).collect::<Result<_>>()?;
    let patterns: Vec<&Pattern> = by_group.iter().flatten().collect();
    let case_names: Vec<&str> = problem.cases.iter().map(|case| case.name.as_str()).collect();
    let mut found = matches_of_each(&patterns, &case_names)?.into_iter();

    let mut matches = Vec::new();
    for patterns in by_group {
        let mut of_group = Vec::new();
        for (pattern, cases) in patterns.into_iter().zip(&mut found) {
            of_group.push(Matches { pattern, cases });
        }
        matches.push(of_group);
    }
    Ok(matches)
}

/// A group with no cases at all is an error. One of several globs that matches nothing is an omission.
fn check_matches(problem: &mut Problem, name: &str, matches: &[Matches]) -> Result<()> {
    let idle: Vec<&Matches> = matches.iter().filter(|it| it.cases.is_empty()).collect();
    ensure!(
        idle.len() < matches.len(),
        "the group {name:?} has no cases; put them in a folder of that name, or list them under \
         `cases`"
    );
    for Matches { pattern, .. } in idle {
        let owner = format!("the group {name:?}");
        let reason = pattern.lack_of_matches(&owner, &problem.names_of_intended_cases());
        problem.omissions.push(Omission::of_problem(reason));
    }
    Ok(())
}

/// Makes the group, and gives its settings to its cases.
fn make_group(problem: &mut Problem, entry: GroupEntry, matches: &[Matches]) -> Group {
    let mut cases: Vec<usize> = matches.iter().flat_map(|it| &it.cases).copied().collect();
    cases.sort_unstable();
    cases.dedup();
    for &index in &cases {
        join_group(problem.cases[index].settings_mut(), &entry);
    }
    let aggregation = match entry.scoring {
        GroupScoring::Min => ScoreAggregation::Least,
        GroupScoring::Sum => ScoreAggregation::Sum,
    };
    let requires = OneOrMany::list(entry.requires);
    Group { requires, ..Group::subtask(entry.name, &cases, entry.points, aggregation) }
}

/// A case that is in several groups has to be valid for each of them.
fn join_group(settings: &mut CaseSettings, group: &GroupEntry) {
    settings.score_rule = ScoreRule::Share;
    settings.validator_args.add_run(&group.validator_args);
}
