//! Prints a run, as it happens or from a saved report.

use std::sync::Mutex;
use std::time::Duration;

use super::cases::{CaseList, ViewOptions};
use super::comparison::describe_comparison;
use super::last_line::last_line;
use super::ranking::{CaseDetail, describe_ranking};
use super::solution::solution_lines;
use super::subtasks::score_table;
use crate::report::console::Console;
use crate::report::grid;
use crate::report::style::{SEPARATOR, Tone};
use crate::results::{Conclusion, Outcome, Ranking, Report, SolutionResults, Summary};
use crate::run::{Event, JudgedSolution};
use crate::sync::lock;
use crate::text::{self, count_of};
use crate::units::{show_size, show_time};

/// A longer name than this pushes the rest of its own line to the right, and no other line.
const MAX_NAME_WIDTH: usize = 44;

pub struct RunView<'a> {
    console: &'a Console,
    options: ViewOptions<'a>,
    name_width: usize,
    has_one_solution: bool,
    /// The solutions so far of the problem that is being shown.
    of_current_problem: Mutex<Vec<Summary>>,
}

impl<'a> RunView<'a> {
    /// A view of a run of the solutions that have these names.
    pub fn new<'n>(
        console: &'a Console,
        names: impl Iterator<Item = &'n String>,
        options: ViewOptions<'a>,
    ) -> Self {
        let widths: Vec<usize> = names.map(|name| grid::width(&text::visible(name))).collect();
        Self {
            console,
            options,
            name_width: widths.iter().copied().max().unwrap_or(0).min(MAX_NAME_WIDTH),
            has_one_solution: widths.len() == 1,
            of_current_problem: Mutex::default(),
        }
    }

    /// Shows what an event of the run says.
    pub fn follow(&self, event: &Event) {
        self.console.follow(event);
        if let Event::Judged(judged) = event {
            let results = judged.results.iter().collect();
            let solution = SolutionResults { summary: &judged.summary, results };
            self.show_solution(&solution, Some(&facts_of_problem(judged)));
        }
    }

    /// Shows the solutions of a report that has been read from a file.
    pub fn replay(&self, report: &Report) {
        self.console.warn_of_all(&report.warnings);
        for solution in report.by_solution() {
            self.show_solution(&solution, None);
        }
    }

    /// Ends the part of the last problem.
    pub fn end_solutions(&self) {
        self.console.clear_progress();
        self.end_problem(&mut lock(&self.of_current_problem));
    }

    /// Shows any rankings and comparison, a last line that sums up, and any faults of the run itself.
    pub fn conclude(&self, report: &Report, conclusion: &Conclusion, elapsed: Option<Duration>) {
        self.end_solutions();
        if conclusion.outcome == Outcome::NothingToRerun {
            self.console.say(if self.options.has_chosen_cases {
                "None of these cases failed last time."
            } else {
                "Nothing failed last time."
            });
            return;
        }
        self.show_rankings(report);
        if let Some(comparison) = &report.comparison {
            self.console.warn_of_all(&comparison.warnings);
            self.console.say(describe_comparison(comparison, self.options.verbose) + "\n");
        }
        self.console.say(last_line(conclusion, elapsed));
        for error in &report.errors {
            self.console.error(error);
        }
    }

    /// The scores of single cases are left out beside other problems, and beside a comparison.
    fn show_rankings(&self, report: &Report) {
        if report.solutions.iter().all(|summary| summary.relative.is_none()) {
            return;
        }
        let solutions = report.by_solution();
        let has_one_problem = SolutionResults::by_problem(&solutions).count() == 1;
        let detail = if self.options.verbose {
            CaseDetail::All
        } else if has_one_problem && report.comparison.is_none() {
            CaseDetail::Brief
        } else {
            CaseDetail::None
        };
        for ranking in SolutionResults::by_problem(&solutions).filter_map(Ranking::of) {
            self.console.say(describe_ranking(&ranking, detail) + "\n");
        }
    }

    /// Shows a solution, under a heading if it is the first of its problem.
    fn show_solution(&self, solution: &SolutionResults, facts_of_problem: Option<&str>) {
        let summary = solution.summary;
        let mut shown = lock(&self.of_current_problem);
        if shown.last().is_none_or(|last| last.problem != summary.problem) {
            self.end_problem(&mut shown);
            let mut heading = Tone::Strong.paint(text::visible(&summary.problem));
            if let Some(facts) = facts_of_problem {
                heading += &format!("  {}", Tone::Quiet.paint(facts));
            }
            self.console.say(heading);
        }
        shown.push(summary.clone());

        let mut lines = solution_lines(solution, self.name_width);
        let cases = CaseList { solution, options: &self.options, is_alone: self.has_one_solution };
        lines.extend(cases.lines());
        self.console.say(lines.join("\n"));
    }

    fn end_problem(&self, shown: &mut Vec<Summary>) {
        if shown.is_empty() {
            return;
        }
        if let Some(table) = score_table(shown) {
            self.console.say(format!("\n{table}"));
        }
        self.console.say("");
        shown.clear();
    }
}

fn facts_of_problem(judged: &JudgedSolution) -> String {
    let mut facts = Vec::from_iter(judged.problem_title.as_ref().map(text::visible));
    facts.push(count_of(judged.case_count, "case"));
    facts.push(show_time(judged.limits.time));
    facts.push(show_size(judged.limits.memory_bytes));
    facts.join(SEPARATOR)
}
