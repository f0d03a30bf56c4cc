//! The protocol of programs that are written with `testlib.h`, as those of Polygon are.

use std::path::PathBuf;

use super::kattis;
use super::rules::{Breach, CheckerFiles, Decision, EndedProgram, ProtocolRules};
use crate::check::tokens::parse_real;
use crate::model::{Score, Verdict};
use crate::process::End;

// The exit statuses, under the names that `testlib.h` gives them.
const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const FAIL: i32 = 3;
const DIRT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_EOF: i32 = 8;

/// Python, Java, Node.js and Go exit with 1 or 2 when they crash, which this protocol would read as
/// a wrong answer. A line that starts with one of these tells the difference.
const CRASH_MARKS: [&str; 4] =
    ["Traceback (most recent call last):", "Exception in thread \"", "Node.js v", "goroutine 1 ["];

pub struct Testlib;

impl ProtocolRules for Testlib {
    fn arguments(&self, files: &CheckerFiles) -> Vec<PathBuf> {
        vec![files.input.into(), files.output.into(), files.answer.into()]
    }

    fn takes_output_on_stdin(&self) -> bool {
        false
    }

    fn is_rejection(&self, end: End) -> bool {
        !matches!(end, End::Exited(OK | POINTS))
    }

    fn is_deliberate(&self, end: End) -> bool {
        // 1 and 2 are left out, since runtimes exit with them after a crash.
        matches!(end, End::Exited(OK | FAIL | POINTS | kattis::ACCEPTED | kattis::REJECTED))
    }

    fn decision(&self, program: &EndedProgram) -> Result<Decision, Breach> {
        let end = program.finished.end;
        let End::Exited(status) = end else { return Err(end.to_string()) };
        let stderr = String::from_utf8_lossy(&program.finished.stderr);
        // `_pc(n)` exits with the status n, whatever else that status means.
        if let Some(percent) = number_after("partially correct (", &stderr) {
            return Ok(partially_correct(percent));
        }
        match status {
            // A contest's scorer that is given as a checker exits with 0 even when it rejects.
            OK if program.score_pattern.find(&program.printed()) == Some(0.0) => {
                Ok(Decision { verdict: Verdict::WrongAnswer, score: None })
            }
            OK => Ok(Decision { verdict: Verdict::Accepted, score: None }),
            WRONG_ANSWER | PRESENTATION_ERROR if shows_crash(&stderr) => Err("crashed".to_owned()),
            WRONG_ANSWER | PRESENTATION_ERROR | DIRT | UNEXPECTED_EOF => {
                Ok(Decision { verdict: Verdict::WrongAnswer, score: None })
            }
            FAIL => Err("found fault with the problem".to_owned()),
            POINTS => read_points(&stderr),
            kattis::ACCEPTED | kattis::REJECTED => {
                Err(format!("{end}; if it speaks Kattis's protocol, say so with --protocol kattis"))
            }
            _ => Err(end.to_string()),
        }
    }

    fn message(&self, program: &EndedProgram) -> Vec<u8> {
        program.printed()
    }

    fn next_pass_file(&self) -> Option<&'static str> {
        None
    }

    fn is_valid_input(&self, end: End) -> bool {
        end == End::Exited(OK)
    }

    fn advice_on_validator(&self, end: End) -> Option<&'static str> {
        if end != End::Exited(kattis::ACCEPTED) {
            return None;
        }
        Some("the validator exited with status 42; does it speak Kattis's protocol?")
    }
}

fn partially_correct(percent: f64) -> Decision {
    let verdict = if percent >= 100.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
    Decision { verdict, score: Some(Score::Share((percent / 100.0).clamp(0.0, 1.0))) }
}

fn read_points(stderr: &str) -> Result<Decision, Breach> {
    // `quitpi` leaves a text for a scoring script in place of a number.
    if stderr.contains("points points_info=") {
        return Ok(Decision { verdict: Verdict::Accepted, score: None });
    }
    // Debugging output with no line break may stand before the word.
    let points = number_after("points ", stderr)
        .or_else(|| number_after("points ", &stderr[stderr.find("points ")?..]))
        .ok_or("exited with status 7 but printed no `points NUMBER`")?;
    let verdict = if points > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
    Ok(Decision { verdict, score: Some(Score::Points(points)) })
}

/// The last number that follows `prefix` at the start of a line.
fn number_after(prefix: &str, stderr: &str) -> Option<f64> {
    let mut rests = stderr.lines().rev().filter_map(|line| line.strip_prefix(prefix));
    rests.find_map(|rest| parse_real(rest.split([' ', ')']).next()?.as_bytes()))
}

fn shows_crash(stderr: &str) -> bool {
    stderr.lines().any(|line| CRASH_MARKS.iter().any(|mark| line.starts_with(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::{Finished, Usage};

    #[test]
    fn the_status_and_standard_error_together_give_the_result() {
        let table = [
            (0, "ok 3 numbers", Verdict::Accepted, None),
            (0, "illegal tour\nScore = 0", Verdict::WrongAnswer, None),
            (1, "wrong answer 1st numbers differ", Verdict::WrongAnswer, None),
            (1, "Traceback (most recent call last):", Verdict::JudgeError, None),
            (3, "FAIL the jury's answer is worse", Verdict::JudgeError, None),
            (3, "partially correct (3) so-so", Verdict::WrongAnswer, Some(Score::Share(0.03))),
            (7, "points 2.5 good", Verdict::Accepted, Some(Score::Points(2.5))),
            (7, "n=3 points 2", Verdict::Accepted, Some(Score::Points(2.0))),
            (7, "points 2 as\npoints are few", Verdict::Accepted, Some(Score::Points(2.0))),
            (7, "points 0", Verdict::WrongAnswer, Some(Score::Points(0.0))),
            (7, "points points_info=a=1 fine", Verdict::Accepted, None),
            (4, "wrong output format Extra information", Verdict::WrongAnswer, None),
            (8, "unexpected eof Unexpected end of file", Verdict::WrongAnswer, None),
            (7, "", Verdict::JudgeError, None),
            (42, "", Verdict::JudgeError, None),
        ];
        for (status, stderr, verdict, score) in table {
            let finished = Finished {
                whole_stderr: Default::default(),
                end: End::Exited(status),
                usage: Usage::default(),
                stdout_bytes: 0,
                stderr_bytes: stderr.len() as u64,
                stderr: stderr.into(),
            };
            let feedback = "unused".as_ref();
            let program = EndedProgram {
                role: "checker",
                finished: &finished,
                stdout: &[],
                feedback,
                score_pattern: &Default::default(),
            };
            let result = Testlib.result(&program);
            assert_eq!((result.verdict, result.score), (verdict, score), "{status}, {stderr}");
        }
    }
}
