//! `judge pack`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::cases;
use super::options::{LimitArgs, SessionArgs, target_spec};
use crate::bundle::Exporter;
use crate::config::Config;
use crate::discover::{Found, Request, Target};
use crate::model::Solution;
use crate::online_judge::JudgeChoice;
use crate::pack::{self, Job, USUAL_CODE_BYTES, Version};
use crate::report::{Console, commands};
use crate::results::Status;
use crate::{files, formats, text};

/// Write a problem of any format as a package for DOMjudge or Kattis
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge pack matrix-shift -o matrixshift.zip
  judge pack polygon.zip -o sum.zip --format legacy
  judge pack tests/ -o sum.zip --solution sum.cpp --time-limit 1s")]
pub struct Args {
    /// A problem, a package or a folder of cases [default: the problem here]
    problem: Option<PathBuf>,
    /// The zip to write, whose name is the problem's short name
    #[arg(long, short = 'o', value_name = "FILE")]
    output: PathBuf,
    /// The version of Kattis's format
    #[arg(long, value_name = "VERSION", value_enum, default_value_t)]
    format: Version,
    /// A further solution that is accepted; may be repeated
    #[arg(long = "solution", value_name = "FILE")]
    solutions: Vec<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let found = config.finder(Request::default())?.find(&target_spec(&args.problem))?;
    console.warn_of_all(&found.warnings);
    let mut target = only_target(found)?;
    let failure = format!("cannot pack {}", text::visible(&target.problem.id));
    pack::check_destination(&args.output, &target)?;
    pack::check_kind(&target.problem, args.format).context(failure.clone())?;

    let session = args.session.start(&config, console)?;
    cases::provide_all(&session, &mut target, console)?;
    apply_options(args, &mut target)?;
    let judges = config.online_judges()?;
    let judge_choice = JudgeChoice::new(&judges, Some("none"), Some(USUAL_CODE_BYTES))?;
    let exporter = Exporter { session: &session, minify: false, judge_choice };
    let job = Job { target: &target, version: args.format, exporter };
    let mut package = pack::pack(&job).context(failure)?;
    package.warnings.extend(pack::warning_of_short_name(&args.output));
    let size = package.save(&args.output)?;
    commands::pack::packed(console, &job, &package, &args.output, size);
    Ok(Status::AsExpected)
}

fn only_target(Found { mut targets, errors, .. }: Found) -> Result<Target> {
    if let Some(error) = errors.into_iter().next() {
        bail!(error);
    }
    if targets.len() != 1 {
        let ids: Vec<&String> = targets.iter().map(|target| &target.problem.id).collect();
        bail!("a package holds one problem; name one of {}", text::some_of(&ids));
    }
    Ok(targets.remove(0))
}

/// Gives `target` the limits that were asked for, and all its problem's solutions with those that
/// were named.
fn apply_options(args: &Args, target: &mut Target) -> Result<()> {
    let problem = Arc::make_mut(&mut target.problem);
    let overrides = args.limits.overrides();
    problem.limits.solution = problem.limits.solution.with(overrides);
    if overrides.time.is_some() {
        problem.limits.timing.derive_in_steps_of = None;
    }
    let mut named = std::mem::replace(&mut target.solutions, problem.solutions.clone());
    for path in &args.solutions {
        named.push(Solution::new(files::file_name(path), formats::source_at(path)?));
    }
    for solution in named {
        if target.solutions.iter().all(|other| other.source.origin != solution.source.origin) {
            target.solutions.push(solution);
        }
    }
    Ok(())
}
