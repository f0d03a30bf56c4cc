//! The settings of a group or a case: `testdata.yaml`, `test_group.yaml`, or a case's own YAML file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::package::{Package, scalar_text};
use crate::model::{ScoreRange, ValidatorArgs};
use crate::text;

const LEGACY_VALIDATOR_KEY: &str = "input_validator_flags";

/// The keys that a 2025-09 group passes on to what is in it. A legacy group passes on all its keys.
const INHERITED_KEYS: [&str; 5] = [
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_validator_flags",
    "output_validator_flags",
];
const OTHER_KEYS: [&str; 17] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
    "max_score",
    "score_aggregation",
    "require_pass",
    "static_validation_score",
    "static_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
    "desc",
];

#[derive(Clone, Default)]
pub struct Settings(Map<String, Value>);

impl Settings {
    /// The settings of a member of this group: what it inherits, and what its own `file` sets.
    pub fn for_member(
        &self,
        file: &Path,
        package: &Package,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut settings = self.0.clone();
        if package.has_domjudge_scoring {
            // DOMjudge runs no input validators, so the format's own rule holds for those.
            settings.retain(|key, _| key == LEGACY_VALIDATOR_KEY);
        } else if !package.is_legacy() {
            settings.retain(|key, _| INHERITED_KEYS.contains(&key.as_str()));
        }
        let own: Map<String, Value> = package.read_yaml(file)?;
        for (key, value) in own.into_iter().filter(|(_, value)| !value.is_null()) {
            if !INHERITED_KEYS.contains(&key.as_str()) && !OTHER_KEYS.contains(&key.as_str()) {
                let file = text::path(file);
                warnings.push(format!("{file} has the unknown key {key:?}, which is ignored"));
            }
            settings.insert(key, value);
        }
        if package.is_legacy() && !package.has_domjudge_scoring {
            settings.extend(package.settings_of_all_groups.clone());
        }
        Ok(Self(settings))
    }

    /// Whether it sets nothing, apart from the arguments of input validators.
    pub fn is_empty(&self) -> bool {
        self.0.keys().all(|key| key == LEGACY_VALIDATOR_KEY)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).map(scalar_text)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let number =
            text.parse().with_context(|| format!("{key} must be a number, not {text:?}"))?;
        Ok(Some(number))
    }

    pub fn range(&self) -> Result<Option<ScoreRange>> {
        let Some(text) = self.text("range") else { return Ok(None) };
        let bounds: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
        match bounds.as_deref() {
            Ok(&[least, greatest]) => Ok(Some(ScoreRange { least, greatest })),
            _ => bail!("range is two numbers, not {text:?}"),
        }
    }

    /// A setting that is a list of words. There are none if it is not set.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self.0.get(key) {
            Some(Value::Object(_)) => {
                bail!("{key} as a map, which chooses among validators, is not supported")
            }
            Some(value) => Ok(words_of(value)),
            None => Ok(Vec::new()),
        }
    }

    pub fn output_validator_args(&self) -> Result<Vec<String>> {
        if self.0.contains_key("output_validator_args") {
            self.words("output_validator_args")
        } else {
            self.words("output_validator_flags")
        }
    }

    pub fn input_validator_args(&self) -> ValidatorArgs {
        match self.0.get("input_validator_args").or(self.0.get("input_validator_flags")) {
            Some(Value::Object(map)) => ValidatorArgs::ByName(args_by_name(map)),
            Some(value) => ValidatorArgs::ForAll(vec![words_of(value)]),
            None => ValidatorArgs::None,
        }
    }
}

/// A legacy map has one validator's `name` and `flags`. A 2025-09 map has a key for each validator.
fn args_by_name(map: &Map<String, Value>) -> BTreeMap<String, Vec<String>> {
    if let Some(name) = map.get("name")
        && let Some(flags) = map.get("flags")
    {
        return BTreeMap::from([(scalar_text(name), words_of(flags))]);
    }
    map.iter().map(|(name, args)| (name.clone(), words_of(args))).collect()
}

/// The items of a list, or the parts of a string between its spaces.
fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().map(scalar_text).collect(),
        _ => scalar_text(value).split_whitespace().map(str::to_owned).collect(),
    }
}
