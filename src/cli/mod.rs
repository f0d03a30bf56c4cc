//! The command line. Only here are arguments read and exit statuses chosen.

mod accept;
mod bundle;
mod context;
mod generate;
mod list;
mod listen;
mod options;
mod report;
mod run;
mod scaffold;
mod stress;
mod submit;
mod target;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::report::Console;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    AsExpected = 0,
    /// An unexpected verdict, or a regression.
    Unexpected = 1,
    CouldNotJudge = 2,
}

impl Status {
    fn unexpected_if(condition: bool) -> Self {
        if condition { Self::Unexpected } else { Self::AsExpected }
    }
}

/// Is my solution right, is it fast enough, and did my last edit make it worse?
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  judge run a.cpp      judge a file on the tests beside it
  judge run all        judge every solution in this workspace

Exit status: 0 as expected, 1 an unexpected verdict or a regression, 2 could not judge."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Stress(Box<stress::Args>),
    Bundle(bundle::Args),
    Submit(Box<submit::Args>),
    Verify(verify::Args),
    Report(report::Args),
    List(list::Args),
    Init(scaffold::InitArgs),
    New(scaffold::NewArgs),
    Gen(generate::Args),
    Accept(Box<accept::Args>),
    Listen(listen::Args),
    /// Print a script that completes judge's commands in a shell
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Whether standard output is taken by something other than messages.
    fn takes_stdout(&self) -> bool {
        match self {
            Self::Run(args) => args.reports.take_stdout(),
            Self::Report(args) => args.reports.take_stdout(),
            Self::Bundle(_) => true,
            _ => false,
        }
    }

    fn execute(&self, console: &Console) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(args, console),
            Self::Stress(args) => stress::execute(args, console),
            Self::Bundle(args) => bundle::execute(args, console),
            Self::Submit(args) => submit::execute(args, console),
            Self::Verify(args) => verify::execute(args, console),
            Self::Report(args) => report::execute(args, console),
            Self::List(args) => list::execute(args, console),
            Self::Init(args) => scaffold::init(args, console),
            Self::New(args) => scaffold::new(args, console),
            Self::Gen(args) => generate::execute(args, console),
            Self::Accept(args) => accept::execute(args, console),
            Self::Listen(args) => listen::execute(args, console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "judge", &mut script);
                options::to_stdout(&script)?;
                Ok(Status::AsExpected)
            }
        }
    }
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let console = Console::new(command.takes_stdout());
    let status = command.execute(&console).and_then(|status| console.finish().map(|()| status));
    ExitCode::from(status.unwrap_or_else(|fault| {
        console.error(&fault);
        Status::CouldNotJudge
    }) as u8)
}
