//! The protocol of Kattis's problem package format.

use std::path::{Path, PathBuf};

use super::rules::{Breach, CheckerFiles, Decision, EndedProgram, ProtocolRules};
use crate::check::tokens::parse_real;
use crate::model::{Score, Verdict};
use crate::process::End;
use crate::{files, os};

pub const ACCEPTED: i32 = 42;
pub const REJECTED: i32 = 43;

/// No more than this is read of any file in the feedback folder.
const MAX_FEEDBACK_BYTES: usize = 64 << 10;

pub struct Kattis;

impl ProtocolRules for Kattis {
    fn arguments(&self, files: &CheckerFiles) -> Vec<PathBuf> {
        // The specification has the folder's name end in a separator, and programs rely on that.
        vec![files.input.into(), files.answer.into(), files.feedback.join("")]
    }

    fn takes_output_on_stdin(&self) -> bool {
        true
    }

    fn is_rejection(&self, end: End) -> bool {
        end != End::Exited(ACCEPTED)
    }

    fn is_deliberate(&self, end: End) -> bool {
        // 0 is the status of a program that is content, but speaks another protocol.
        matches!(end, End::Exited(0 | ACCEPTED | REJECTED))
    }

    fn decision(&self, program: &EndedProgram) -> Result<Decision, Breach> {
        let end = program.finished.end;
        let verdict = match end {
            End::Exited(ACCEPTED) => Verdict::Accepted,
            End::Exited(REJECTED) => Verdict::WrongAnswer,
            End::Exited(_) => return Err(format!("{end}, where Kattis's protocol has 42 or 43")),
            End::Signalled(_) | End::Raised(_) | End::Stopped(_) => return Err(end.to_string()),
        };
        Ok(Decision { verdict, score: read_score(program.feedback)? })
    }

    fn message(&self, program: &EndedProgram) -> Vec<u8> {
        let written = read_feedback(program.feedback, "judgemessage.txt")
            .or_else(|| read_feedback(program.feedback, "teammessage.txt"))
            .unwrap_or_default();
        if written.is_empty() { program.printed() } else { written }
    }

    fn next_pass_file(&self) -> Option<&'static str> {
        Some("nextpass.in")
    }

    fn is_valid_input(&self, end: End) -> bool {
        end == End::Exited(ACCEPTED)
    }
}

/// The start of a file that the program has left in its feedback folder.
fn read_feedback(folder: &Path, name: &str) -> Option<Vec<u8>> {
    files::read_start(os::open_plain_file(&folder.join(name))?, MAX_FEEDBACK_BYTES).ok()
}

fn read_score(folder: &Path) -> Result<Option<Score>, Breach> {
    let points = read_number(folder, "score.txt")?;
    let share = read_number(folder, "score_multiplier.txt")?;
    match (points, share) {
        (None, None) => Ok(None),
        (Some(points), None) => Ok(Some(Score::Points(points))),
        (None, Some(share @ 0.0..=1.0)) => Ok(Some(Score::Share(share))),
        (None, Some(share)) => Err(format!("wrote the multiplier {share}, outside 0 to 1")),
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
    }
}

fn read_number(folder: &Path, name: &str) -> Result<Option<f64>, Breach> {
    let Some(written) = read_feedback(folder, name) else { return Ok(None) };
    match parse_real(written.trim_ascii()) {
        Some(number) => Ok(Some(number)),
        None => Err(format!("wrote a {name} that is not a number")),
    }
}
