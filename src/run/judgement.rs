//! The verdict on one run, and how it follows from the way that the solution ended.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use memchr::memmem;

use super::case_run::CaseRun;
use super::{crash, explain};
use crate::check::CheckResult;
use crate::model::{Interface, Score, ScorePattern, ScoreRule, Verdict};
use crate::process::{End, Finished, Spool, Stop, Usage};
use crate::results::{Details, Measurement, Part};
use crate::units::{KIB, show_size, show_time, to_ms};
use crate::{os, text};

/// What came of a [`CaseRun`]. It means nothing if that run was cancelled.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    pub score: Option<Score>,
    pub usage: Usage,
    pub end: End,
    pub details: Details,
    /// Whether the verdict could be different on a quieter machine.
    pub is_borderline: bool,
    /// A file with the output, if one was written. It lasts until the worker's next run.
    pub(super) output_file: Option<PathBuf>,
    /// The score that the solution has printed for itself on standard error.
    pub(super) own_score: Option<f64>,
    /// All that the checker or the interactor said, if the message is only the start of that.
    pub(super) whole_message: String,
    /// How many lines of a wrong output are not blank. They are counted only for `review.rs`.
    pub(super) lines_printed: usize,
    /// All that programs said besides the output, until `review.rs` has taken what it needs of it.
    pub(super) spools: Vec<(Part, Arc<Spool>)>,
}

impl Judgement {
    /// A verdict on a solution that was not run.
    pub fn without_run(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            score: None,
            usage: Usage::default(),
            end: End::Exited(0),
            details: Details::default(),
            is_borderline: false,
            output_file: None,
            own_score: None,
            whole_message: String::new(),
            lines_printed: 0,
            spools: Vec::new(),
        }
    }

    /// The verdict on the way that a solution ended. It is "accepted" if the output is worth checking.
    pub(super) fn of_end(run: CaseRun, interface: &Interface, finished: &mut Finished) -> Self {
        let (verdict, message) = verdict_of_end(run, interface, finished);
        let mut judgement = Self {
            usage: finished.usage,
            end: finished.end,
            is_borderline: verdict == Verdict::TimeLimit && is_near_miss(finished),
            own_score: interface.score_pattern.find(&finished.stderr),
            ..Self::without_run(verdict, message)
        };
        if run.explain {
            explain::add_stderr(&mut judgement.details, verdict, &finished.stderr, run.program);
        }
        if run.explain && verdict == Verdict::RuntimeError {
            let hint = explain::hint_of_small_stack(finished, run.program, run.limits.memory_bytes);
            judgement.details.hints.extend(hint);
        }
        if run.whole_texts.is_some() && !judgement.details.stderr.is_empty() {
            judgement.keep_spool(Part::Stderr, mem::take(&mut finished.whole_stderr));
        }
        judgement
    }

    /// Holds on to the whole of a text, of which it has an excerpt.
    pub(super) fn keep_spool(&mut self, part: Part, spool: Spool) {
        if !spool.is_empty() {
            self.spools.push((part, Arc::new(spool)));
        }
    }

    /// Holds on to the `whole` message of a checker or an interactor, if its own is the start of that.
    pub(super) fn keep_whole_message(&mut self, whole: &[u8]) {
        if !self.message.contains('…') {
            return;
        }
        self.whole_message = String::from_utf8_lossy(whole).into_owned();
        if self.verdict == Verdict::WrongAnswer {
            let mut spool = Spool::default();
            spool.push(whole);
            self.keep_spool(Part::Message, spool);
        }
    }

    /// Adds to a shortened message those of `phrases` that were in the part which was left out.
    pub(super) fn restore_phrases<'p>(&mut self, phrases: impl Iterator<Item = &'p str>) {
        let whole = mem::take(&mut self.whole_message);
        for phrase in phrases {
            if whole.contains(phrase) && !self.message.contains(phrase) {
                self.message += &format!("\n… {}", text::visible_lines(phrase));
            }
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Takes over the verdict, the message and the score of a checker or an interactor.
    pub(super) fn adopt(&mut self, result: CheckResult) {
        self.verdict = result.verdict;
        self.message = result.message;
        self.score = result.score;
    }

    /// Holds the score of an output that has been checked to its case's `rule`.
    pub(super) fn hold_to(&mut self, rule: ScoreRule) {
        if matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            let message = mem::take(&mut self.message);
            self.adopt(
                CheckResult { verdict: self.verdict, message, score: self.score }.under(rule),
            );
        }
    }

    /// Gives a score to an accepted output that has none, for a case that needs one. It is one that
    /// a checker has printed, or else the solution's own.
    pub(super) fn find_score(&mut self, pattern: &ScorePattern) {
        if !self.is_accepted() || self.score.is_some() {
            return;
        }
        match pattern.find(self.message.as_bytes()).or(self.own_score) {
            Some(score) if score > 0.0 => self.score = Some(Score::Points(score)),
            Some(score) => self.reject(format!("the score is {score}, and must be above 0")),
            None => self.reject(format!("no score: standard error has no {pattern}")),
        }
    }

    fn reject(&mut self, message: String) {
        self.adopt(CheckResult { verdict: Verdict::WrongAnswer, message, score: None });
    }

    /// Turns it into a judge error, for a fault of the problem.
    pub(super) fn blame_problem(&mut self, fault: String) {
        self.adopt(CheckResult::fault(fault));
    }

    pub fn measurement(&self) -> Measurement {
        Measurement {
            verdict: self.verdict,
            cpu_ms: to_ms(self.usage.cpu),
            wall_ms: to_ms(self.usage.wall),
            memory_kib: self.usage.memory_bytes / KIB,
            score: self.score,
        }
    }
}

/// A limit that was passed goes before the way that the program ended, since it is often the cause.
fn verdict_of_end(run: CaseRun, interface: &Interface, finished: &Finished) -> (Verdict, String) {
    let limits = run.limits;
    let usage = finished.usage;
    let mut output_bytes = finished.stdout_bytes;
    if interface.stderr_is_output {
        output_bytes += finished.stderr_bytes;
    }
    if output_bytes > limits.output_bytes {
        let limit = show_size(limits.output_bytes);
        return (Verdict::OutputLimit, format!("printed more than {limit}"));
    }
    if usage.memory_bytes > limits.memory_bytes {
        let limit = show_size(limits.memory_bytes);
        return (Verdict::MemoryLimit, format!("used more than {limit} of memory"));
    }
    if usage.cpu > limits.time {
        let limit = show_time(limits.time);
        return (Verdict::TimeLimit, format!("used more than {limit} of CPU time"));
    }
    if finished.end == End::Stopped(Stop::Wall) {
        let [wall, cpu] = [usage.wall, usage.cpu].map(show_time);
        let message = format!("idle: stopped after {wall}, having used {cpu} of CPU time");
        return (Verdict::TimeLimit, message);
    }
    let has_crashed = !finished.succeeded() || crash::shows_dead_thread(&finished.stderr);
    if has_crashed && says_any_of(&finished.stderr, &run.program.out_of_memory) {
        let limit = show_size(limits.memory_bytes);
        return (Verdict::MemoryLimit, format!("was refused memory, with a limit of {limit}"));
    }
    if finished.succeeded() {
        return (Verdict::Accepted, String::new());
    }
    if has_aborted_without_signal(finished) {
        let cause = "as abort() does (failed assertion or uncaught exception)";
        return (Verdict::RuntimeError, format!("{}, {cause}", finished.end));
    }
    (Verdict::RuntimeError, finished.end.to_string())
}

/// A program may choose the same status itself, but then it does not print what the C library does.
fn has_aborted_without_signal(finished: &Finished) -> bool {
    let signs = [
        "Assertion failed",
        "terminate called",
        "to terminate it in an unusual way",
        "Error: attempt",
    ];
    os::ABORT_STATUS.is_some_and(|status| finished.end == End::Exited(status))
        && says_any_of(&finished.stderr, &signs)
}

fn says_any_of(stderr: &[u8], phrases: &[impl AsRef<str>]) -> bool {
    phrases.iter().any(|phrase| memmem::find(stderr, phrase.as_ref().as_bytes()).is_some())
}

/// Whether a solution that was too slow might have been in time with the machine to itself.
fn is_near_miss(finished: &Finished) -> bool {
    match finished.end {
        // It was well past the limit when it was stopped.
        End::Stopped(Stop::Cpu) => false,
        End::Stopped(_) => finished.usage.was_starved(),
        End::Exited(_) | End::Signalled(_) | End::Raised(_) => true,
    }
}
