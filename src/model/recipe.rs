//! How a case is made, in a problem that does not keep all its test files.

use std::path::PathBuf;

use super::limits::Limits;
use super::solution::Solution;
use super::source::Source;

/// How to make one case.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub input: InputRecipe,
    pub framing: Framing,
    pub answer: AnswerRecipe,
    /// The SHA-256 hashes that the files must have, in hexadecimal, where the problem states them.
    pub input_hash: Option<String>,
    pub answer_hash: Option<String>,
    /// Whether a run has the validators check a new input. `judge verify` always does, and so does
    /// `judge gen` unless the input has a stated hash.
    pub is_validated_at_once: bool,
    /// Whether the format lets another case have the same input.
    pub may_repeat: bool,
}

#[derive(Clone, Debug)]
pub enum InputRecipe {
    Given(Content),
    Generated(Box<GeneratorCall>),
}

/// What is done to an input once it is made. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Framing {
    /// Files whose content is put before and after it.
    pub header: Option<PathBuf>,
    pub footer: Option<PathBuf>,
    /// Whether it loses any byte order mark, and the carriage returns at the ends of its lines.
    pub as_unix_text: bool,
}

#[derive(Clone, Debug)]
pub enum AnswerRecipe {
    /// The case has no answer.
    None,
    Given(Content),
    /// It is the output of this solution, which runs under these limits.
    Solved(Box<Solution>, Limits),
}

/// What a file holds.
#[derive(Clone, Debug)]
pub enum Content {
    Text(String),
    CopyOf(PathBuf),
}

/// One run of a generator. What it prints is the input, unless it writes one of the `input_files`.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub generator: Source,
    pub args: Vec<String>,
    /// The seed, if it is known. It is in the first of the arguments that contains it.
    pub seed: Option<String>,
    /// Other arguments, which are tried in turn for as long as the generator fails.
    pub retries: Vec<Vec<String>>,
    /// Names of files in its working folder. The first one that it writes is the input.
    pub input_files: Vec<String>,
    /// If it writes this file, that is the answer, in place of a solution's output.
    pub answer_file: Option<String>,
    /// Whether surplus spaces and blank lines are taken out of the input.
    pub is_tidied: bool,
}

/// A case's recipe, and where its problem's format keeps the files that come of that.
#[derive(Clone, Debug)]
pub struct Generation {
    pub recipe: Recipe,
    pub input_place: PathBuf,
    pub answer_place: PathBuf,
}

/// A program that prints a problem's list of cases. The problem has no cases until it has been run.
#[derive(Clone, Debug)]
pub struct CaseLister {
    pub program: Source,
    /// The place in the cache where the problem's loader looks for the list.
    pub place: PathBuf,
}

impl Recipe {
    /// A recipe with no further conditions.
    pub fn new(input: InputRecipe, answer: AnswerRecipe) -> Self {
        Self {
            input,
            framing: Framing::default(),
            answer,
            input_hash: None,
            answer_hash: None,
            is_validated_at_once: false,
            may_repeat: false,
        }
    }

    pub fn has_answer(&self) -> bool {
        !matches!(self.answer, AnswerRecipe::None)
    }

    pub fn generator(&self) -> Option<&Source> {
        match &self.input {
            InputRecipe::Generated(call) => Some(&call.generator),
            InputRecipe::Given(_) => None,
        }
    }
}

impl From<GeneratorCall> for InputRecipe {
    fn from(call: GeneratorCall) -> Self {
        Self::Generated(Box::new(call))
    }
}

impl GeneratorCall {
    /// A call of a generator that prints the input.
    pub fn new(generator: Source, args: Vec<String>) -> Self {
        Self {
            generator,
            args,
            seed: None,
            retries: Vec::new(),
            input_files: Vec::new(),
            answer_file: None,
            is_tidied: false,
        }
    }
}
