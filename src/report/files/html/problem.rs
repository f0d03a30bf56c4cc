//! One problem's grid, with a column for each solution and a row for each case.

use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use super::cell::{Cell, class_of_verdict};
use super::scores::scores_section;
use crate::model::Verdict;
use crate::report::score_words::describe_score_change;
use crate::report::style::{SEPARATOR, describe_time_factor};
use crate::results::{
    CaseChange, CaseKey, Ranking, Report, ScoreChange, ScoreFinding, SolutionResults,
};
use crate::text;
use crate::units::{show_kib, show_ms, show_score};

/// Rows come in tables of this many, which a browser lays out only as they scroll into view.
const ROWS_PER_BLOCK: usize = 100;

struct Row<'a> {
    case: &'a str,
    /// A solution that was not run on the case has no cell.
    cells: Vec<Option<Cell<'a>>>,
}

/// The section for `solutions`, which all belong to one problem.
pub fn problem_section<'a>(
    report: &Report,
    solutions: &[SolutionResults<'a>],
    changes: &HashMap<CaseKey<'a>, &'a CaseChange>,
) -> Markup {
    let problem = &solutions[0].summary.problem;
    html! {
        section style={ "--columns:" (solutions.len()) } {
            h2 { (text::visible(problem)) }
            @for change in report.score_changes().filter(|it| it.problem == *problem) {
                (score_change(change))
            }
            @if let Some(ranking) = Ranking::of(solutions) {
                (scores_section(&ranking, &report.history))
            }
            table.heading {
                tr {
                    th { small { "case" } }
                    @for solution in solutions { (column_heading(solution)) }
                }
            }
            @for block in rows_of(solutions, changes).chunks(ROWS_PER_BLOCK) {
                div.block style={ "--rows:" (block.len()) } {
                    table { @for row in block { (row.markup()) } }
                }
            }
        }
    }
}

fn score_change(change: &ScoreChange) -> Markup {
    let class = match change.finding {
        ScoreFinding::Worse => "bad",
        ScoreFinding::Better => "good",
        ScoreFinding::Unclear | ScoreFinding::Same => "foreseen",
    };
    html! { p class=(class) { (text::visible(&change.solution)) ", " (describe_score_change(change)) } }
}

fn column_heading(solution: &SolutionResults) -> Markup {
    let summary = solution.summary;
    let class = match (summary.as_expected, summary.verdict) {
        (false, _) => "bad",
        (true, Some(verdict)) => class_of_verdict(verdict, summary),
        (true, None) => "unsure",
    };
    html! {
        th {
            span class=(class) { (summary.verdict.map_or("--", Verdict::code)) }
            " " (text::visible(&summary.solution))
            small { (facts_of_solution(solution)) }
        }
    }
}

fn facts_of_solution(solution: &SolutionResults) -> String {
    let SolutionResults { summary, results } = solution;
    let mut facts = vec![match &summary.skipped {
        Some(reason) => format!("skipped: {reason}"),
        None => format!("{}/{} passed", solution.count(Verdict::Accepted), results.len()),
    }];
    if let Some(score) = summary.score {
        facts.push(format!("score {}", show_score(score)));
    }
    if summary.failed_as_expected() {
        facts.push("as expected".to_owned());
    }
    if let Some(first) = results.first()
        && first.time_limit_ms > 0.0
    {
        let time = show_ms(first.time_limit_ms);
        facts.push(format!("limits {time}, {}", show_kib(first.memory_limit_kib)));
    }
    facts.extend(summary.time_factor.map(describe_time_factor));
    facts.extend_from_slice(&summary.faults);
    facts.extend_from_slice(&summary.warnings);
    text::visible(facts.join(SEPARATOR))
}

/// A row for each case that any of the solutions was run on, in the problem's order.
fn rows_of<'a>(
    solutions: &[SolutionResults<'a>],
    changes: &HashMap<CaseKey<'a>, &'a CaseChange>,
) -> Vec<Row<'a>> {
    let mut rows = BTreeMap::new();
    for (column, solution) in solutions.iter().enumerate() {
        for &result in &solution.results {
            let row = rows
                .entry((result.position, &result.case))
                .or_insert_with(|| Row { case: &result.case, cells: vec![None; solutions.len()] });
            let change = changes.get(&result.key()).copied();
            row.cells[column] = Some(Cell { summary: solution.summary, result, change });
        }
    }
    rows.into_values().collect()
}

impl Row<'_> {
    fn markup(&self) -> Markup {
        let is_notable = self.cells.iter().flatten().any(Cell::is_notable);
        html! {
            tr class=(if is_notable { "notable" } else { "routine" }) {
                th { (text::visible(self.case)) }
                @for cell in &self.cells {
                    td { @if let Some(cell) = cell { (cell.markup()) } }
                }
            }
            "\n"
        }
    }
}
