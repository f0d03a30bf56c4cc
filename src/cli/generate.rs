//! `judge gen`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Status;
use super::context::Context;
use super::options::{RuleArgs, SessionArgs};
use super::target::Finder;
use crate::author::generate::{Made, generate};
use crate::report::Console;
use crate::report::style::{STRONG, paint};
use crate::run::Event;
use crate::text;

/// Make the cases that problem.toml lists, validate them, and take their answers from the reference
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  judge gen all\n\nIn problem.toml:\n  [[generate]]\n  name = \"random/large\"\n  size = 100000\n  count = 5"
)]
pub struct Args {
    /// A problem, or all [default: the problem or workspace here]
    target: Option<PathBuf>,
    /// Replace files that differ from what is generated now
    #[arg(long, alias = "force")]
    replace: bool,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let mut targets = Finder { context: &context, rules: &RuleArgs::default(), needs_cases: true }
        .find(args.target.as_deref())?;
    targets.retain(|target| !target.problem.recipes.is_empty());
    ensure!(
        !targets.is_empty(),
        "there is nothing to generate; add [[generate]] entries to problem.toml, as `judge gen --help` shows"
    );
    let emit = |event: Event| console.follow(&event);
    let session = context.session(args.session.settings(false), &|| false, &emit)?;
    let mut status = Status::AsExpected;
    for problem in targets.iter().map(|target| &target.problem) {
        let made = generate(&session, problem, args.replace)?;
        let named = |kind: Made| {
            problem
                .recipes
                .iter()
                .zip(&made)
                .filter(|(_, made)| **made == kind)
                .map(|(recipe, _)| &recipe.case)
                .collect::<Vec<_>>()
        };
        let kinds = [
            (Made::New, "new"),
            (Made::Same, "unchanged"),
            (Made::Replaced, "replaced"),
            (Made::Conflict, "differing"),
        ];
        let counts: Vec<String> = kinds
            .iter()
            .map(|(kind, what)| (named(*kind).len(), what))
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        console.say(format!(
            "{}  {}",
            paint(STRONG, text::visible(&problem.id)),
            counts.join(" · ")
        ));
        if let conflicts @ [_, ..] = named(Made::Conflict).as_slice() {
            console.warn(format!("the files of {} differ from what is generated now, and were kept; --replace replaces them", text::some_of(conflicts)));
            status = Status::Unexpected;
        }
    }
    Ok(status)
}
