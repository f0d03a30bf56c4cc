//! `judge run`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Status;
use super::context::Context;
use super::options::{ReportArgs, RuleArgs, SessionArgs, with_value};
use super::target::{self, Finder, Target};
use super::watch::{self, Watcher};
use crate::regress::{self, Revision};
use crate::report::{self, Console, Terminal};
use crate::run::{self, CaseResult, History, Machine, Options, Report, Share, Task};
use crate::verdict::Verdict;
use crate::{text, units};

/// Judge solutions on their test cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run a.cpp                        on the tests found beside it
  judge run a.py --tests samples.zip --checker float:1e-6
  judge run light-up --case 'large/*'    a problem of this workspace
  judge run all --against HEAD           did my edit break it, or slow it down?
  judge run package.zip                  a Kattis or Polygon package")]
pub struct Args {
    /// all, a problem, PROBLEM/SOLUTION, a source file, an executable, or a package [default: the problem or workspace here]
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// Judge this command line
    #[arg(long, value_name = "CMD", conflicts_with = "targets")]
    command: Option<String>,
    /// Build with sanitizers, overflow checks and assertions, and relax the limits to suit
    #[arg(long)]
    debug: bool,
    /// Judge the one file that `judge bundle` makes of each solution
    #[arg(long, conflicts_with_all = ["command", "against"])]
    bundled: bool,

    /// Only the cases that match, or lie in a group that does; may be repeated
    #[arg(long, short = 'c', value_name = "GLOB", help_heading = "Choosing")]
    case: Vec<String>,
    /// Only the solution of this name
    #[arg(long, value_name = "NAME", help_heading = "Choosing")]
    solution: Option<String>,
    /// Stop at the first unexpected verdict
    #[arg(long, help_heading = "Choosing")]
    fail_fast: bool,
    /// Only the cases that failed last time
    #[arg(long, help_heading = "Choosing")]
    failed: bool,
    /// Skip what has passed and not changed since
    #[arg(long, help_heading = "Choosing")]
    changed: bool,
    /// Run again whatever a saved file affects, until interrupted
    #[arg(long, short = 'w', help_heading = "Choosing")]
    watch: bool,
    /// Only part I of N; `judge report` merges the parts' JSON
    #[arg(long, value_name = "I/N", conflicts_with_all = ["failed", "changed", "watch"], help_heading = "Choosing")]
    shard: Option<Share>,

    /// Compare with the solutions as they were at this git revision
    #[arg(long, value_name = "REV", conflicts_with_all = ["baseline", "command"], help_heading = "Regressions")]
    against: Option<String>,
    /// How long --against may spend on repeating runs
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = units::parse_time, help_heading = "Regressions")]
    budget: Duration,
    /// Compare with a report that --json wrote
    #[arg(long, value_name = "RUN.json", help_heading = "Regressions")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    session: SessionArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    args.reports.check()?;
    if args.watch {
        return watch::repeat(console, args.reports.paths(), |watcher| {
            run_once(args, console, Some(watcher))
        });
    }
    run_once(args, console, None)
}

/// The status that a report stands for.
pub fn status_of(report: &Report) -> Status {
    let has_regressed = report
        .comparison
        .as_ref()
        .is_some_and(|comparison| comparison.regressions().next().is_some());
    let has_judged =
        !report.results.is_empty() || report.solutions.iter().any(|summary| summary.unchanged > 0);
    let is_broken =
        report.solutions.iter().any(|summary| summary.verdict == Some(Verdict::JudgeError));
    if is_broken || (!has_judged && report.shard.is_none()) {
        return Status::CouldNotJudge;
    }
    Status::unexpected_if(
        has_regressed || report.solutions.iter().any(|summary| !summary.as_expected),
    )
}

impl Args {
    /// Each target, with the words that would name it again.
    fn find_targets(&self, context: &Context) -> Result<(Vec<Target>, Vec<Vec<OsString>>)> {
        let finder = Finder { context, rules: &self.rules, needs_cases: true };
        let mut found = Vec::new();
        if let Some(line) = &self.command {
            found.push((finder.find_command(line)?, with_value("--command", line.into())));
        } else if self.targets.is_empty() {
            found.push((finder.find(None)?, Vec::new()));
        }
        for word in &self.targets {
            let is_like_option = word.as_os_str().as_encoded_bytes().starts_with(b"-");
            found.push((
                finder.find(Some(word))?,
                vec![
                    if is_like_option { PathBuf::from(".").join(word) } else { word.clone() }
                        .into(),
                ],
            ));
        }
        let (mut targets, mut words): (Vec<Target>, Vec<Vec<OsString>>) = Default::default();
        let mut unknown = None;
        for (mut own, own_words) in found {
            if let Some(fault) = self
                .solution
                .as_ref()
                .and_then(|name| target::choose_solution(&mut own, name).err())
            {
                unknown = Some(fault);
            }
            for mut target in own {
                // Reports tell results apart by the names of their problem and solution.
                if targets.iter().any(|other| {
                    other.problem.id == target.problem.id
                        && other.problem.home != target.problem.home
                }) {
                    target.problem.id = text::path(&target.problem.home);
                }
                let earlier = || {
                    targets
                        .iter()
                        .filter(|other| other.problem.id == target.problem.id)
                        .flat_map(|other| &other.solutions)
                };
                let had_solutions = !target.solutions.is_empty();
                target
                    .solutions
                    .retain(|solution| !earlier().any(|other| other.name == solution.name));
                if !had_solutions || !target.solutions.is_empty() {
                    words.push(own_words.clone());
                    targets.push(target);
                }
            }
        }
        unknown.filter(|_| targets.is_empty()).map_or(Ok((targets, words)), Err)
    }

    /// The command that runs one case again.
    fn rerun(
        &self,
        targets: &[Target],
        words: &[Vec<OsString>],
        result: &CaseResult,
    ) -> Option<String> {
        let is_its = |target: &Target| {
            target.problem.id == result.problem
                && target.solutions.iter().any(|solution| solution.name == result.solution)
        };
        let (target, own_words) = targets.iter().zip(words).find(|(target, _)| is_its(target))?;
        let full_name = format!("{}/{}", result.problem, result.solution);
        let is_alone = targets
            .iter()
            .zip(words)
            .filter(|(_, other)| *other == own_words)
            .map(|(other, _)| other.solutions.len())
            .sum::<usize>()
            == 1;
        let mut command: Vec<OsString> = vec!["judge".into(), "run".into()];
        match (target.is_listed, is_alone && self.solution.is_none()) {
            (true, _) => command.push(full_name.into()),
            (false, true) => command.extend(own_words.clone()),
            (false, false) => command
                .extend([own_words.clone(), with_value("--solution", full_name.into())].concat()),
        }
        command.extend(self.rules.words());
        command.extend(
            [
                ("--bundled", self.bundled),
                ("--debug", self.debug),
                ("--sandbox", self.session.sandbox),
            ]
            .iter()
            .filter(|flag| flag.1)
            .map(|flag| flag.0.into()),
        );
        command.extend(with_value("--case", result.case.clone().into()));
        Some(text::command_line(command))
    }

    /// The tasks, and the faults of targets that have nothing to run.
    fn plan<'a>(
        &self,
        targets: &'a [Target],
        console: &Console,
    ) -> Result<(Vec<Task<'a>>, Vec<anyhow::Error>)> {
        let mut faults: Vec<anyhow::Error> =
            targets.iter().filter_map(Target::lack_of_cases).collect();
        if faults.len() == targets.len() {
            return Err(faults.remove(0));
        }
        let patterns = target::case_patterns(&self.case, targets)?;
        let mut tasks = Vec::new();
        for target in targets.iter().filter(|target| !target.problem.cases.is_empty()) {
            if target.solutions.is_empty() {
                let home = text::command_line([text::path(&target.problem.home)]);
                let lack = format!(
                    "{} has no solutions; to judge yours on it: judge run FILE --tests {home}",
                    target.problem.id
                );
                if targets.len() == 1 { bail!(lack) } else { console.warn(lack) }
            }
            let (own, idle): (Vec<_>, Vec<_>) = target
                .tasks(patterns.as_deref())
                .into_iter()
                .partition(|task| !task.cases.is_empty());
            let idle = idle.into_iter().filter(|_| patterns.is_none());
            faults.extend(idle.map(|task| {
                anyhow::anyhow!(
                    "no case of {} matches the `cases` of {}",
                    target.problem.id,
                    task.solution.name
                )
            }));
            tasks.extend(own);
        }
        tasks.iter_mut().enumerate().for_each(|(position, task)| task.position = position);
        Ok((tasks, faults))
    }
}

/// Leaves only the cases that failed last time.
fn keep_failed(tasks: &mut Vec<Task>, context: &Context) -> Result<()> {
    let mut has_history = false;
    for task in tasks.iter_mut() {
        let history = History::load(&context.cache, task)?;
        has_history |= !history.is_empty();
        task.cases.retain(|&index| history.failed(&task.problem.cases[index]));
    }
    tasks.retain(|task| !task.cases.is_empty());
    anyhow::ensure!(has_history, "no earlier run is on record; run once without --failed");
    Ok(())
}

fn run_once(args: &Args, console: &Console, watcher: Option<&Watcher>) -> Result<Status> {
    let started = Instant::now();
    let context = Context::open()?;
    watcher.inspect(|watcher| {
        watcher.watch_context(&context, args.targets.iter().chain(&args.rules.tests))
    });
    let (mut targets, words) = args.find_targets(&context)?;
    for target in &targets {
        target.announce(console);
        watcher.inspect(|watcher| watcher.watch_target(target));
    }
    if args.bundled {
        let settings = args.session.settings(args.debug);
        let inputs = super::bundle::substitute(&mut targets, &context, settings, console)?;
        watcher.inspect(|watcher| watcher.watch(inputs));
    }
    let (mut tasks, faults) = args.plan(&targets, console)?;
    let is_repeat = watcher.is_some_and(Watcher::has_run);
    let options = Options {
        overrides: args.rules.limits.overrides(),
        fail_fast: args.fail_fast,
        // What has passed may still have regressed.
        only_changed: (args.changed || is_repeat)
            && args.against.is_none()
            && args.baseline.is_none(),
        failures_first: watcher.is_some(),
        exhaustive: false,
    };
    if args.failed && !is_repeat {
        keep_failed(&mut tasks, &context)?;
    }
    let has_nothing_to_rerun = args.failed && tasks.is_empty();
    let (tasks, shard) =
        match args.shard.map(|share| share.select(tasks.clone(), &options, args.debug)) {
            Some((own, shard)) => (own, Some(shard)),
            None => (tasks, None),
        };
    // Whatever can be wrong with these is better found before a long run than after it.
    let baseline = args
        .baseline
        .as_deref()
        .map(|path| report::read_json(path).map(|report| (text::path(path), report)))
        .transpose()?;
    let revision = args.against.as_ref().zip(tasks.first());
    let revision = revision
        .map(|(name, task)| {
            Revision::unpack(name, &task.solution.source, &context.cache)
                .map(|revision| (name, revision))
        })
        .transpose()?;

    let names: Vec<&str> = tasks.iter().map(|task| task.solution.name.as_str()).collect();
    let rerun = |result: &CaseResult| args.rerun(&targets, &words, result);
    let terminal = Terminal::new(console, &names, args.reports.verbose, &rerun);
    let (cancel, emit) =
        (|| watcher.is_some_and(Watcher::has_changed), |event: run::Event| terminal.follow(&event));
    let session = context.session(args.session.settings(args.debug), &cancel, &emit)?;
    let entries = run::prepare(&session, tasks, &options);
    watcher.inspect(|watcher| watcher.watch(session.source_files()));
    let entries = entries?;

    let mut report = run::execute(&session, &entries, &options)?;
    terminal.close();
    if let Some((name, baseline)) = &baseline {
        report.comparison =
            Some(regress::against_report(&session, &entries, &report, baseline, name)?);
    }
    if let Some((name, revision)) = &revision {
        report.comparison = Some(regress::against_revision(
            &session,
            &entries,
            &report,
            revision,
            name,
            args.budget,
        )?);
    }
    anyhow::ensure!(!cancel(), "the run was cancelled");
    if let Some(shard) = shard {
        report.mark_as_shard(shard, &entries);
    }
    report.machine = args.reports.paths().next().map(|_| Machine::this());
    if has_nothing_to_rerun {
        console.say(if args.case.is_empty() {
            "Nothing failed last time."
        } else {
            "None of these cases failed last time."
        });
    } else {
        terminal.conclude(&report, Some(started.elapsed()));
    }
    args.reports.write(&report)?;
    faults.iter().for_each(|fault| console.error(fault));
    Ok(match (faults.is_empty(), has_nothing_to_rerun) {
        (false, _) => Status::CouldNotJudge,
        (true, true) => Status::AsExpected,
        (true, false) => status_of(&report),
    })
}
