//! A package's `submissions/`, which has a folder for each category, such as `wrong_answer`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::domjudge::{Tags, verdicts_called};
use super::expectations::{
    PARTIALLY_ACCEPTED, Rule, legacy_expectation, parse_glob, standard_requirement,
};
use super::package::{Package, entries, programs_in};
use crate::model::{Expectation, Omission, Pattern, Problem, Solution};
use crate::{files, text, units};

/// An entry of `submissions.yaml`, whose key is a glob over the names of submissions.
struct KeyedRule {
    key: String,
    pattern: Pattern,
    rule: Rule,
}

/// Keys of a rule that have no bearing on a verdict.
const DESCRIPTIVE_KEYS: [&str; 2] = ["authors", "model_solution"];

pub fn add_submissions(problem: &mut Problem, package: &Package) -> Result<()> {
    let folder = package.home.join("submissions");
    let rules_file = folder.join("submissions.yaml");
    let mut rules = Vec::new();
    if !package.is_legacy() {
        for (key, rule) in package.read_yaml::<BTreeMap<String, Rule>>(&rules_file)? {
            let pattern = parse_glob(&key).with_context(|| text::path(&rules_file))?;
            rules.push(KeyedRule { key, pattern, rule });
        }
    } else if rules_file.exists() {
        let warning = "submissions.yaml is not used, because the package has the legacy format";
        problem.warnings.push(warning.to_owned());
    }
    for entry in package.without_ignored(programs_in(&folder), &mut problem.warnings) {
        if entry.is_dir() {
            add_category(problem, package, &entry, &rules)
                .with_context(|| text::path(&rules_file))?;
        } else {
            let name = files::file_name(&entry);
            let advice = "move it to a folder such as accepted/";
            problem.warnings.push(format!("submissions/{name} is not run; {advice}"));
        }
    }
    for rule in &rules {
        note_idle_keys(problem, rule);
    }
    Ok(())
}

fn add_category(
    problem: &mut Problem,
    package: &Package,
    folder: &Path,
    rules: &[KeyedRule],
) -> Result<()> {
    let category = files::file_name(folder);
    let mut lacks_expectation = false;
    let paths =
        if problem.judging.is_output_only() { entries(folder) } else { programs_in(folder) };
    for path in package.without_ignored(paths, &mut problem.warnings) {
        let mut solution = read_submission(&path, &category, package, rules)?;
        add_domjudge_expectation(&mut solution, &path, &category, package, problem);
        if size_of_program(&path) > package.max_code_bytes {
            problem.warnings.push(format!(
                "{} is over the code limit of {}, which is not enforced",
                solution.name,
                units::show_size(package.max_code_bytes)
            ));
        }
        lacks_expectation |= solution.expectation.is_empty();
        problem.solutions.push(solution);
    }
    if lacks_expectation {
        problem.warnings.push(format!(
            "submissions/{category} is no standard category, so nothing is expected of it"
        ));
    }
    Ok(())
}

/// Adds what DOMjudge would expect of a submission: by its tags, or by the name of its `category`.
fn add_domjudge_expectation(
    solution: &mut Solution,
    path: &Path,
    category: &str,
    package: &Package,
    problem: &mut Problem,
) {
    let Solution { name, expectation, .. } = solution;
    let usual = verdicts_called(category).unwrap_or_default();
    if expectation.is_empty() {
        expectation.overall = usual.to_vec();
    }
    match Tags::of_submission(path, package.reader) {
        Ok(tags) => tags.apply(expectation, name, usual, problem),
        Err(fault) => problem.warnings.push(format!("the tags of {name} are ignored: {fault}")),
    }
}

/// The size of a file, or of all the files in a folder.
fn size_of_program(path: &Path) -> u64 {
    let found = files::walk(path, usize::MAX).flatten();
    found.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}

fn read_submission(
    path: &Path,
    category: &str,
    package: &Package,
    rules: &[KeyedRule],
) -> Result<Solution> {
    let name = format!("{category}/{}", files::file_name(path));
    let mut source = package.source(path)?;
    // Kattis runs Python submissions under PyPy, so a package's time limit assumes it.
    source.preferred_language = Some("pypy");

    let mut expectation = Expectation::default();
    // Drafts of 2025-09 kept the legacy category of partial solutions.
    if package.is_legacy() || (category == PARTIALLY_ACCEPTED && rules.is_empty()) {
        expectation = legacy_expectation(category);
    }
    let mut standard = if package.is_legacy() { None } else { standard_requirement(category) };
    for KeyedRule { key, pattern, rule } in rules {
        if !pattern.matches(&name) {
            continue;
        }
        // A rule for the bare category changes its standard requirement. Any other adds its own.
        let base = if key == category { standard.take() } else { None };
        rule.add_to(&mut expectation.requirements, base.unwrap_or_default())?;
        source.language = rule.language.clone().or(source.language);
        source.entry = rule.entrypoint.clone().or(source.entry);
    }
    expectation.requirements.extend(standard);
    Ok(Solution { expectation, optional: true, ..Solution::new(name, source) })
}

/// Notes the keys of a rule that match no submission or no case, and so may be misspelt.
fn note_idle_keys(problem: &mut Problem, KeyedRule { key, pattern, rule }: &KeyedRule) {
    if !problem.solutions.iter().any(|solution| pattern.matches(&solution.name)) {
        if standard_requirement(key).is_none() {
            note_idle_key(problem, key, rule.has_requirements());
        }
        return;
    }
    for (key, value) in &rule.other_keys {
        if !DESCRIPTIVE_KEYS.contains(&key.as_str()) && !is_rule_for_cases(problem, key, value) {
            note_idle_key(problem, key, value.is_object());
        }
    }
}

/// A requirement that is held against nothing could hide a failure. Any other idle key cannot.
fn note_idle_key(problem: &mut Problem, key: &str, has_requirements: bool) {
    let fault = format!("{key:?} in submissions.yaml matches nothing");
    if has_requirements {
        problem.omissions.push(Omission::of_problem(format!("{fault}; correct or remove it")));
    } else {
        problem.warnings.push(format!("{fault}, and is ignored"));
    }
}

fn is_rule_for_cases(problem: &Problem, glob: &str, value: &Value) -> bool {
    let Ok(pattern) = parse_glob(glob) else { return false };
    value.is_object() && problem.names_of_intended_cases().iter().any(|it| pattern.matches(it))
}
