//! What an optimisation problem has besides: a direction for its scores, and a way of printing them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Context, Error, Result, ensure};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// The line that AtCoder's tools print.
const USUAL_LINE: &str = r"^\s*Score\s*=\s*([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)(?:\s*$|\s+[^\s0-9])";
/// A pattern that has a group of this name may have other groups before it.
const GROUP_NAME: &str = "score";

static USUAL_REGEX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(USUAL_LINE).expect("the usual pattern is valid"));

// The comments on the variants are also the help for `--objective`.
/// Which way scores get better.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// A higher score is better
    #[default]
    #[serde(alias = "Max", alias = "MAX")]
    Max,
    /// A lower score is better
    #[serde(alias = "Min", alias = "MIN")]
    Min,
}

impl Objective {
    pub fn name(self) -> &'static str {
        match self {
            Self::Max => "max",
            Self::Min => "min",
        }
    }

    pub fn is_better(self, score: f64, other: f64) -> bool {
        match self {
            Self::Max => score > other,
            Self::Min => score < other,
        }
    }

    /// What `score` is worth beside the `best` one, from 0 to 1, as heuristic contests rank. A ratio
    /// means nothing for scores of 0 or less, so such a score is worth 1 if it is the best, or else 0.
    pub fn relative(self, score: f64, best: f64) -> f64 {
        if !self.is_better(best, score) {
            return 1.0;
        }
        if score <= 0.0 || best <= 0.0 {
            return 0.0;
        }
        score.min(best) / score.max(best)
    }
}

/// How a line gives a score. The default is a line such as `Score = 123`.
#[derive(Clone, Debug, Default)]
pub struct ScorePattern {
    custom: Option<Regex>,
}

impl ScorePattern {
    /// The score on the last line of `text` that has one.
    pub fn find(&self, text: &[u8]) -> Option<f64> {
        let text = String::from_utf8_lossy(text);
        // A progress display ends its lines with a carriage return alone.
        text.rsplit(['\n', '\r']).find_map(|line| self.score_in(line))
    }

    fn score_in(&self, line: &str) -> Option<f64> {
        // This spares the cost of matching to the many lines of a log.
        if self.custom.is_none() && !line.contains("Score") {
            return None;
        }
        let groups = self.custom.as_ref().unwrap_or_else(|| &USUAL_REGEX).captures(line)?;
        let number = groups.name(GROUP_NAME).or(groups.get(1))?.as_str();
        let score: f64 = number.trim().replace([',', '_'], "").parse().ok()?;
        score.is_finite().then_some(score)
    }

    /// The regular expression, unless it is the default.
    pub fn custom_text(&self) -> Option<&str> {
        self.custom.as_ref().map(Regex::as_str)
    }
}

impl PartialEq for ScorePattern {
    fn eq(&self, other: &Self) -> bool {
        self.custom_text() == other.custom_text()
    }
}

impl FromStr for ScorePattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let regex = Regex::new(text)
            .map_err(Error::msg)
            .with_context(|| format!("the score's pattern {text:?} is no regular expression"))?;
        ensure!(
            regex.captures_len() > 1,
            r"the score's pattern needs parentheses around the number, as in 'Cost: (\d+)'"
        );
        Ok(Self { custom: Some(regex) })
    }
}

/// It displays as the words for a line that has a score.
impl fmt::Display for ScorePattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.custom_text() {
            Some(text) => write!(formatter, "line that matches `{text}`"),
            None => formatter.write_str("line such as `Score = 123`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_that_is_a_score_counts() {
        let table = [
            ("Score = 12\n", Some(12.0)),
            ("Score = 1\r\nScore=2.5e3 (best)\r\nbye", Some(2500.0)),
            ("10%\r  Score = -4", Some(-4.0)),
            (
                "Score = 7\nBest Score = 9\nScore = 1,234\nScore = 1 234\nScore = 1e999\nScore = .",
                Some(7.0),
            ),
            ("score is high", None),
        ];
        for (text, score) in table {
            assert_eq!(ScorePattern::default().find(text.as_bytes()), score, "{text}");
        }
    }

    #[test]
    fn a_pattern_gives_its_group_called_score_or_else_its_first() {
        let table = [
            (r"^(\d+)$", "3 4\r\n56\r\n", 56.0),
            (r"Cost: ([\d,]+)", "Total Cost: 1,234,567.", 1_234_567.0),
            (r"(?m)^(Cost|Score)\s*=\s*(?P<score>\d+)\s*$", "Cost = 8", 8.0),
        ];
        for (pattern, text, score) in table {
            assert_eq!(pattern.parse::<ScorePattern>().unwrap().find(text.as_bytes()), Some(score));
        }
        assert!(r"Cost \d+".parse::<ScorePattern>().is_err());
        assert!("(".parse::<ScorePattern>().is_err());
    }

    #[test]
    fn a_score_is_worth_its_ratio_to_the_best() {
        let table = [
            (Objective::Max, 50.0, 200.0, 0.25),
            (Objective::Min, 200.0, 50.0, 0.25),
            (Objective::Min, 0.0, 0.0, 1.0),
            (Objective::Min, 3.0, 0.0, 0.0),
            (Objective::Max, -2.0, -1.0, 0.0),
        ];
        for (objective, score, best, relative) in table {
            assert_eq!(objective.relative(score, best), relative, "{score} beside {best}");
        }
    }
}
