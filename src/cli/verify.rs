//! `judge verify`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::context::Context;
use super::options::{LimitArgs, RuleArgs, SessionArgs};
use super::target::Finder;
use crate::author::verify::verify;
use crate::report::style::{BAD, GOOD, paint};
use crate::report::{Console, Terminal, tables};
use crate::run::{Event, Options};
use crate::text::{self, count_of};

/// Check that a problem is sound: its inputs, checker, solutions and time limit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge verify all\n  judge verify package.zip")]
pub struct Args {
    /// A problem, a package, or all [default: the problem or workspace here]
    target: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let targets = Finder { context: &context, rules: &RuleArgs::default(), needs_cases: true }
        .find(args.target.as_deref())?;
    let options = Options { overrides: args.limits.overrides(), ..Options::default() };
    let mut to_fix = Vec::new();
    for problem in targets.iter().map(|target| &target.problem) {
        let names: Vec<&str> =
            problem.solutions.iter().map(|solution| solution.name.as_str()).collect();
        let terminal = Terminal::new(console, &names, false, &|_| None);
        let emit = |event: Event| terminal.follow(&event);
        let session = context.session(args.session.settings(false), &|| false, &emit)?;
        let (findings, report) = verify(&session, problem, &options)?;
        terminal.close();
        tables::catches(&report).inspect(|table| console.say(format!("{table}\n")));
        findings.doubts.iter().for_each(|doubt| console.warn(format!("{}: {doubt}", problem.id)));
        to_fix.extend(findings.faults.into_iter().map(|fault| format!("{}: {fault}", problem.id)));
    }
    if to_fix.is_empty() {
        console.say(paint(
            GOOD,
            format_args!("Sound: nothing to fix in {}", count_of(targets.len(), "problem")),
        ));
    } else {
        console.say(paint(BAD, "To fix:"));
    }
    for (number, fault) in (1..).zip(&to_fix) {
        console
            .say(format!("{number:>3}. {}", text::visible_lines(fault).replace('\n', "\n     ")));
    }
    Ok(Status::unexpected_if(!to_fix.is_empty()))
}
