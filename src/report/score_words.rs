//! The words for scores, and for how they have changed, which every kind of report shares.

use super::style::SEPARATOR;
use crate::model::Objective;
use crate::results::{GREATEST_RISE, ScoreChange, ScoreFinding, ScorePair, Summary};
use crate::text::count_of;
use crate::units::{show_number, show_score};

pub fn describe_objective(objective: Objective) -> &'static str {
    match objective {
        Objective::Max => "higher is better",
        Objective::Min => "lower is better",
    }
}

/// A relative score as a percentage. Only the best score is shown as 100%.
pub fn show_relative(relative: f64) -> String {
    let percent = if relative < 1.0 { (100.0 * relative).min(99.99) } else { 100.0 };
    format!("{percent:.2}%")
}

/// A relative change as a percentage with a sign. One that is not zero never looks like zero.
pub fn show_change(change: f64) -> String {
    let percent = 100.0 * change;
    if change >= GREATEST_RISE {
        return format!("over +{percent}%");
    }
    let decimals = match percent.abs() {
        10.0.. => 1,
        0.01.. => 2,
        _ => 6,
    };
    let sign = if percent > 0.0 { "+" } else { "" };
    format!("{sign}{}%", show_number(percent, decimals))
}

pub fn show_pair(pair: ScorePair) -> String {
    format!("{} → {}", show_score(pair.before), show_score(pair.after))
}

pub fn label_of_finding(finding: ScoreFinding) -> &'static str {
    match finding {
        ScoreFinding::Worse => "worse score",
        ScoreFinding::Better => "better score",
        ScoreFinding::Unclear => "no sure change in score",
        ScoreFinding::Same => "same score",
    }
}

/// The mean change with its interval, and the wins and losses.
pub fn describe_statistics(change: &ScoreChange) -> String {
    let statistics = change.statistics;
    let mut mean = format!("mean change {}", show_change(statistics.change));
    if let Some([low, high]) = statistics.interval {
        mean += &format!(" (95% interval {} to {})", show_change(low), show_change(high));
    }
    let losses = if statistics.losses == 1 {
        "1 loss".to_owned()
    } else {
        format!("{} losses", statistics.losses)
    };
    let (wins, ties) = (count_of(statistics.wins, "win"), count_of(statistics.ties, "tie"));
    format!("{mean}{SEPARATOR}{wins}, {losses}, {ties}")
}

/// The finding, the totals and the statistics on one line.
pub fn describe_score_change(change: &ScoreChange) -> String {
    let (label, total) = (label_of_finding(change.finding), show_pair(change.total));
    format!("{label}: {total}{SEPARATOR}{}", describe_statistics(change))
}

/// What has been stored of a ranked solution's run.
pub fn remarks_on(summary: &Summary) -> Vec<String> {
    let mut remarks = Vec::new();
    if summary.new_bests > 0 {
        remarks.push(count_of(summary.new_bests, "new best"));
    }
    remarks.extend(summary.run.map(|number| format!("run {number}")));
    remarks
}
