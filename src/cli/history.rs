//! `judge history`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::config::Config;
use crate::report::{Console, commands, write_to_stdout};
use crate::results::Status;
use crate::scores::{History, RecordedRun, RunName};
use crate::text;

const RUNS_LISTED: usize = 20;

/// List the recorded runs on optimisation problems, or get back what one of them had
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge history                       the latest runs, with their scores
  judge history 12 --source           the source of run 12
  judge history --best-outputs best   the best output ever for each case of the last run
  judge run a.cpp --baseline 12       compare with run 12")]
pub struct Args {
    /// A run's number or `last`, to show that run; or a problem or a solution, to list its runs
    #[arg(value_name = "RUN")]
    which: Option<String>,
    /// List every run, and not only the latest 20
    #[arg(long, short = 'a')]
    all: bool,
    /// Print the run's source
    #[arg(long)]
    source: bool,
    /// Print this file of the run, such as a header
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// Write the best output ever for each of the run's cases into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["source", "file"])]
    best_outputs: Option<PathBuf>,
}

impl Args {
    pub fn prints_source(&self) -> bool {
        self.source || self.file.is_some()
    }

    fn run_name(&self) -> Option<RunName> {
        RunName::parse(self.which.as_ref()?)
    }

    /// Whether `run` is of the problem or the solution that is named, if one is.
    fn lists(&self, run: &RecordedRun) -> bool {
        self.which.as_ref().is_none_or(|name| *name == run.problem || *name == run.solution)
    }
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let history = History::around(&Config::load()?.current_folder)?;
    if args.prints_source() {
        print_source(&history.source(&chosen_run(args, &history)?, args.file.as_deref())?)?;
    } else if let Some(folder) = &args.best_outputs {
        let count = history.copy_best_outputs(&chosen_run(args, &history)?, folder)?;
        commands::history::copied_best_outputs(console, count, folder);
    } else if let Some(name) = args.run_name() {
        let run = history.named(name)?;
        commands::history::run(console, &run, history.line_of(&run)?);
    } else {
        let count = if args.all { usize::MAX } else { RUNS_LISTED };
        let listing = history.list(count, |run| args.lists(run))?;
        ensure!(!listing.runs.is_empty() || !listing.warnings.is_empty(), lack_of_runs(args));
        commands::history::listing(console, &listing);
    }
    Ok(Status::AsExpected)
}

/// The run that is named, or else the latest of those that would be listed.
fn chosen_run(args: &Args, history: &History) -> Result<RecordedRun> {
    match args.run_name() {
        Some(name) => history.named(name),
        None => history.latest_first().find(|run| args.lists(run)).context(lack_of_runs(args)),
    }
}

fn lack_of_runs(args: &Args) -> String {
    match &args.which {
        Some(name) => format!("no recorded run is of {name:?}; `judge history --all` lists them"),
        None => "the history has no runs".to_owned(),
    }
}

/// A file or a pipe gets the very bytes. A terminal gets nothing that it would obey.
fn print_source(source: &[u8]) -> Result<()> {
    if io::stdout().is_terminal() {
        return write_to_stdout((text::visible_lines(source) + "\n").as_bytes());
    }
    write_to_stdout(source)
}
