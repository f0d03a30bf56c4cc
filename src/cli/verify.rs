//! `judge verify`

use std::path::PathBuf;

use anyhow::Result;

use super::cases;
use super::options::{LimitArgs, SessionArgs, target_spec};
use crate::author::verify::verify;
use crate::config::Config;
use crate::discover::Request;
use crate::model::Problem;
use crate::report::{Console, RunView, ViewOptions, commands};
use crate::results::Status;
use crate::run::{RunOptions, Session};

/// Check that a problem is sound: its inputs, checker, solutions and time limit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge verify all
  judge verify package.zip --strict")]
pub struct Args {
    /// A problem, a package, or all [default: the problem or workspace here]
    target: Option<PathBuf>,
    /// Count every warning as a fault
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let mut found = config.finder(Request::default())?.find(&target_spec(&args.target))?;
    let options = RunOptions::with_limits(args.limits.overrides());
    let mut verified = Vec::new();
    for target in &mut found.targets {
        cases::provide_all(&args.session.start(&config, console)?, target, console)?;
        let problem: &Problem = &target.problem;
        let names = problem.solutions.iter().map(|solution| &solution.name);
        let view = RunView::new(console, names, ViewOptions::default());
        let session = Session::new(&config, args.session.settings(), |event| view.follow(&event))?;
        let (mut findings, report) = verify(&session, problem, &options)?;
        if args.strict {
            findings.make_warnings_faults();
        }
        view.end_solutions();
        commands::verify::verified(console, problem, &report, &findings);
        verified.push((problem, findings));
    }
    let has_faults = verified.iter().any(|(_, findings)| !findings.faults.is_empty());
    if has_faults || found.errors.is_empty() {
        commands::verify::conclude(console, &verified);
    }
    commands::target::left_out(console, &found);
    Ok(Status::unexpected_if(has_faults).unless_incomplete(&found.errors))
}
