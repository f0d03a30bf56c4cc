//! Says in the terms of 2025-09 what a solution is meant to get.

use std::collections::HashSet;

use super::layout::{Layout, SECRET};
use super::yaml::Yaml;
use crate::model::{Credit, Pattern, Problem, Requirement, ScoreRange, Solution, Verdict};

pub const ACCEPTED: &str = "accepted";
pub const PARTIALLY_ACCEPTED: &str = "partially_accepted";

const ALL_CODES: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
/// The standard folders for failures, each with the verdicts of which some case must get one.
/// Any other case must be accepted.
pub const FAILURE_FOLDERS: [(&str, &[&str]); 4] = [
    ("wrong_answer", &["WA"]),
    ("time_limit_exceeded", &["TLE"]),
    ("run_time_error", &["RTE"]),
    ("brute_force", &["TLE", "RTE"]),
];

/// Where a submission goes, and what is said of it beyond that.
#[derive(Default)]
pub struct Placement {
    pub folder: &'static str,
    /// Its entry in `submissions.yaml`.
    pub rules: Yaml,
    /// Whether the problem expects more of it than the package says.
    pub is_weakened: bool,
}

/// The format's codes for `verdicts`. Passing the limit on memory or output is a run-time error.
pub fn codes(verdicts: &[Verdict]) -> Vec<&'static str> {
    let own = verdicts.iter().filter_map(|verdict| match verdict {
        Verdict::Accepted => Some("AC"),
        Verdict::WrongAnswer => Some("WA"),
        Verdict::TimeLimit => Some("TLE"),
        Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => Some("RTE"),
        Verdict::Unchecked | Verdict::CompileError | Verdict::JudgeError => None,
    });
    let own: HashSet<&str> = own.collect();
    ALL_CODES.into_iter().filter(|code| own.contains(code)).collect()
}

/// The score that the solution as a whole must get, if it says.
pub fn expected_score(solution: &Solution) -> Option<ScoreRange> {
    let general = solution.expectation.requirements.iter().filter(|rule| rule.cases.is_none());
    general.filter_map(|rule| rule.score).next()
}

/// Whether the solution is meant to pass every case, by its verdicts or by its score.
pub fn is_fully_correct(solution: &Solution, layout: &Layout) -> bool {
    let score_and_total = expected_score(solution).zip(layout.total());
    solution.is_correct_everywhere()
        || (solution.only_cases.is_empty()
            && score_and_total.is_some_and(|(score, total)| score.least >= total))
}

pub fn place(problem: &Problem, solution: &Solution, layout: &Layout) -> Placement {
    let mut placing = Placing { problem, layout, is_weakened: false };
    let mut keyed = vec![(None, Rule::default())];
    let overall =
        Requirement { required: solution.expectation.overall.clone(), ..Default::default() };
    let failure = (!overall.required.contains(&Verdict::Accepted)).then_some(&overall);
    for requirement in solution.expectation.requirements.iter().chain(failure) {
        for (key, rule) in placing.rules_of(requirement, solution) {
            match keyed.iter_mut().find(|(other, _)| *other == key) {
                Some((_, earlier)) => placing.is_weakened |= !earlier.merge(rule),
                None => keyed.push((key, rule)),
            }
        }
    }
    let mut general = keyed.remove(0).1;
    let folder = if is_fully_correct(solution, layout) {
        general.permitted.clear();
        ACCEPTED
    } else {
        general.take_folder(layout.total().is_some())
    };
    let mut rules = general.to_yaml();
    for (key, rule) in &keyed {
        rules.map(key.as_deref().unwrap_or_default(), &rule.to_yaml());
    }
    Placement { folder, rules, is_weakened: placing.is_weakened || solution.expectation.partial }
}

/// A [`Requirement`] in the format's terms.
#[derive(Default)]
struct Rule {
    permitted: Vec<&'static str>,
    required: Vec<&'static str>,
    score: Option<ScoreRange>,
    message: Option<String>,
    untimed: bool,
}

impl Rule {
    /// Adds the conditions of `other`, and returns whether there was room for them all.
    fn merge(&mut self, other: Self) -> bool {
        let clashes = (!self.required.is_empty() && !other.required.is_empty())
            && self.required != other.required
            || (self.score.is_some() && other.score.is_some())
            || (self.message.is_some() && other.message.is_some());
        if self.permitted.is_empty() {
            self.permitted = other.permitted;
        } else if !other.permitted.is_empty() {
            self.permitted.retain(|code| other.permitted.contains(code));
        }
        if self.required.is_empty() {
            self.required = other.required;
        }
        self.score = self.score.or(other.score);
        self.message = self.message.take().or(other.message);
        self.untimed |= other.untimed;
        !clashes
    }

    /// Chooses the folder for a solution with this rule, and takes out what the folder says.
    fn take_folder(&mut self, has_scores: bool) -> &'static str {
        for (folder, failures) in FAILURE_FOLDERS {
            if self.required == failures
                && self.permitted == [&["AC"], failures].concat()
                && !self.untimed
            {
                self.required.clear();
                self.permitted.clear();
                return folder;
            }
        }
        if !self.required.is_empty() && !self.required.contains(&"AC") {
            return "rejected";
        }
        if self.permitted.is_empty() {
            self.permitted = ALL_CODES.to_vec();
        }
        if has_scores { PARTIALLY_ACCEPTED } else { "other" }
    }

    fn to_yaml(&self) -> Yaml {
        let mut yaml = Yaml::default();
        yaml.list("permitted", &self.permitted);
        yaml.list("required", &self.required);
        match self.score {
            Some(ScoreRange { least, greatest }) if least == greatest => yaml.plain("score", least),
            Some(range) => yaml.plain("score", format!("[{}, {}]", range.least, range.greatest)),
            None => {}
        }
        if let Some(message) = &self.message {
            yaml.text("message", message);
        }
        if self.untimed {
            yaml.plain("use_for_time_limit", false);
        }
        yaml
    }
}

struct Placing<'a> {
    problem: &'a Problem,
    layout: &'a Layout,
    is_weakened: bool,
}

impl Placing<'_> {
    /// The rules that stand for `requirement`, each with its glob unless it concerns all cases.
    fn rules_of(
        &mut self,
        requirement: &Requirement,
        solution: &Solution,
    ) -> Vec<(Option<String>, Rule)> {
        let mut verdicts = Rule {
            permitted: codes(&requirement.permitted),
            required: codes(&requirement.required),
            score: None,
            message: requirement.message.clone(),
            untimed: requirement.untimed,
        };
        self.is_weakened |= requirement.credit != Credit::Any;
        // A partial score is a wrong answer to judge, and is accepted in a package.
        if self.layout.has_partial_scores && verdicts.required.contains(&"WA") {
            verdicts.required.clear();
            self.is_weakened = true;
        }
        let mut rules = Vec::new();
        if requirement.cases.is_none() && solution.only_cases.is_empty() {
            rules.push((None, verdicts));
        } else if let Some(glob) = self.glob(|it| requirement.concerns(it) && solution.runs_on(it))
        {
            rules.push((Some(glob), verdicts));
        }
        if let Some(mut range) = requirement.score {
            // A package runs every submission on all cases, where it may earn more.
            if !solution.only_cases.is_empty() || !range.greatest.is_finite() {
                range.greatest = self.layout.total().unwrap_or(range.least);
            }
            range.least = range.least.max(0.0);
            let keys = self.scored_groups(requirement.cases.as_ref());
            self.is_weakened |= keys.is_empty();
            let score = Some(range);
            rules.extend(keys.into_iter().map(|key| (key, Rule { score, ..Rule::default() })));
        }
        rules
    }

    /// The keys for the groups that `pattern` names. Without one, the whole score is meant.
    fn scored_groups(&self, pattern: Option<&Pattern>) -> Vec<Option<String>> {
        let Some(pattern) = pattern.filter(|it| !it.matches_exactly(SECRET)) else {
            return vec![None];
        };
        let folders = &self.layout.secret.folders;
        let mut keys = Vec::new();
        for folder in folders.iter().filter(|folder| pattern.matches_exactly(&folder.group)) {
            if folders.iter().filter(|other| other.group == folder.group).count() == 1 {
                keys.push(Some(format!("{SECRET}/{}", folder.name)));
            }
        }
        keys
    }

    /// A glob for the cases whose names in the problem are wanted, if there are any.
    fn glob(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let cases = &self.problem.cases;
        let mut choices = Vec::new();
        let mut covered = HashSet::new();
        let leaves = self.layout.leaves();
        for (path, folder) in &leaves {
            if folder.cases.iter().all(|case| is_wanted(&cases[case.index].name)) {
                choices.push(path.clone());
                covered.extend(folder.cases.iter().map(|case| case.index));
            }
        }
        for (path, folder) in &leaves {
            for case in &folder.cases {
                if is_wanted(&cases[case.index].name) && covered.insert(case.index) {
                    choices.push(format!("{path}/{}", case.name));
                }
            }
        }
        if choices.len() > 1 { Some(format!("{{{}}}", choices.join(","))) } else { choices.pop() }
    }
}
