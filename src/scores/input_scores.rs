//! All that a journal says about one input, and which of its outputs are worth keeping.
//!
//! Scores can be compared only if they are on one *scale*. An edit of the scorer changes the rules,
//! but it starts a new scale only if some output then gets another score. The best output of every
//! scale is kept, so a scorer that is broken for a while costs nothing.

use serde::{Deserialize, Serialize};

use crate::model::Objective;

/// One line of a journal: what an output scores on an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoredOutput {
    pub format: u32,
    /// The name that the input had.
    pub case: String,
    /// There is none if a changed scorer does not accept the output.
    pub score: Option<f64>,
    /// The name of the output's file, beside the journal.
    pub output: String,
    /// The digest of the input.
    pub input: String,
    /// A digest of what gave the score.
    pub rules: String,
}

impl ScoredOutput {
    pub const FORMAT: u32 = 1;

    /// A line that has yet to get its output.
    pub fn new(case: &str, input: &str, rules: &str, score: Option<f64>) -> Self {
        let [case, input, rules] = [case, input, rules].map(str::to_owned);
        Self { format: Self::FORMAT, case, score, output: String::new(), input, rules }
    }
}

/// The lines about one input, from the oldest to the latest.
#[derive(Clone, Copy)]
pub struct InputScores<'a> {
    pub lines: &'a [ScoredOutput],
    pub objective: Objective,
}

impl<'a> InputScores<'a> {
    /// The line with the best score under any of these `rules`. Of equal scores, the oldest wins.
    pub fn best_under(self, rules: &[&str]) -> Option<&'a ScoredOutput> {
        let mut best: Option<(f64, &ScoredOutput)> = None;
        for line in self.lines.iter().filter(|line| rules.contains(&line.rules.as_str())) {
            if let Some(score) = line.score
                && best.is_none_or(|(best, _)| self.objective.is_better(score, best))
            {
                best = Some((score, line));
            }
        }
        best.map(|(_, line)| line)
    }

    /// The line with the best score on the scale that these `rules` belong to.
    pub fn best_on_scale_of(self, rules: &str) -> Option<&'a ScoredOutput> {
        self.best_under(&self.scales().into_iter().find(|scale| scale.contains(&rules))?)
    }

    /// The best line of each scale. The outputs of all other lines have been beaten.
    pub fn worth_keeping(self) -> Vec<&'a ScoredOutput> {
        self.scales().iter().filter_map(|scale| self.best_under(scale)).collect()
    }

    /// The line that gives the score of `output` under these `rules`.
    pub fn line_of(self, output: &str, rules: &str) -> Option<&'a ScoredOutput> {
        self.lines.iter().find(|line| line.output == output && line.rules == rules)
    }

    /// All the rules in the order of their first use, split wherever the scale changes.
    fn scales(self) -> Vec<Vec<&'a str>> {
        let mut all_rules: Vec<&str> = Vec::new();
        for line in self.lines {
            if !all_rules.contains(&line.rules.as_str()) {
                all_rules.push(&line.rules);
            }
        }
        all_rules.chunk_by(|old, new| self.agree(old, new)).map(<[_]>::to_vec).collect()
    }

    /// Whether two rules have both scored some output, and have given each such output the same score.
    fn agree(self, old_rules: &str, new_rules: &str) -> bool {
        let mut has_common_output = false;
        for new in self.lines.iter().filter(|line| line.rules == new_rules) {
            if let Some(old) = self.line_of(&new.output, old_rules) {
                if old.score != new.score {
                    return false;
                }
                has_common_output = true;
            }
        }
        has_common_output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outputs that are kept, where each of `lines` has its rules, its output and its score.
    fn kept(lines: &[(&str, &str, f64)]) -> String {
        let mut journal = Vec::new();
        for &(rules, output, score) in lines {
            let line = ScoredOutput::new("case", "input", rules, Some(score));
            journal.push(ScoredOutput { output: output.to_owned(), ..line });
        }
        let scores = InputScores { lines: &journal, objective: Objective::Max };
        scores.worth_keeping().iter().map(|line| line.output.as_str()).collect()
    }

    #[test]
    fn an_output_is_kept_until_it_is_beaten_on_its_own_scale() {
        assert_eq!(kept(&[("old", "a", 5.0), ("old", "b", 6.0), ("old", "c", 6.0)]), "b");
        assert_eq!(kept(&[("old", "a", 5.0), ("same", "b", 6.0), ("same", "a", 5.0)]), "b");
        assert_eq!(kept(&[("old", "a", 5.0), ("broken", "b", 6.0), ("broken", "a", 1.0)]), "ab");
        assert_eq!(kept(&[("old", "a", 5.0), ("unknown", "b", 6.0)]), "ab");
    }
}
