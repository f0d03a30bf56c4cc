//! `testdata.yaml`, `test_group.yaml` and the YAML file of one case.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::{Package, scalar};
use crate::text;

/// The keys that a group passes on to what is in it, by the 2025-09 format. Legacy groups pass on all.
const INHERITED: [&str; 5] = [
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_validator_flags",
    "output_validator_flags",
];
const OTHERS: [&str; 17] = [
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
    /// These settings as something inside their group has them, given its own file.
    pub fn refined(
        &self,
        file: &Path,
        package: &Package,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut own: Map<String, Value> = package.read(file)?;
        own.retain(|_, value| !value.is_null());
        for key in own
            .keys()
            .filter(|key| !INHERITED.contains(&key.as_str()) && !OTHERS.contains(&key.as_str()))
        {
            warnings.push(format!(
                "{} has the unknown key {key:?}, which is ignored",
                text::path(file)
            ));
        }
        let mut all = self.0.clone();
        all.retain(|key, _| package.is_legacy || INHERITED.contains(&key.as_str()));
        all.extend(own);
        Ok(Self(all))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).map(scalar)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            text.parse().with_context(|| format!("{key} must be a number, not {text:?}"))
        };
        self.text(key).map(parse).transpose()
    }

    /// The first of `keys` that is set, as arguments.
    pub fn words(&self, keys: &[&str]) -> Result<Vec<String>> {
        match keys.iter().find_map(|key| Some((key, self.0.get(*key)?))) {
            Some((key, Value::Object(_))) => {
                bail!("{key} as a map, which chooses among validators, is not supported")
            }
            Some((_, value)) => Ok(words(value)),
            None => Ok(Vec::new()),
        }
    }

    /// The input validators' arguments, by name. The empty name stands for all of them.
    pub fn validator_args(&self) -> BTreeMap<String, Vec<String>> {
        match self.0.get("input_validator_args").or(self.0.get("input_validator_flags")) {
            Some(Value::Object(map)) => match (map.get("name"), map.get("flags")) {
                (Some(name), Some(flags)) => [(scalar(name), words(flags))].into(),
                _ => map.iter().map(|(name, args)| (name.clone(), words(args))).collect(),
            },
            Some(args) => [(String::new(), words(args))].into(),
            None => BTreeMap::new(),
        }
    }
}

/// A list as it is, or a string split at spaces.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().map(scalar).collect(),
        _ => scalar(value).split_whitespace().map(str::to_owned).collect(),
    }
}
