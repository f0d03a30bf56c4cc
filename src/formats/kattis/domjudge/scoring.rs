//! How DOMjudge adds up a group. It reads the legacy keys, but gives some of them other meanings.
//!
//! A group inherits nothing, and its `accept_score` is for the whole group and not for each case.

use anyhow::Result;

use super::settings::INI_FILE;
use super::tags::Tags;
use crate::formats::kattis::package::{Package, entries, programs_in};
use crate::formats::kattis::settings::Settings;
use crate::model::{Group, Member, Problem, ScoreAggregation, ScoreRule};

/// Whether a legacy package with scores was plainly written for DOMjudge. A `.timelimit` does not
/// show that, since packages for Kattis have one too.
pub fn has_its_scoring(package: &Package) -> bool {
    // DOMjudge has no custom graders.
    if package.home.join("graders").is_dir() {
        return false;
    }
    let categories = entries(&package.home.join("submissions"));
    let mut submissions = categories.iter().flat_map(|category| programs_in(category));
    package.home.join(INI_FILE).is_file()
        || submissions.any(|path| {
            Tags::of_submission(&path, package.reader).is_ok_and(|tags| tags.score.is_some())
        })
}

/// Applies its own `settings` to `group`, and returns the rule for the scores of its own cases.
pub fn configure_group(
    group: &mut Group,
    settings: &Settings,
    problem: &mut Problem,
) -> Result<ScoreRule> {
    // A folder without settings is no group to DOMjudge, and its cases earn nothing.
    if settings.is_empty() {
        group.best_score = best_of_members(group);
        return Ok(ScoreRule::Ignored);
    }
    group.stops_at_rejection = settings.text("on_reject").as_deref() != Some("continue");
    for flag in settings.words("grader_flags")? {
        match flag.as_str() {
            "sum" => group.score_aggregation = ScoreAggregation::Sum,
            "avg" => group.score_aggregation = ScoreAggregation::Average,
            "min" => group.score_aggregation = ScoreAggregation::Least,
            "max" => group.score_aggregation = ScoreAggregation::Greatest,
            "ignore_sample" => group.ignored_member = Some("sample"),
            _ => problem.warnings.push(format!("DOMjudge ignores the grader flag {flag:?}")),
        }
    }
    if group.members.iter().any(|member| matches!(member, Member::Group(_))) {
        group.best_score = best_of_members(group);
        return Ok(ScoreRule::Ignored);
    }
    let accept_score = settings.number("accept_score")?;
    group.score_unless_checker_scores = accept_score;
    if problem.judging.checker().is_builtin() {
        group.best_score = Some(accept_score.unwrap_or(0.0));
    } else {
        let range = settings.range()?.map(|range| range.greatest);
        group.best_score = range.filter(|best| best.is_finite()).or(accept_score);
    }
    Ok(ScoreRule::Free)
}

/// The score of `group` if each member that counts gets its best, provided that each has a best.
fn best_of_members(group: &Group) -> Option<f64> {
    let mut scores = Vec::new();
    for member in &group.members {
        if !matches!(member, Member::Group(inner) if !group.counts(inner)) {
            scores.push(member.best_score()?);
        }
    }
    let total = scores.iter().sum();
    match group.score_aggregation {
        ScoreAggregation::Average if !scores.is_empty() => Some(total / scores.len() as f64),
        ScoreAggregation::Least => scores.into_iter().reduce(f64::min),
        ScoreAggregation::Greatest => scores.into_iter().reduce(f64::max),
        _ => Some(total),
    }
}
