//! The JSON of the Competitive Companion browser extension, which the CPH editor plug-in also saves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Overrides, Problem, folder, native};
use crate::cache::Cache;
use crate::{files, text, units};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    /// In mebibytes.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    pub tests: Vec<Sample>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

/// Problems that were sent together, one request each.
#[derive(Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Task {
    /// Its limits, where the page gave sensible ones.
    pub fn limits(&self) -> Overrides {
        Overrides {
            time: self.time_limit.and_then(|ms| units::seconds(ms / 1000.0).ok()),
            memory_bytes: self.memory_limit.and_then(|size| units::mebibytes(size).ok()),
            output_bytes: None,
        }
    }

    /// The files that stand in for standard input and output, where they have plain names.
    pub fn stream_files(&self) -> [Option<String>; 2] {
        [&self.input, &self.output]
            .map(|stream| native::stream_file(stream.file_name.clone()).ok()?)
    }
}

/// CPH's file for `source`. Its name ends in a hash of the source's path, which goes stale when a
/// folder is moved, so the newest with the right beginning is taken.
pub fn cph_file_for(source: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", files::file_name(source));
    let entries =
        fs::read_dir(source.with_file_name(".cph")).ok()?.flatten().map(|entry| entry.path());
    let saved = entries.filter(|path| {
        files::file_name(path).starts_with(&prefix) && files::extension(path) == "prob"
    });
    saved.max_by_key(|path| path.metadata().and_then(|found| found.modified()).ok())
}

pub fn load_cph(path: &Path, cache: &Cache) -> Result<Problem> {
    let json = files::read_text(path)?;
    let task: Task = serde_json::from_str(&json)
        .with_context(|| format!("{} is not a CPH problem", text::path(path)))?;
    let data = cache.folder("cph", &json, |folder| {
        for (number, sample) in (1..).zip(&task.tests) {
            fs::write(folder.join(format!("{number}.in")), &sample.input)?;
            // CPH saves an empty answer for a case that was typed in without one.
            if !sample.output.is_empty() {
                fs::write(folder.join(format!("{number}.ans")), &sample.output)?;
            }
        }
        Ok(())
    })?;
    let mut problem = Problem::at(path);
    folder::add_cases(&mut problem, &data)?;
    [problem.input_file, problem.output_file] = task.stream_files();
    if task.interactive {
        problem
            .warnings
            .push("the problem is interactive; give its interactor with --interactor".to_owned());
    }
    Ok(Problem {
        limits: problem.limits.with(task.limits()),
        id: task.name,
        url: Some(task.url).filter(|url| url.starts_with("http")),
        data_folder: None,
        is_unpacked: true,
        ..problem
    })
}
