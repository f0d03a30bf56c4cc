//! Spoils valid inputs, and warns if the validators still accept them.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use super::findings::Findings;
use super::small_cases::small_cases;
use crate::files;
use crate::model::{Case, Problem};
use crate::run::{Session, Validators, Worker};

/// A flaw is tried on this many inputs. One of them may be valid with it, as a line of text is with
/// more spaces, so the validators are lax only if they accept it in all.
const INPUTS_TRIED: usize = 3;
/// The valid inputs are looked for among this many of the smallest.
const INPUTS_SEARCHED: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    Empty,
    JunkAtEnd,
    LineTooMany,
    BlankLineAtEnd,
    DoubledSpaces,
    SpacesAtLineEnds,
}

impl Flaw {
    const ALL: [Self; 6] = [
        Self::Empty,
        Self::JunkAtEnd,
        Self::LineTooMany,
        Self::BlankLineAtEnd,
        Self::DoubledSpaces,
        Self::SpacesAtLineEnds,
    ];

    fn description(self) -> &'static str {
        match self {
            Self::Empty => "empty input",
            Self::JunkAtEnd => "junk after the input",
            Self::LineTooMany => "a line too many",
            Self::BlankLineAtEnd => "a blank line at the end",
            Self::DoubledSpaces => "doubled spaces",
            Self::SpacesAtLineEnds => "spaces at the ends of lines",
        }
    }

    fn applied_to(self, input: &[u8]) -> Vec<u8> {
        match self {
            Self::Empty => Vec::new(),
            Self::JunkAtEnd => [input, b"junk ?!\n"].concat(),
            Self::LineTooMany => [
                input,
                input.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or_default(),
            ]
            .concat(),
            Self::BlankLineAtEnd => [input, b"\n"].concat(),
            Self::DoubledSpaces => with_space_before_each(b' ', input),
            Self::SpacesAtLineEnds => with_space_before_each(b'\n', input),
        }
    }
}

fn with_space_before_each(wanted: u8, input: &[u8]) -> Vec<u8> {
    let mut altered = Vec::new();
    for &byte in input {
        if byte == wanted {
            altered.push(b' ');
        }
        altered.push(byte);
    }
    altered
}

/// Returns the flaws that the validators are seen to reject.
pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<Vec<Flaw>> {
    let validators = Validators::new(session, problem)?;
    let mut cases = small_cases(problem);
    cases.retain(|case| validators.see(case));
    cases.truncate(INPUTS_SEARCHED);
    let trial = Trial { session, validators, cases };
    let outcomes = session.workers.map(&Flaw::ALL, |worker, &flaw| trial.accepts(flaw, worker))?;

    let has_empty_input = trial.cases.first().is_some_and(is_empty);
    let mut accepted = Vec::new();
    let mut rejected = Vec::new();
    for (flaw, outcome) in Flaw::ALL.into_iter().zip(outcomes) {
        match outcome {
            Some(true) if flaw == Flaw::Empty && has_empty_input => {}
            Some(true) if flaw == Flaw::LineTooMany && may_end_anywhere(&trial.cases) => {}
            Some(true) => accepted.push(flaw.description()),
            Some(false) => rejected.push(flaw),
            None => {}
        }
    }
    if !accepted.is_empty() {
        findings.warn(format!("tighten the validator, which accepts {}", accepted.join(", ")));
    }
    Ok(rejected)
}

/// Whether the inputs may be lines that are read to the end of the file: they differ in length, and none
/// starts with a line of another shape, which might count the rest.
fn may_end_anywhere(cases: &[&Case]) -> bool {
    let mut line_counts = HashSet::new();
    for case in cases {
        let text = files::read_text(&case.input).unwrap_or_default();
        let widths: Vec<usize> = text.lines().map(|line| line.split_whitespace().count()).collect();
        let is_all_numbers = text.split_whitespace().all(|token| token.parse::<f64>().is_ok());
        if is_all_numbers && widths.first() != widths.last() {
            return false;
        }
        line_counts.insert(widths.len());
    }
    line_counts.len() > 1
}

fn is_empty(case: &&Case) -> bool {
    case.input.metadata().is_ok_and(|metadata| metadata.len() == 0)
}

struct Trial<'a> {
    session: &'a Session<'a>,
    validators: Validators<'a>,
    cases: Vec<&'a Case>,
}

impl Trial<'_> {
    /// Whether the validators accept `flaw`. That is unknown if no valid input can be given it.
    fn accepts(&self, flaw: Flaw, worker: &mut Worker) -> Result<Option<bool>> {
        let mut tried = 0;
        for &case in &self.cases {
            let input = files::read_bytes(&case.input)?;
            let spoilt = flaw.applied_to(&input);
            if spoilt == input || !self.is_valid(case, worker)? {
                continue;
            }
            let path = worker.launcher.fresh_path("spoilt");
            fs::write(&path, spoilt)?;
            if !self.is_valid(&Case { input: path, ..case.clone() }, worker)? {
                return Ok(Some(false));
            }
            tried += 1;
            if tried == INPUTS_TRIED {
                break;
            }
        }
        Ok((tried > 0).then_some(true))
    }

    fn is_valid(&self, case: &Case, worker: &mut Worker) -> Result<bool> {
        Ok(self.validators.objection(&mut worker.launcher, case, self.session.cancel)?.is_none())
    }
}
