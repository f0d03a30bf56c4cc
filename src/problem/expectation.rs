//! What a solution is meant to get.

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::verdict::Verdict;

/// A glob over names such as `secret/big-*`. It also matches everything in a group that it matches.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    glob: Option<GlobMatcher>,
}

impl Pattern {
    /// A glob whose `*` stops at `/`, as in Kattis packages.
    pub fn within_names(text: &str) -> Result<Self> {
        Self::build(text, true)
    }

    /// A glob whose `*` crosses `/`.
    pub fn new(text: &str) -> Result<Self> {
        Self::build(text, false)
    }

    /// A name, with no character special.
    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), glob: None }
    }

    fn build(text: &str, stop_at_slash: bool) -> Result<Self> {
        let glob =
            GlobBuilder::new(text.trim_end_matches('/')).literal_separator(stop_at_slash).build();
        let glob = glob.with_context(|| format!("{text:?} is not a valid pattern"))?;
        Ok(Self { text: text.to_owned(), glob: Some(glob.compile_matcher()) })
    }

    pub fn matches(&self, name: &str) -> bool {
        let groups = name.match_indices('/').map(|(end, _)| &name[..end]);
        groups.chain([name]).any(|name| self.is_match(name))
    }

    /// Whether it matches this very name, and not just a group around it.
    pub fn is_match(&self, name: &str) -> bool {
        name == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}

/// A condition on the results of some cases. An empty list of verdicts sets none.
#[derive(Clone, Debug, Default)]
pub struct Requirement {
    /// The cases that it concerns, if not all.
    pub cases: Option<Pattern>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub required: Vec<Verdict>,
    /// The least and greatest score of the solution, or of the groups that `cases` matches.
    pub score: Option<(f64, f64)>,
    /// Part of the checker's message for some case.
    pub message: Option<String>,
    /// Set when it has no say in the time limit.
    pub untimed: bool,
}

impl Requirement {
    pub fn concerns(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(case))
    }
}

/// The default expects nothing: any result will do.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// Unless it is empty, the verdict of the whole run, by the problem's grading, is one of these.
    pub overall: Vec<Verdict>,
    /// Set when the score must fall short of the best.
    pub partial: bool,
    pub requirements: Vec<Requirement>,
}

impl Expectation {
    pub fn accepted() -> Self {
        Self::one_of(&[Verdict::Accepted])
    }

    /// Some case gets one of `verdicts`, and the others get one of them or are accepted.
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        let mut permitted = [verdicts, &[Verdict::Accepted]].concat();
        permitted.sort();
        permitted.dedup();
        let required =
            if verdicts.contains(&Verdict::Accepted) { Vec::new() } else { verdicts.to_vec() };
        Self {
            requirements: vec![Requirement { permitted, required, ..Requirement::default() }],
            ..Self::default()
        }
    }

    /// Whether it is meant to be accepted on everything.
    pub fn is_full_success(&self) -> bool {
        let is_total =
            |rule: &Requirement| rule.cases.is_none() && rule.permitted == [Verdict::Accepted];
        (self.overall == [Verdict::Accepted] && !self.partial)
            || self.requirements.iter().any(is_total)
    }

    /// Whether a case's verdict, taken alone, goes against it.
    pub fn forbids(&self, case: &str, verdict: Verdict) -> bool {
        let forbids = |rule: &Requirement| {
            !rule.permitted.is_empty() && !rule.permitted.contains(&verdict) && rule.concerns(case)
        };
        verdict == Verdict::JudgeError
            || (verdict != Verdict::Unchecked && self.requirements.iter().any(forbids))
    }

    fn timed(&self, case: &str) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(move |rule| !rule.untimed && rule.concerns(case))
    }

    /// Whether the time limit must leave room for its run on this case.
    pub fn must_be_in_time(&self, case: &str) -> bool {
        (self.overall == [Verdict::Accepted] && !self.partial)
            || self.timed(case).any(|rule| {
                !rule.permitted.is_empty() && !rule.permitted.contains(&Verdict::TimeLimit)
            })
    }

    /// Whether this is one of the cases among which it must be too slow.
    pub fn must_be_too_slow(&self, case: &str) -> bool {
        self.overall == [Verdict::TimeLimit]
            || self.timed(case).any(|rule| rule.required == [Verdict::TimeLimit])
    }
}

impl std::fmt::Display for Expectation {
    /// In a few words, such as `WA` or `score 40`.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let general = || self.requirements.iter().filter(|rule| rule.cases.is_none());
        let verdicts = std::iter::once(&self.overall)
            .chain(general().map(|rule| &rule.required))
            .chain(general().map(|rule| &rule.permitted));
        match (
            general().find_map(|rule| rule.score),
            verdicts.into_iter().find(|verdicts| !verdicts.is_empty()),
        ) {
            (Some((least, greatest)), _) if least == greatest => write!(formatter, "score {least}"),
            (Some((least, greatest)), _) => write!(formatter, "score {least} to {greatest}"),
            _ if self.partial => formatter.write_str("partial score"),
            (None, Some(verdicts)) => formatter.write_str(&Verdict::either(verdicts)),
            (None, None) => formatter.write_str("anything"),
        }
    }
}
