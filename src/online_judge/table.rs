//! The table of online judges: the built-in one, with the user's changes.

use anyhow::{Context, Result, anyhow, ensure};
use toml::{Table, Value};

use super::definition::OnlineJudge;
use crate::text;

const BUILT_IN: &str = include_str!("judges.toml");
/// The name that stands for no online judge, even if the problem's URL would pick one.
pub const NO_JUDGE: &str = "none";

/// Every online judge, with the user's own after the built-in ones.
pub struct OnlineJudges(Vec<OnlineJudge>);

impl OnlineJudges {
    /// The built-in rows, changed key by key by the `[judges]` table of `judge.toml`.
    pub fn new(changes: &Table) -> Result<Self> {
        let built_in: Table = BUILT_IN.parse()?;
        let mut rows = built_in.clone();
        for (name, change) in changes {
            let change =
                change.as_table().with_context(|| format!("[judges.{name}] must be a table"))?;
            let row = rows.entry(name.to_lowercase()).or_insert(Table::new().into());
            row.as_table_mut().context("an online judge is a table")?.extend(change.clone());
        }

        let mut judges = Vec::new();
        for (name, row) in &rows {
            judges.push(read_row(name, row, &rows).with_context(|| format!("[judges.{name}]"))?);
        }
        judges.sort_by_key(|judge| !built_in.contains_key(&judge.name));
        Ok(Self(judges))
    }

    /// The online judge that has this name or alias. There is none for [`NO_JUDGE`].
    pub fn named(&self, name: &str) -> Result<Option<&OnlineJudge>> {
        if name.eq_ignore_ascii_case(NO_JUDGE) {
            return Ok(None);
        }
        let exact = self.0.iter().find(|judge| judge.name.eq_ignore_ascii_case(name));
        let found = exact.or_else(|| self.0.iter().rfind(|judge| judge.is_called(name)));
        found.map(Some).with_context(|| {
            let names: Vec<&str> = self.0.iter().map(|judge| judge.name.as_str()).collect();
            format!("no online judge is called {name:?}; {}", text::suggest(name, &names))
        })
    }

    /// The online judge that a page belongs to. The longest host wins, and then the user's own row.
    pub fn of_url(&self, url: &str) -> Option<&OnlineJudge> {
        let host = host_of(url);
        let matching = self.0.iter().filter(|judge| judge.length_of_match(host).is_some());
        matching.max_by_key(|judge| judge.length_of_match(host))
    }
}

/// The online judge that the row called `name` defines, on top of the row that it is `like`.
fn read_row(name: &str, row: &Value, rows: &Table) -> Result<OnlineJudge> {
    ensure!(name != NO_JUDGE, "`--judge {NO_JUDGE}` means no online judge; choose another name");
    let mut keys = row.as_table().cloned().unwrap_or_default();
    if let Some(like) = keys.remove("like") {
        let base = like.as_str().and_then(|name| rows.get(&name.to_lowercase())?.as_table());
        let base = base.filter(|base| !base.contains_key("like")).with_context(|| {
            format!("`like` must name an online judge that has no `like` itself, not {like}")
        })?;
        for (key, value) in base {
            // These keys say which site a row is, and not what it accepts.
            if !["title", "aliases", "hosts"].contains(&key.as_str()) {
                keys.entry(key).or_insert(value.clone());
            }
        }
    }
    let mut judge: OnlineJudge = keys.try_into().map_err(|fault| anyhow!("{fault}"))?;
    judge.validate()?;
    judge.name = name.to_owned();
    judge.title = text::visible(if judge.title.is_empty() { name } else { &judge.title });
    Ok(judge)
}

/// The host of a URL, which need not have its scheme.
fn host_of(url: &str) -> &str {
    let url = url.trim();
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = after_scheme.split(['/', '?', '#']).next().unwrap_or_default();
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    host_and_port.split(':').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_with(changes: &str) -> Result<OnlineJudges> {
        OnlineJudges::new(&changes.parse().unwrap())
    }

    #[test]
    fn a_page_belongs_to_the_judge_with_the_longest_matching_host() {
        let changes = "club.hosts = ['club.kattis.com']\nmirror.hosts = ['dmoj.ca']";
        let judges = table_with(changes).unwrap();
        let cases = [
            ("https://codeforces.com/contest/1/problem/A", Some("codeforces")),
            ("HTTP://M1.Codeforces.com:8080/", Some("codeforces")),
            ("atcoder.jp/contests/abc001", Some("atcoder")),
            ("https://open.kattis.com/problems/a", Some("kattis")),
            ("https://club.kattis.com/problems/a", Some("club")),
            ("https://dmoj.ca/problem/a", Some("mirror")),
            ("https://notcodeforces.com/", None),
            ("https://example.com/codeforces.com?atcoder.jp", None),
            ("", None),
        ];
        for (url, expected) in cases {
            assert_eq!(judges.of_url(url).map(|judge| judge.name.as_str()), expected, "{url}");
        }
    }

    #[test]
    fn a_row_changes_single_keys_or_starts_from_another() {
        let judges = table_with("AtCoder.limit = 5\nclub.like = 'atcoder'").unwrap();
        for name in ["atcoder", "CLUB"] {
            let judge = judges.named(name).unwrap().unwrap();
            assert_eq!(judge.limit.map(usize::from), Some(5));
            assert!(judge.provides_crate("proconio"));
        }
        assert_eq!(judges.of_url("https://atcoder.jp").unwrap().title, "AtCoder");
    }

    #[test]
    fn a_faulty_row_is_named_with_its_fault() {
        let cases = [
            ("mine = 1", "[judges.mine] must be a table"),
            ("mine.like = 'mine'", "[judges.mine]: `like` must name an online judge"),
            ("mine.limt = 1", "[judges.mine]: unknown field `limt`"),
            ("mine.limit = 0", "[judges.mine]: invalid value: integer `0`"),
            ("mine.rust_editions = ['21']", "[judges.mine]: `rust_editions` has \"21\""),
            ("mine.java_class = 'a.B'", "[judges.mine]: `java_class` is \"a.B\""),
            ("mine.java_file = '../A.java'", "[judges.mine]: `java_file` is \"../A.java\""),
            ("none.limit = 1", "[judges.none]: `--judge none` means no online judge"),
        ];
        for (changes, expected) in cases {
            let message = format!("{:#}", table_with(changes).err().unwrap());
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
