//! The generated files of one problem, in the cache.
//!
//! A file is named by the digest of its content. A small record, which is named by the digest of what
//! made the file, leads to it. So a file never changes under a run that is reading it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::digest::Digest;
use crate::files;
use crate::model::Problem;
use crate::os::{self, FileIdentity};
use crate::sync::lock;

/// The cases of this many problems are kept, which is enough for the verification of a whole library.
const PROBLEMS_KEPT: usize = 400;

pub struct CaseStore {
    folder: PathBuf,
    /// The records and files that this command has had a use for.
    used: Mutex<HashSet<PathBuf>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredFile {
    pub digest: Digest,
    /// If the file still has this, it need not be read to know that it is undamaged.
    identity: Option<FileIdentity>,
}

impl CaseStore {
    pub fn open(cache: &Cache, problem: &Problem) -> Result<Self> {
        let folder = cache.place("cases", &problem.location.of_cases().as_os_str())?;
        cache::make_folder(&folder)?;
        cache::touch(&folder);
        Ok(Self { folder, used: Mutex::default() })
    }

    pub fn path_of(&self, file: StoredFile) -> PathBuf {
        self.used_path(file.digest.hex() + ".txt")
    }

    fn used_path(&self, name: String) -> PathBuf {
        let path = self.folder.join(name);
        lock(&self.used).insert(path.clone());
        path
    }

    /// The files that were stored under `key`, if they are all still there.
    pub fn find(&self, key: Digest) -> Option<Vec<StoredFile>> {
        let stored: Vec<StoredFile> = cache::load(&self.used_path(key.hex()))?;
        stored.iter().all(|&file| self.is_whole(file)).then_some(stored)
    }

    fn is_whole(&self, file: StoredFile) -> bool {
        let path = self.path_of(file);
        (file.identity.is_some() && os::file_identity(&path) == file.identity)
            || Digest::of_file(&path).is_ok_and(|digest| digest == file.digest)
    }

    /// Takes in the files at `paths`, which are judge's own, and stores them under `key`.
    pub fn add(&self, key: Digest, paths: &[&Path]) -> Result<Vec<StoredFile>> {
        let mut stored = Vec::new();
        for path in paths {
            let mut file = StoredFile { digest: Digest::of_file(path)?, identity: None };
            let place = self.path_of(file);
            // A rename fails if the scratch folder is on another file system.
            if !self.is_whole(file) && fs::rename(path, &place).is_err() {
                cache::write(&place, files::open(path)?)
                    .with_context(|| files::cannot_write(&place))?;
            }
            file.identity = os::file_identity(&place);
            stored.push(file);
        }
        cache::store(&self.used_path(key.hex()), &stored);
        Ok(stored)
    }

    /// The result of `work` on a file of the user's. It is remembered for as long as the file stays as it is.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        question: &impl Serialize,
        file: &Path,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = Digest::of(&(question, file.as_os_str(), os::file_identity(file)));
        let record = self.used_path(key.hex());
        if let Some(known) = cache::load(&record) {
            return Ok(known);
        }
        let value = work()?;
        cache::store(&record, &value);
        Ok(value)
    }

    /// Deletes the cases of problems that have long been unused. If this command `has_used_all` of its
    /// own problem's cases, it deletes the old files that it had no use for too.
    pub fn trim(&self, has_used_all: bool) {
        cache::trim_around(&self.folder, PROBLEMS_KEPT);
        if !has_used_all {
            return;
        }
        let used = lock(&self.used);
        for file in files::list(&self.folder) {
            if !used.contains(&file) && !cache::is_recent(&file) {
                _ = fs::remove_file(file);
            }
        }
    }
}
