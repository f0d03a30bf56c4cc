//! `judge list`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::context::Context;
use super::options::RuleArgs;
use super::target::Finder;
use crate::problem::Problem;
use crate::report::style::{QUIET, STRONG, paint};
use crate::report::{Console, tables};
use crate::text::{self, count_of};
use crate::units::{show_size, show_time};

/// List problems and their solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge list\n  judge list a.cpp --cases    the cases that a.cpp would be judged on"
)]
pub struct Args {
    /// A problem, a package or a source file [default: the problem or workspace here]
    target: Option<PathBuf>,
    /// List each case too, with its files
    #[arg(long)]
    cases: bool,
}

fn heading(problem: &Problem) -> String {
    let time = problem
        .timing
        .derive_in_steps_of
        .map_or_else(|| show_time(problem.limits.time), |_| "derived time limit".to_owned());
    let mut facts: Vec<String> = problem.title.iter().map(text::visible).collect();
    facts.extend([
        count_of(problem.cases.len(), "case"),
        time,
        show_size(problem.limits.memory_bytes),
    ]);
    let traits = [
        ("interactive", problem.interactor.is_some()),
        ("multi-pass", problem.extra_passes > 0),
        ("scored", problem.scored),
    ];
    facts.extend(traits.iter().filter(|(_, has)| *has).map(|(name, _)| (*name).to_owned()));
    format!("{}  {}", paint(STRONG, text::visible(&problem.id)), paint(QUIET, facts.join(" · ")))
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    for target in (Finder { context: &context, rules: &RuleArgs::default(), needs_cases: true })
        .find(args.target.as_deref())?
    {
        target.announce(console);
        let problem = &target.problem;
        let place = |path: &std::path::Path| {
            if problem.is_unpacked {
                text::visible(crate::files::file_name(path))
            } else {
                text::path(path)
            }
        };
        let mut rows: Vec<Vec<String>> = Vec::new();
        for solution in &target.solutions {
            let source = solution.source.path().map(place).unwrap_or_default();
            rows.push(vec![
                text::visible(&solution.name),
                format!("expects {}", solution.expectation),
                paint(QUIET, source),
            ]);
        }
        let cases: Vec<Vec<String>> = (problem.cases.iter().filter(|_| args.cases))
            .map(|case| {
                vec![
                    text::visible(&case.name),
                    paint(QUIET, place(&case.input)),
                    paint(QUIET, case.answer.as_deref().map_or("no answer".to_owned(), place)),
                ]
            })
            .collect();
        console.say(heading(problem));
        [rows, cases]
            .iter()
            .filter(|rows| !rows.is_empty())
            .for_each(|rows| console.say(tables::grid(rows)));
    }
    Ok(Status::AsExpected)
}
