//! Turns a group's settings into its way of adding up results.

use anyhow::{Context, Result, bail, ensure};

use super::domjudge;
use super::package::{Package, programs_in};
use super::settings::Settings;
use crate::model::{
    Group, Member, Problem, ScoreAggregation, ScoreRange, ScoreRule, Source, VerdictAggregation,
};

/// The two groups at the top of `data/`.
pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";

/// In the 2025-09 format, `secret` is worth this much unless it says otherwise.
const DEFAULT_MAX_SCORE: f64 = 100.0;

/// How each of a group's own cases is scored.
#[derive(Clone, Copy)]
struct CaseScoring {
    if_accepted: f64,
    if_rejected: f64,
    rule: ScoreRule,
}

impl CaseScoring {
    /// The case has no score of its own, and `rule` says whether the checker may give it one.
    fn worthless(rule: ScoreRule) -> Self {
        Self { if_accepted: 0.0, if_rejected: 0.0, rule }
    }
}

/// Makes the group called `name`, which is empty for the root, and gives its own cases their scores.
pub fn make_group(
    problem: &mut Problem,
    package: &Package,
    name: &str,
    members: Vec<Member>,
    settings: &Settings,
) -> Result<Group> {
    let mut group = Group { name: name.to_owned(), members, ..Group::default() };
    let has_scores = problem.scoring.has_scores;
    let scoring = if package.has_domjudge_scoring {
        CaseScoring::worthless(domjudge::configure_group(&mut group, settings, problem)?)
    } else if package.is_legacy() {
        configure_legacy(&mut group, package, settings)?
    } else if has_scores {
        configure_current(&mut group, settings)?
    } else {
        CaseScoring::worthless(ScoreRule::Ignored)
    };
    for member in &mut group.members {
        if let Member::Case { index, if_accepted, if_rejected } = member {
            *if_accepted = scoring.if_accepted;
            *if_rejected = scoring.if_rejected;
            // Without scores, the validator's exit status alone gives the verdict.
            let rule = if has_scores { scoring.rule } else { ScoreRule::Free };
            problem.cases[*index].settings_mut().score_rule = rule;
        }
    }
    Ok(group)
}

// The legacy format.

fn configure_legacy(
    group: &mut Group,
    package: &Package,
    settings: &Settings,
) -> Result<CaseScoring> {
    group.stops_at_rejection = match settings.text("on_reject").as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(other) => bail!("on_reject is `break` or `continue`, not {other:?}"),
    };
    if let Some(range) = settings.range()? {
        let best = if package.least_score_is_best { range.least } else { range.greatest };
        group.range = Some(range);
        if best.is_finite() {
            group.best_score = Some(best);
        }
    }
    let flags = settings.words("grader_flags")?;
    if settings.text("grading").as_deref() == Some("custom") {
        group.custom_grader = Some(Box::new(Source { args: flags, ..custom_grader(package)? }));
    } else {
        apply_grader_flags(group, &flags)?;
    }
    Ok(CaseScoring {
        if_accepted: settings.number("accept_score")?.unwrap_or(1.0),
        if_rejected: settings.number("reject_score")?.unwrap_or(0.0),
        rule: ScoreRule::OnlyIfAccepted,
    })
}

fn custom_grader(package: &Package) -> Result<Source> {
    let graders = programs_in(&package.home.join("graders"));
    package.source(graders.first().context("`grading` is custom, but graders/ is empty")?)
}

/// Makes `group` add up as the default grader does when it is given these flags.
fn apply_grader_flags(group: &mut Group, flags: &[String]) -> Result<()> {
    group.verdict_aggregation = VerdictAggregation::Worst;
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict_aggregation = VerdictAggregation::Worst,
            "first_error" => group.verdict_aggregation = VerdictAggregation::FirstFailure,
            "always_accept" => group.verdict_aggregation = VerdictAggregation::AlwaysAccepted,
            "sum" => group.score_aggregation = ScoreAggregation::Sum,
            "avg" => group.score_aggregation = ScoreAggregation::Average,
            "min" => group.score_aggregation = ScoreAggregation::Least,
            "max" => group.score_aggregation = ScoreAggregation::Greatest,
            "ignore_sample" => group.ignored_member = Some(SAMPLE),
            "accept_if_any_accepted" => group.accepts_if_any_accepted = true,
            other => bail!("the grader flag {other:?} is unknown"),
        }
    }
    Ok(())
}

// The 2025-09 format, in which only `secret` and the groups in it are scored.

fn configure_current(group: &mut Group, settings: &Settings) -> Result<CaseScoring> {
    if group.name.starts_with(SECRET) {
        return configure_secret(group, settings);
    }
    if group.name.is_empty() {
        group.best_score = group.members.iter().map(Member::best_score).sum();
        group.ignored_member = Some(SAMPLE);
    } else {
        group.best_score = Some(0.0);
    }
    Ok(CaseScoring::worthless(ScoreRule::Ignored))
}

fn configure_secret(group: &mut Group, settings: &Settings) -> Result<CaseScoring> {
    let is_top = group.name == SECRET;
    group.requires = settings.words("require_pass")?;
    group.best_score = match settings.text("max_score").as_deref() {
        Some("unbounded") => None,
        Some(_) => settings.number("max_score")?,
        None if is_top => Some(DEFAULT_MAX_SCORE),
        None => None,
    };
    group.range = group.best_score.map(|best| ScoreRange { least: 0.0, greatest: best });
    group.score_aggregation = match settings.text("score_aggregation").as_deref() {
        None if is_top => ScoreAggregation::Sum,
        None | Some("pass-fail") => ScoreAggregation::AllOrNothing,
        Some("sum") => ScoreAggregation::Sum,
        Some("min") => ScoreAggregation::Least,
        Some(other) => bail!("score_aggregation is `pass-fail`, `sum` or `min`, not {other:?}"),
    };

    if group.score_aggregation == ScoreAggregation::AllOrNothing {
        ensure!(group.best_score.is_some(), "a pass-fail group needs a max_score");
        return Ok(CaseScoring::worthless(ScoreRule::Forbidden));
    }
    let Some(best_score) = group.best_score else {
        return Ok(CaseScoring::worthless(ScoreRule::Required));
    };
    let worth = group.score_aggregation.worth_of_each(group.members.len(), best_score);
    Ok(CaseScoring { if_accepted: worth, if_rejected: 0.0, rule: ScoreRule::UpTo(worth) })
}
