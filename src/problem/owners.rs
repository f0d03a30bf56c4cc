//! Tells, by names alone, which of the sources in one folder a case belongs to.

use std::path::{Path, PathBuf};

use crate::files;

/// Words that mark a folder as one of tests, and say nothing about whose they are.
const TEST_WORDS: [&str; 14] = [
    "testcases",
    "testcase",
    "test-cases",
    "test_cases",
    "testdata",
    "test-data",
    "test_data",
    "tests",
    "test",
    "samples",
    "sample",
    "examples",
    "cases",
    "data",
];
/// Sources that serve a task, and are none themselves.
const HELPER_WORDS: [&str; 14] = [
    "brute",
    "bruteforce",
    "slow",
    "naive",
    "ref",
    "reference",
    "gen",
    "generator",
    "random",
    "stress",
    "check",
    "checker",
    "validator",
    "interactor",
];

pub fn is_test_word(name: &str) -> bool {
    TEST_WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

fn is_helper(stem: &str) -> bool {
    let word = stem.trim_end_matches(|last: char| !last.is_alphabetic());
    HELPER_WORDS.contains(&word) || is_test_word(word)
}

fn is_lettered(name: &str) -> bool {
    name.chars().take_while(|next| next.is_alphabetic()).count() == 1
}

pub struct Owners {
    /// The stem of the source that we look for, and of all that are tasks, in lower case.
    pub ours: String,
    tasks: Vec<String>,
}

impl Owners {
    pub fn new(source: &Path, siblings: impl Iterator<Item = PathBuf>) -> Self {
        let stem = |path: &Path| files::stem(path).to_lowercase();
        let mut tasks: Vec<String> = siblings
            .map(|path| stem(&path))
            .chain([stem(source)])
            .filter(|stem| !is_helper(stem))
            .collect();
        tasks.sort();
        tasks.dedup();
        Self { ours: stem(source), tasks }
    }

    /// Another source whose cases will do if ours has none: `a` for `a_slow`, or the only task for `brute`.
    pub fn stand_in(&self) -> Option<Self> {
        let others = Self {
            tasks: self.tasks.iter().filter(|task| **task != self.ours).cloned().collect(),
            ours: String::new(),
        };
        let only =
            others.tasks.first().filter(|_| others.tasks.len() == 1 && is_helper(&self.ours));
        Some(Self {
            ours: others.owner(&self.ours).or(only.map(String::as_str))?.to_owned(),
            ..others
        })
    }

    /// The longest stem that a part of `path` starts with, as `a` does `a1`, `x/a-2` and `tests_a/`.
    fn owner(&self, path: &str) -> Option<&str> {
        let begins = |stem: &str, name: &str| {
            let Some(rest) = name.strip_prefix(stem) else { return false };
            let ends_in_digit = stem.ends_with(|last: char| last.is_ascii_digit());
            // Beside `1.cpp`, the case `1` is just the first.
            let is_chance =
                rest.is_empty() && stem.len() < 3 && stem.bytes().all(|byte| byte.is_ascii_digit());
            !is_chance
                && !rest.starts_with(|next: char| {
                    next.is_alphabetic() || (ends_in_digit && next.is_ascii_digit())
                })
        };
        path.to_lowercase().split_inclusive('/').find_map(|name| {
            let after_word = TEST_WORDS
                .iter()
                .filter_map(|word| name.strip_prefix(word)?.strip_prefix(['-', '_', '.', ' ']));
            // `sample-1` is the first sample, whatever the sources are called.
            let after_word =
                after_word.filter(|rest| rest.len() > 2 || rest.starts_with(char::is_alphabetic));
            let names: Vec<&str> = after_word.chain([name]).collect();
            let owners =
                self.tasks.iter().filter(|stem| names.iter().any(|name| begins(stem, name)));
            owners.max_by_key(|stem| stem.len()).map(String::as_str)
        })
    }

    /// A folder's `path` ends in `/`.
    pub fn is_ours(&self, path: &str) -> bool {
        self.owner(path) == Some(&self.ours)
    }

    pub fn has_other_source(&self, path: &str) -> bool {
        self.owner(path).is_some_and(|owner| owner != self.ours)
    }

    /// Beside `a.cpp`, `b1` is another task's even while `b.cpp` is unwritten.
    pub fn is_anothers(&self, path: &str) -> bool {
        self.has_other_source(path)
            || (!self.is_ours(path) && is_lettered(&self.ours) && is_lettered(path))
    }
}
