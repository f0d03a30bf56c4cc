//! The online judge and the size limit that apply to one export.

use anyhow::Result;

use super::definition::OnlineJudge;
use super::table::{NO_JUDGE, OnlineJudges};

/// The size that an export aims for when no limit is known. It is the tightest limit of the large
/// judges, which is that of Codeforces.
const USUAL_LIMIT: usize = 64_000;

/// What the user has said of where exports are going.
#[derive(Clone, Copy)]
pub struct JudgeChoice<'a> {
    judges: &'a OnlineJudges,
    rule: Rule<'a>,
    limit: Option<usize>,
}

#[derive(Clone, Copy)]
enum Rule<'a> {
    /// Each problem's URL picks the online judge.
    ByUrl,
    /// The user has named this one, or has asked for none.
    Named(Option<&'a OnlineJudge>),
}

impl<'a> JudgeChoice<'a> {
    /// `name` and `limit` are the values of `--judge` and `--limit`.
    pub fn new(judges: &'a OnlineJudges, name: Option<&str>, limit: Option<usize>) -> Result<Self> {
        let rule = match name {
            Some(name) => Rule::Named(judges.named(name)?),
            None => Rule::ByUrl,
        };
        Ok(Self { judges, rule, limit })
    }

    /// Lets this `url` pick the online judge in place of the problem's own, unless one is named.
    pub fn with_url(mut self, url: Option<&str>) -> Self {
        if url.is_some() {
            self.rule = Rule::Named(self.destination(url).judge);
        }
        self
    }

    /// The destination of a solution to the problem whose page is at `url`.
    pub fn destination(&self, url: Option<&str>) -> Destination<'a> {
        let judge = match self.rule {
            Rule::Named(judge) => judge,
            Rule::ByUrl => url.and_then(|url| self.judges.of_url(url)),
        };
        Destination { judge, given_limit: self.limit }
    }
}

/// Where one export is going.
#[derive(Clone, Copy, Default)]
pub struct Destination<'a> {
    pub judge: Option<&'a OnlineJudge>,
    /// The limit that the user has given, which overrides the online judge's.
    pub given_limit: Option<usize>,
}

impl Destination<'_> {
    /// The value of `--judge` that picks its online judge.
    pub fn judge_name(&self) -> &str {
        self.judge.map_or(NO_JUDGE, |judge| &judge.name)
    }

    /// The most bytes that an export may have, if that is known.
    pub fn known_limit(&self) -> Option<usize> {
        self.given_limit.or_else(|| Some(self.judge?.limit?.get()))
    }

    /// The size above which an export is shortened.
    pub fn limit(&self) -> usize {
        self.known_limit().unwrap_or(USUAL_LIMIT)
    }

    /// The end of a sentence that says who sets the limit, such as "Codeforces allows".
    pub fn who_allows(&self) -> String {
        match self.judge {
            _ if self.given_limit.is_some() => "--limit allows".to_owned(),
            Some(judge) if judge.limit.is_some() => format!("{} allows", judge.title),
            _ => "some judges allow".to_owned(),
        }
    }
}
