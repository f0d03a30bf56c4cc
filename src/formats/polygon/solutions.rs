//! A package's solutions, and what their tags say of them.

use super::sources::Sources;
use super::testset::Testset;
use super::xml::{Element, all, first};
use crate::files;
use crate::model::Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{Expectation, Omission, Pattern, Problem, Requirement, Solution, Verdict};

const DO_NOT_RUN: &str = "do-not-run";

pub fn add_solutions(problem: &mut Problem, root: Element, sources: &Sources, testset: &Testset) {
    for element in all(root, "assets/solutions/solution") {
        let tag = tag_on(element, testset);
        let is_main = element.attribute("tag") == Some("main");
        if tag == DO_NOT_RUN {
            let path = first(element, "source").and_then(|source| source.attribute("path"));
            let name = path.unwrap_or("a solution");
            problem.warnings.push(format!("{name} is not run, since it has the tag {tag:?}"));
            continue;
        }
        let source = match sources.read(element) {
            Ok(source) => source,
            Err(error) => {
                let reason = format!("{error:#}; restore the solution, or take it off the list");
                problem.omissions.push(Omission::of_problem(reason));
                continue;
            }
        };
        let name = source.path().map(files::file_name).unwrap_or_default();
        if is_main {
            problem.authoring.reference = Some(name.clone());
        }
        let mut expectation = expectation_of(tag);
        if expectation.is_empty() {
            let warning = format!("{name} has the tag {tag:?}, so nothing is expected of it");
            problem.warnings.push(warning);
        }
        add_tags_of_groups(&mut expectation, element, testset, &mut problem.warnings);
        let solution = Solution { expectation, optional: true, ..Solution::new(name, source) };
        problem.solutions.push(solution);
    }
}

/// The tag of a `solution` on the whole of a test set. An extra tag for that set replaces its own.
fn tag_on<'a>(solution: Element<'a>, testset: &Testset) -> &'a str {
    let mut extra_tags = all(solution, "extra-tags/extra-tag").into_iter();
    let for_testset = extra_tags
        .find(|it| it.attribute("testset") == Some(testset.name) && !it.has_attribute("group"));
    for_testset.unwrap_or(solution).attribute("tag").unwrap_or_default()
}

/// Adds what the extra tags of a `solution` say of single groups. Where such a tag permits more than
/// the solution's own tag does, the extra tag counts.
fn add_tags_of_groups(
    expectation: &mut Expectation,
    solution: Element,
    testset: &Testset,
    warnings: &mut Vec<String>,
) {
    let general = expectation.requirements.pop().unwrap_or_default();
    let mut lenient_groups = Vec::new();
    for extra in all(solution, "extra-tags/extra-tag") {
        let Some(group) = extra.attribute("group") else { continue };
        if extra.attribute("testset").is_some_and(|name| name != testset.name) {
            continue;
        }
        let tag = extra.attribute("tag").unwrap_or_default();
        let cases = testset.names_of_tests(|own_group| own_group == Some(group));
        let requirement = expectation_of(tag).requirements.pop();
        if cases.is_empty() || (requirement.is_none() && tag != DO_NOT_RUN) {
            warnings.push(format!("the extra tag {tag:?} for the group {group:?} is ignored"));
            continue;
        }
        let requirement = requirement.unwrap_or_default();
        if permits_more(&requirement, &general) {
            lenient_groups.push(group);
        }
        let cases = Some(Pattern::of_names(format!("group {group}"), cases));
        expectation.requirements.push(Requirement { cases, ..requirement });
    }

    let Requirement { mut permitted, required, .. } = general;
    if !lenient_groups.is_empty() {
        let others = testset.names_of_tests(|it| it.is_none_or(|it| !lenient_groups.contains(&it)));
        expectation.requirements.push(Requirement {
            cases: Some(Pattern::of_names("the other groups".to_owned(), others)),
            permitted: std::mem::take(&mut permitted),
            ..Requirement::default()
        });
    }
    if !permitted.is_empty() || !required.is_empty() {
        expectation.requirements.push(Requirement { permitted, required, ..Default::default() });
    }
}

/// Whether `first` permits a verdict that `second` forbids. An empty list permits every verdict.
fn permits_more(first: &Requirement, second: &Requirement) -> bool {
    if second.permitted.is_empty() {
        return false;
    }
    first.permitted.is_empty() || first.permitted.iter().any(|it| !second.permitted.contains(it))
}

/// What a solution's tag says of it, in a single requirement. An unknown tag says nothing.
fn expectation_of(tag: &str) -> Expectation {
    match tag {
        "main" | "accepted" => Expectation::accepted(),
        "wrong-answer" | "presentation-error" => Expectation::one_of(&[WrongAnswer]),
        "time-limit-exceeded" => Expectation::one_of(&[TimeLimit]),
        "time-limit-exceeded-or-accepted" => Expectation::one_of(&[TimeLimit, Accepted]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::one_of(&[TimeLimit, MemoryLimit])
        }
        "memory-limit-exceeded" => Expectation::one_of(&[MemoryLimit]),
        "runtime-error" => Expectation::one_of(&[RuntimeError]),
        "rejected" | "failed" => Expectation::requiring(Requirement {
            required: Verdict::FAILURES.to_vec(),
            ..Requirement::default()
        }),
        _ => Expectation::default(),
    }
}
