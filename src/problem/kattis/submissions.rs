//! A package's `submissions/`, and what each one is expected to get.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Package, entries, programs};
use crate::problem::native::{OneOrMany, score_range};
use crate::problem::{Expectation, Pattern, Problem, Requirement, Solution};
use crate::verdict::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::{files, text, units};

/// An entry of `submissions.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Option<Value>,
    message: Option<String>,
    use_for_time_limit: Value,
    /// Rules for the cases that each key matches, and keys of no account here, such as `authors`.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// Kattis has no verdicts for memory and output: going past either limit is a run-time error.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];

fn verdicts<S: AsRef<str>>(codes: &[S]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for code in codes.iter().map(S::as_ref) {
        match Verdict::from_code(code)
            .with_context(|| format!("{code:?} is not AC, WA, TLE or RTE"))?
        {
            RuntimeError => verdicts.extend(CRASHES),
            other => verdicts.push(other),
        }
    }
    Ok(verdicts)
}

/// Legacy categories speak of the verdict of the whole run.
fn legacy_expectation(category: &str) -> Option<Expectation> {
    let overall = match category {
        "accepted" | "partially_accepted" => vec![Accepted],
        "wrong_answer" => vec![WrongAnswer],
        "time_limit_exceeded" => vec![TimeLimit],
        "run_time_error" => CRASHES.to_vec(),
        _ => return None,
    };
    Some(Expectation {
        overall,
        partial: category == "partially_accepted",
        requirements: Vec::new(),
    })
}

/// Categories of 2025-09 speak of the verdicts of cases.
fn default_requirement(category: &str) -> Option<Requirement> {
    let (permitted, required): (&[&str], &[&str]) = match category {
        "accepted" => (&["AC"], &[]),
        "rejected" => (&[], &["RTE", "TLE", "WA"]),
        "wrong_answer" => (&["AC", "WA"], &["WA"]),
        "time_limit_exceeded" => (&["AC", "TLE"], &["TLE"]),
        "run_time_error" => (&["AC", "RTE"], &["RTE"]),
        "brute_force" => (&["AC", "RTE", "TLE"], &["RTE", "TLE"]),
        _ => return None,
    };
    Some(Requirement {
        permitted: verdicts(permitted).ok()?,
        required: verdicts(required).ok()?,
        ..Requirement::default()
    })
}

impl Rule {
    /// Adds its requirements, the first of them by changing `base`.
    fn add_to(&self, requirements: &mut Vec<Requirement>, mut base: Requirement) -> Result<()> {
        if let Some(codes) = &self.permitted {
            base.permitted = verdicts(codes)?;
        }
        if let Some(codes) = &self.required {
            base.required = verdicts(codes)?;
        }
        base.score = score_range(self.score.as_ref().map(OneOrMany::deserialize).transpose()?)?;
        base.message.clone_from(&self.message);
        base.untimed = self.use_for_time_limit == false;
        let for_timing = Requirement { cases: base.cases.clone(), ..Requirement::default() };
        match self.use_for_time_limit.as_str() {
            Some("lower") => requirements
                .push(Requirement { permitted: verdicts(&["AC", "WA", "RTE"])?, ..for_timing }),
            Some("upper") => {
                requirements.push(Requirement { required: vec![TimeLimit], ..for_timing })
            }
            _ => {}
        }
        requirements.push(base);
        for (glob, nested) in
            self.others.iter().filter(|(key, value)| value.is_object() && *key != "authors")
        {
            let cases = Some(Pattern::within_names(glob)?);
            Self::deserialize(nested)?
                .add_to(requirements, Requirement { cases, ..Requirement::default() })?;
        }
        Ok(())
    }
}

pub fn add(problem: &mut Problem, package: &Package) -> Result<()> {
    let folder = package.home.join("submissions");
    let rules_file = folder.join("submissions.yaml");
    let rules: BTreeMap<String, Rule> =
        if package.is_legacy { BTreeMap::new() } else { package.read(&rules_file)? };
    for category in entries(&folder).into_iter().filter(|entry| entry.is_dir()) {
        let mut unknown = false;
        for path in programs(&category) {
            let size: u64 = files::walk(&path, usize::MAX)
                .flatten()
                .filter_map(|file| Some(file.metadata().ok()?.len()))
                .sum();
            let solution =
                submission(&path, package, &rules).with_context(|| text::path(&rules_file))?;
            if size > package.max_code_bytes {
                let limit = units::show_size(package.max_code_bytes);
                problem.warnings.push(format!(
                    "{} is over the code limit of {limit}, which is not enforced",
                    solution.name
                ));
            }
            unknown |= solution.expectation.overall.is_empty()
                && solution.expectation.requirements.is_empty();
            problem.solutions.push(solution);
        }
        if unknown {
            problem.warnings.push(format!(
                "submissions/{} is no standard category, so nothing is expected of it",
                files::file_name(&category)
            ));
        }
    }
    for (glob, rule) in &rules {
        let pattern = Pattern::within_names(glob)?;
        let is_used = default_requirement(glob).is_some()
            || problem.solutions.iter().any(|solution| pattern.matches(&solution.name));
        let is_meaningful = |(key, value): &(&String, &Value)| {
            let names_cases = || {
                Pattern::within_names(key)
                    .is_ok_and(|cases| problem.cases.iter().any(|case| cases.matches(&case.name)))
            };
            ["authors", "model_solution"].contains(&key.as_str())
                || (value.is_object() && names_cases())
        };
        let mut idle: Vec<&String> =
            rule.others.iter().filter(|entry| !is_meaningful(entry)).map(|(key, _)| key).collect();
        idle.extend((!is_used).then_some(glob));
        problem.warnings.extend(
            idle.iter()
                .map(|key| format!("{key:?} in submissions.yaml matches nothing, and is ignored")),
        );
    }
    Ok(())
}

fn submission(path: &Path, package: &Package, rules: &BTreeMap<String, Rule>) -> Result<Solution> {
    let category = files::file_name(files::folder_of(path));
    let name = format!("{category}/{}", files::file_name(path));
    let mut source = package.program(path)?;
    source.preferred_language = Some("pypy");
    let mut expectation = Expectation::default();
    // Drafts of 2025-09 kept the legacy category of partial solutions.
    if package.is_legacy || (category == "partially_accepted" && rules.is_empty()) {
        expectation = legacy_expectation(&category).unwrap_or_default();
    }
    let mut standard = default_requirement(&category).filter(|_| !package.is_legacy);
    for (glob, rule) in rules {
        if Pattern::within_names(glob)?.matches(&name) {
            // A bare category replaces its defaults, and any other pattern adds to them.
            let base = if *glob == category { standard.take() } else { None };
            rule.add_to(&mut expectation.requirements, base.unwrap_or_default())?;
            source.language = rule.language.clone().or(source.language);
            source.entry = rule.entrypoint.clone().or(source.entry);
        }
    }
    expectation.requirements.extend(standard);
    Ok(Solution { expectation, optional: true, ..Solution::new(name, source) })
}
