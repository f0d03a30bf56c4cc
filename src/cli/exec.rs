//! `judge exec`

use std::ffi::OsString;
use std::path::PathBuf;
use std::slice;

use anyhow::{Context, Result, bail, ensure};

use super::build_options::BuildArgs;
use super::cases;
use super::options::{RuleArgs, SessionArgs};
use crate::compile::Built;
use crate::config::Config;
use crate::discover::{self, Request, Target};
use crate::language::BuildOptions;
use crate::model::{Case, LimitOverrides, Submission};
use crate::process::{self, End};
use crate::report::{Console, commands};
use crate::results::Status;
use crate::run::{Exec, Session, SessionSettings};
use crate::{os, text};

/// A shell adds this to the number of the signal that has ended a program.
const SIGNAL_STATUS_BASE: u8 = 128;

/// Build a solution and run it on this terminal, without judging it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge exec a.cpp --local               type or paste an input
  python3 gen.py | judge exec a.cpp
  judge exec a.cpp --case 2 --with 'gdb --args'
  judge exec gen.cpp -- 42 100 > big.in

No limit stops the program. The exit status is its own, or 1 if it does not compile.")]
pub struct Args {
    /// A source file or a solution's name [default: the source here that was saved last]
    #[arg(value_name = "SOL")]
    solution: Option<PathBuf>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<OsString>,
    /// Feed it the input of this case
    #[arg(long, short = 'c', value_name = "NAME")]
    case: Option<String>,
    /// Run it under a debugger or a profiler, such as 'gdb --args' or valgrind
    #[arg(long, value_name = "CMD")]
    with: Option<String>,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

/// Returns the exit status.
pub fn execute(args: &Args, console: &Console) -> Result<u8> {
    let config = Config::load()?;
    let request = Request { cases_optional: args.case.is_none(), ..args.rules.request() };
    let mut target = config.finder(request)?.find_one(args.solution.as_deref())?;
    commands::target::announce_choice(console, &target);
    let tool = args.tool()?;

    let build = BuildOptions { for_tool: !tool.is_empty(), ..args.build.options() };
    let settings = SessionSettings { build, ..SessionArgs::default().settings() };
    let session = Session::new(&config, settings, |event| console.follow(&event))?;
    if let Some(name) = &args.case {
        cases::provide(&session, slice::from_mut(&mut target), slice::from_ref(name), console)?;
    }
    let case = args.case.as_deref().map(|name| only_case(&target, name)).transpose()?;
    let submission = Submission::new(&target.problem, &target.solutions[0]);
    let source = submission.source();
    let program = match session.build_solution(&source)? {
        Built::Failed { message, .. } => {
            commands::exec::does_not_compile(console, &source, &message);
            return Ok(Status::Unexpected as u8);
        }
        other => other.required("solution", &source)?,
    };
    commands::exec::built(console, &program);

    let of_case = case.map_or(LimitOverrides::default(), |case| case.settings.limits);
    let limits = target.problem.limits.solution.with(of_case).with(args.rules.limits.overrides());
    let interface = &target.problem.interface;
    let exec = Exec { program: &program, args: &args.args, tool: &tool, case, interface, limits };
    let (end, usage) = session.workers.with_one(|worker| exec.run(&worker.launcher))?;
    commands::exec::ended(console, tool.first(), end, usage, args.build.debug);
    drop(session);
    process::pass_on_end(end);
    Ok(status_of(end))
}

impl Args {
    /// The words of `--with`.
    fn tool(&self) -> Result<Vec<String>> {
        let Some(line) = &self.with else { return Ok(Vec::new()) };
        let words =
            os::shell::split(line).with_context(|| format!("a quote is not closed in {line:?}"))?;
        let name = words.first().context("--with needs a command, such as 'gdb --args'")?;
        ensure!(
            os::find_program(name).is_some(),
            "--with needs {}, which is not installed",
            text::visible(name)
        );
        Ok(words)
    }
}

/// The one case that `name` stands for.
fn only_case<'a>(target: &'a Target, name: &str) -> Result<&'a Case> {
    let patterns = discover::case_patterns(&[name.to_owned()], slice::from_ref(target))?;
    let mut cases: Vec<&Case> = target.problem.ready_cases().collect();
    cases.retain(|case| patterns[0].matches(&case.name));
    let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    match cases[..] {
        [only] => Ok(only),
        [] => bail!("the case {name:?} is missing or cannot be read; `judge run` says why"),
        _ => bail!("{name:?} matches several cases: {}; name one", text::some_of(&names)),
    }
}

/// The status that a shell would give for `end`.
fn status_of(end: End) -> u8 {
    match end {
        End::Exited(status) => status as u8,
        End::Signalled(signal) => SIGNAL_STATUS_BASE.saturating_add(signal as u8),
        End::Raised(_) | End::Stopped(_) => Status::Unexpected as u8,
    }
}
