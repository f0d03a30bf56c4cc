//! The keys of `info.toml`.

use std::path::PathBuf;

use serde::Deserialize;

use crate::model::{Expectation, Verdict};

pub const SETTINGS: &str = "info.toml";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// In seconds.
    pub timelimit: Option<f64>,
    pub checker: Option<PathBuf>,
    pub verifier: Option<PathBuf>,
    pub tests: Vec<TestEntry>,
    pub solutions: Vec<SolutionEntry>,
    /// The problem's programs find these in `params.h`.
    pub params: toml::Table,
}

/// A generator in `gen/`, or a series of inputs that lie there.
#[derive(Deserialize)]
pub struct TestEntry {
    pub name: String,
    pub number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SolutionEntry {
    pub name: String,
    /// Whether it is only a function, which the problem's grader calls.
    pub function: bool,
    pub expect: Option<String>,
    pub allow_wa: bool,
    pub allow_re: bool,
    pub allow_tle: bool,
}

impl SolutionEntry {
    /// Its own script limits neither memory nor output, so what judge calls `MLE` is a crash there.
    pub fn expectation(&self) -> Expectation {
        let expected = self.expect.as_deref().and_then(Verdict::from_code);
        let mut expected = vec![expected.unwrap_or(Verdict::Accepted)];
        if expected == [Verdict::RuntimeError] {
            expected.push(Verdict::MemoryLimit);
        }
        let mut expectation = Expectation::one_of(&expected);
        let permitted = &mut expectation.requirements[0].permitted;
        if self.allow_wa {
            permitted.push(Verdict::WrongAnswer);
        }
        if self.allow_re {
            permitted.extend([Verdict::RuntimeError, Verdict::MemoryLimit]);
        }
        if self.allow_tle {
            permitted.push(Verdict::TimeLimit);
        }
        expectation
    }
}
