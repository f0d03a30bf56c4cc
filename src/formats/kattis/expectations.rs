//! What a submission is meant to get: by the folder that it lies in, and by `submissions.yaml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::package::scalar_text;
use crate::formats::fields::{OneOrMany, score_range};
use crate::model::Verdict::{
    Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::{Expectation, Pattern, Requirement, Verdict};

pub const PARTIALLY_ACCEPTED: &str = "partially_accepted";

/// Kattis has no verdicts for memory and output. Going past either limit is a run-time error.
const RUN_TIME_ERRORS: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];

/// `verdicts`, with a run-time error standing for all that Kattis counts as one.
fn widened(verdicts: &[Verdict]) -> Vec<Verdict> {
    let mut widened = Vec::new();
    for &verdict in verdicts {
        if verdict == RuntimeError {
            widened.extend(RUN_TIME_ERRORS);
        } else {
            widened.push(verdict);
        }
    }
    widened
}

fn parse_verdicts(codes: &[String]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes {
        let verdict = Verdict::from_code(code);
        verdicts.push(verdict.with_context(|| format!("{code:?} is not AC, WA, TLE or RTE"))?);
    }
    Ok(widened(&verdicts))
}

/// A legacy category speaks of the verdict of the whole run. An unknown one says nothing.
pub fn legacy_expectation(category: &str) -> Expectation {
    let verdict = match category {
        "accepted" | PARTIALLY_ACCEPTED => Accepted,
        "wrong_answer" => WrongAnswer,
        "time_limit_exceeded" => TimeLimit,
        "run_time_error" => RuntimeError,
        _ => return Expectation::default(),
    };
    let partial = category == PARTIALLY_ACCEPTED;
    Expectation { overall: widened(&[verdict]), partial, requirements: Vec::new() }
}

/// A category of 2025-09 speaks of the verdicts of cases.
pub fn standard_requirement(category: &str) -> Option<Requirement> {
    let (permitted, required): (&[Verdict], &[Verdict]) = match category {
        "accepted" => (&[Accepted], &[]),
        "rejected" => (&[], &[RuntimeError, TimeLimit, WrongAnswer]),
        "wrong_answer" => (&[Accepted, WrongAnswer], &[WrongAnswer]),
        "time_limit_exceeded" => (&[Accepted, TimeLimit], &[TimeLimit]),
        "run_time_error" => (&[Accepted, RuntimeError], &[RuntimeError]),
        "brute_force" => (&[Accepted, RuntimeError, TimeLimit], &[RuntimeError, TimeLimit]),
        _ => return None,
    };
    Some(Requirement {
        permitted: widened(permitted),
        required: widened(required),
        ..Requirement::default()
    })
}

/// Reads a key of `submissions.yaml`. BAPCtools allows spaces around the choices in `{a, b}`.
pub fn parse_glob(key: &str) -> Result<Pattern> {
    const MARKS: [char; 3] = ['{', ',', '}'];
    let mut glob = String::new();
    for piece in key.split_inclusive(MARKS) {
        let (text, mark) = piece.split_at(piece.trim_end_matches(MARKS).len());
        glob.extend([text.trim(), mark]);
    }
    Pattern::within_names(if key.contains('{') { &glob } else { key })
}

/// An entry of `submissions.yaml`, which applies to the submissions that its key matches.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rule {
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Option<Value>,
    message: Option<String>,
    /// This is `false`, `lower` or `upper` if it is set.
    use_for_time_limit: Value,
    /// Rules for the cases that each key matches, and keys that do not matter here.
    #[serde(flatten)]
    pub other_keys: BTreeMap<String, Value>,
}

impl Rule {
    /// Adds the rule's requirements to a list. Its main one is `base`, with the keys that it sets.
    pub fn add_to(&self, requirements: &mut Vec<Requirement>, base: Requirement) -> Result<()> {
        let main = self.applied_to(base)?;
        requirements.extend(self.time_limit_requirement(&main.cases));
        requirements.push(main);
        for (glob, value) in &self.other_keys {
            if value.is_object() && glob != "authors" {
                let cases = Some(parse_glob(glob)?);
                let base = Requirement { cases, ..Requirement::default() };
                Self::deserialize(value)?.add_to(requirements, base)?;
            }
        }
        Ok(())
    }

    /// Whether it says anything about what a submission has to get.
    pub fn has_requirements(&self) -> bool {
        self.permitted.is_some()
            || self.required.is_some()
            || self.score.is_some()
            || self.message.is_some()
            || self.other_keys.iter().any(|(key, value)| value.is_object() && key != "authors")
    }

    fn applied_to(&self, mut requirement: Requirement) -> Result<Requirement> {
        if let Some(codes) = &self.permitted {
            requirement.permitted = parse_verdicts(codes)?;
        }
        if let Some(codes) = &self.required {
            requirement.required = parse_verdicts(codes)?;
        }
        if let Some(score) = &self.score {
            requirement.score = score_range(Some(OneOrMany::deserialize(score)?))?;
        }
        requirement.message.clone_from(&self.message);
        requirement.untimed =
            ["false", "no", "off"].contains(&scalar_text(&self.use_for_time_limit).as_str());
        Ok(requirement)
    }

    /// A submission that is a lower bound for the time limit has to be in time, and one that is an
    /// upper bound has to be too slow.
    fn time_limit_requirement(&self, cases: &Option<Pattern>) -> Option<Requirement> {
        let mut requirement = Requirement { cases: cases.clone(), ..Requirement::default() };
        match self.use_for_time_limit.as_str()? {
            "lower" => requirement.permitted = widened(&[Accepted, WrongAnswer, RuntimeError]),
            "upper" => requirement.required = vec![TimeLimit],
            _ => return None,
        }
        Some(requirement)
    }
}
