//! Turns a group's settings into its way of adding up results.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::settings::Settings;
use super::{Package, programs};
use crate::problem::{Group, Member, Problem, ScoreRule, Scores, Source, Verdicts};

/// The group called `name`, which is empty for the root. Its own cases get their scores here.
pub fn group(
    problem: &mut Problem,
    package: &Package,
    name: String,
    members: Vec<Member>,
    settings: &Settings,
) -> Result<Group> {
    let mut group = Group { name, members, ..Group::default() };
    let (if_accepted, if_rejected, rule) = if package.is_legacy {
        legacy(&mut group, package, settings)?
    } else if problem.scored {
        let (if_accepted, rule) = current(&mut group, settings)?;
        (if_accepted, 0.0, rule)
    } else {
        (0.0, 0.0, ScoreRule::Ignored)
    };
    for member in &mut group.members {
        if let &mut Member::Case { index, .. } = member {
            *member = Member::Case { index, if_accepted, if_rejected };
            if problem.scored {
                Arc::make_mut(&mut problem.cases[index].settings).score = rule;
            }
        }
    }
    Ok(group)
}

fn legacy(
    group: &mut Group,
    package: &Package,
    settings: &Settings,
) -> Result<(f64, f64, ScoreRule)> {
    group.stops_at_rejection = match settings.text("on_reject").as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(other) => bail!("on_reject is `break` or `continue`, not {other:?}"),
    };
    if let Some(range) = settings.text("range") {
        let bounds = range.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
        let Ok(&[least, greatest]) = bounds.as_deref() else {
            bail!("range is two numbers, not {range:?}")
        };
        group.range = Some((least, greatest));
        group.best_score =
            Some(if package.minimises { least } else { greatest }).filter(|best| best.is_finite());
    }
    let flags = settings.words(&["grader_flags"])?;
    if settings.text("grading").as_deref() == Some("custom") {
        let grader = programs(&package.home.join("graders"))
            .into_iter()
            .next()
            .context("`grading` is custom, but graders/ is empty")?;
        group.grader = Some(Box::new(Source { args: flags, ..package.program(&grader)? }));
    } else {
        group.verdicts = Verdicts::Worst;
        for flag in flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdicts = Verdicts::Worst,
                "first_error" => group.verdicts = Verdicts::FirstFailure,
                "always_accept" => group.verdicts = Verdicts::AlwaysAccepted,
                "sum" => group.scores = Scores::Sum,
                "avg" => group.scores = Scores::Average,
                "min" => group.scores = Scores::Least,
                "max" => group.scores = Scores::Greatest,
                "ignore_sample" => group.ignores_sample = true,
                "accept_if_any_accepted" => group.accepts_if_any_accepted = true,
                other => bail!("the grader flag {other:?} is unknown"),
            }
        }
    }
    let (accepted, rejected) = (settings.number("accept_score")?, settings.number("reject_score")?);
    Ok((accepted.unwrap_or(1.0), rejected.unwrap_or(0.0), ScoreRule::Free))
}

fn current(group: &mut Group, settings: &Settings) -> Result<(f64, ScoreRule)> {
    if group.name.is_empty() {
        group.best_score = group.members.iter().map(Member::best_score).sum();
        group.ignores_sample = true;
    }
    if !group.name.starts_with("secret") {
        group.best_score = group.best_score.or(Some(0.0).filter(|_| !group.name.is_empty()));
        return Ok((0.0, ScoreRule::Ignored));
    }
    let is_secret = group.name == "secret";
    group.requires = settings.words(&["require_pass"])?;
    group.best_score = match settings.text("max_score").as_deref() {
        Some("unbounded") => None,
        Some(_) => settings.number("max_score")?,
        None => is_secret.then_some(100.0),
    };
    group.range = group.best_score.map(|best| (0.0, best));
    let aggregation = settings.text("score_aggregation");
    let aggregation = aggregation.as_deref().unwrap_or(if is_secret { "sum" } else { "pass-fail" });
    group.scores = match aggregation {
        "sum" => Scores::Sum,
        "min" => Scores::Least,
        "pass-fail" => Scores::AllOrNothing,
        other => bail!("score_aggregation is `pass-fail`, `sum` or `min`, not {other:?}"),
    };
    ensure!(
        group.scores != Scores::AllOrNothing || group.best_score.is_some(),
        "a pass-fail group needs a max_score"
    );
    Ok(match (group.scores, group.best_score) {
        (Scores::AllOrNothing, _) => (0.0, ScoreRule::Forbidden),
        (_, None) => (0.0, ScoreRule::Required),
        (scores, Some(best)) => {
            let each = if scores == Scores::Sum { best / group.members.len() as f64 } else { best };
            (each, ScoreRule::UpTo(each))
        }
    })
}
