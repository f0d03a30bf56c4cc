//! Reads a problem's settings files, and keeps a list of them.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_saphyr::Options;

use crate::cache::Cache;
use crate::{files, text};

/// A loader reads its settings through this, so that it is known which files a problem depends on.
pub struct Reader<'a> {
    /// Where a loader may put files that it has to make.
    pub cache: &'a Cache,
    files_read: RefCell<Vec<PathBuf>>,
}

impl<'a> Reader<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, files_read: RefCell::default() }
    }

    pub fn text(&self, path: &Path) -> Result<String> {
        self.record(path);
        files::read_text(path)
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.record(path);
        files::read_bytes(path)
    }

    /// The text of a file that need not exist. It is listed either way, since it may appear later.
    pub fn optional_text(&self, path: &Path) -> Result<Option<String>> {
        if path.is_file() {
            return self.text(path).map(Some);
        }
        self.record(path);
        Ok(None)
    }

    pub fn toml<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        self.record(path);
        files::read_toml(path)
    }

    pub fn yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T> {
        parse_yaml(path, &self.text(path)?)
    }

    pub fn json<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        let json = self.text(path)?;
        serde_json::from_str(&json).map_err(|error| anyhow!("{}: {error}", text::path(path)))
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.files_read.borrow().iter().any(|read| read == path)
    }

    /// Lists a file that the problem depends on, and that is read in some other way.
    pub fn record(&self, path: &Path) {
        self.files_read.borrow_mut().push(path.to_owned());
    }

    pub fn into_files_read(self) -> Vec<PathBuf> {
        let mut files = self.files_read.into_inner();
        files.sort();
        files.dedup();
        files
    }
}

/// Parses `yaml`, which is the text of the file at `path`. An empty document gives the defaults.
pub fn parse_yaml<T: DeserializeOwned + Default>(path: &Path, yaml: &str) -> Result<T> {
    parse_yaml_with(path, yaml, Options::default())
}

/// As [`parse_yaml`], but only `true` and `false` are truth values, so that `y` and `n` are words.
pub fn parse_strict_yaml<T: DeserializeOwned + Default>(path: &Path, yaml: &str) -> Result<T> {
    parse_yaml_with(path, yaml, serde_saphyr::options! { strict_booleans: true })
}

fn parse_yaml_with<T: DeserializeOwned + Default>(
    path: &Path,
    yaml: &str,
    options: Options,
) -> Result<T> {
    match serde_saphyr::from_str_with_options::<Option<T>>(yaml, options) {
        Ok(document) => Ok(document.unwrap_or_default()),
        Err(error) => Err(anyhow!("{}: {error}", text::path(path))),
    }
}
