//! The keys of `problem.yaml`, in both versions of the format.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::package::Version;
use crate::formats::fields::OneOrMany;

pub const MANIFEST: &str = "problem.yaml";

/// Keys that have no bearing on a verdict.
const DESCRIPTIVE_KEYS: [&str; 13] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "languages",
    "libraries",
    "allow_file_writing",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    problem_type: Option<OneOrMany<String>>,
    /// A title, or a map from languages to titles.
    name: Value,
    validation: Option<String>,
    pub validator_flags: Option<String>,
    #[serde(alias = "grading")]
    scoring: Value,
    pub limits: Option<LimitEntries>,
    pub constants: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, IgnoredAny>,
}

/// The keys under `limits`. Times are in seconds, `code` is in KiB, and other sizes are in MiB.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct LimitEntries {
    pub time_limit: Option<f64>,
    pub time_resolution: Option<f64>,
    /// The legacy name of [`TimeMultipliers::ac_to_time_limit`].
    pub time_multiplier: Option<f64>,
    /// The legacy name of [`TimeMultipliers::time_limit_to_tle`].
    pub time_safety_margin: Option<f64>,
    pub time_multipliers: Option<TimeMultipliers>,
    pub memory: Option<f64>,
    pub output: Option<f64>,
    pub code: Option<f64>,
    pub validation_time: Option<f64>,
    pub validation_memory: Option<f64>,
    pub validation_passes: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct TimeMultipliers {
    pub ac_to_time_limit: Option<f64>,
    pub time_limit_to_tle: Option<f64>,
}

/// What `type` and the legacy `validation` say between them.
#[derive(Clone, Copy, Default)]
pub struct ProblemKind {
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_submit_answer: bool,
    pub has_custom_validation: bool,
}

impl Manifest {
    pub fn version(&self) -> Result<Version> {
        match self.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Ok(Version::Legacy),
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => {
                Ok(Version::Current)
            }
            Some(other) => {
                bail!("the format version {other:?} is not supported; legacy and 2025-09 are")
            }
        }
    }

    /// The title in English, or else in the first language that has one.
    pub fn title(&self) -> Option<&str> {
        match &self.name {
            Value::Object(titles) => titles.get("en").or(titles.values().next())?.as_str(),
            title => title.as_str(),
        }
    }

    pub fn kind(&self) -> Result<ProblemKind> {
        let types = self.problem_type.as_ref().map_or(&[][..], OneOrMany::as_slice);
        let phrases = types.iter().chain(&self.validation);
        let mut kind = ProblemKind::default();
        for word in phrases.flat_map(|phrase| phrase.split_whitespace()) {
            match word {
                "scoring" => kind.is_scoring = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" => kind.is_multi_pass = true,
                "submit-answer" => kind.is_submit_answer = true,
                "custom" => kind.has_custom_validation = true,
                "pass-fail" | "default" | "score" => {}
                unknown => bail!("problems of the kind {unknown:?} are not supported"),
            }
        }
        Ok(kind)
    }

    pub fn least_score_is_best(&self) -> bool {
        self.scoring.get("objective").and_then(Value::as_str) == Some("min")
    }

    /// The settings of groups under `grading`, where the oldest packages have them.
    pub fn settings_of_all_groups(&self) -> Map<String, Value> {
        let mut settings = Map::new();
        for key in ["accept_score", "reject_score", "range"] {
            if let Some(value) = self.scoring.get(key).filter(|value| !value.is_null()) {
                settings.insert(key.to_owned(), value.clone());
            }
        }
        let on_reject = match self.scoring.get("on_reject").and_then(Value::as_str) {
            Some("first_error") => "break",
            Some("grade") => "continue",
            _ => return settings,
        };
        settings.insert("on_reject".to_owned(), on_reject.into());
        settings
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        self.other_keys.keys().filter(|key| !DESCRIPTIVE_KEYS.contains(&key.as_str()))
    }
}
