//! How a solution's scores compare with those of an earlier run.

use crate::report::grid::{align_right, grid};
use crate::report::score_words::{describe_statistics, label_of_finding, show_change, show_pair};
use crate::report::style::Tone;
use crate::results::{RunComparison, ScoreBasis, ScoreChange, ScoreFinding};
use crate::text;

/// This many of the greatest losses are listed, and as many wins, unless all are asked for.
const MAX_LISTED: usize = 3;

pub fn score_change_lines(
    change: &ScoreChange,
    comparison: &RunComparison,
    verbose: bool,
) -> Vec<String> {
    let label = tone_of(change.finding).paint(label_of_finding(change.finding));
    let name = text::visible(format!("{}/{}", change.problem, change.solution));
    let mut lines = vec![format!("  {label}  {name}  {}", show_pair(change.total))];
    lines.push(format!("    {}", describe_statistics(change)));
    if let Some(reason) = reason_for(change) {
        lines.push(format!("    {}", Tone::Quiet.paint(reason)));
    }
    for group in &change.groups {
        lines.push(format!(
            "    subtask {}: {}",
            text::visible(&group.name),
            show_pair(group.score)
        ));
    }
    let mut rows = rows_of_cases(change, comparison, if verbose { usize::MAX } else { MAX_LISTED });
    align_right(&mut rows, &[2, 3]);
    lines.extend(grid(&rows).lines().map(|line| format!("  {line}")));
    lines
}

/// The greatest losses and then the greatest wins, with at most `count` of each.
fn rows_of_cases(
    change: &ScoreChange,
    comparison: &RunComparison,
    count: usize,
) -> Vec<Vec<String>> {
    let objective = change.objective;
    let mut cases = comparison.scored_cases(change);
    cases.sort_by(|(_, first), (_, second)| {
        second.gain(objective).abs().total_cmp(&first.gain(objective).abs())
    });
    let mut rows = Vec::new();
    for (label, sign, tone) in [("loss", -1.0, Tone::Bad), ("win", 1.0, Tone::Good)] {
        let alike = cases.iter().filter(|(_, pair)| pair.gain(objective) * sign > 0.0);
        for (case, pair) in alike.take(count) {
            let name = text::visible(&case.case);
            rows.push(vec![tone.paint(label), name, show_pair(*pair), show_change(pair.change())]);
        }
    }
    rows
}

/// Why a finding is sure, if its statistics need not show that.
fn reason_for(change: &ScoreChange) -> Option<&'static str> {
    match (change.finding, change.basis) {
        (ScoreFinding::Unclear | ScoreFinding::Same, _) | (_, ScoreBasis::Cases) => None,
        (_, ScoreBasis::Repeats) => Some("more runs of the cases that moved have confirmed it"),
        (_, ScoreBasis::Total) => {
            Some("the scores do not vary from run to run, so the total decides")
        }
    }
}

fn tone_of(finding: ScoreFinding) -> Tone {
    match finding {
        ScoreFinding::Worse => Tone::Bad,
        ScoreFinding::Better => Tone::Good,
        ScoreFinding::Unclear => Tone::Caution,
        ScoreFinding::Same => Tone::Plain,
    }
}
