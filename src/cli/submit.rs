//! `judge submit`

use std::path::PathBuf;
use std::slice;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::cases;
use super::judge_options::JudgeArgs;
use super::options::{RuleArgs, SessionArgs};
use super::rerun::RunCommand;
use crate::bundle::{Export, Exporter};
use crate::config::Config;
use crate::discover::{self, Request, Target, TargetSpec};
use crate::model::{Expectation, Solution, Submission};
use crate::report::{Console, RunView, ViewOptions, commands};
use crate::results::{Conclusion, Status};
use crate::run::{self, RunOptions, Session};
use crate::submit::{Client, Delivery};

/// Bundle a solution, judge that very file, and hand it to the online judge's client
#[derive(clap::Args)]
#[command(after_help = "\
The client is set in judge.toml, with {file}, {problem}, {url} and {language} to fill in:
  [submit]
  command = \"kattis --force --problem {problem} {file}\"
With none set, the file is written and copied to the clipboard.

Examples:
  judge submit a.cpp
  judge submit light-up -o submit.rs")]
pub struct Args {
    /// A source file or a solution's name; a problem stands for its own solution
    #[arg(value_name = "SOL")]
    solution: PathBuf,
    /// Where to write the file [default: in the cache]
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    /// Drop all comments and layout, even if the file would fit with them
    #[arg(long)]
    minify: bool,
    /// Go on even if cases fail, or there are none, or the online judge would refuse the file
    #[arg(long)]
    force: bool,
    /// Run the client without asking
    #[arg(long, short = 'y')]
    yes: bool,
    /// What the online judge calls the problem [default: its name here]
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// The problem's page [default: the problem's `url`]
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    ensure!(
        args.output.as_ref().is_none_or(|path| path.as_os_str() != "-"),
        "a submission needs a file; `judge bundle` writes to standard output"
    );
    let config = Config::load()?;
    let judges = config.online_judges()?;
    let judge_choice = args.judge.choice(&judges)?.with_url(args.url.as_deref());
    let request = Request { cases_optional: args.force, ..args.rules.request() };
    let mut target = config.finder(request)?.find_solution(&args.solution)?;
    commands::target::announce(console, slice::from_ref(&target));
    let session = args.session.start(&config, console)?;
    let export =
        Exporter { session: &session, minify: args.minify, judge_choice }.export(&target)?;
    commands::bundle::exported(console, &export);
    if !export.refusals.is_empty() && !args.force {
        commands::submit::would_be_refused(console, &export);
        return Ok(Status::Unexpected);
    }

    let mut delivery = Delivery::new(&target, &export, args.output.as_deref(), &config.cache)?;
    target.check_output_path(&delivery.file)?;
    delivery.problem = args.problem.clone().unwrap_or(delivery.problem);
    delivery.url = args.url.clone().or(delivery.url);
    // A fault in the client's command is better found before the judging than after it.
    let client = Client::new(&config.settings.submit.command, &delivery)?;

    cases::provide(&session, slice::from_mut(&mut target), &[], console)?;
    let status = judge_export(args, &config, &target, &export, console)?;
    if status != Status::AsExpected && !args.force {
        commands::submit::held_back(console);
        return Ok(status);
    }
    export.save(&delivery.file)?;
    commands::bundle::saved(console, &export, &delivery.file);
    let Some(client) = client else {
        commands::submit::left_for_upload(console, &delivery, delivery.copy_to_clipboard());
        return Ok(Status::AsExpected);
    };
    run_client(args, &client, console)
}

/// Judges the export, which has to be accepted whatever the problem expects of its solution.
fn judge_export(
    args: &Args,
    config: &Config,
    target: &Target,
    export: &Export,
    console: &Console,
) -> Result<Status> {
    let started = Instant::now();
    if let Err(no_cases) = target.require_cases() {
        ensure!(args.force, "{no_cases}, or pass --force");
        commands::submit::no_cases(console);
        return Ok(Status::CouldNotJudge);
    }
    let solution = Solution {
        source: export.source.clone(),
        expectation: Expectation::accepted(),
        ..target.solutions[0].clone()
    };
    let view_options = ViewOptions {
        rerun_command: Some(&|result| Some(rerun_command(args, export, &result.case))),
        ..ViewOptions::default()
    };
    let view = RunView::new(console, [&solution.name].into_iter(), view_options);
    let session = Session::new(config, args.session.settings(), |event| view.follow(&event))?;
    let options = RunOptions::with_limits(args.rules.limits.overrides());
    let built = run::prepare(&session, &[Submission::new(&target.problem, &solution)], &options)?;
    let mut report = run::execute(&session, &built, &options)?;
    report.errors.extend(discover::omissions_of(&target.problem, &solution, &[]));
    let conclusion = Conclusion::of(&report);
    view.conclude(&report, &conclusion, Some(started.elapsed()));
    Ok(conclusion.status())
}

fn rerun_command(args: &Args, export: &Export, case: &str) -> String {
    let mut command = RunCommand::new(&TargetSpec::Word(args.solution.clone()));
    command.add_flag("--bundled", true);
    // `run` has no `--url`, so the online judge that it picked has to be named.
    let mut judge = args.judge.clone();
    if args.url.is_some() {
        judge.judge = Some(export.judge_name.clone());
    }
    command.add_judge(&judge);
    command.add_rules(&args.rules);
    command.for_case(case)
}

fn run_client(args: &Args, client: &Client, console: &Console) -> Result<Status> {
    commands::submit::about_to_run(console, client);
    if !args.yes && !commands::submit::confirm(console)? {
        return Ok(Status::Unexpected);
    }
    let exit_status = client.run()?;
    if !exit_status.success() {
        commands::submit::client_failed(console, client, exit_status);
    }
    Ok(Status::unexpected_if(!exit_status.success()))
}
