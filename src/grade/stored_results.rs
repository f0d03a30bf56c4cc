//! One program's results on one problem, which the cache keeps from one grading to the next.
//!
//! Unlike the history of `judge run`, they are found by the content of the sources, with no need for
//! a build. A class has more programs than the cache keeps builds, and some that never build.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use crate::cache::{self, Cache};
use crate::digest::Digest;
use crate::model::{Problem, Verdict};
use crate::results::CaseResult;

pub struct StoredResults<'a> {
    cache_entry: PathBuf,
    /// For each of the problem's cases, a digest of all but the program that bears on its verdict.
    case_keys: &'a [Digest],
    /// The results that hold today, by the indices of their cases.
    pub by_case: BTreeMap<usize, CaseResult>,
}

impl<'a> StoredResults<'a> {
    /// The place for the results of the program whose sources and compiler have this digest.
    pub fn new(
        cache: &Cache,
        problem: &Problem,
        program: Digest,
        case_keys: &'a [Digest],
    ) -> Result<Self> {
        let cache_entry = cache.place("grades", &(problem.location.home.as_os_str(), program))?;
        Ok(Self { cache_entry, case_keys, by_case: BTreeMap::new() })
    }

    pub fn load(&mut self) {
        // A result leaves out its empty fields, which the cache's own encoding does not allow.
        let json: String = cache::load(&self.cache_entry).unwrap_or_default();
        let mut by_key: HashMap<String, CaseResult> =
            serde_json::from_str(&json).unwrap_or_default();
        for (position, key) in self.case_keys.iter().enumerate() {
            if let Some(result) = by_key.remove(&key.hex()) {
                self.by_case.insert(position, CaseResult { position, ..result });
            }
        }
    }

    /// Saves all results but the judge errors, whose cause may pass.
    pub fn save(&self) {
        let mut by_key = HashMap::new();
        for (&position, result) in &self.by_case {
            if result.verdict != Verdict::JudgeError {
                by_key.insert(self.case_keys[position].hex(), result);
            }
        }
        if let Ok(json) = serde_json::to_string(&by_key) {
            cache::store(&self.cache_entry, &json);
        }
    }
}
