//! `judge accept`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Status;
use super::context::Context;
use super::options::{RuleArgs, SessionArgs};
use super::target::{self, Finder};
use crate::author::accept::{Step, accept};
use crate::report::style::{self, CAUTION, GOOD, paint};
use crate::report::{Console, describe};
use crate::run::{self, Options, Player};
use crate::text::{self, count_of};

/// Record a trusted solution's output as the answer, for cases that lack one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge accept brute.py\n  judge accept light-up --case 'edge/*' --replace"
)]
pub struct Args {
    /// A source file or a solution's name; a problem stands for its own solution
    #[arg(value_name = "SOL")]
    solution: PathBuf,
    /// Only the cases that match; may be repeated
    #[arg(long, short = 'c', value_name = "GLOB")]
    case: Vec<String>,
    /// Also replace the answers that the output differs from, after showing each difference
    #[arg(long, alias = "force")]
    replace: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let target = Finder { context: &context, rules: &args.rules, needs_cases: true }
        .find_solution(&args.solution)?;
    target.announce(console);
    target.lack_of_cases().map_or(Ok(()), Err)?;
    let solution = &target.solutions[0];
    anyhow::ensure!(
        solution.expectation.is_full_success(),
        "{} is meant to fail, so its output is not to be trusted",
        solution.name
    );
    let patterns = target::case_patterns(&args.case, std::slice::from_ref(&target))?;
    let emit = |event: run::Event| console.follow(&event);
    let session = context.session(args.session.settings(false), &|| false, &emit)?;
    let options = Options { overrides: args.rules.limits.overrides(), ..Options::default() };
    let entry = run::prepare(&session, target.tasks(patterns.as_deref()), &options)?.remove(0);
    let (referee, program) = match &entry.player {
        Player::Ready(referee, program) => (referee, program),
        Player::Blocked(_, reason) | Player::Skipped(reason) => {
            bail!("cannot run {}:\n{reason}", entry.task.solution.name)
        }
    };

    let (mut recorded, mut agreed, mut differing, mut replaced, mut failed) = (0, 0, 0, 0, 0);
    accept(&session, &entry, referee, program, args.replace, &mut |case, step| {
        let name = text::visible(&case.name);
        let (count, line) = match step {
            Step::Agrees => (&mut agreed, None),
            Step::Recorded(path) => {
                (&mut recorded, Some(format!("{} {}", paint(GOOD, "recorded"), text::path(&path))))
            }
            Step::Replaced(path) => (
                &mut replaced,
                Some(format!("{} {}", paint(CAUTION, "replaced"), text::path(&path))),
            ),
            Step::Differs(trial) => (
                &mut differing,
                Some(format!(
                    "{} {name}\n{}",
                    paint(CAUTION, "differs "),
                    describe(&trial.message, trial.details.as_deref(), 4)
                )),
            ),
            Step::Failed(trial) => (
                &mut failed,
                Some(format!(
                    "{}      {name}\n{}",
                    style::verdict(trial.verdict),
                    describe(&trial.message, trial.details.as_deref(), 4)
                )),
            ),
        };
        *count += 1;
        line.inspect(|line| console.say(line));
    })?;
    console.rest();
    let kept = differing - replaced;
    let others = [
        (replaced, "replaced"),
        (agreed, "agreed already"),
        (kept, "differing and kept (--replace replaces them)"),
        (failed, "failed"),
    ];
    let others: String = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!(" · {count} {what}"))
        .collect();
    console.say(format!("Recorded {}{others}", count_of(recorded, "answer")));
    Ok(Status::unexpected_if(kept + failed > 0))
}
