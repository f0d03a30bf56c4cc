//! `judge bundle`

use std::path::PathBuf;

use anyhow::Result;

use super::judge_options::JudgeArgs;
use super::options::SessionArgs;
use crate::bundle::Exporter;
use crate::config::Config;
use crate::discover::Request;
use crate::report::{Console, commands, write_to_stdout};
use crate::results::Status;

/// Write a solution and its local libraries as one file to submit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge bundle light-up -o submit.rs
  judge bundle src/bin/a.rs --judge codeforces
  judge bundle a.cpp | pbcopy")]
pub struct Args {
    /// A source file or a solution's name; a problem stands for its own solution
    #[arg(value_name = "SOL")]
    solution: PathBuf,
    /// Where to write it [default: standard output]
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    /// Drop all comments and layout, even if the file would fit with them
    #[arg(long)]
    minify: bool,
    /// The solution's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    judge: JudgeArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let judges = config.online_judges()?;
    let judge_choice = args.judge.choice(&judges)?;
    let request =
        Request { language: args.language.clone(), cases_optional: true, ..Request::default() };
    let target = config.finder(request)?.find_solution(&args.solution)?;
    let session = SessionArgs::default().start(&config, console)?;
    let export =
        Exporter { session: &session, minify: args.minify, judge_choice }.export(&target)?;
    commands::bundle::exported(console, &export);
    match &args.output {
        Some(path) if path.as_os_str() != "-" => {
            target.check_output_path(path)?;
            export.save(path)?;
            commands::bundle::saved(console, &export, path);
        }
        _ => write_to_stdout(&export.content)?,
    }
    Ok(Status::AsExpected)
}
