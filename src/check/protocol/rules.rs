//! What a protocol has to define.

use std::path::{Path, PathBuf};

use super::check_result::CheckResult;
use crate::model::{Score, ScorePattern, Verdict};
use crate::process::{End, Finished};
use crate::text;

/// This many lines of a checker's message are kept.
const MESSAGE_LINES: usize = 12;

/// The files that a checker or an interactor may be told of.
pub struct CheckerFiles<'a> {
    pub input: &'a Path,
    /// A checker reads the solution's output here. An interactor may write a result here.
    pub output: &'a Path,
    pub answer: &'a Path,
    /// A folder that the program may write in.
    pub feedback: &'a Path,
}

/// A checker or an interactor that has ended.
pub struct EndedProgram<'a> {
    /// What the program is to the problem, such as "checker", for messages.
    pub role: &'a str,
    pub finished: &'a Finished,
    pub stdout: &'a [u8],
    /// The folder that it could write in.
    pub feedback: &'a Path,
    pub score_pattern: &'a ScorePattern,
}

impl EndedProgram<'_> {
    /// All that it printed, on either stream.
    pub fn printed(&self) -> Vec<u8> {
        [self.finished.stderr.as_slice(), self.stdout].concat()
    }
}

/// What a checker or an interactor has decided.
pub struct Decision {
    pub verdict: Verdict,
    pub score: Option<Score>,
}

/// How a program broke its protocol, as the rest of a sentence that starts with the program's name.
pub type Breach = String;

/// The conventions between judge and a problem's checkers, interactors and input validators.
pub trait ProtocolRules: Sync {
    /// The first arguments of a checker or an interactor.
    fn arguments(&self, files: &CheckerFiles) -> Vec<PathBuf>;

    /// Whether a checker gets the solution's output on its standard input.
    fn takes_output_on_stdin(&self) -> bool;

    /// Whether a checker or an interactor that ends like this has certainly not accepted.
    fn is_rejection(&self, end: End) -> bool;

    /// Whether a checker or an interactor that ends like this has chosen to, as opposed to dying.
    fn is_deliberate(&self, end: End) -> bool;

    /// What a checker or an interactor has decided.
    fn decision(&self, program: &EndedProgram) -> Result<Decision, Breach>;

    /// What a checker or an interactor has to say about its decision.
    fn message(&self, program: &EndedProgram) -> Vec<u8>;

    /// The file in the feedback folder in which a checker asks for another pass, by giving its input.
    fn next_pass_file(&self) -> Option<&'static str>;

    /// Whether an input validator that ends like this has found its input valid.
    fn is_valid_input(&self, end: End) -> bool;

    /// Whether an input validator's first argument is the path of the input.
    fn gives_validator_a_path(&self) -> bool {
        false
    }

    /// What to tell the user if an input validator ends as if it spoke another protocol.
    fn advice_on_validator(&self, _end: End) -> Option<&'static str> {
        None
    }

    /// Reads the decision and the message. A broken protocol is a judge error.
    fn result(&self, program: &EndedProgram) -> CheckResult {
        let message = text::head(&self.message(program), MESSAGE_LINES);
        let role = program.role;
        match self.decision(program) {
            Ok(Decision { verdict, score }) => CheckResult { verdict, message, score },
            Err(fault) if message.is_empty() => CheckResult::fault(format!("the {role} {fault}")),
            Err(fault) => CheckResult::fault(format!("the {role} {fault}\n{message}")),
        }
    }
}
