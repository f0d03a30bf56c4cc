//! `judge gen`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{SessionArgs, target_spec};
use crate::author::generate::{Generated, Outcome, generate, has_recipes};
use crate::config::Config;
use crate::discover::{Request, Target};
use crate::generation;
use crate::report::{Console, commands};
use crate::results::Status;

/// Write a problem's generated cases into its folder, validated and with their answers
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  judge gen all

In problem.toml:
  [[generate]]
  name = "random/large"
  size = 100000
  count = 5"#)]
pub struct Args {
    /// A problem, a package, or all [default: the problem or workspace here]
    target: Option<PathBuf>,
    /// Replace files that differ from what is generated now
    #[arg(long, alias = "force")]
    replace: bool,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let mut found = config.finder(Request::default())?.find(&target_spec(&args.target))?;
    found.targets.retain(|it| has_recipes(&it.problem) || !it.problem.omissions.is_empty());
    ensure!(
        !found.targets.is_empty() || !found.errors.is_empty(),
        "there is nothing to generate; add [[generate]] entries to problem.toml, as \
         `judge gen --help` shows"
    );
    let session = args.session.start(&config, console)?;
    generation::list_cases_of_targets(&session, &mut found.targets);
    let mut has_differing_cases = false;
    for Target { problem, .. } in &found.targets {
        let Outcome { cases, errors } = generate(&session, problem, args.replace)?;
        if !cases.is_empty() {
            commands::generate::generated(console, problem, &cases);
        }
        has_differing_cases |= cases.iter().any(|case| case.state == Generated::Differing);
        found.errors.extend(errors);
    }
    commands::target::left_out(console, &found);
    Ok(Status::unexpected_if(has_differing_cases).unless_incomplete(&found.errors))
}
