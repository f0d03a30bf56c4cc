//! What a comparison with an earlier run has found.

use std::collections::BTreeMap;

use super::score_changes::score_change_lines;
use crate::report::changes::{figures, label};
use crate::report::grid::grid;
use crate::report::style::{SEPARATOR, Tone, nonzero_counts};
use crate::results::{CaseChange, ChangeKind, Likeness, RunComparison, ScoreFinding};
use crate::text;

/// This many cases are listed for each kind of change, unless all are asked for.
const MAX_LISTED: usize = 10;

pub fn describe_comparison(comparison: &RunComparison, verbose: bool) -> String {
    let by_kind = cases_by_kind(comparison);
    let mut counts = Vec::new();
    let mut rows = Vec::new();
    for (&kind, cases) in &by_kind {
        counts.push(tone_of(kind).paint(format_args!("{} {}", cases.len(), label(kind))));
        let listed = if verbose { cases.len() } else { cases.len().min(MAX_LISTED) };
        rows.extend(cases[..listed].iter().map(|case| row(case, kind)));
        if listed < cases.len() {
            rows.push(vec![Tone::Quiet.paint(format_args!("… {} more", cases.len() - listed))]);
        }
    }
    counts.extend(counts_without_change(comparison));

    let title = Tone::Strong.paint(format_args!("Against {}", text::visible(&comparison.against)));
    let mut lines = vec![format!("{title}  {}", counts.join(SEPARATOR))];
    if !rows.is_empty() {
        lines.push(grid(&rows));
    }
    if by_kind.contains_key(&ChangeKind::Unclear) {
        let advice = Tone::Quiet.paint("Give it a larger --budget, or fewer cases with --case.");
        lines.push(format!("  {advice}"));
    }
    // Scores that are the same are among what is called unchanged.
    for change in comparison.scores.iter().filter(|it| it.finding != ScoreFinding::Same) {
        lines.extend(score_change_lines(change, comparison, verbose));
    }
    lines.join("\n")
}

/// How many cases show no change. Only those that were really compared are called unchanged.
fn counts_without_change(comparison: &RunComparison) -> Vec<String> {
    let doubtful = nonzero_counts(&[
        (comparison.count(Likeness::NotCompared) + comparison.left_out, "not compared"),
        (comparison.count(Likeness::FailsDifferently), "failing in another way"),
        (comparison.count(Likeness::SameUsage), "alike in time and memory, but unchecked"),
    ]);
    let mut counts: Vec<String> = doubtful.iter().map(|it| Tone::Caution.paint(it)).collect();
    counts
        .extend(nonzero_counts(&[(comparison.count(Likeness::OtherScore), "with another score")]));
    let unchanged = comparison.count(Likeness::Unchanged);
    if unchanged > 0 || counts.is_empty() {
        counts.push(format!("{unchanged} unchanged"));
    }
    counts
}

/// The cases that have each kind of change. Those whose times have moved most come first.
fn cases_by_kind(comparison: &RunComparison) -> BTreeMap<ChangeKind, Vec<&CaseChange>> {
    let mut cases: Vec<&CaseChange> = comparison.cases.iter().collect();
    cases.sort_by(|first, second| second.ratio.ln().abs().total_cmp(&first.ratio.ln().abs()));
    let mut by_kind: BTreeMap<ChangeKind, Vec<&CaseChange>> = BTreeMap::new();
    for case in cases {
        for &kind in &case.changes {
            by_kind.entry(kind).or_default().push(case);
        }
    }
    by_kind
}

fn row(case: &CaseChange, kind: ChangeKind) -> Vec<String> {
    vec![
        tone_of(kind).paint(label(kind)),
        text::visible(format!("{}/{}", case.problem, case.solution)),
        text::visible(&case.case),
        figures(case, kind),
    ]
}

fn tone_of(kind: ChangeKind) -> Tone {
    match kind {
        ChangeKind::NewlyFailing | ChangeKind::Slower | ChangeKind::Hungrier => Tone::Bad,
        ChangeKind::Unclear => Tone::Caution,
        ChangeKind::NewlyFixed | ChangeKind::Faster => Tone::Good,
    }
}
