//! What `judge verify` prints, apart from the run of each problem's solutions.

use std::collections::BTreeMap;

use crate::author::verify::{Findings, SuggestedTimeLimit};
use crate::model::{Problem, Verdict};
use crate::report::console::Console;
use crate::report::grid::grid;
use crate::report::style::{Tone, paint_verdict};
use crate::results::{Report, SolutionResults};
use crate::text::{self, count_of};
use crate::units::show_time;

/// The table of which cases catch which solutions has at most this many cases.
const MAX_CASE_ROWS: usize = 40;

/// Shows which cases catch the solutions that are meant to fail, a time limit, and the warnings.
pub fn verified(console: &Console, problem: &Problem, report: &Report, findings: &Findings) {
    let mut wrong = report.by_solution();
    wrong.retain(|solution| solution.summary.may_fail && !solution.results.is_empty());
    if !wrong.is_empty() {
        console.say(format!("{}\n\n{}\n", table_of_catches(&wrong), key_to_table(&wrong)));
    }
    if let Some(SuggestedTimeLimit { limit, slowest }) = findings.suggested_limit {
        console.note(format!(
            "{}: the suggested time limit is {}, from the slowest accepted run ({})",
            problem.id,
            show_time(limit),
            show_time(slowest)
        ));
    }
    for warning in &findings.warnings {
        console.warn(format!("{}: {warning}", problem.id));
    }
}

/// Ends with a numbered list of every fault of every problem.
pub fn conclude(console: &Console, verified: &[(&Problem, Findings)]) {
    let mut faults = Vec::new();
    for (problem, findings) in verified {
        faults.extend(findings.faults.iter().map(|fault| format!("{}: {fault}", problem.id)));
    }
    if faults.is_empty() {
        let problems = count_of(verified.len(), "problem");
        let mut line = Tone::Good.paint(format_args!("Sound: nothing to fix in {problems}"));
        let warning_count = verified.iter().map(|(_, findings)| findings.warnings.len()).sum();
        if warning_count > 0 {
            line += &format!(", but {} to look at", count_of(warning_count, "warning"));
        }
        console.say(line);
        return;
    }
    console.say(Tone::Bad.paint("To fix:"));
    for (number, fault) in (1..).zip(faults) {
        let fault = text::visible_lines(fault).replace('\n', "\n     ");
        console.say(format!("{number:>3}. {fault}"));
    }
}

/// A row for each case that fails any of the solutions, which are numbered from 1.
fn table_of_catches(solutions: &[SolutionResults]) -> String {
    let mut verdicts_by_case = BTreeMap::new();
    for (column, solution) in solutions.iter().enumerate() {
        for result in solution.results.iter().filter(|result| result.verdict.is_failure()) {
            let verdicts = verdicts_by_case
                .entry((result.position, &result.case))
                .or_insert_with(|| vec![Tone::Quiet.paint("·"); solutions.len()]);
            verdicts[column] = paint_verdict(result.verdict);
        }
    }
    let mut heading = vec![Tone::Quiet.paint("caught by")];
    heading.extend((1..=solutions.len()).map(|number| Tone::Strong.paint(number)));
    let mut rows = vec![heading];
    let left_out = verdicts_by_case.len().saturating_sub(MAX_CASE_ROWS);
    for ((_, case), verdicts) in verdicts_by_case.into_iter().take(MAX_CASE_ROWS) {
        rows.push([vec![text::visible(case)], verdicts].concat());
    }
    if left_out > 0 {
        rows.push(vec![Tone::Quiet.paint(format_args!("… {left_out} more"))]);
    }
    grid(&rows)
}

fn key_to_table(solutions: &[SolutionResults]) -> String {
    let mut rows = Vec::new();
    for (number, solution) in (1..).zip(solutions) {
        let checked = solution.results.len() - solution.count(Verdict::Unchecked);
        let caught = checked - solution.count(Verdict::Accepted);
        rows.push(vec![
            Tone::Strong.paint(number),
            text::visible(&solution.summary.solution),
            format!("caught by {caught} of {}", count_of(checked, "case")),
        ]);
    }
    grid(&rows)
}
