//! The keys of `problem.toml`. Users have stored these, so none may be removed or change its meaning.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::formats::fields::OneOrMany;
use crate::model::{Channel, Objective, Pattern, Protocol};
use crate::units;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<String>,
    pub url: Option<String>,
    #[serde(deserialize_with = "units::time_field")]
    pub time_limit: Option<Duration>,
    #[serde(deserialize_with = "units::size_field")]
    pub memory_limit: Option<u64>,
    #[serde(deserialize_with = "units::size_field")]
    pub output_limit: Option<u64>,
    pub checker: Option<String>,
    pub interactor: Option<PathBuf>,
    pub protocol: Protocol,
    pub graders: Vec<PathBuf>,
    pub solution_module: Option<String>,
    pub manager: Option<PathBuf>,
    pub processes: Option<usize>,
    pub channel: Option<Channel>,
    pub passes: Option<u32>,
    pub two_steps: bool,
    pub output_only: bool,
    pub objective: Option<Objective>,
    pub scorer: Option<PathBuf>,
    pub tester: Option<PathBuf>,
    pub score_pattern: Option<String>,
    pub compare_totals: bool,
    pub needs_answer: Option<bool>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub validator: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub reference: Option<String>,
    pub solutions: Vec<SolutionEntry>,
    pub groups: Vec<GroupEntry>,
    pub generate: Vec<RecipeEntry>,
}

/// One `[[solutions]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionEntry {
    pub source: PathBuf,
    pub name: Option<String>,
    pub language: Option<String>,
    #[serde(default)]
    pub args: Vec<String>,
    pub expect: Option<OneOrMany<String>>,
    pub score: Option<OneOrMany<f64>>,
    pub cases: Option<OneOrMany<String>>,
    #[serde(default)]
    pub optional: bool,
    #[serde(default, deserialize_with = "units::time_field")]
    pub time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "units::size_field")]
    pub memory_limit: Option<u64>,
}

/// One `[[groups]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupEntry {
    pub name: String,
    pub points: f64,
    pub cases: Option<OneOrMany<String>>,
    #[serde(default)]
    pub scoring: GroupScoring,
    pub requires: Option<OneOrMany<String>>,
    #[serde(default)]
    pub validator_args: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScoring {
    #[default]
    Min,
    Sum,
}

/// One `[[generate]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeEntry {
    pub name: String,
    pub size: u64,
    pub seed: Option<u64>,
    pub count: Option<usize>,
    #[serde(default)]
    pub args: Vec<String>,
    pub generator: Option<PathBuf>,
}

/// Reads the globs of a `cases` key.
pub fn case_patterns(globs: Option<OneOrMany<String>>) -> Result<Vec<Pattern>> {
    OneOrMany::list(globs).iter().map(|glob| Pattern::new(glob)).collect()
}
