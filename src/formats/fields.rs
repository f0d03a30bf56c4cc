//! Kinds of value that the settings of several formats have.

use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::model::{Channel, LimitOverrides, MAX_PROCESSES, ScoreRange};
use crate::units;

/// A setting that is written as one value or as a list.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "one value or a list of them")]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    /// The values of a setting, of which there are none if it is left out.
    pub fn list(setting: Option<Self>) -> Vec<T> {
        match setting {
            Some(Self::One(one)) => vec![one],
            Some(Self::Many(many)) => many,
            None => Vec::new(),
        }
    }

    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

/// Reads an expected score, which is written as one number or as the least and the greatest.
pub fn score_range(setting: Option<OneOrMany<f64>>) -> Result<Option<ScoreRange>> {
    match OneOrMany::list(setting)[..] {
        [] => Ok(None),
        [score] => Ok(Some(ScoreRange { least: score, greatest: score })),
        [least, greatest] if least <= greatest => Ok(Some(ScoreRange { least, greatest })),
        _ => bail!("a score is one number, or the least and the greatest, like [40, 60]"),
    }
}

/// A time limit and a memory limit, where a format gives them.
pub fn limit_overrides(seconds: Option<f64>, mebibytes: Option<f64>) -> Result<LimitOverrides> {
    Ok(LimitOverrides {
        time: seconds.map(units::seconds).transpose()?,
        memory_bytes: mebibytes.map(units::mebibytes).transpose()?,
        output_bytes: None,
    })
}

/// The number of a solution's processes that talk with a manager. It is 1 unless it is given.
pub fn process_count(setting: Option<usize>) -> Result<usize> {
    let count = setting.unwrap_or(1);
    ensure!(
        (1..=MAX_PROCESSES).contains(&count),
        "a manager talks with 1 to {MAX_PROCESSES} processes, not {count}"
    );
    Ok(count)
}

/// Reads CMS's name for the way in which a solution reaches its manager.
pub fn cms_channel(name: &str) -> Result<Channel> {
    match name {
        "std_io" => Ok(Channel::Stdio),
        "fifo_io" => Ok(Channel::Fifo),
        _ => bail!("`user_io` is std_io or fifo_io, not {name:?}"),
    }
}

/// The words of a command line, which may have quotes as in a shell. Without any, `#` is plain text.
pub fn shell_words(line: &str) -> Result<Vec<String>> {
    if !line.contains(['\'', '"', '\\']) {
        return Ok(line.split_whitespace().map(str::to_owned).collect());
    }
    shlex::split(line).with_context(|| format!("{line:?} has an open quote; close it"))
}

/// The name of a file that stands in for a standard stream. An empty name means the stream itself.
pub fn stream_file_name(name: Option<&str>) -> Result<Option<String>> {
    let Some(name) = name else { return Ok(None) };
    if name.is_empty() {
        return Ok(None);
    }
    ensure!(stays_inside(name) && !name.contains('/'), "{name:?} must be a plain file name");
    Ok(Some(name.to_owned()))
}

/// Whether `path` names something below the folder that it starts from.
pub fn stays_inside(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    !path.is_empty() && parts.all(|part| matches!(part, Component::Normal(_)))
}
