//! Groups of options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::config::Config;
use crate::discover::{Request, RuleOverrides, TargetSpec};
use crate::formats::OptimisationRules;
use crate::language::BuildOptions;
use crate::model::{LimitOverrides, Objective, Protocol, ScorePattern};
use crate::report::Console;
use crate::run::{self, Session, SessionSettings, Verbosity};
use crate::units;

const MAX_JOBS: u64 = 1024;

/// How a command with one optional target was given it.
pub fn target_spec(target: &Option<PathBuf>) -> TargetSpec {
    target.clone().map_or(TargetSpec::Nothing, TargetSpec::Word)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// CPU time for each case, such as 1s or 500ms [default: the problem's, or 2s]
    #[arg(long, short = 't', value_name = "TIME", value_parser = units::parse_time)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB [default: the problem's, or 1024MiB]
    #[arg(long, short = 'm', value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,
    /// Standard output, such as 64MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    output_limit: Option<u64>,
}

impl LimitArgs {
    pub fn overrides(&self) -> LimitOverrides {
        LimitOverrides {
            time: self.time_limit,
            memory_bytes: self.memory_limit,
            output_bytes: self.output_limit,
        }
    }
}

// An option that is added here also belongs in `rerun.rs`, which repeats it.
#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct RuleArgs {
    /// Where the cases are: a folder, a zip, a package or a problem's name [default: found beside
    /// the source]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// lines (the default), tokens, exact, float:1e-6, kattis[:FLAGS], one of testlib's such as
    /// wcmp, or a program
    #[arg(long, value_name = "SPEC")]
    pub checker: Option<String>,
    /// A program that talks with the solution
    #[arg(long, value_name = "PROGRAM")]
    pub interactor: Option<PathBuf>,
    /// How a checker, interactor or validator is called [default: testlib]
    #[arg(long, value_enum)]
    pub protocol: Option<Protocol>,
    /// The solution's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// The solution reads its input from this file in its folder
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// The solution writes its output to this file in its folder
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
    #[command(flatten)]
    pub scores: ScoreArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scores")]
pub struct ScoreArgs {
    /// Which scores are better. With no scorer or tester, the score that the solution prints on
    /// standard error counts [default with a scorer or a tester: max]
    #[arg(long, value_enum, ignore_case = true)]
    pub objective: Option<Objective>,
    /// A program that is called as `PROGRAM INPUT OUTPUT`, and prints `Score = N`
    #[arg(long, value_name = "PROGRAM", conflicts_with = "checker")]
    pub scorer: Option<PathBuf>,
    /// A program that is called as `PROGRAM SOLUTION < INPUT`, starts the solution, and prints
    /// `Score = N`
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["checker", "interactor"])]
    pub tester: Option<PathBuf>,
    /// How a line gives the score, with the number in parentheses, such as 'Cost: (\d+)'
    #[arg(long, value_name = "REGEX", value_parser = parse_score_pattern)]
    pub score_pattern: Option<ScorePattern>,
}

/// clap would show only the outermost part of the error.
fn parse_score_pattern(text: &str) -> Result<ScorePattern, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

impl RuleArgs {
    pub fn request(&self) -> Request {
        Request {
            tests: self.tests.clone(),
            language: self.language.clone(),
            rules: RuleOverrides {
                checker: self.checker.clone(),
                interactor: self.interactor.clone(),
                protocol: self.protocol,
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                optimisation: OptimisationRules {
                    objective: self.scores.objective,
                    scorer: self.scores.scorer.clone(),
                    tester: self.scores.tester.clone(),
                    score_pattern: self.scores.score_pattern.clone(),
                },
            },
            cases_optional: false,
            takes_last_saved: true,
        }
    }
}

fn parse_file_name(name: &str) -> Result<String> {
    let is_plain = Path::new(name).file_name().is_some_and(|last_part| last_part == name);
    ensure!(is_plain, "give a file's name, without a folder");
    Ok(name.to_owned())
}

#[derive(clap::Args, Default)]
pub struct JobArgs {
    /// How many cases run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: Option<u64>,
}

impl JobArgs {
    /// The settings of a session that builds solutions in the default way.
    pub fn settings(&self, sandboxed: bool) -> SessionSettings {
        let jobs = self.jobs.map_or_else(run::core_count, |jobs| jobs as usize);
        let build = BuildOptions::default();
        SessionSettings { jobs, sandboxed, build, verbosity: Verbosity::Brief }
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct SessionArgs {
    #[command(flatten)]
    jobs: JobArgs,
    /// Confine compilers and programs: no network, and no files but their own
    #[arg(long)]
    pub sandbox: bool,
}

impl SessionArgs {
    /// The settings of a session that builds solutions in the default way.
    pub fn settings(&self) -> SessionSettings {
        self.jobs.settings(self.sandbox)
    }

    /// Starts such a session, which shows its progress on `console`.
    pub fn start<'a>(&self, config: &'a Config, console: &'a Console) -> Result<Session<'a>> {
        Session::new(config, self.settings(), |event| console.follow(&event))
    }
}
