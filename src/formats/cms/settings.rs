//! The keys of `task.yaml`. Some have an older name in Italian.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::files;

const SETTINGS: &str = "task.yaml";
/// task-maker writes `task.yaml` from this file, if a task has it.
const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
/// A task that has this list of cases has its settings in TOML too.
pub const TOML_PLAN: &str = "gen/gen.toml";
pub const TOML_SETTINGS: &str = "task.toml";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(alias = "nome_breve")]
    pub name: Option<String>,
    #[serde(alias = "nome")]
    pub title: Option<String>,
    /// In seconds.
    #[serde(alias = "timeout")]
    pub time_limit: Option<f64>,
    /// In mebibytes.
    #[serde(alias = "memlimit")]
    pub memory_limit: Option<f64>,
    /// The outer option says whether the key is there, since one with no value means the stream.
    #[serde(deserialize_with = "present")]
    pub infile: Option<Option<String>>,
    #[serde(deserialize_with = "present")]
    pub outfile: Option<Option<String>>,
    /// How many cases there are.
    pub n_input: Option<usize>,
    pub total_value: Option<f64>,
    pub score_type: Option<String>,
    pub score_type_parameters: Option<Value>,
    pub output_only: bool,
    pub output_only_testcases: Option<Value>,
    pub output_optional_testcases: Option<Value>,
    pub num_processes: Option<usize>,
    pub user_io: Option<String>,
}

fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(value).map(Some)
}

impl Settings {
    /// Fills in what task-maker does when it writes `task.yaml`, which is to use the standard streams.
    pub fn complete_as_in(&mut self, path: &Path) {
        if path.ends_with(ORIGINAL_SETTINGS) || path.ends_with(TOML_SETTINGS) {
            self.infile.get_or_insert(None);
            self.outfile.get_or_insert(None);
            self.user_io.get_or_insert("std_io".to_owned());
        }
    }
}

/// The settings file of the task in `folder`. An old task keeps it beside its folder.
pub fn settings_file(folder: &Path) -> Option<PathBuf> {
    let mut paths = vec![folder.join(ORIGINAL_SETTINGS), folder.join(SETTINGS)];
    if folder.join(TOML_PLAN).is_file() {
        paths.insert(0, folder.join(TOML_SETTINGS));
    }
    if folder.join("gen/GEN").is_file() {
        paths.push(folder.join("task.yml"));
        paths.push(folder.with_file_name(format!("{}.yaml", files::file_name(folder))));
    }
    paths.into_iter().find(|path| path.is_file())
}
