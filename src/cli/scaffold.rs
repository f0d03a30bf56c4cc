//! `judge init` and `judge new`

use std::path::PathBuf;

use anyhow::Result;

use super::options::LimitArgs;
use crate::author::full_problem::new_full_problem;
use crate::author::{Starter, scaffold};
use crate::config::Config;
use crate::model::Limits;
use crate::report::{Console, commands};
use crate::results::Status;

/// Start a workspace: a folder for problems, their tests and your templates
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  judge init contest --language python")]
pub struct InitArgs {
    /// Where [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The language of new solutions [default: cpp]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

/// Start a problem, with a solution from your template
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new a --language rust --time-limit 1s
  judge new largest --full")]
pub struct NewArgs {
    /// The problem's name
    id: String,
    /// The solution's language [default: `language` of judge.toml, or cpp]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Write a small working problem to start from: a statement, a validator, a generator, a checker,
    /// and a right and a wrong solution
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn init(args: &InitArgs, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let root = match &args.folder {
        Some(folder) => config.current_folder.join(folder),
        None => config.current_folder.clone(),
    };
    let starter = Starter::find(&config, &root, args.language.as_deref())?;
    let made = scaffold::init(&root, &starter)?;
    commands::scaffold::made_workspace(console, &made);
    Ok(Status::AsExpected)
}

pub fn new(args: &NewArgs, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let workspace = config.workspace_or_new();
    let starter = Starter::find(&config, &workspace.root, args.language.as_deref())?;
    let limits = Limits::default().with(args.limits.overrides());
    if args.full {
        let made = new_full_problem(&workspace, &args.id, starter.language, limits)?;
        commands::scaffold::made_full_problem(console, &args.id, &made);
    } else {
        let solution = scaffold::new_problem(&workspace, &args.id, &starter, limits)?;
        commands::scaffold::made_problem(console, &workspace, &args.id, &solution);
    }
    Ok(Status::AsExpected)
}
