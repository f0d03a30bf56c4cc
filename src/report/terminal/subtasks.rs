//! The table of one problem's solutions against its subtasks.

use crate::model::{Verdict, scores_are_equal};
use crate::report::grid::grid;
use crate::report::style::Tone;
use crate::results::{GroupResult, Summary};
use crate::text;
use crate::units::show_score;

/// Each solution's score in each group, if there are any scores.
pub fn score_table(solutions: &[Summary]) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for group in solutions.iter().flat_map(|summary| &summary.groups) {
        if !names.contains(&group.name.as_str()) {
            names.push(&group.name);
        }
    }
    if names.is_empty() {
        return None;
    }
    let mut heading = vec![String::new()];
    for name in short_names(&names).into_iter().chain(["total"]) {
        heading.push(Tone::Quiet.paint(text::visible(name)));
    }
    let mut rows = vec![heading];
    for summary in solutions.iter().filter(|summary| !summary.groups.is_empty()) {
        rows.push(row(summary, &names));
    }
    Some(grid(&rows))
}

/// If every nested group lies in the same top group, the name of that is left out of theirs.
fn short_names<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut tops: Vec<&str> = names.iter().filter_map(|it| Some(it.split_once('/')?.0)).collect();
    tops.dedup();
    if tops.len() > 1 {
        return names.to_vec();
    }
    names.iter().map(|name| name.split_once('/').map_or(*name, |(_, rest)| rest)).collect()
}

fn row(summary: &Summary, group_names: &[&str]) -> Vec<String> {
    let mut row = vec![text::visible(&summary.solution)];
    for name in group_names {
        let group = summary.groups.iter().find(|group| group.name == *name);
        row.push(group.map_or("-".to_owned(), cell));
    }
    row.push(Tone::Strong.paint(summary.score.map_or("-".to_owned(), show_score)));
    row
}

fn cell(group: &GroupResult) -> String {
    let score = show_score(group.score);
    if group.verdict != Verdict::Accepted {
        return Tone::Bad.paint(format_args!("{score} {}", group.verdict));
    }
    let is_best = group.best_score.is_none_or(|best| scores_are_equal(best, group.score));
    if is_best { Tone::Good.paint(score) } else { Tone::Caution.paint(score) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_top_group_is_left_out_only_if_it_tells_no_groups_apart() {
        assert_eq!(short_names(&["sample", "secret/1", "secret/2"]), ["sample", "1", "2"]);
        assert_eq!(short_names(&["easy/1", "hard/1"]), ["easy/1", "hard/1"]);
    }
}
