//! The scores of an optimisation problem: those of its cases, and its solutions in their order.

use crate::model::Verdict;
use crate::report::grid::{align_right, grid};
use crate::report::score_words::{describe_objective, remarks_on, show_relative};
use crate::report::style::{SEPARATOR, Tone};
use crate::results::{Place, RankedCase, Ranking};
use crate::text;
use crate::units::show_score;

/// Of more cases than this, only those with the lowest relative scores are listed unasked.
const MAX_CASES_LISTED: usize = 30;
const WEAKEST_CASES_LISTED: usize = 10;

/// Which of a ranking's cases are listed.
#[derive(Clone, Copy, PartialEq)]
pub enum CaseDetail {
    None,
    Brief,
    All,
}

pub fn describe_ranking(ranking: &Ranking, detail: CaseDetail) -> String {
    let title = Tone::Strong.paint(format_args!("Scores on {}", text::visible(ranking.problem)));
    let mut lines =
        vec![format!("{title}  {}", Tone::Quiet.paint(describe_objective(ranking.objective)))];
    if detail != CaseDetail::None {
        lines.extend(case_lines(ranking, detail));
        lines.push(String::new());
    }
    let mut rows = vec![heading(&["", "solution", "total", "relative"])];
    rows.extend(ranking.places.iter().map(place_row));
    align_right(&mut rows, &[2, 3]);
    if ranking.places.len() == 1 {
        for row in &mut rows {
            row.remove(0);
        }
    }
    lines.push(grid(&rows));
    lines.join("\n")
}

fn heading(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|title| Tone::Quiet.paint(text::visible(title))).collect()
}

fn place_row(place: &Place) -> Vec<String> {
    let summary = place.solution.summary;
    let failures = place.solution.results.iter().filter(|it| it.verdict.is_failure()).count();
    let mut remarks = Vec::new();
    if failures > 0 {
        remarks.push(Tone::Bad.paint(format_args!("{failures} failed")));
    }
    remarks.extend(remarks_on(summary).iter().map(|remark| Tone::Quiet.paint(remark)));
    vec![
        place.rank.to_string(),
        text::visible(&summary.solution),
        summary.score.map_or("-".to_owned(), show_score),
        Tone::Strong.paint(show_relative(place.relative)),
        remarks.join(SEPARATOR),
    ]
}

fn case_lines(ranking: &Ranking, detail: CaseDetail) -> Vec<String> {
    let mut cases = ranking.cases();
    let count = cases.len();
    if detail == CaseDetail::Brief && count > MAX_CASES_LISTED {
        cases.sort_by(|first, second| {
            first.leading_relative().total_cmp(&second.leading_relative())
        });
        cases.truncate(WEAKEST_CASES_LISTED);
    }
    let mut titles = vec!["case", "best ever"];
    for place in &ranking.places {
        titles.extend([place.solution.summary.solution.as_str(), ""]);
    }
    let mut rows = vec![heading(&titles)];
    rows.extend(cases.iter().map(case_row));
    align_right(&mut rows, &Vec::from_iter(1..titles.len()));
    let mut lines = vec![grid(&rows)];
    if cases.len() < count {
        let rest =
            format!("… and {} more that are no weaker; --verbose shows them", count - cases.len());
        lines.push(format!("  {}", Tone::Quiet.paint(rest)));
    }
    lines
}

fn case_row(case: &RankedCase) -> Vec<String> {
    let mut row = vec![text::visible(case.name), case.best.map_or("-".to_owned(), show_score)];
    for cell in &case.results {
        row.extend(match cell {
            Some((result, standing)) if result.verdict == Verdict::Accepted => {
                let tone = if standing.relative < 1.0 { Tone::Plain } else { Tone::Good };
                let score = result.score_number().map_or("-".to_owned(), show_score);
                [score, tone.paint(show_relative(standing.relative))]
            }
            Some((result, _)) => [Tone::Bad.paint(result.verdict), String::new()],
            None => ["-".to_owned(), String::new()],
        });
    }
    row
}
