//! How one solution did on one case.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::check::DiffLine;
use crate::model::{Score, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub problem: String,
    pub solution: String,
    pub case: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default)]
    pub message: String,
    /// The limits are zero where a report does not give them.
    #[serde(default)]
    pub time_limit_ms: f64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    /// The score that the checker gave, if it gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// It has one if its solution is ranked by its scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// The case's index among those of its problem.
    #[serde(default)]
    pub position: usize,
    /// A digest of the case's files, by which a later run can tell that they have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
}

/// How a case's score stands beside the best that is known for its input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// There is none while no output for this input has been accepted.
    pub best: Option<f64>,
    /// This is from 0, for a failure, to 1, for the best score.
    pub relative: f64,
    /// The numbers on the input's first line, which mostly say how large the case is.
    pub parameters: Vec<f64>,
}

/// What helps a reader with one case. No part is larger than a text of ordinary size.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub answer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong_test: Option<WrongTest>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// The last turns between the solution and the interactor.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub conversation: String,
    /// The line of the source where the solution crashed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub crash: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// The paths of the files that have whole texts, by the keys of their [`Part`]s.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// For a screen, the files of what the solution has printed, whether that is clipped or not.
    #[serde(skip)]
    pub printed_files: Vec<(Part, PathBuf)>,
}

/// The first test that is wrong, in an input that holds several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrongTest {
    /// Its number among the input's tests, from 1.
    pub number: usize,
    pub count: usize,
    /// Where it is in the input. Lines are counted from 1.
    pub first_line: usize,
    pub last_line: usize,
    pub input: String,
    /// Whether it is known to pass when it is the only test.
    #[serde(default)]
    pub passes_alone: bool,
}

/// A text of a case that may be too long to be shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    Answer,
    Output,
    Stderr,
    Conversation,
    /// What the checker or the interactor said.
    Message,
}

impl Part {
    pub fn key(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Answer => "answer",
            Self::Output => "output",
            Self::Stderr => "stderr",
            Self::Conversation => "conversation",
            Self::Message => "message",
        }
    }
}

impl Details {
    pub fn is_empty(&self) -> bool {
        let texts = [&self.input, &self.output, &self.conversation, &self.crash, &self.stderr];
        texts.iter().all(|text| text.is_empty())
            && self.diff.is_empty()
            && self.hints.is_empty()
            && self.files.is_empty()
            && self.printed_files.is_empty()
    }

    /// The path of the file that has the whole of `part`, if one is named.
    pub fn file(&self, part: Part) -> Option<&str> {
        self.files.get(part.key()).map(String::as_str)
    }

    /// The number of the first line of the diff that has this sign.
    pub fn first_diff_line(&self, sign: char) -> Option<usize> {
        self.diff.iter().find(|line| line.sign == sign).map(|line| line.number as usize)
    }
}

/// The names that tell one result from all others in a report.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CaseKey<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    pub case: &'a str,
}

/// The part of a result that two versions of a solution are compared by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub verdict: Verdict,
    pub cpu_ms: f64,
    #[serde(default)]
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
}

impl CaseResult {
    pub fn key(&self) -> CaseKey<'_> {
        CaseKey { problem: &self.problem, solution: &self.solution, case: &self.case }
    }

    pub fn measurement(&self) -> Measurement {
        let Self { verdict, cpu_ms, wall_ms, memory_kib, score, .. } = *self;
        Measurement { verdict, cpu_ms, wall_ms, memory_kib, score }
    }

    /// Whether the solution was started at all. It is not if it does not compile, for one.
    pub fn has_run(&self) -> bool {
        self.wall_ms > 0.0
    }

    /// The checker's score as a number, whether that is points or a share.
    pub fn score_number(&self) -> Option<f64> {
        self.score.map(Score::number)
    }

    /// The score by which it is ranked. Only an accepted output has one.
    pub fn accepted_score(&self) -> Option<f64> {
        if self.verdict == Verdict::Accepted { self.score_number() } else { None }
    }

    pub fn has_points(&self) -> bool {
        matches!(self.score, Some(Score::Points(_)))
    }

    pub fn first_line_of_message(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn share_of_time_limit(&self) -> f64 {
        self.cpu_ms / self.time_limit_ms
    }

    pub fn share_of_memory_limit(&self) -> f64 {
        self.memory_kib as f64 / self.memory_limit_kib as f64
    }
}
