//! Decides which test of an input is the first that is wrong.

use std::time::Duration;

use anyhow::Result;

use super::tests_of_input::{Tests, is_blank};
use super::trial::{Outcome, Trial, Trials};
use crate::model::{Problem, Verdict};
use crate::process::Launcher;
use crate::results::WrongTest;
use crate::run::case_run::CaseRun;
use crate::run::explain;
use crate::run::judgement::Judgement;
use crate::run::problem_programs::PassFiles;
use crate::run::test_file::TestFile;
use crate::units::MIB;

/// A larger input or answer is not looked into.
const MAX_BYTES: u64 = 16 * MIB;
/// In lower case, the words with which answers number their tests, as in `Case #3:`.
const LABELS: [&str; 4] = ["case", "test", "scenario", "data set"];
/// testlib's checkers name the test that they were reading by these words and its number.
const CHECKERS_LABEL: &str = "test case ";

/// Adds the first wrong test to the `judgement` on a run, if its input holds several and one can be told.
pub fn add_wrong_test(
    problem: &Problem,
    run: CaseRun,
    pass: &PassFiles,
    launcher: &mut Launcher,
    judgement: &mut Judgement,
    is_verbose: bool,
) -> Result<()> {
    let can_be_placed = matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    let can_be_rerun = problem.judging.is_batch() && run.program.outputs.is_none();
    if !can_be_placed || !can_be_rerun {
        return Ok(());
    }
    let Some(input) = text_of(&pass.input) else { return Ok(()) };
    let answer = pass.answer.as_ref().and_then(text_of).unwrap_or_default();
    let parts = AnswerParts::of(&answer);
    let tests = match pass.answer {
        Some(_) => Tests::find(&input, parts.first_lines.len()),
        None => Tests::find_without_answer(&input),
    };
    let Some(tests) = tests else { return Ok(()) };

    let mut comparison = None;
    if let Some(builtin) = problem.judging.checker().comparison()
        && judgement.verdict == Verdict::WrongAnswer
    {
        comparison = Some(run.case.comparison(builtin)?);
    }
    let mut trials = Trials {
        run,
        interface: &problem.interface,
        launcher,
        tests: &tests,
        answer: &answer,
        comparison,
        failure: judgement,
        time_spent: Duration::ZERO,
    };
    let Some(index) = locate(&mut trials, &parts)? else { return Ok(()) };
    judgement.details.wrong_test = Some(describe(&mut trials, &parts, index, is_verbose)?);
    Ok(())
}

fn describe(
    trials: &mut Trials,
    parts: &AnswerParts,
    index: usize,
    is_verbose: bool,
) -> Result<WrongTest> {
    let tests = trials.tests;
    let lines = tests.lines_of(index);
    Ok(WrongTest {
        number: index + 1,
        count: tests.count(),
        first_line: lines.start + 1,
        last_line: lines.end,
        input: explain::test_input(tests.text_of(index).as_bytes(), is_verbose),
        passes_alone: passes_alone(trials, parts, index)?,
    })
}

fn text_of(file: &TestFile) -> Option<String> {
    if file.file.metadata().ok()?.len() > MAX_BYTES {
        return None;
    }
    std::io::read_to_string(file.reader()).ok()
}

/// The parts of an answer that could each belong to a test: its labelled stretches, or else its lines.
struct AnswerParts {
    /// The index of the first line of each.
    first_lines: Vec<usize>,
    are_labelled: bool,
}

impl AnswerParts {
    fn of(answer: &str) -> Self {
        let mut filled = Vec::new();
        let mut labelled = Vec::new();
        for (index, line) in answer.lines().enumerate().filter(|(_, line)| !is_blank(line)) {
            filled.push(index);
            if number_in_label(line) == Some(labelled.len() + 1) {
                labelled.push(index);
            }
        }
        let are_labelled = !labelled.is_empty();
        Self { first_lines: if are_labelled { labelled } else { filled }, are_labelled }
    }

    /// The index of the part that has the line with this number. Lines are counted from 1.
    fn holding(&self, line_number: usize) -> usize {
        self.first_lines.partition_point(|&first| first < line_number).saturating_sub(1)
    }
}

fn number_in_label(line: &str) -> Option<usize> {
    for label in LABELS {
        if line.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label)) {
            return first_number(line);
        }
    }
    None
}

fn first_number(text: &str) -> Option<usize> {
    text.split(|character: char| !character.is_ascii_digit())
        .find(|run| !run.is_empty())?
        .parse()
        .ok()
}

/// The index of the first wrong test.
fn locate(trials: &mut Trials, parts: &AnswerParts) -> Result<Option<usize>> {
    let Trials { failure, tests, .. } = *trials;
    if failure.verdict == Verdict::RuntimeError {
        return bisect(trials, by_same_failure);
    }
    if trials.comparison.is_none() {
        return Ok(named_by_checker(&failure.message, tests.count()));
    }
    if parts.first_lines.len() != tests.count() {
        return bisect(trials, by_same_failure);
    }
    // A line too few or too many shifts the rest, so the first line that differs may come much later.
    if !parts.are_labelled && failure.lines_printed != tests.count() {
        let index = bisect(trials, by_one_line_each)?;
        // If the first test is wrong, no trial has yet shown that these are tests at all.
        let is_sure =
            index != Some(0) || has_plain_shape(tests, parts) || last_prints_one_line(trials)?;
        return Ok(if is_sure { index } else { None });
    }
    let details = &failure.details;
    let Some(line) = details.first_diff_line('-').or(details.first_diff_line('+')) else {
        return Ok(None);
    };
    let index = parts.holding(line);
    let is_sure = has_plain_shape(tests, parts) || behaves_like_tests(trials, index)?;
    Ok(is_sure.then_some(index))
}

fn named_by_checker(message: &str, test_count: usize) -> Option<usize> {
    let number = first_number(message.rsplit_once(CHECKERS_LABEL)?.1)?;
    (1..=test_count).contains(&number).then(|| number - 1)
}

/// Whether the input and the answer alone leave no doubt that these are tests. Single lines may as well
/// be the items of one list, which the answer only happens to match in number.
fn has_plain_shape(tests: &Tests, parts: &AnswerParts) -> bool {
    tests.is_counted() && (parts.are_labelled || !tests.are_single_lines())
}

/// Whether the solution, given only the first few of the supposed tests, prints the start of what it
/// printed for all of them.
fn behaves_like_tests(trials: &mut Trials, wrong_index: usize) -> Result<bool> {
    let tests = trials.tests;
    let Some(trial) = trials.on_first((wrong_index + 1).min(tests.count() - 1))? else {
        return Ok(tests.is_counted());
    };
    let has_stopped_early = trial.lines_printed < trials.failure.lines_printed;
    Ok(trial.outcome != Outcome::OtherFailure && (tests.is_counted() || has_stopped_early))
}

fn last_prints_one_line(trials: &mut Trials) -> Result<bool> {
    let without_last = trials.on_first(trials.tests.count() - 1)?;
    Ok(without_last.is_some_and(|trial| trial.lines_printed + 1 == trials.failure.lines_printed))
}

/// Says from a trial on some number of first tests whether one of those is wrong, if it shows that.
type Criterion = fn(&Trial, usize) -> Option<bool>;

fn by_same_failure(trial: &Trial, _count: usize) -> Option<bool> {
    match trial.outcome {
        Outcome::RightSoFar => Some(false),
        Outcome::SameFailure => Some(true),
        Outcome::OtherFailure => None,
    }
}

fn by_one_line_each(trial: &Trial, count: usize) -> Option<bool> {
    Some(trial.outcome != Outcome::RightSoFar || trial.lines_printed != count)
}

/// Finds the fewest first tests that include a wrong one, and returns the index of the last of them.
fn bisect(trials: &mut Trials, includes_wrong_test: Criterion) -> Result<Option<usize>> {
    let (mut right, mut wrong) = (0, trials.tests.count());
    while wrong - right > 1 {
        let middle = right.midpoint(wrong);
        match trials.on_first(middle)?.and_then(|trial| includes_wrong_test(&trial, middle)) {
            Some(false) => right = middle,
            Some(true) => wrong = middle,
            None => return Ok(None),
        }
    }
    // So far the two ends are only assumed. A solution may fail even without any tests, and an output that
    // merely ends too soon is right as far as it goes.
    for (count, must_be_wrong) in [(0, false), (trials.tests.count(), true)] {
        if count == right || count == wrong {
            let Some(trial) = trials.on_first(count)? else { return Ok(None) };
            if includes_wrong_test(&trial, count).unwrap_or(false) != must_be_wrong {
                return Ok(None);
            }
        }
    }
    Ok(Some(right))
}

/// Whether the test at `index` gets its line of the answer when it is alone, and so fails only for what
/// the tests before it have left behind.
fn passes_alone(trials: &mut Trials, parts: &AnswerParts, index: usize) -> Result<bool> {
    if index == 0 || parts.are_labelled || parts.first_lines.len() != trials.tests.count() {
        return Ok(false);
    }
    let own_answer = trials.answer.lines().nth(parts.first_lines[index]).unwrap_or_default();
    trials.passes_alone(index, own_answer)
}
