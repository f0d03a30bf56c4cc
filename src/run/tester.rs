//! Runs a solution under a tester, and decides which of the two is the cause of a failure.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::case_run::CaseRun;
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use super::session::Session;
use super::workers::Worker;
use crate::check::{CheckResult, EndedProgram};
use crate::model::{Interface, Verdict};
use crate::process::{self, End, Finished, Stop, TestedRun, TestedSolution, Tester, Usage};
use crate::text;
use crate::units::show_size;

/// How a tester that wants the input's path says so when it is given no arguments. The first of
/// AtCoder's testers is one of those.
const USAGE_WITH_INPUT: &str = "<input> <command>";

const IDLE_HINT: &str =
    "flush the output after each line, and end once the last line has been sent";

/// A tester, and the way in which it is called.
pub struct BuiltTester {
    pub built: BuiltProgram,
    /// Whether the input's path comes before the solution's command.
    takes_input_path: bool,
}

impl BuiltTester {
    pub fn new(session: &Session, built: BuiltProgram) -> Result<Self> {
        ensure!(
            !session.settings.sandboxed,
            "a tester cannot start a solution from inside the sandbox; run without --sandbox"
        );
        let command = built.program.command([""; 0], built.limits);
        let mut printed = Vec::new();
        let finished = session
            .workers
            .with_one(|worker| worker.launcher.run(&command, None, &mut printed, session.cancel))?;
        printed.extend(finished.stderr);
        let takes_input_path = String::from_utf8_lossy(&printed).contains(USAGE_WITH_INPUT);
        Ok(Self { built, takes_input_path })
    }
}

/// One run of a tester on a case.
pub struct TesterRun<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    pub tester: &'a BuiltTester,
    pub pass: &'a PassFiles,
}

impl TesterRun<'_> {
    /// Runs both programs. What the tester prints, which visualisers read, is copied to `output`.
    pub fn run(&self, worker: &mut Worker, output: &mut dyn Write) -> Result<Judgement> {
        let mut tested = self.run_both(worker, Duration::ZERO)?;
        if was_kept_waiting(&tested) {
            tested = self.run_both(worker, self.tester.built.limits.cpu)?;
        }
        output.write_all(&tested.tester_stdout).context("cannot keep a program's output")?;
        let result = self.result_of(&tested.tester, &tested.tester_stdout);
        let has_flooded = tested.tester.end == End::Stopped(Stop::Output);
        let mut judgement = self.weigh(tested, result);
        // What a tester prints is a copy of the solution's output.
        if has_flooded {
            judgement.verdict = Verdict::OutputLimit;
            judgement.message =
                format!("printed more than {}", show_size(self.run.limits.output_bytes));
        }
        Ok(judgement)
    }

    /// The solution may be idle for `extra_wait` longer than usual.
    fn run_both(&self, worker: &mut Worker, extra_wait: Duration) -> Result<TestedRun> {
        let (solution_launcher, launcher) = worker.both_launchers()?;
        let mut solution = self.run.set_up(solution_launcher)?;
        solution.limits.wall += extra_wait;

        let BuiltTester { built, takes_input_path } = self.tester;
        let input_path = takes_input_path.then_some(&self.pass.input.path);
        let mut command = built.program.command(input_path, built.limits);
        command.limits.wall += solution.limits.wall;
        command.limits.output_bytes = solution.limits.output_bytes;
        launcher.clean()?;
        let tester = Tester {
            launcher,
            command,
            stdin: &self.pass.input.as_stdin()?,
            has_rejected: &|finished, stdout| {
                self.result_of(finished, stdout).verdict != Verdict::Accepted
            },
        };
        process::run_tested(tester, (solution_launcher, &solution), self.run.cancel)
    }

    fn result_of(&self, finished: &Finished, stdout: &[u8]) -> CheckResult {
        let feedback = self.pass.feedback();
        let score_pattern = &self.interface.score_pattern;
        let ended = EndedProgram { role: "tester", finished, stdout, feedback, score_pattern };
        self.tester.built.rules().result(&ended)
    }

    /// A solution that fails keeps its own verdict, unless the tester had rejected it by then.
    fn weigh(&self, tested: TestedRun, result: CheckResult) -> Judgement {
        let tester_said = text::head(&tested.tester.stderr, 1);
        let usage =
            tested.solutions.iter().map(|it| it.finished.usage).fold(Usage::default(), Usage::max);
        let mut last = None;
        for TestedSolution { mut finished, was_abandoned } in tested.solutions {
            let mut judgement = Judgement::of_end(self.run, self.interface, &mut finished);
            judgement.usage = usage;
            let is_excused = was_abandoned && result.verdict != Verdict::Accepted;
            if !judgement.is_accepted() && !is_excused {
                add_hints(&mut judgement, &result, &tester_said);
                return judgement;
            }
            last = Some(judgement);
        }
        let Some(mut judgement) = last else {
            let fault = format!("the tester did not start the solution\n{}", result.message);
            return Judgement::without_run(Verdict::JudgeError, fault.trim_end().to_owned());
        };
        // Any crash was only the result of being left alone.
        judgement.details.crash.clear();
        judgement.is_borderline = false;
        judgement.adopt(result);
        judgement
    }
}

/// Whether the solution was stopped for being idle while the tester was at work for much of that time.
/// A tester that is waiting itself uses next to none of it, so a quarter leaves a wide margin.
fn was_kept_waiting(tested: &TestedRun) -> bool {
    tested.solutions.iter().any(|TestedSolution { finished, .. }| {
        finished.end == End::Stopped(Stop::Wall)
            && tested.tester.usage.cpu > finished.usage.asleep / 4
    })
}

/// Adds what may explain the failure of a solution, given the tester's `result`.
fn add_hints(judgement: &mut Judgement, result: &CheckResult, tester_said: &str) {
    let hints = &mut judgement.details.hints;
    if judgement.end == End::Stopped(Stop::Wall) {
        hints.push(IDLE_HINT.to_owned());
    }
    if result.verdict == Verdict::WrongAnswer && !tester_said.is_empty() {
        hints.push(format!("the tester said: {}", tester_said.lines().next().unwrap_or_default()));
    }
}
