//! `judge add`

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::target_spec;
use crate::author::add::{NewCase, add, folder_for_cases};
use crate::config::Config;
use crate::discover::{Request, TargetSpec};
use crate::report::{Console, commands};
use crate::results::Status;
use crate::units::{GIB, show_size};
use crate::{files, os};

/// As a path, this stands for standard input.
const STDIN: &str = "-";
const MAX_BYTES: u64 = GIB;

/// Store a test case where `judge run` will find it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add a.cpp                        type or paste an input, and then its answer
  judge add a.cpp --input in.txt --answer expected.txt
  python3 gen.py | judge add a.cpp       an input without an answer")]
pub struct Args {
    /// A source file, a solution or a problem [default: the source here that was saved last]
    #[arg(value_name = "SOL")]
    solution: Option<PathBuf>,
    /// The file with the input [default: standard input]
    #[arg(long, short = 'i', value_name = "FILE")]
    input: Option<PathBuf>,
    /// The file with the answer, or - for standard input [default: asked for with a typed input]
    #[arg(long, short = 'a', value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The folder of cases, or a problem's name [default: found beside the source]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let request = Request {
        tests: args.tests.clone(),
        cases_optional: true,
        takes_last_saved: true,
        ..Request::default()
    };
    let finder = config.finder(request)?;
    let mut spec = target_spec(&args.solution);
    let has_default = finder.is_inside_problems() || !finder.sources_to_choose_from().is_empty();
    if args.solution.is_none() && (args.tests.is_some() || !has_default) {
        spec = TargetSpec::Unwritten;
    }
    let target = finder.find_problem(&spec)?;
    commands::target::announce_choice(console, &target);
    // Whatever is wrong with the place is better found before anything is typed.
    folder_for_cases(&target.problem)?;

    let added = add(&finder, &target, &args.read_case(console)?)?;
    commands::add::added(console, &added, !target.problem.answer_optional);
    Ok(Status::AsExpected)
}

impl Args {
    fn read_case(&self, console: &Console) -> Result<NewCase> {
        let is_typed = io::stdin().is_terminal();
        let input_path = self.input.as_deref().unwrap_or(Path::new(STDIN));
        let mut answer_path = self.answer.as_deref();
        if input_path == STDIN && is_typed {
            answer_path = answer_path.or(Some(Path::new(STDIN)));
        }
        let is_stdin_read_twice = input_path == STDIN && answer_path == Some(Path::new(STDIN));
        ensure!(
            is_typed || !is_stdin_read_twice,
            "a pipe can give only one of the two; name a file for the other"
        );

        let input = read(input_path, || commands::add::ask_for_input(console))?;
        let is_missing = input_path == STDIN && input.trim_ascii().is_empty();
        ensure!(
            !is_missing,
            "no input was given, so nothing was added; --input takes an empty file too"
        );
        let Some(answer_path) = answer_path else { return Ok(NewCase { input, answer: None }) };
        let answer = read(answer_path, || commands::add::ask_for_answer(console))?;
        let is_left_out = answer_path == STDIN && answer.trim_ascii().is_empty();
        Ok(NewCase { input, answer: if is_left_out { None } else { Some(answer) } })
    }
}

/// Reads a file, or standard input. If that is a terminal, it is to `ask` first.
fn read(path: &Path, ask: impl FnOnce()) -> Result<Vec<u8>> {
    if path != STDIN {
        return read_within_limit(files::open(path)?).with_context(|| files::cannot_read(path));
    }
    if !io::stdin().is_terminal() {
        return read_within_limit(io::stdin());
    }
    ask();
    let mut typed = read_within_limit(io::stdin())?;
    ensure!(
        typed.split(|&byte| byte == b'\n').all(|line| line.len() != os::MAX_TYPED_LINE_BYTES),
        "the terminal has cut a long line short, so nothing was added; give a file with --input"
    );
    if !typed.ends_with(b"\n") {
        typed.push(b'\n');
    }
    Ok(typed)
}

fn read_within_limit(source: impl Read) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut content)?;
    ensure!(content.len() as u64 <= MAX_BYTES, "a case may have at most {}", show_size(MAX_BYTES));
    Ok(content)
}
