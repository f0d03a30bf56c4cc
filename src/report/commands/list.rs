//! What `judge list` prints.

use std::path::Path;

use crate::discover::Target;
use crate::model::Problem;
use crate::report::console::Console;
use crate::report::grid::grid;
use crate::report::style::{SEPARATOR, Tone};
use crate::text::{self, count_of};
use crate::units::{show_size, show_time};
use crate::{cache, files};

/// A problem's heading, and a line for each of the target's solutions.
pub fn problem(console: &Console, target: &Target) {
    let problem = &target.problem;
    let id = Tone::Strong.paint(text::visible(&problem.id));
    console.say(format!("{id}  {}", Tone::Quiet.paint(facts(problem).join(SEPARATOR))));
    let mut rows = Vec::new();
    for solution in &target.solutions {
        let source = solution.source.path().map(|path| file_of(problem, path));
        rows.push(vec![
            text::visible(&solution.name),
            format!("expects {}", solution.expectation),
            Tone::Quiet.paint(source.unwrap_or_default()),
        ]);
    }
    say_grid(console, &rows);
}

/// A line for each of a problem's cases, with its files.
pub fn cases(console: &Console, problem: &Problem) {
    let mut rows = Vec::new();
    for case in &problem.cases {
        if case.is_pending {
            rows.push(vec![
                text::visible(&case.name),
                Tone::Quiet.paint("generated when it is needed"),
            ]);
            continue;
        }
        let answer = case.answer.as_ref().map(|path| file_of(problem, path));
        rows.push(vec![
            text::visible(&case.name),
            Tone::Quiet.paint(file_of(problem, &case.input)),
            Tone::Quiet.paint(answer.as_deref().unwrap_or("no answer")),
        ]);
    }
    say_grid(console, &rows);
}

fn say_grid(console: &Console, rows: &[Vec<String>]) {
    if !rows.is_empty() {
        console.say(grid(rows));
    }
}

fn facts(problem: &Problem) -> Vec<String> {
    let limits = problem.limits;
    let mut facts = Vec::from_iter(problem.title.as_ref().map(text::visible));
    facts.push(count_of(problem.cases.len(), "case"));
    facts.push(match (limits.timing.derive_in_steps_of, limits.timing.suggested) {
        (Some(_), Some(suggested)) => format!("{} or more", show_time(suggested.time)),
        (Some(_), None) => "derived time limit".to_owned(),
        (None, _) => show_time(limits.solution.time),
    });
    facts.push(show_size(limits.solution.memory_bytes));
    if problem.judging.is_interactive() {
        facts.push("interactive".to_owned());
    }
    if problem.judging.is_output_only() {
        facts.push("output-only".to_owned());
    }
    if problem.judging.max_passes() > 1 || problem.judging.has_two_steps() {
        facts.push("multi-pass".to_owned());
    }
    if problem.judging.runs_twice() {
        facts.push("run twice".to_owned());
    }
    if problem.scoring.has_scores || problem.scoring.objective.is_some() {
        facts.push("scored".to_owned());
    }
    facts
}

/// The path of a file in an archive or in an editor's file would lead into the cache, so only its name
/// is shown.
fn file_of(problem: &Problem, path: &Path) -> String {
    let path = problem.location.original_of(path);
    if problem.location.is_unpacked && cache::is_cached_copy(path) {
        text::visible(files::file_name(path))
    } else {
        text::path(path)
    }
}
