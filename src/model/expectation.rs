//! What a solution is meant to get.

use std::fmt;

use super::pattern::Pattern;
use super::scoring::ScoreRange;
use super::verdict::Verdict;

/// What a solution is meant to get. The default expects nothing, so any result will do.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// Unless this is empty, the verdict of the whole run must be one of these.
    pub overall: Vec<Verdict>,
    /// Whether the score must fall short of the best.
    pub partial: bool,
    pub requirements: Vec<Requirement>,
}

/// A condition on the results of some cases. An empty list of verdicts sets no condition.
#[derive(Clone, Debug, Default)]
pub struct Requirement {
    /// The cases that it concerns, if it does not concern all.
    pub cases: Option<Pattern>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// The score of the solution, or of each group that `cases` matches, must lie in this range.
    pub score: Option<ScoreRange>,
    pub credit: Credit,
    /// The checker's message for some case must contain this.
    pub message: Option<String>,
    /// Whether this requirement has no say in the time limit.
    pub untimed: bool,
}

/// What some cases must earn, where a checker may give each a share of its worth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Credit {
    #[default]
    Any,
    /// Some case earns nothing.
    NoneForSome,
    /// Some case earns only a part of its worth.
    PartForSome,
    /// The worst case earns only a part of its worth, so that none earns nothing.
    PartForWorst,
}

impl Requirement {
    pub fn concerns(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|pattern| pattern.matches(case))
    }

    fn forbids(&self, verdict: Verdict) -> bool {
        !self.permitted.is_empty() && !self.permitted.contains(&verdict)
    }

    fn demands_acceptance_everywhere(&self) -> bool {
        self.cases.is_none() && self.permitted == [Verdict::Accepted]
    }
}

impl Expectation {
    /// Every case is accepted.
    pub fn accepted() -> Self {
        Self::one_of(&[Verdict::Accepted])
    }

    /// Some case gets one of `verdicts`, and each of the others gets one of them or is accepted.
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        let mut requirement = Requirement::default();
        requirement.permitted.extend(verdicts);
        requirement.permitted.push(Verdict::Accepted);
        requirement.permitted.sort();
        requirement.permitted.dedup();
        if !verdicts.contains(&Verdict::Accepted) {
            requirement.required = verdicts.to_vec();
        }
        Self::requiring(requirement)
    }

    pub fn requiring(requirement: Requirement) -> Self {
        Self { requirements: vec![requirement], ..Self::default() }
    }

    /// Whether any result will do.
    pub fn is_empty(&self) -> bool {
        self.overall.is_empty() && self.requirements.is_empty()
    }

    /// Whether the solution is meant to be accepted on everything.
    pub fn is_full_success(&self) -> bool {
        self.is_accepted_overall()
            || self.requirements.iter().any(Requirement::demands_acceptance_everywhere)
    }

    fn is_accepted_overall(&self) -> bool {
        self.overall == [Verdict::Accepted] && !self.partial
    }

    /// Whether one case's verdict, taken alone, goes against it.
    pub fn forbids(&self, case: &str, verdict: Verdict) -> bool {
        match verdict {
            Verdict::JudgeError => true,
            Verdict::Unchecked => false,
            _ => self.requirements.iter().any(|rule| rule.forbids(verdict) && rule.concerns(case)),
        }
    }

    /// Whether the time limit must leave room for the solution's run on this case.
    pub fn must_be_in_time(&self, case: &str) -> bool {
        self.is_accepted_overall()
            || self.timed_requirements(case).any(|rule| rule.forbids(Verdict::TimeLimit))
    }

    /// Whether this is one of the cases among which the solution must be too slow.
    pub fn must_be_too_slow(&self, case: &str) -> bool {
        self.overall == [Verdict::TimeLimit]
            || self.timed_requirements(case).any(|rule| rule.required == [Verdict::TimeLimit])
    }

    fn timed_requirements(&self, case: &str) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(move |rule| !rule.untimed && rule.concerns(case))
    }

    /// The requirements that concern every case.
    fn general_requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(|rule| rule.cases.is_none())
    }

    /// The list of verdicts that says most about it, if any list says something.
    fn characteristic_verdicts(&self) -> Option<&Vec<Verdict>> {
        let mut lists = vec![&self.overall];
        lists.extend(self.general_requirements().map(|rule| &rule.required));
        lists.extend(self.general_requirements().map(|rule| &rule.permitted));
        lists.into_iter().find(|verdicts| !verdicts.is_empty())
    }
}

impl fmt::Display for Expectation {
    /// Sums it up in a few words, such as `WA` or `score 40`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.requirements.iter().flat_map(|rule| &rule.cases).any(Pattern::is_listing) {
            return formatter.write_str("verdicts by subtask");
        }
        if let Some(range) = self.general_requirements().find_map(|rule| rule.score) {
            return write!(formatter, "score {range}");
        }
        if self.partial || self.general_requirements().any(|it| it.credit == Credit::PartForSome) {
            return formatter.write_str("partial score");
        }
        match self.characteristic_verdicts() {
            Some(verdicts) => formatter.write_str(&Verdict::either(verdicts)),
            None => formatter.write_str("anything"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn an_expected_failure_permits_acceptance_but_no_other_failure() {
        let expectation = Expectation::one_of(&[TimeLimit]);
        let table = [
            (Accepted, false),
            (Unchecked, false),
            (TimeLimit, false),
            (WrongAnswer, true),
            (JudgeError, true),
        ];
        for (verdict, is_forbidden) in table {
            assert_eq!(expectation.forbids("1", verdict), is_forbidden, "{verdict}");
        }
        assert!(expectation.must_be_too_slow("1") && !expectation.must_be_in_time("1"));
        assert_eq!(expectation.to_string(), "TLE");
    }

    #[test]
    fn a_requirement_on_some_cases_says_nothing_of_the_others() {
        let expectation = Expectation::requiring(Requirement {
            cases: Some(Pattern::literal("sample")),
            permitted: vec![Accepted],
            ..Requirement::default()
        });
        assert!(expectation.forbids("sample/1", WrongAnswer));
        assert!(!expectation.forbids("secret/1", WrongAnswer));
        assert!(!expectation.is_full_success());
        assert_eq!(expectation.to_string(), "anything");
    }
}
