//! Judges one solution on one case, by one problem's rules.
//!
//! Each pass runs the solution (`batch.rs`, or the file of another task type), gives a verdict on the
//! way that it ended (`judgement.rs`), and then, if it ended well, checks its output (`checking.rs`).
//! Once the verdict stands, `review.rs` adds what the user will want to see of the case.

use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::batch::BatchRun;
use super::capture::Capture;
use super::case_files::CaseFiles;
use super::case_run::CaseRun;
use super::checking::Checking;
use super::communication::Communication;
use super::explain;
use super::garbage::judge_without_garbage;
use super::given_outputs::GivenOutputs;
use super::interactive::Interaction;
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use super::protection::{Handout, protect};
use super::review::{Review, complete_part};
use super::run_twice::RunTwice;
use super::session::Session;
use super::small_stack::judge_with_enough_stack;
use super::test_file::TestFile;
use super::tester::{BuiltTester, TesterRun};
use super::two_steps::TwoSteps;
use super::workers::Worker;
use super::wrong_test::count_lines;
use crate::digest::Digest;
use crate::model::{Case, Judging, Manager, Problem, ProblemProgram, Protocol, ScoreRule, Verdict};
use crate::process::{Cancel, Launcher, Usage};
use crate::results::Part;
use crate::{files, os};

/// A problem's rules, with its checkers and its interactor built.
pub struct CaseJudge<'a> {
    pub problem: &'a Problem,
    checkers: Vec<BuiltProgram>,
    partner: Partner,
    /// This changes whenever the way of judging does.
    pub digest: Digest,
}

/// The program that the solution talks with.
enum Partner {
    None,
    Interactor(BuiltProgram),
    Tester(BuiltTester),
    Manager(Box<Manager>, BuiltProgram),
}

impl Partner {
    fn new(session: &Session, problem: &Problem) -> Result<Self> {
        if let Some(manager) = problem.judging.manager() {
            let program =
                ProblemProgram { source: manager.source.clone(), protocol: Protocol::Cms };
            let built = BuiltProgram::new(session, problem, "manager", &program)?;
            return Ok(Self::Manager(Box::new(manager.clone()), built));
        }
        let Some(program) = problem.judging.interactor() else { return Ok(Self::None) };
        let built = BuiltProgram::new(session, problem, "interactor", program)?;
        if program.protocol == Protocol::Tester {
            return Ok(Self::Tester(BuiltTester::new(session, built)?));
        }
        Ok(Self::Interactor(built))
    }

    fn program(&self) -> Option<&BuiltProgram> {
        match self {
            Self::None => None,
            Self::Interactor(built)
            | Self::Manager(_, built)
            | Self::Tester(BuiltTester { built, .. }) => Some(built),
        }
    }
}

impl<'a> CaseJudge<'a> {
    pub fn new(session: &Session, problem: &'a Problem) -> Result<Self> {
        let mut checkers = Vec::new();
        for checker in problem.judging.checker().programs() {
            checkers.push(BuiltProgram::new(session, problem, "checker", checker)?);
        }
        let partner = Partner::new(session, problem)?;
        let mut judge = Self { problem, checkers, partner, digest: Digest::default() };
        judge.digest = judge.digest_of_rules(session.settings.sandboxed);
        Ok(judge)
    }

    /// A judge that is good only for [`Self::produce_output`], and so needs no checker built.
    pub fn for_outputs_alone(session: &Session, problem: &'a Problem) -> Result<Self> {
        let partner = Partner::new(session, problem)?;
        Ok(Self { problem, checkers: Vec::new(), partner, digest: Digest::default() })
    }

    /// Runs a solution and judges it. A fault of the harness or of the problem's files becomes the
    /// verdict `JE`, so this fails only if the worker is beyond repair.
    pub fn judge(&self, worker: &mut Worker, run: CaseRun) -> Result<Judgement> {
        match judge_with_retries(run, |run| self.try_to_judge(worker, run)) {
            Ok(judgement) => Ok(judgement),
            Err(error) => {
                worker.recover()?;
                Ok(Judgement::without_run(Verdict::JudgeError, format!("{error:#}")))
            }
        }
    }

    /// Judges the file at `output` as if a solution had printed it.
    pub fn judge_output(
        &self,
        launcher: &mut Launcher,
        case: &Case,
        output: &Path,
        cancel: &Cancel,
    ) -> Result<Judgement> {
        let case_files = CaseFiles { case, judging: &self.problem.judging };
        let mut exposed = case_files.exposed();
        exposed.push(output);
        protect(&exposed, cancel, |handout, cancel| {
            let pass = case_files.open(handout, launcher)?;
            let output = case_files.open_printed(output, "output", handout, launcher)?;
            let checking = Checking {
                case,
                score_pattern: &self.problem.interface.score_pattern,
                pass: &pass,
                shown_solution: None,
                explain: true,
                cancel,
            };
            self.check_file(&checking, &output, launcher)
        })
    }

    /// Runs a solution only to write its output to the file at `output`. It is "accepted" if it
    /// ends well. With an interactor, the output is what that leaves for the checker.
    pub fn produce_output(
        &self,
        launcher: &mut Launcher,
        run: CaseRun,
        output: &Path,
    ) -> Result<Judgement> {
        let case_files = CaseFiles { case: run.case, judging: &self.problem.judging };
        judge_with_retries(run, |run| {
            protect(&case_files.exposed_to_solution(), run.cancel, |handout, cancel| {
                let input = case_files.open_one(&run.case.input, "input", handout, launcher)?;
                let run = CaseRun { cancel, ..run };
                let mut pass = PassFiles { input, answer: None, feedback_folder: None };
                let output = &mut files::create(output)?;
                let Partner::Interactor(interactor) = &self.partner else {
                    return self.run_without_interactor(
                        launcher,
                        &mut Vec::new(),
                        run,
                        &pass,
                        output,
                    );
                };
                pass.input = pass.input.handed_out(Handout::Copies, "input", launcher)?;
                pass.feedback_folder = Some(launcher.empty_folder("feedback")?);
                let mut second = Launcher::new(launcher.is_sandboxed())?;
                self.run_with_interactor(interactor, (launcher, &mut second), run, &pass, output)
            })
        })
    }

    /// Whether a file of a checker or of the interactor has been saved since it was built.
    pub fn is_outdated(&self) -> bool {
        self.programs().any(|it| it.program.is_outdated())
    }

    /// The user's files that the checkers and the interactor were made from.
    pub fn source_files(&self) -> impl Iterator<Item = &Path> {
        self.programs().flat_map(|it| it.program.source_files())
    }

    fn programs(&self) -> impl Iterator<Item = &BuiltProgram> {
        self.checkers.iter().chain(self.partner.program())
    }

    /// Holds the score of a `judgement` on `case` to the problem's rules.
    fn settle_score(&self, case: &Case, judgement: &mut Judgement) {
        let rule = self.problem.scoring.rule_for(case.settings.score_rule);
        if rule == ScoreRule::Positive {
            judgement.find_score(&self.problem.interface.score_pattern);
        }
        judgement.hold_to(rule);
    }

    fn digest_of_rules(&self, sandboxed: bool) -> Digest {
        let Problem { judging, interface, answer_optional, scoring, .. } = self.problem;
        let programs: Vec<_> =
            self.programs().map(|it| (it.program.digest, it.protocol, it.limits)).collect();
        let kind = (judging.checker().comparison(), judging.is_interactive(), judging.max_passes());
        let streams = (&interface.input_file, &interface.output_file, interface.stderr_is_output);
        let scores = (scoring.objective, interface.score_pattern.custom_text());
        let manager = judging.manager().map(|manager| (manager.processes, manager.channel));
        let kind = (
            kind,
            manager,
            judging.has_two_steps(),
            judging.runs_twice(),
            judging.interacts_twice(),
        );
        let messages = Vec::from_iter(self.problem.expected_messages());
        Digest::of(&(programs, kind, streams, scores, messages, answer_optional, sandboxed))
    }

    fn check_file(
        &self,
        checking: &Checking,
        output: &TestFile,
        launcher: &mut Launcher,
    ) -> Result<Judgement> {
        let mut judgement = Judgement::without_run(Verdict::Accepted, String::new());
        if self.checkers.is_empty() {
            let mut capture = Capture::new(checking.pass.answer.as_ref());
            io::copy(&mut output.reader(), &mut capture)?;
            let comparison = self.problem.judging.checker().comparison();
            checking.compare(comparison, &mut capture, &mut judgement)?;
        } else {
            checking.ask_programs(&self.checkers, &output.path, launcher, &mut judgement)?;
        }
        self.settle_score(checking.case, &mut judgement);
        Ok(judgement)
    }

    fn try_to_judge(&self, worker: &mut Worker, run: CaseRun) -> Result<Judgement> {
        let case_files = CaseFiles { case: run.case, judging: &self.problem.judging };
        protect(&case_files.exposed(), run.cancel, |handout, cancel| {
            let mut pass = case_files.open(handout, &worker.launcher)?;
            let mut judgement =
                self.judge_all_passes(worker, CaseRun { cancel, ..run }, &mut pass)?;
            self.settle_score(run.case, &mut judgement);
            judgement.restore_phrases(self.problem.expected_messages());
            if run.explain && !judgement.is_accepted() {
                explain::add_input(&mut judgement.details, judgement.verdict, &pass.input)?;
            }
            let review =
                Review { problem: self.problem, run: CaseRun { cancel, ..run }, pass: &pass };
            review.complete(&mut judgement, &mut worker.launcher)?;
            Ok(judgement)
        })
    }

    /// Judges passes until no further one is asked for. The last pass decides, and the usage is the
    /// greatest of any pass. Afterwards `pass` has the last input.
    fn judge_all_passes(
        &self,
        worker: &mut Worker,
        run: CaseRun,
        pass: &mut PassFiles,
    ) -> Result<Judgement> {
        let mut greatest_usage = Usage::default();
        let mut passes_done = 0;
        loop {
            let mut judgement = self.judge_pass(worker, run, pass)?;
            passes_done += 1;
            greatest_usage = greatest_usage.max(judgement.usage);
            judgement.usage = greatest_usage;
            let Some((path, next_input)) = self.next_input(pass) else {
                return Ok(judgement);
            };
            if !judgement.is_accepted() || passes_done == self.problem.judging.max_passes() {
                refuse_another_pass(&mut judgement, passes_done);
                return Ok(judgement);
            }
            pass.input = TestFile::with_content(next_input, "input", &worker.launcher)?;
            fs::remove_file(path)?;
        }
    }

    /// The input for another pass and its path, if a program has left one in the feedback folder.
    fn next_input(&self, pass: &PassFiles) -> Option<(PathBuf, fs::File)> {
        if self.problem.judging.max_passes() == 1 {
            return None;
        }
        let name = self.programs().find_map(|it| it.rules().next_pass_file())?;
        let path = pass.feedback().join(name);
        let file = os::open_plain_file(&path)?;
        Some((path, file))
    }

    fn judge_pass(&self, worker: &mut Worker, run: CaseRun, pass: &PassFiles) -> Result<Judgement> {
        let checking = Checking {
            case: run.case,
            score_pattern: &self.problem.interface.score_pattern,
            pass,
            shown_solution: self.problem.interface.checker_sees_solution.then_some(run.program),
            explain: run.explain,
            cancel: run.cancel,
        };
        let review = Review { problem: self.problem, run, pass };
        let checker = self.problem.judging.checker();
        let can_be_checked = pass.answer.is_some() || self.problem.answer_optional;
        if checker.is_builtin() || !can_be_checked {
            let mut output = Capture::new(pass.answer.as_ref());
            let mut judgement = self.run_solution(worker, run, pass, &mut output)?;
            checking.compare(checker.comparison(), &mut output, &mut judgement)?;
            if let Some(texts) = review.texts_for_output(&judgement) {
                complete_part(texts, &mut judgement, Part::Output, output.reader()?, None)?;
                if judgement.verdict == Verdict::WrongAnswer {
                    judgement.lines_printed = count_lines(output.reader()?);
                }
            }
            if run.keeps_output {
                let path = worker.launcher.fresh_path("kept-output");
                io::copy(&mut output.reader()?, &mut files::create(&path)?)?;
                judgement.output_file = Some(path);
            }
            return Ok(judgement);
        }
        // A checker program needs the whole output in a file.
        let (path, file) = worker.launcher.reused_file("output")?;
        let mut output = BufWriter::new(file);
        let mut judgement = self.run_solution(worker, run, pass, &mut output)?;
        end_file(output).context("cannot keep a program's output")?;
        checking.ask_programs(&self.checkers, &path, &mut worker.launcher, &mut judgement)?;
        if let Some(texts) = review.texts_for_output(&judgement) {
            complete_part(texts, &mut judgement, Part::Output, files::open(&path)?, None)?;
        }
        judgement.output_file = Some(path);
        Ok(judgement)
    }

    fn run_solution(
        &self,
        worker: &mut Worker,
        run: CaseRun,
        pass: &PassFiles,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let interface = &self.problem.interface;
        match &self.partner {
            Partner::Interactor(interactor) => {
                self.run_with_interactor(interactor, worker.both_launchers()?, run, pass, output)
            }
            Partner::Tester(tester) => {
                TesterRun { run, interface, tester, pass }.run(worker, output)
            }
            Partner::None | Partner::Manager(..) => {
                let Worker { launcher, process_launchers, .. } = worker;
                self.run_without_interactor(launcher, process_launchers, run, pass, output)
            }
        }
    }

    /// The first of the `launchers` is for the solution, and the second is for the `interactor`.
    fn run_with_interactor(
        &self,
        interactor: &BuiltProgram,
        launchers: (&mut Launcher, &mut Launcher),
        run: CaseRun,
        pass: &PassFiles,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let Problem { interface, judging, .. } = self.problem;
        if let Judging::RunTwice { interacts_again, .. } = *judging {
            let interactor = Some((interactor, launchers.1));
            let runs = RunTwice { run, interface, interactor, interacts_again, pass };
            return runs.run(launchers.0, output);
        }
        Interaction { run, interface, interactor, pass }.run(launchers, output)
    }

    /// Only a manager needs `more_launchers`, and adds to them as it does.
    fn run_without_interactor(
        &self,
        launcher: &mut Launcher,
        more_launchers: &mut Vec<Launcher>,
        run: CaseRun,
        pass: &PassFiles,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let Problem { interface, judging, cases, .. } = self.problem;
        if let Some(files) = &run.program.outputs {
            return GivenOutputs { files, cases }.hand_in(run.case, output);
        }
        if let Partner::Manager(manager, built) = &self.partner {
            let has_checker =
                judging.checker().is_builtin() || !judging.checker().programs().is_empty();
            let communication = Communication { run, interface, manager, built, has_checker, pass };
            return communication.run(launcher, more_launchers, output);
        }
        if judging.runs_twice() {
            let runs = RunTwice { run, interface, interactor: None, interacts_again: false, pass };
            return runs.run(launcher, output);
        }
        if judging.has_two_steps() {
            return TwoSteps { run, interface, input: &pass.input }.run(launcher, output);
        }
        BatchRun { run, interface, input: &pass.input }.run(launcher, output)
    }
}

/// Has `judge` judge `run`, and again wherever the verdict may not be the solution's own fault.
fn judge_with_retries(
    run: CaseRun,
    mut judge: impl FnMut(CaseRun) -> Result<Judgement>,
) -> Result<Judgement> {
    judge_with_enough_stack(run, |run| judge_without_garbage(run, &mut judge))
}

/// Closes a file, and drops whatever it holds after what has been written.
fn end_file(mut writer: BufWriter<fs::File>) -> io::Result<()> {
    let length = writer.stream_position()?;
    writer.get_ref().set_len(length)
}

/// A checker may ask for another pass only if it accepts, and only within the problem's number of
/// passes. If the solution itself failed, that verdict stands.
fn refuse_another_pass(judgement: &mut Judgement, passes_done: u32) {
    let fault = match judgement.verdict {
        Verdict::Accepted => format!("the checker asked for more than {passes_done} passes"),
        Verdict::WrongAnswer => {
            "the checker rejected the output, yet asked for another pass".to_owned()
        }
        _ => return,
    };
    judgement.blame_problem(fault);
}
