//! What a problem's programs are built with: its own headers, the repository's, and `params.h`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::{Table, Value};

use crate::cache::Cache;
use crate::files;
use crate::formats::programs::source_at;
use crate::model::Source;

const PARAMETERS_HEADER: &str = "params.h";
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "hh", "inc"];
/// A problem's headers lie at most this deep in its folder.
const HEADER_DEPTH: usize = 4;
/// A problem lies at most this deep in the repository that has `common/`.
const REPOSITORY_DEPTH: usize = 4;
const CPP_STANDARD: &str = "c++17";

pub struct Programs<'a> {
    pub folder: &'a Path,
    headers: Vec<PathBuf>,
}

impl<'a> Programs<'a> {
    /// `params.h` is made in the cache. One in the `folder` may be out of date, and is used only if
    /// the settings have no `parameters`.
    pub fn of(folder: &'a Path, parameters: &Table, cache: &Cache) -> Result<Self> {
        let mut headers = Vec::new();
        if !parameters.is_empty() || !folder.join(PARAMETERS_HEADER).exists() {
            headers.push(write_header(parameters, cache)?);
        }
        let mut own: Vec<PathBuf> = files::walk(folder, HEADER_DEPTH).flatten().collect();
        own.retain(|file| HEADER_EXTENSIONS.contains(&files::extension(file).as_str()));
        own.sort();
        headers.extend(own);
        let mut common = folder.ancestors().take(REPOSITORY_DEPTH + 1).map(|it| it.join("common"));
        if let Some(common) = common.find(|common| common.is_dir()) {
            headers.extend(files::list(&common).into_iter().filter(|file| file.is_file()));
        }
        Ok(Self { folder, headers })
    }

    /// The program at this `path` from the problem's folder, which must exist.
    pub fn source(&self, path: impl AsRef<Path>) -> Result<Source> {
        Ok(Source {
            resources: self.headers.clone(),
            resource_root: Some(self.folder.to_owned()),
            cpp_standard: Some(CPP_STANDARD.to_owned()),
            isolated: true,
            ..source_at(&self.folder.join(path))?
        })
    }
}

fn write_header(parameters: &Table, cache: &Cache) -> Result<PathBuf> {
    let mut header = String::new();
    for (name, value) in parameters {
        header += &match value {
            Value::Integer(number) => format!("#define {name} (long long){number}\n"),
            Value::Float(number) => format!("#define {name} {number:?}\n"),
            Value::String(text) => format!("#define {name} \"{text}\"\n"),
            _ => bail!("the parameter {name} must be a number or a string"),
        };
    }
    let folder = cache.folder("parameters", &header, |folder| {
        Ok(fs::write(folder.join(PARAMETERS_HEADER), &header)?)
    })?;
    Ok(folder.join(PARAMETERS_HEADER))
}
