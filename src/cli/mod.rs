//! The command line. Arguments come in here, and an exit status goes out.
//!
//! Each command has a file with its `Args`, whose comments are its `--help`, and with an `execute`
//! that calls the modules that do the work. `report/` words what they return.

mod accept;
mod add;
mod background;
mod build_options;
mod bundle;
mod cases;
mod exec;
mod generate;
mod grade;
mod history;
mod judge_options;
mod list;
mod listen;
mod options;
mod pack;
mod report;
mod report_options;
mod rerun;
mod run;
mod scaffold;
mod stress;
mod submit;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::os::shell;
use crate::report::{Console, write_to_stdout};
use crate::results::Status;
use crate::run::BACKGROUND_COMMAND;

/// Is my solution right, is it fast enough, and did my last edit make it worse?
#[derive(Parser)]
#[command(name = "judge", version, bin_name = "judge", max_term_width = 100)]
#[command(after_help = "\
Examples:
  judge run a.cpp      judge a file on the tests beside it
  judge run all        judge every solution in this workspace

Exit status: 0 as expected, 1 an unexpected verdict or a regression, 2 could not judge.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Exec(Box<exec::Args>),
    Add(add::Args),
    Stress(Box<stress::Args>),
    Bundle(bundle::Args),
    Submit(Box<submit::Args>),
    Verify(verify::Args),
    Pack(pack::Args),
    Grade(Box<grade::Args>),
    Report(report::Args),
    History(history::Args),
    List(list::Args),
    Init(scaffold::InitArgs),
    New(scaffold::NewArgs),
    Gen(generate::Args),
    Accept(Box<accept::Args>),
    Listen(listen::Args),
    /// Print a script that completes judge's commands in a shell
    #[command(after_help = "\
Example:
  judge completions bash > ~/.local/share/bash-completion/completions/judge")]
    Completions {
        shell: Shell,
    },
    #[command(name = BACKGROUND_COMMAND, hide = true)]
    Background(background::Args),
}

pub fn main() -> ExitCode {
    let words = shell::own_arguments();
    let Cli { mut command } = Cli::try_parse_from(&words).unwrap_or_else(|refusal| {
        report_options::replace_earlier_reports(&words, &refusal);
        refusal.exit()
    });
    command.expand_wildcards();
    let console = Console::new(command.takes_stdout());
    let outcome = execute(&command, &console);
    if command.goes_by_time() {
        console.warn_of_missing_cpu_time();
    }
    match outcome {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            console.error(error);
            ExitCode::from(Status::CouldNotJudge as u8)
        }
    }
}

impl Command {
    /// Has `*.cpp` stand for several files, in the commands that take several.
    fn expand_wildcards(&mut self) {
        match self {
            Self::Run(args) => shell::expand_wildcards(&mut args.targets),
            Self::Report(args) => shell::expand_wildcards(&mut args.files),
            _ => {}
        }
    }

    /// Whether its result depends on the time that solutions take.
    fn goes_by_time(&self) -> bool {
        matches!(
            self,
            Self::Run(_)
                | Self::Stress(_)
                | Self::Submit(_)
                | Self::Verify(_)
                | Self::Grade(_)
                | Self::Pack(_)
        )
    }

    /// Whether standard output is taken by a report, a bundle or a program, so that messages must go elsewhere.
    fn takes_stdout(&self) -> bool {
        match self {
            Self::Run(args) => args.reports.include_stdout(),
            Self::Report(args) => args.reports.include_stdout(),
            Self::History(args) => args.prints_source(),
            Self::Grade(args) => args.writes_to_stdout(),
            Self::Bundle(_) | Self::Exec(_) => true,
            _ => false,
        }
    }
}

/// Returns the exit status.
fn execute(command: &Command, console: &Console) -> Result<u8> {
    let status = match command {
        Command::Run(args) => run::execute(args, console),
        Command::Exec(args) => return exec::execute(args, console),
        Command::Add(args) => add::execute(args, console),
        Command::Stress(args) => stress::execute(args, console),
        Command::Bundle(args) => bundle::execute(args, console),
        Command::Submit(args) => submit::execute(args, console),
        Command::Verify(args) => verify::execute(args, console),
        Command::Pack(args) => pack::execute(args, console),
        Command::Grade(args) => grade::execute(args, console),
        Command::Report(args) => report::execute(args, console),
        Command::History(args) => history::execute(args, console),
        Command::List(args) => list::execute(args, console),
        Command::Init(args) => scaffold::init(args, console),
        Command::New(args) => scaffold::new(args, console),
        Command::Gen(args) => generate::execute(args, console),
        Command::Accept(args) => accept::execute(args, console),
        Command::Listen(args) => listen::execute(args, console),
        Command::Completions { shell } => print_completions(*shell),
        Command::Background(args) => background::execute(args),
    }?;
    console.finish()?;
    Ok(status as u8)
}

fn print_completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    write_to_stdout(&script)?;
    Ok(Status::AsExpected)
}
