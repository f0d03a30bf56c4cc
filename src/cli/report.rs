//! `judge report`

use std::path::PathBuf;

use anyhow::Result;

use super::report_options::ReportArgs;
use crate::report::{Console, RunView, ViewOptions, read_json};
use crate::results::{self, Conclusion, Status};

/// Show saved reports, merge shards, or convert to another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge report run.json --html run.html
  judge report shard-*.json --json all.json --junit all.xml")]
pub struct Args {
    /// Reports that `judge run --json` wrote
    #[arg(value_name = "RUN.json", required = true)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    args.reports.guard(&args.files, || merge_and_show(args, console))
}

fn merge_and_show(args: &Args, console: &Console) -> Result<Status> {
    let parts = args.files.iter().map(|path| read_json(path)).collect::<Result<_>>()?;
    let mut report = results::merge(parts)?;
    args.reports.write(&mut report);
    let conclusion = Conclusion::of(&report);

    let names = report.solutions.iter().map(|summary| &summary.solution);
    let options = ViewOptions { verbose: args.reports.verbose, ..ViewOptions::default() };
    let view = RunView::new(console, names, options);
    view.replay(&report);
    view.conclude(&report, &conclusion, None);
    Ok(conclusion.status())
}
