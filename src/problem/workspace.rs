//! A folder with `problems/` in it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Problem, is_described, is_zip, load, native};
use crate::cache::Cache;
use crate::files;

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// The nearest workspace that holds `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        let root = folder.ancestors().find(|folder| folder.join("problems").is_dir())?;
        Some(Self { root: root.to_owned() })
    }

    pub fn problem_folder(&self, id: &str) -> PathBuf {
        self.root.join("problems").join(id)
    }

    pub fn data_folder(&self, id: &str) -> PathBuf {
        self.root.join("testdata").join(id)
    }

    /// Whether this entry of `problems/` is a problem. Others may hold shared code.
    fn is_problem(&self, entry: &Path) -> bool {
        is_zip(entry)
            || (entry.is_dir()
                && (is_described(entry) || self.data_folder(&files::file_name(entry)).is_dir()))
    }

    /// Each problem's id and place, in natural order.
    pub fn entries(&self) -> Vec<(String, PathBuf)> {
        let entries = files::list(&self.root.join("problems"))
            .into_iter()
            .filter(|entry| self.is_problem(entry));
        let id = |entry: &Path| {
            if entry.is_dir() { files::file_name(entry) } else { files::stem(entry) }
        };
        entries.map(|entry| (id(&entry), entry)).collect()
    }

    /// Loads one of [`Self::entries`].
    pub fn load(&self, entry: &Path, cache: &Cache) -> Result<Vec<Problem>> {
        if entry.is_dir() && !is_described(entry) {
            Ok(vec![native::load(entry, None)?])
        } else {
            load(entry, cache)
        }
    }

    pub fn load_all(&self, cache: &Cache) -> Result<Vec<Problem>> {
        let loaded = self.entries().into_iter().map(|(_, entry)| self.load(&entry, cache));
        Ok(loaded.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The problem that `source` belongs to: the one whose folder holds it, or else the first that
    /// lists it as a solution.
    pub fn problem_of(&self, source: &Path, cache: &Cache) -> Result<Option<Problem>> {
        let entries = self.entries();
        if let Some((_, entry)) = entries.iter().find(|(_, entry)| source.starts_with(entry)) {
            return Ok(self.load(entry, cache)?.pop());
        }
        let name = files::file_name(source);
        for (_, entry) in entries {
            // Loading a problem reads its whole test folder, so first see whether it is worth it.
            let manifest =
                files::find(&entry, native::MANIFEST).map(|manifest| files::read_text(&manifest));
            if manifest.transpose()?.is_some_and(|manifest| manifest.contains(&name))
                && let Some(problem) = self.load(&entry, cache)?.pop()
                && problem.solutions.iter().any(|solution| solution.source.path() == Some(source))
            {
                return Ok(Some(problem));
            }
        }
        Ok(None)
    }
}
