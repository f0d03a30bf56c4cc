//! Runs the processes of a solution under a manager, and decides which side is the cause of a failure.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use super::case_run::CaseRun;
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use crate::check::{CheckResult, EndedProgram};
use crate::files;
use crate::model::{Interface, Manager, Verdict};
use crate::process::{self, End, Finished, Launcher, ManagedRun, ManagerLaunch, Stop, Usage};
use crate::units::show_time;

/// A manager finds the input in a file of this name, as well as on its standard input.
const INPUT_FILE: &str = "input.txt";

const EARLY_END: &str = "ended while the manager was waiting for more";
const FLUSH_HINT: &str =
    "the solution was waiting for the manager; flush the output after each message";

/// One run of a manager on a case.
pub struct Communication<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    pub manager: &'a Manager,
    pub built: &'a BuiltProgram,
    /// Whether a checker judges what the manager prints. Otherwise the manager prints the score.
    pub has_checker: bool,
    pub pass: &'a PassFiles,
}

impl Communication<'_> {
    /// Runs all programs, and copies what the manager prints to `output`. More launchers are added to
    /// `others` as they are needed.
    pub fn run(
        &self,
        launcher: &mut Launcher,
        others: &mut Vec<Launcher>,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        while others.len() < self.manager.processes {
            others.push(Launcher::new(launcher.is_sandboxed())?);
        }
        let others = &mut others[..self.manager.processes];
        let mut managed = self.run_all(launcher, others, Duration::ZERO)?;
        if was_kept_waiting(&managed) {
            let of_processes = 2 * self.run.limits.time * self.manager.processes as u32;
            managed = self.run_all(launcher, others, self.built.limits.cpu + of_processes)?;
        }
        output.write_all(&managed.manager_stdout).context("cannot keep a program's output")?;
        Ok(self.weigh(managed))
    }

    /// The solution may be idle for `extra_wait` longer than usual.
    fn run_all(
        &self,
        launcher: &mut Launcher,
        of_processes: &mut [Launcher],
        extra_wait: Duration,
    ) -> Result<ManagedRun> {
        let mut command = self.built.program.command([""; 0], self.built.limits);
        command.access.read.push(self.pass.input.path.clone());
        let mut processes = Vec::new();
        for own_launcher in of_processes {
            let mut process = self.run.set_up(own_launcher)?;
            process.limits.wall += extra_wait;
            command.limits.cpu += process.limits.cpu;
            command.limits.wall += process.limits.wall;
            processes.push((own_launcher, process));
        }
        launcher.clean()?;
        let mut input_copy = files::create(&launcher.folder().join(INPUT_FILE))?;
        io::copy(&mut self.pass.input.reader(), &mut input_copy)?;
        let manager = ManagerLaunch {
            launcher,
            command,
            stdin: &self.pass.input.as_stdin()?,
            has_given_up: &|finished, stdout| !gives_credit(&self.result_of(finished, stdout)),
        };
        process::run_managed(manager, processes, self.manager.channel, self.run.cancel)
    }

    fn result_of(&self, finished: &Finished, stdout: &[u8]) -> CheckResult {
        if self.has_checker && finished.succeeded() {
            return CheckResult { verdict: Verdict::Accepted, message: String::new(), score: None };
        }
        let feedback = self.pass.feedback();
        let score_pattern = &self.interface.score_pattern;
        let ended = EndedProgram { role: "manager", finished, stdout, feedback, score_pattern };
        self.built.rules().result(&ended)
    }

    /// The numbers are those of the rules in docs/task-types.md, of which the first that applies decides.
    fn weigh(&self, mut managed: ManagedRun) -> Judgement {
        let result = self.result_of(&managed.manager, &managed.manager_stdout);
        let manager_end = managed.manager.end;
        let has_given_up = manager_end != End::Stopped(Stop::Cancelled) && !gives_credit(&result);
        let mut judgement = self.judge_processes(&mut managed);
        let was_dismissed = has_given_up && judgement.end == End::Stopped(Stop::Cancelled);

        if has_given_up && !managed.manager_was_left {
            // Rule 1: the manager rejected what was said, or failed by itself.
            excuse(&mut judgement, result);
        } else if !judgement.is_accepted() && !was_dismissed {
            // Rule 2: a process passed a limit or crashed, and the solution keeps that verdict.
            if judgement.end == End::Stopped(Stop::Wall) {
                judgement.details.hints.push(FLUSH_HINT.to_owned());
            }
        } else if has_given_up && !self.built.rules().is_deliberate(manager_end) {
            // Rule 3: the manager broke down because a process had left.
            let message = format!("{EARLY_END}\nafter that, {}", result.message);
            excuse(
                &mut judgement,
                CheckResult { verdict: Verdict::WrongAnswer, message, score: None },
            );
        } else {
            // Rule 4: the manager's verdict stands.
            excuse(&mut judgement, result);
        }
        judgement
    }

    /// The verdict on the way that the processes ended, with the usage of them all.
    fn judge_processes(&self, managed: &mut ManagedRun) -> Judgement {
        let usages = || managed.processes.iter().map(|process| process.usage);
        let cpu = usages().map(|usage| usage.cpu).sum();
        let usage = Usage { cpu, ..usages().fold(Usage::default(), Usage::max) };

        let mut judgements = Vec::new();
        for process in &mut managed.processes {
            judgements.push(Judgement::of_end(self.run, self.interface, process));
        }
        let failed = managed.first_failure.or(judgements.iter().position(|it| !it.is_accepted()));
        let mut judgement = judgements.swap_remove(failed.unwrap_or(0));
        judgement.usage = usage;
        let limit = self.run.limits.time;
        if let Some(number) = failed {
            if self.manager.processes > 1 {
                judgement.message = format!("process {number}: {}", judgement.message);
            }
        } else if cpu > limit {
            judgement.verdict = Verdict::TimeLimit;
            judgement.message =
                format!("its processes together used more than {} of CPU time", show_time(limit));
            judgement.is_borderline = true;
        }
        judgement
    }
}

/// Whether a manager's result is worth anything, so that the solution still has to end well.
fn gives_credit(result: &CheckResult) -> bool {
    result.verdict == Verdict::Accepted || result.score.is_some()
}

/// Puts `result` in the place of whatever followed for the solution from being left alone.
fn excuse(judgement: &mut Judgement, result: CheckResult) {
    judgement.details.crash.clear();
    judgement.is_borderline = false;
    judgement.adopt(result);
}

/// Whether a process was stopped for being idle while the others were at work, or waiting for a core,
/// for much of that time.
fn was_kept_waiting(managed: &ManagedRun) -> bool {
    let Some(number) = managed.first_failure else { return false };
    let idle = &managed.processes[number];
    let all = managed.processes.iter().chain([&managed.manager]);
    let awake: Duration = all.map(time_awake).sum();
    idle.end == End::Stopped(Stop::Wall) && awake - time_awake(idle) > idle.usage.asleep / 4
}

fn time_awake(program: &Finished) -> Duration {
    program.usage.wall.saturating_sub(program.usage.asleep)
}
