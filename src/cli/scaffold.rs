//! `judge init` and `judge new`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::context::Context;
use super::options::LimitArgs;
use crate::author::scaffold;
use crate::problem::{Limits, Workspace};
use crate::report::Console;
use crate::text;

/// Start a workspace: a folder for problems, their tests and your templates
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge init contest --language python")]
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
#[command(after_help = "Example:\n  judge new a --language rust --time-limit 1s")]
pub struct NewArgs {
    /// The problem's name
    id: String,
    /// The solution's language [default: `language` of judge.toml, or cpp]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn init(args: &InitArgs, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let root =
        args.folder.as_ref().map_or(context.here.clone(), |folder| context.here.join(folder));
    let (language, starter) = context.starter(&root, args.language.as_deref())?;
    let made: Vec<String> =
        scaffold::init(&root, language, &starter)?.iter().map(|path| text::path(path)).collect();
    console.say(if made.is_empty() {
        "This is a workspace already.".to_owned()
    } else {
        format!("Made {}", made.join(", "))
    });
    console.note("Next, in that folder: `judge new ID`, or `judge listen` to take problems from the browser.");
    Ok(Status::AsExpected)
}

/// The workspace around us, or else the current folder, which a first problem will make one.
pub fn workspace_or_here(context: &Context) -> Workspace {
    context.workspace.clone().unwrap_or(Workspace { root: context.here.clone() })
}

pub fn new(args: &NewArgs, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let workspace = workspace_or_here(&context);
    let (_, starter) = context.starter(&workspace.root, args.language.as_deref())?;
    let solution = scaffold::new_problem(
        &workspace,
        &args.id,
        &starter,
        Limits::default().with(args.limits.overrides()),
    )?;
    console.say(format!("Made {}", text::path(&solution)));
    console.note(format!(
        "Put cases such as 1.in and 1.ans in {}, then: judge run {}",
        text::path(&workspace.data_folder(&args.id)),
        args.id
    ));
    Ok(Status::AsExpected)
}
