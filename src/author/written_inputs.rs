//! The inputs that `judge gen` has written into a problem's folder, as far as the cache remembers.
//! By this, `judge verify` tells one whose recipe is gone from one that was written by hand.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{self, Cache};
use crate::digest::Digest;
use crate::model::Problem;

pub struct WrittenInputs {
    cache_entry: PathBuf,
    by_path: HashMap<OsString, Digest>,
}

impl WrittenInputs {
    pub fn load(cache: &Cache, problem: &Problem) -> Result<Self> {
        let cache_entry = cache.place("written-inputs", &problem.location.home.as_os_str())?;
        Ok(Self { by_path: cache::load(&cache_entry).unwrap_or_default(), cache_entry })
    }

    pub fn add(&mut self, input: &Path, digest: Digest) {
        self.by_path.insert(input.into(), digest);
    }

    pub fn save(&self) {
        cache::store(&self.cache_entry, &self.by_path);
    }

    /// Whether `input` was written by `judge gen`, and has not been edited since.
    pub fn has(&self, input: &Path) -> bool {
        let written = self.by_path.get(input.as_os_str());
        written.is_some_and(|digest| Digest::of_file(input).is_ok_and(|now| now == *digest))
    }
}
