//! The protocol of the tools of heuristic contests, such as AtCoder's `vis` and `tester`.
//!
//! Such a program prints a score. It rejects an output by the score 0, or by ending with an error
//! before it has printed any.

use std::path::PathBuf;

use super::rules::{Breach, CheckerFiles, Decision, EndedProgram, ProtocolRules};
use crate::model::{Score, Verdict};
use crate::process::End;

const SUCCESS: End = End::Exited(0);

/// These are exceptions of Python that no output can be the cause of.
const BROKEN_SCRIPT_MARKS: [&str; 5] =
    ["ModuleNotFoundError", "ImportError", "SyntaxError", "IndentationError", "NameError"];

/// The two kinds of program. `run/tester.rs` starts a tester.
#[derive(PartialEq)]
pub enum ScoringTool {
    Scorer,
    Tester,
}

impl ScoringTool {
    /// A tester's standard output is a copy of the solution's, so it is asked last.
    fn score(&self, program: &EndedProgram) -> Option<f64> {
        let (stdout, stderr) = (program.stdout, program.finished.stderr.as_slice());
        let streams = if *self == Self::Tester { [stderr, stdout] } else { [stdout, stderr] };
        streams.into_iter().find_map(|stream| program.score_pattern.find(stream))
    }
}

impl ProtocolRules for ScoringTool {
    fn arguments(&self, files: &CheckerFiles) -> Vec<PathBuf> {
        vec![files.input.into(), files.output.into()]
    }

    fn takes_output_on_stdin(&self) -> bool {
        false
    }

    fn is_rejection(&self, end: End) -> bool {
        end != SUCCESS
    }

    /// These programs often reject an output by a panic or an uncaught exception.
    fn is_deliberate(&self, end: End) -> bool {
        matches!(end, End::Exited(_))
    }

    fn decision(&self, program: &EndedProgram) -> Result<Decision, Breach> {
        let end = program.finished.end;
        if !self.is_deliberate(end) {
            return Err(end.to_string());
        }
        match self.score(program) {
            Some(score) if score > 0.0 && end == SUCCESS => {
                Ok(Decision { verdict: Verdict::Accepted, score: Some(Score::Points(score)) })
            }
            Some(score) if score > 0.0 => Err(format!("gave a score, but then {end}")),
            None if shows_usage(&program.printed()) => Err("expects other arguments".to_owned()),
            None if is_broken(&program.finished.stderr) => Err("crashed".to_owned()),
            _ => Ok(Decision { verdict: Verdict::WrongAnswer, score: None }),
        }
    }

    fn message(&self, program: &EndedProgram) -> Vec<u8> {
        let said =
            if *self == Self::Tester { program.finished.stderr.clone() } else { program.printed() };
        if self.score(program).is_some() || !self.is_deliberate(program.finished.end) {
            return said;
        }
        let lack = format!("the {} printed no {}\n", program.role, program.score_pattern);
        [lack.into_bytes(), said].concat()
    }

    fn next_pass_file(&self) -> Option<&'static str> {
        None
    }

    fn is_valid_input(&self, end: End) -> bool {
        end == SUCCESS
    }
}

fn is_broken(stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    stderr.lines().any(|line| BROKEN_SCRIPT_MARKS.iter().any(|mark| line.starts_with(mark)))
}

/// Whether a program has answered by saying how it is to be called, as AtCoder's tools do.
pub fn shows_usage(printed: &[u8]) -> bool {
    printed.trim_ascii_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"usage:"))
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, JudgeError, WrongAnswer};
    use super::*;
    use crate::process::{Finished, Stop, Usage};

    fn result_of(tool: ScoringTool, end: End, stdout: &str, stderr: &str) -> (Verdict, f64) {
        let finished = Finished {
            whole_stderr: Default::default(),
            end,
            usage: Usage::default(),
            stdout_bytes: 0,
            stderr_bytes: 0,
            stderr: stderr.into(),
        };
        let result = tool.result(&EndedProgram {
            role: "scorer",
            finished: &finished,
            stdout: stdout.as_bytes(),
            feedback: "unused".as_ref(),
            score_pattern: &Default::default(),
        });
        (result.verdict, result.score.map_or(0.0, Score::number))
    }

    #[test]
    fn only_a_score_above_zero_from_a_program_that_ends_well_accepts() {
        let table = [
            (SUCCESS, "Score = 5", "", Accepted, 5.0),
            (SUCCESS, "", "Score = 0.25", Accepted, 0.25),
            (SUCCESS, "illegal tour\nScore = 0", "", WrongAnswer, 0.0),
            (SUCCESS, "Score = -1", "", WrongAnswer, 0.0),
            (SUCCESS, "", "", WrongAnswer, 0.0),
            (End::Exited(101), "", "thread 'main' panicked", WrongAnswer, 0.0),
            (End::Exited(101), "Score = 5", "cannot write vis.html", JudgeError, 0.0),
            (End::Exited(1), "", "ModuleNotFoundError: numpyy", JudgeError, 0.0),
            (SUCCESS, "", "Usage: vis <input>", JudgeError, 0.0),
            (End::Stopped(Stop::Cpu), "Score = 5", "", JudgeError, 0.0),
        ];
        for (end, stdout, stderr, verdict, score) in table {
            let result = result_of(ScoringTool::Scorer, end, stdout, stderr);
            assert_eq!(result, (verdict, score), "{end}, {stdout}, {stderr}");
        }
    }

    #[test]
    fn a_score_that_a_tester_has_copied_from_the_solution_gives_way_to_its_own() {
        let result = result_of(ScoringTool::Tester, SUCCESS, "Score = 99", "Score = 0");
        assert_eq!(result, (WrongAnswer, 0.0));
    }
}
