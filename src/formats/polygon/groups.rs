//! The points of a test set's tests, and the groups that they add up in.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::testset::Testset;
use super::xml::{Element, all, number_attribute};
use crate::model::{Case, Group, Member, Problem, ScoreAggregation, ScoreRule, Scoring};
use crate::text;

/// The name that is given to the group of the tests that name none.
const DEFAULT_GROUP: &str = "tests";
const PERCENT: ScoreRule = ScoreRule::OutOf(100.0);

/// Gives the problem its scoring, if any test or group has points. If the checker `gives_percent`, its
/// points are a percentage of what the test is worth.
pub fn add_scoring(problem: &mut Problem, testset: &Testset, gives_percent: bool) -> Result<()> {
    let tests = all(testset.element, "tests/test");
    let declarations = all(testset.element, "groups/group");
    let mut stated_points = Vec::new();
    for &element in tests.iter().chain(&declarations) {
        stated_points.extend(number_attribute(element, "points")?);
    }
    if !stated_points.is_empty() {
        set_score_rule(&mut problem.cases, ScoreRule::Free);
    }
    // A problem without scores may still have `points="0.0"` on its tests.
    if stated_points.iter().any(|&points| points != 0.0) {
        ensure!(
            tests.len() == problem.cases.len(),
            "<test-count> differs from the number of <test> elements"
        );
        let groups = declared_groups(&tests, &declarations, &mut problem.cases)?;
        problem.scoring = Scoring::sum_of(groups.into_iter().map(Member::from).collect());
    }
    if gives_percent {
        set_score_rule(&mut problem.cases, PERCENT);
    }
    Ok(())
}

fn set_score_rule(cases: &mut [Case], rule: ScoreRule) {
    for case in cases {
        case.settings_mut().score_rule = rule;
    }
}

/// The groups that the `tests` name, as their `declarations` describe them.
fn declared_groups(
    tests: &[Element],
    declarations: &[Element],
    cases: &mut [Case],
) -> Result<Vec<Group>> {
    let by_name: HashMap<Option<&str>, Element> =
        declarations.iter().map(|&element| (element.attribute("name"), element)).collect();
    let mut groups = Vec::new();
    for group in groups_of(tests)? {
        match by_name.get(&Some(group.name.as_str())) {
            Some(&declaration) => groups.push(with_declaration(group, declaration, cases)?),
            None => groups.push(group),
        }
    }
    after_their_dependencies(groups)
}

/// The groups that the tests name, in order of appearance. Each sums the points of its tests.
fn groups_of(tests: &[Element]) -> Result<Vec<Group>> {
    let mut members_by_name: Vec<(&str, Vec<Member>)> = Vec::new();
    let mut position_of_name = HashMap::new();
    for (index, &test) in tests.iter().enumerate() {
        let name = test.attribute("group").unwrap_or(DEFAULT_GROUP);
        let member = Member::case(index, number_attribute(test, "points")?.unwrap_or(0.0));
        let position = *position_of_name.entry(name).or_insert(members_by_name.len());
        match members_by_name.get_mut(position) {
            Some((_, members)) => members.push(member),
            None => members_by_name.push((name, vec![member])),
        }
    }
    let groups = members_by_name.into_iter();
    Ok(groups.map(|(name, members)| Group::total(name.to_owned(), members)).collect())
}

/// `group` with the points policy and the dependencies that its `<group>` element declares.
fn with_declaration(mut group: Group, declaration: Element, cases: &mut [Case]) -> Result<Group> {
    if declaration.attribute("points-policy") == Some("complete-group") {
        let points = number_attribute(declaration, "points")?.or(group.best_score).unwrap_or(0.0);
        for member in &group.members {
            if let &Member::Case { index, if_accepted, .. } = member {
                // Setters often put all of a group's points on one of its tests.
                let full_points = if if_accepted > 0.0 { if_accepted } else { points };
                cases[index].settings_mut().score_rule = ScoreRule::OutOf(full_points);
            }
        }
        let indices = group.cases();
        group = Group::subtask(group.name, &indices, points, ScoreAggregation::Least);
    }
    for dependency in all(declaration, "dependencies/dependency") {
        group.requires.extend(dependency.attribute("group").map(str::to_owned));
    }
    Ok(group)
}

/// Moves each group behind those that it depends on, since groups are graded in order.
fn after_their_dependencies(mut waiting: Vec<Group>) -> Result<Vec<Group>> {
    let mut unplaced: HashSet<String> = waiting.iter().map(|group| group.name.clone()).collect();
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let count_before = ordered.len();
        for group in std::mem::take(&mut waiting) {
            if group.requires.iter().any(|name| *name != group.name && unplaced.contains(name)) {
                waiting.push(group);
            } else {
                unplaced.remove(&group.name);
                ordered.push(group);
            }
        }
        if ordered.len() == count_before {
            let names: Vec<&String> = waiting.iter().map(|group| &group.name).collect();
            bail!("the dependencies of the groups {} lead in a circle", text::some_of(&names));
        }
    }
    Ok(ordered)
}
