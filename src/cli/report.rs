//! `judge report`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::options::ReportArgs;
use crate::report::{self, Console, Terminal};
use crate::{run, text};

/// Show saved reports, merge shards, or convert to another format
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge report run.json --html run.html\n  judge report shard-*.json --json all.json --junit all.xml"
)]
pub struct Args {
    /// Reports that `judge run --json` wrote
    #[arg(value_name = "RUN.json", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    args.reports.check()?;
    let read = args.files.iter().map(|path| Ok((text::path(path), report::read_json(path)?)));
    let report = run::merge(read.collect::<Result<_>>()?)?;
    let names: Vec<&str> =
        report.solutions.iter().map(|summary| summary.solution.as_str()).collect();
    let terminal = Terminal::new(console, &names, args.reports.verbose, &|_| None);
    terminal.replay(&report);
    terminal.conclude(&report, None);
    args.reports.write(&report)?;
    Ok(super::run::status_of(&report))
}
