//! The page as a whole, and what it says about the run at its top.

use anyhow::Result;
use maud::html;

use super::document::document;
use super::problem::problem_section;
use crate::report::style::SEPARATOR;
use crate::results::{Conclusion, Outcome, Report, SolutionResults, Status};
use crate::text::{self, count_of};

pub fn render(report: &Report, conclusion: &Conclusion) -> Result<String> {
    let headline = headline(conclusion);
    let tone = if conclusion.status() == Status::AsExpected { "good" } else { "bad" };
    let changes = report.changes_by_key();
    let solutions = report.by_solution();
    let problems = SolutionResults::by_problem(&solutions);
    let body = html! {
        h1 class=(tone) { (headline) }
        p {
            (facts_of_run(report, conclusion))
            br;
            "Bars show CPU time and memory against the limits; "
            "a grey line shows the earlier version."
        }
        @for warning in &report.warnings {
            p class="unsure" { (text::visible(warning)) }
        }
        input type="checkbox" id="notable";
        " "
        label for="notable" { "Only surprises and changes" }
        @for of_problem in problems {
            (problem_section(report, of_problem, &changes))
        }
    };
    Ok(document(&headline, body))
}

fn headline(Conclusion { outcome, counts }: &Conclusion) -> String {
    match outcome {
        Outcome::JudgeError => "Could not judge, through no fault of a solution".to_owned(),
        Outcome::Incomplete => "Could not judge everything".to_owned(),
        Outcome::NothingToRerun | Outcome::NothingChecked => "Nothing was checked".to_owned(),
        Outcome::EmptyShard => "This shard had nothing to check".to_owned(),
        Outcome::CasesFailed | Outcome::NotAsExpected => {
            format!("{} not as expected", count_of(counts.solutions_not_as_expected, "solution"))
        }
        Outcome::Regressed => count_of(counts.regressions(), "regression"),
        Outcome::Unchanged => "Nothing has changed".to_owned(),
        Outcome::Passed | Outcome::AsExpected => "Everything as expected".to_owned(),
    }
}

fn facts_of_run(report: &Report, conclusion: &Conclusion) -> String {
    let mut facts = vec![
        count_of(report.solutions.len(), "solution"),
        count_of(report.all_results().count(), "run"),
    ];
    if let Some(machine) = &report.machine {
        facts.push(format!("{}, {}", machine.processor, count_of(machine.cores, "core")));
    }
    if let Some(comparison) = &report.comparison {
        let regressions = count_of(conclusion.counts.regressions(), "regression");
        facts.push(format!("against {}, with {regressions}", comparison.against));
        facts.extend_from_slice(&comparison.warnings);
    }
    facts.extend_from_slice(&report.errors);
    text::visible(facts.join(SEPARATOR))
}
