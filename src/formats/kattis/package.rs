//! What every part of the loader needs to know about the package that it is reading.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::formats::programs::source_at;
use crate::formats::reader::{Reader, parse_strict_yaml};
use crate::model::{Constants, ProblemProgram, Protocol, Source};
use crate::{files, text};

/// In a folder of programs, files with these extensions are not programs.
const NOT_PROGRAMS: [&str; 5] = ["md", "txt", "yaml", "h", "hpp"];

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    /// 2025-09, or one of its drafts.
    Current,
}

pub struct Package<'a> {
    pub home: &'a Path,
    pub reader: &'a Reader<'a>,
    pub version: Version,
    /// Whether an answer is what a right solution prints.
    pub answers_are_outputs: bool,
    pub least_score_is_best: bool,
    pub has_domjudge_scoring: bool,
    /// The settings of groups that an old manifest gives. They replace those of every group.
    pub settings_of_all_groups: Map<String, Value>,
    pub max_code_bytes: u64,
    pub constants: Constants,
    /// What the checker's arguments start with for every case.
    pub checker_args: Vec<String>,
}

impl Package<'_> {
    pub fn is_legacy(&self) -> bool {
        self.version == Version::Legacy
    }

    /// Whether the format has `entry` treated as if it were not there. Legacy packages are often older
    /// than that rule, and problemtools uses their files whatever their names.
    pub fn ignores(&self, entry: &Path) -> bool {
        let name = files::file_name(entry);
        let is_allowed = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.-".contains(&it));
        name.starts_with('-') || !(is_allowed || self.is_legacy())
    }

    /// Those of `entries` that are not ignored. There is a warning of the others.
    pub fn without_ignored(
        &self,
        entries: Vec<PathBuf>,
        warnings: &mut Vec<String>,
    ) -> Vec<PathBuf> {
        let (ignored, used): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| self.ignores(it));
        if !ignored.is_empty() {
            let names: Vec<String> = ignored.iter().map(|entry| text::path(entry)).collect();
            warnings.push(format!(
                "the format ignores {}; use only letters, digits, `_`, `.` and `-` in a name",
                text::some_of(&names)
            ));
        }
        used
    }

    /// Reads a YAML file with the constants filled in. A missing file gives the defaults.
    pub fn read_yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T> {
        let Some(yaml) = self.reader.optional_text(path)? else { return Ok(T::default()) };
        parse_strict_yaml(
            path,
            &String::from_utf8_lossy(&self.constants.substitute(yaml.as_bytes())),
        )
    }

    /// One of the package's programs, which is a file or a folder.
    pub fn source(&self, path: &Path) -> Result<Source> {
        Ok(Source { constants: self.constants.clone(), isolated: true, ..source_at(path)? })
    }

    /// One of the package's input validators or output validators.
    pub fn validator(&self, path: &Path) -> Result<ProblemProgram> {
        Ok(ProblemProgram { source: self.source(path)?, protocol: Protocol::Kattis })
    }
}

/// The entries of one of the package's folders, in the order that the specification gives them.
/// It also has names that start with a dash ignored.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries = files::list(folder);
    entries.retain(|entry| !files::file_name(entry).starts_with('-'));
    entries.sort();
    entries
}

/// The programs in a folder of programs.
pub fn programs_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|entry| is_program(entry)).collect()
}

fn is_program(entry: &Path) -> bool {
    let is_readme = files::file_name(entry).to_lowercase().starts_with("readme");
    entry.is_dir() || !(is_readme || NOT_PROGRAMS.contains(&files::extension(entry).as_str()))
}

/// A YAML scalar as it would be written in a program or on a command line.
pub fn scalar_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
