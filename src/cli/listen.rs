//! `judge listen`

use std::collections::HashMap;

use anyhow::Result;

use super::Status;
use super::context::Context;
use crate::author::{inbox, scaffold};
use crate::report::Console;
use crate::report::style::{STRONG, paint};
use crate::text::{self, count_of};

/// Take problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  judge listen --once    then press the extension's button on a problem or contest page"
)]
pub struct Args {
    /// The extension also tries 1327, 4244, 6174, 10042, 10045 and 27121; 0 takes any free port
    #[arg(long, default_value_t = 10043)]
    port: u16,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
    /// The solutions' language [default: `language` of judge.toml, or cpp]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let context = Context::open()?;
    let workspace = super::scaffold::workspace_or_here(&context);
    let (_, starter) = context.starter(&workspace.root, args.language.as_deref())?;
    let (port, deliveries) = inbox::open(args.port)?;
    console.say(format!("Listening on localhost:{port} for Competitive Companion; Ctrl-C stops."));

    let (mut received, mut status) = (HashMap::<String, usize>::new(), Status::AsExpected);
    for delivery in deliveries {
        let Ok(task) =
            delivery.inspect_err(|reason| console.warn(format!("refused a request: {reason}")))
        else {
            continue;
        };
        let (batch, size) =
            task.batch.as_ref().map_or((String::new(), 1), |batch| (batch.id.clone(), batch.size));
        let count = *received.entry(batch).and_modify(|count| *count += 1).or_insert(1);
        match scaffold::import(&workspace, &task, &starter) {
            Ok(imported) => {
                let progress = if size > 1 { format!("[{count}/{size}] ") } else { String::new() };
                let solution = imported
                    .solution
                    .map_or("it was here already".to_owned(), |path| text::path(&path));
                console.say(format!(
                    "{progress}{}  {} · {solution}",
                    paint(STRONG, &imported.id),
                    count_of(task.tests.len(), "sample")
                ));
                imported.kept.iter().for_each(|path| {
                    console
                        .warn(format!("{} differs from the page's, and was kept", text::path(path)))
                });
                if task.interactive {
                    console.warn(format!(
                        "{} is interactive, so judging it needs an interactor in its problem.toml",
                        imported.id
                    ));
                }
            }
            Err(fault) => {
                console.error(&fault);
                status = Status::CouldNotJudge;
            }
        }
        if args.once && count >= size {
            break;
        }
    }
    Ok(status)
}
