//! Checks the output of a solution that has ended well, by programs or by a built-in comparison.

use std::path::Path;

use anyhow::Result;

use super::capture::Capture;
use super::case_run::show_solution;
use super::explain;
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use super::test_file::TestFile;
use crate::check::{self, CheckResult, Compared, Difference, EndedProgram};
use crate::compile::Program;
use crate::files;
use crate::model::{Case, Comparison, ScorePattern, Verdict};
use crate::process::{Cancel, Launcher};

const OWN_SCORE_HINT: &str =
    "the solution prints a score; to count that, add --objective max or --objective min";

/// The checking of one output. Its methods change a judgement only while that is "accepted".
pub struct Checking<'a> {
    pub case: &'a Case,
    pub score_pattern: &'a ScorePattern,
    pub pass: &'a PassFiles,
    /// The solution, if a checker is to find its files where it runs.
    pub shown_solution: Option<&'a Program>,
    /// Whether a rejection should come with details.
    pub explain: bool,
    pub cancel: &'a Cancel<'a>,
}

impl Checking<'_> {
    /// Asks each checker in turn about the file at `output`, until one does not accept it.
    pub fn ask_programs(
        &self,
        checkers: &[BuiltProgram],
        output: &Path,
        launcher: &mut Launcher,
        judgement: &mut Judgement,
    ) -> Result<()> {
        for checker in checkers {
            if !judgement.is_accepted() {
                break;
            }
            let (mut result, whole_message) = self.ask(checker, output, launcher)?;
            // A checker that simply accepts keeps the score that an earlier program gave.
            if result.verdict == Verdict::Accepted && result.score.is_none() {
                result.score = judgement.score;
            }
            judgement.adopt(result);
            judgement.keep_whole_message(&whole_message);
        }
        if self.explain && judgement.verdict.is_failure() {
            explain::add_output(&mut judgement.details, judgement.verdict, files::open(output)?)?;
        }
        Ok(())
    }

    /// The result of one checker, and the whole of its message.
    fn ask(
        &self,
        checker: &BuiltProgram,
        output: &Path,
        launcher: &mut Launcher,
    ) -> Result<(CheckResult, Vec<u8>)> {
        let rules = checker.rules();
        let command = checker.command(self.case, self.pass, output);
        let stdin = if rules.takes_output_on_stdin() { Some(files::open(output)?) } else { None };
        let mut stdout = Vec::new();
        match self.shown_solution {
            Some(solution) => show_solution(launcher, solution)?,
            None => launcher.clean()?,
        }
        let finished = launcher.run_in_place(&command, stdin.as_ref(), &mut stdout, self.cancel)?;
        let ended = EndedProgram {
            role: checker.protocol.role("checker"),
            finished: &finished,
            stdout: &stdout,
            feedback: self.pass.feedback(),
            score_pattern: self.score_pattern,
        };
        Ok((rules.result(&ended), rules.message(&ended)))
    }

    /// Compares `output` with the answer. Without a comparison or an answer, it stays unchecked.
    pub fn compare(
        &self,
        comparison: Option<Comparison>,
        output: &mut Capture,
        judgement: &mut Judgement,
    ) -> Result<()> {
        if !judgement.is_accepted() {
            if self.explain {
                explain::add_output(&mut judgement.details, judgement.verdict, output.reader()?)?;
            }
            return Ok(());
        }
        if let Some(comparison) = comparison
            && let Some(answer) = &self.pass.answer
        {
            return self.compare_with(answer, comparison, output, judgement);
        }
        judgement.verdict = Verdict::Unchecked;
        judgement.message = "there is no answer to check against".to_owned();
        if judgement.own_score.is_some() {
            judgement.details.hints.push(OWN_SCORE_HINT.to_owned());
        }
        explain::add_output(&mut judgement.details, Verdict::Unchecked, output.reader()?)
    }

    fn compare_with(
        &self,
        answer: &TestFile,
        comparison: Comparison,
        output: &mut Capture,
        judgement: &mut Judgement,
    ) -> Result<()> {
        if check::accepts_identical(comparison) && output.is_the_answer()? {
            return Ok(());
        }
        let comparison = self.case.comparison(comparison)?;
        for other in &self.case.settings.other_answers {
            if check::compare(comparison, output.reader()?, files::as_printed(files::open(other)?))?
                == Compared::Accepted
            {
                return Ok(());
            }
        }
        let outcome = check::compare(comparison, output.reader()?, answer.as_printed())?;
        match outcome {
            Compared::Accepted => {}
            Compared::BadAnswer(fault) => judgement.blame_problem(fault),
            Compared::Rejected(mismatch) => {
                let difference = Difference::describe(
                    &mismatch,
                    comparison,
                    output.reader()?,
                    answer.as_printed(),
                )?;
                judgement.verdict = Verdict::WrongAnswer;
                judgement.message = difference.summary;
                if self.explain {
                    judgement.details.diff = difference.lines;
                    let hint = explain::hint_of_looser_checker(comparison, output, answer)?;
                    judgement.details.hints.extend(hint);
                }
            }
        }
        Ok(())
    }
}
