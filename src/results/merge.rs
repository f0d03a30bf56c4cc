//! Puts several reports together as one: the shards of a run, or runs of different things.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::case_result::CaseResult;
use super::comparison::RunComparison;
use super::report::{Machine, Report, Shard};
use super::score_change::{ScoreChange, ScorePair, ScoreStatistics};
use super::summary::Summary;
use crate::text;

pub const MAX_SHARDS: usize = 100_000;

/// A report, with the name of its file for messages.
pub struct NamedReport {
    pub name: String,
    pub report: Report,
}

/// Merges one or more reports. The shards of a run give the report that the whole run would have.
pub fn merge(mut parts: Vec<NamedReport>) -> Result<Report> {
    check_shards(&parts)?;
    if parts.len() == 1 {
        return Ok(Report { shard: None, ..parts.remove(0).report });
    }
    check_no_case_is_repeated(&parts)?;
    let results = parts.iter().flat_map(|part| part.report.all_results()).cloned().collect();
    let mut merged = in_order(&Report::new(merge_summaries(&parts)?, results));
    merged.machine = common_machine(&parts);
    merged.comparison = merge_comparisons(&parts);
    merged.nothing_to_rerun = parts.iter().all(|part| part.report.nothing_to_rerun);
    // Each shard has all the errors and warnings of the whole run.
    merged.errors = text::distinct(parts.iter().flat_map(|part| &part.report.errors));
    merged.warnings = text::distinct(parts.iter().flat_map(|part| &part.report.warnings));
    Ok(merged)
}

/// Fails unless the reports are all the shards of one run, or none of them is a shard.
fn check_shards(parts: &[NamedReport]) -> Result<()> {
    let first_shard = parts.iter().find_map(|part| Some((&part.name, part.report.shard.as_ref()?)));
    let Some((first_name, first)) = first_shard else { return Ok(()) };
    let mut names_by_index = HashMap::new();
    for NamedReport { name, report } in parts {
        let Some(Shard { index, count, plan }) = &report.shard else {
            if let Some(error) = report.errors.first() {
                bail!("{name} is the report of a run that failed: {error}");
            }
            bail!("{first_name} is a shard, but {name} is not; merge shards only with each other");
        };
        ensure!(
            *count == first.count,
            "{first_name} is one of {} shards, but {name} is one of {count}",
            first.count
        );
        ensure!(
            *plan == first.plan,
            "{first_name} and {name} are shards of different runs: their solutions, cases, \
             checkers, limits or flags differ"
        );
        if let Some(other) = names_by_index.insert(*index, name) {
            bail!("shard {index}/{count} is repeated: it is in both {other} and {name}");
        }
    }
    let missing: Vec<String> = (1..=first.count.min(MAX_SHARDS))
        .filter(|index| !names_by_index.contains_key(index))
        .map(|index| format!("{index}/{}", first.count))
        .collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}; run it, and give all the reports together",
        text::some_of(&missing)
    );
    Ok(())
}

fn check_no_case_is_repeated(parts: &[NamedReport]) -> Result<()> {
    let mut seen = HashSet::new();
    for NamedReport { name, report } in parts {
        for result in report.all_results() {
            let CaseResult { problem, solution, case, .. } = result;
            ensure!(
                seen.insert(result.key()),
                "{name} repeats the case {case} of {problem}/{solution}"
            );
        }
    }
    Ok(())
}

/// One summary for each solution. One that was put together from several has no verdict yet.
fn merge_summaries(parts: &[NamedReport]) -> Result<Vec<Summary>> {
    let mut summaries: Vec<Summary> = Vec::new();
    let mut index_by_name = HashMap::new();
    for NamedReport { name, report } in parts {
        for summary in &report.solutions {
            let key = (&summary.problem, &summary.solution);
            let index = *index_by_name.entry(key).or_insert(summaries.len());
            match summaries.get_mut(index) {
                Some(earlier) => absorb(earlier, summary, name)?,
                None => summaries.push(summary.clone()),
            }
        }
    }
    // Shards share one numbering of their solutions. Other reports follow one another.
    if parts[0].report.shard.is_some() {
        summaries.sort_by_key(|summary| summary.position);
    }
    Ok(summaries)
}

/// Adds to `whole` the summary of some more cases, which comes from the report called `name`.
fn absorb(whole: &mut Summary, part: &Summary, name: &str) -> Result<()> {
    ensure!(
        whole.sources == part.sources && whole.skipped == part.skipped,
        "{name} ran another version of {}/{} than an earlier report did",
        part.problem,
        part.solution
    );
    whole.verdict = None;
    whole.as_expected &= part.as_expected;
    whole.objective = whole.objective.or(part.objective);
    whole.score = whole.score.into_iter().chain(part.score).reduce(|sum, score| sum + score);
    whole.new_bests += part.new_bests;
    whole.unchanged += part.unchanged;
    whole.not_run += part.not_run;
    whole.faults.extend_from_slice(&part.faults);
    whole.warnings.extend_from_slice(&part.warnings);
    Ok(())
}

/// `report` with its results in the order of a single run, and with every verdict filled in.
fn in_order(report: &Report) -> Report {
    let mut summaries = Vec::new();
    let mut results = Vec::new();
    for solution in report.by_solution() {
        let verdict = solution.summary.verdict.or(solution.overall_verdict());
        let relative = solution.mean_relative_score();
        summaries.push(Summary {
            verdict,
            relative,
            sources: String::new(),
            ..solution.summary.clone()
        });
        results.extend(solution.results.into_iter().cloned());
    }
    Report::new(summaries, results)
}

/// The machine that all the reports come from, if there is one.
fn common_machine(parts: &[NamedReport]) -> Option<Machine> {
    let first = &parts[0].report.machine;
    if parts.iter().all(|part| part.report.machine == *first) { first.clone() } else { None }
}

fn merge_comparisons(parts: &[NamedReport]) -> Option<RunComparison> {
    let mut merged: Option<RunComparison> = None;
    for part in parts.iter().filter_map(|part| part.report.comparison.as_ref()) {
        let whole = merged.get_or_insert_default();
        whole.against.clone_from(&part.against);
        whole.cases.extend_from_slice(&part.cases);
        whole.left_out += part.left_out;
        whole.warnings = text::distinct(whole.warnings.iter().chain(&part.warnings));
        for change in &part.scores {
            add_score_change(whole, change);
        }
    }
    merged
}

/// Adds the `part` of a change that one report has found. `whole` must have that report's cases.
fn add_score_change(whole: &mut RunComparison, part: &ScoreChange) {
    let pairs: Vec<ScorePair> =
        whole.scored_cases(part).into_iter().map(|(_, pair)| pair).collect();
    let earlier = whole
        .scores
        .iter_mut()
        .find(|it| it.problem == part.problem && it.solution == part.solution);
    let Some(change) = earlier else { return whole.scores.push(part.clone()) };
    if pairs.is_empty() {
        return;
    }
    change.total.before += part.total.before;
    change.total.after += part.total.after;
    change.statistics = ScoreStatistics::of(&pairs, change.objective);
    // What a part has made sure of by repeats still holds if no other case speaks against it.
    change.finding = match change.statistics.unanimous_direction() {
        Some(direction) if [change.finding, part.finding].contains(&direction) => direction,
        _ => change.statistics.finding(change.objective),
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{self, Accepted, TimeLimit, Unchecked, WrongAnswer};
    use crate::results::examples::{report, report_of, results, shard};

    /// The shards of a run with these verdicts, with the cases dealt out in turn.
    fn split(verdicts: &[Verdict], count: usize) -> Vec<NamedReport> {
        let mut parts = Vec::new();
        for index in 1..=count {
            let own = results(verdicts).into_iter().skip(index - 1).step_by(count).collect();
            let report = Report { shard: Some(shard(index, count)), ..report_of(own) };
            parts.push(NamedReport { name: format!("{index}.json"), report });
        }
        parts
    }

    #[test]
    fn shards_in_any_order_merge_into_the_report_of_the_whole_run() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let choices = [Accepted, Accepted, Accepted, Unchecked, WrongAnswer, TimeLimit];
            let verdicts: Vec<_> = (0..7).map(|_| random.choice(choices).unwrap()).collect();
            let mut parts = split(&verdicts, random.usize(1..5));
            random.shuffle(&mut parts);
            assert_eq!(
                serde_json::to_value(merge(parts).unwrap()).unwrap(),
                serde_json::to_value(report(&verdicts)).unwrap(),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn shards_that_are_not_one_whole_run_are_refused() {
        type Damage = fn(&mut Vec<NamedReport>);
        let table: [(Damage, &str); 6] = [
            (|parts| _ = parts.pop(), "missing shard 3/3"),
            (|parts| parts[2].report.shard = Some(shard(1, 3)), "shard 1/3 is repeated"),
            (|parts| parts[2].report.shard = Some(shard(3, 4)), "3.json is one of 4"),
            (|parts| parts[2].report.shard = None, "but 3.json is not"),
            (|parts| parts[2].report.shard.as_mut().unwrap().plan.clear(), "different runs"),
            (|parts| parts[2].report.solutions[0].sources.push('x'), "another version of sum/a"),
        ];
        for (damage, expected) in table {
            let mut parts = split(&[Accepted; 3], 3);
            damage(&mut parts);
            let error = merge(parts).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_fault_of_the_run_survives_merging_and_is_listed_once() {
        let mut parts = split(&[Accepted; 2], 2);
        for part in &mut parts {
            part.report.errors.push("no cases found".to_owned());
        }
        assert_eq!(merge(parts).unwrap().errors, ["no cases found"]);
    }
}
