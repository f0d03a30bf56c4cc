//! The arguments of `judge run`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::build_options::BuildArgs;
use crate::cli::judge_options::JudgeArgs;
use crate::cli::options::{RuleArgs, SessionArgs};
use crate::cli::report_options::ReportArgs;
use crate::cli::rerun::RunCommand;
use crate::discover::{Target, TargetSpec};
use crate::results::CaseResult;
use crate::run::ShardNumber;
use crate::scores::{Recording, RunName};
use crate::units;

/// Judge solutions on their test cases
#[derive(clap::Args)]
#[command(mut_group("JudgeArgs", needs_bundled))]
#[command(after_help = "\
Examples:
  judge run a.cpp                        on the tests found beside it
  judge run a.py --tests samples.zip --checker float:1e-6
  judge run light-up --case 'large/*'    a problem of this workspace
  judge run all --against HEAD           did my edit break it, or slow it down?
  judge run a.cpp --tests tools/in --scorer tools/src/bin/vis.rs --objective min
  judge run verify/ --changed            sources that name their problems
  judge run package.zip                  a Kattis or Polygon package")]
pub struct Args {
    /// all, a problem, PROBLEM/SOLUTION, a source file, an executable, or a package [default: the
    /// problem or workspace here, or else the source that was saved last]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<PathBuf>,
    /// Judge this command line
    #[arg(long, value_name = "CMD", conflicts_with_all = ["targets", "flags"])]
    command: Option<String>,
    /// Judge the one file that `judge bundle` makes of each solution
    #[arg(long, conflicts_with_all = ["command", "against"])]
    pub bundled: bool,
    #[command(flatten)]
    pub judge: JudgeArgs,

    /// Only the cases that match, or lie in a group that does; may be repeated
    #[arg(long, short = 'c', value_name = "GLOB", help_heading = "Choosing")]
    pub case: Vec<String>,
    /// Only the solution of this name
    #[arg(long, value_name = "NAME", help_heading = "Choosing")]
    pub solution: Option<String>,
    /// Stop at the first unexpected verdict
    #[arg(long, help_heading = "Choosing")]
    pub fail_fast: bool,
    /// Only the cases that failed last time
    #[arg(long, help_heading = "Choosing")]
    pub failed: bool,
    /// Skip what has passed and not changed since
    #[arg(long, help_heading = "Choosing")]
    pub changed: bool,
    /// Run again whatever a saved file affects; on a terminal, show a full screen
    #[arg(long, short = 'w', help_heading = "Choosing")]
    pub watch: bool,
    /// Only part I of N; `judge report` merges the parts' JSON
    #[arg(long, value_name = "I/N", help_heading = "Choosing")]
    #[arg(conflicts_with_all = ["failed", "changed", "watch"])]
    pub shard: Option<ShardNumber>,

    /// Compare with the solutions as they were at this git revision
    #[arg(long, value_name = "REV", help_heading = "Regressions")]
    #[arg(conflicts_with_all = ["baseline", "command"])]
    pub against: Option<String>,
    /// How long a comparison may spend on repeating runs
    #[arg(long, value_name = "TIME", help_heading = "Regressions")]
    #[arg(default_value = "60s", value_parser = units::parse_time)]
    pub budget: Duration,
    /// Compare with a report that --json wrote, or with a run of `judge history`: its number, or
    /// `last`
    #[arg(long, value_name = "RUN", help_heading = "Regressions")]
    pub baseline: Option<PathBuf>,

    /// Record this text with the run, for `judge history`
    #[arg(long, value_name = "TEXT", help_heading = "Scores", allow_hyphen_values = true)]
    note: Option<String>,
    /// Leave the history and the best scores as they are
    #[arg(long, help_heading = "Scores", conflicts_with = "note")]
    no_record: bool,
    /// Save the output of each case as DIR/CASE.txt, for a visualiser
    #[arg(long, value_name = "DIR", help_heading = "Scores")]
    pub keep_output: Option<PathBuf>,

    #[command(flatten)]
    pub build: BuildArgs,
    #[command(flatten)]
    pub rules: RuleArgs,
    #[command(flatten)]
    pub session: SessionArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

fn needs_bundled(options: clap::ArgGroup) -> clap::ArgGroup {
    options.requires("bundled")
}

impl Args {
    pub fn target_specs(&self) -> Vec<TargetSpec> {
        if let Some(line) = &self.command {
            return vec![TargetSpec::Command(line.clone())];
        }
        if self.targets.is_empty() {
            return vec![TargetSpec::Nothing];
        }
        self.targets.iter().cloned().map(TargetSpec::Word).collect()
    }

    /// The run of the history that `--baseline` names. A file of the same name goes before it.
    pub fn recorded_baseline(&self) -> Option<RunName> {
        let word = self.baseline.as_ref()?;
        if word.is_file() { None } else { RunName::parse(word.to_str()?) }
    }

    /// What is stored of the scores. A shard is not a run that anyone would want to go back to.
    pub fn recording(&self, build: &BuildArgs) -> Recording {
        Recording {
            keeps_best_scores: !self.no_record,
            keeps_history: !self.no_record && self.shard.is_none(),
            note: self.note.clone().unwrap_or_default(),
            options: RunCommand::options_of(build),
        }
    }

    /// The command that runs just the case of `result` again.
    pub fn rerun_command(
        &self,
        build: &BuildArgs,
        targets: &[Target],
        result: &CaseResult,
    ) -> Option<String> {
        let target = targets.iter().find(|target| {
            target.problem.id == result.problem
                && target.solutions.iter().any(|solution| solution.name == result.solution)
        })?;
        let full_name = format!("{}/{}", result.problem, result.solution);
        let mut command;
        if target.is_in_workspace {
            command = RunCommand::new(&TargetSpec::Word(full_name.into()));
        } else {
            command = RunCommand::new(&target.spec);
            if self.solution.is_some() || count_solutions(targets, &target.spec) > 1 {
                command.add_option("--solution", Some(full_name));
            }
        }
        command.add_rules(&self.rules);
        command.add_flag("--bundled", self.bundled);
        command.add_judge(&self.judge);
        command.add_build(build);
        command.add_flag("--sandbox", self.session.sandbox);
        Some(command.for_case(&result.case))
    }
}

/// How many of the run's solutions came from `spec`.
fn count_solutions(targets: &[Target], spec: &TargetSpec) -> usize {
    let own = targets.iter().filter(|target| target.spec == *spec);
    own.map(|target| target.solutions.len()).sum()
}
