//! The solutions in `sol/`, and the lines such as `// @check-accepted: small` in them.

use std::path::Path;

use anyhow::{Context, Result};

use super::judging::{GRADER, STUB};
use super::programs::{self, OFFICIAL_SOLUTION};
use crate::formats::declared::Declared;
use crate::formats::reader::Reader;
use crate::formats::subtasks::Subtask;
use crate::model::{Expectation, Omission, Pattern, Problem, Solution, Verdict};
use crate::{files, text};

const CHECK_MARK: &str = "@check-";
const CHECKS: [(&str, Declared); 8] = [
    ("accepted", Declared::Accepted),
    ("partial-score", Declared::Partial),
    ("wrong-answer", Declared::Rejected(&[Verdict::WrongAnswer])),
    ("time-limit-exceeded", Declared::Rejected(&[Verdict::TimeLimit])),
    ("wall-time-limit-exceeded", Declared::Rejected(&[Verdict::TimeLimit])),
    ("memory-limit-exceeded", Declared::Rejected(&[Verdict::MemoryLimit])),
    ("runtime-error", Declared::Rejected(&[Verdict::RuntimeError])),
    ("zero", Declared::Rejected(&Verdict::FAILURES)),
];

/// Gives `problem` its solutions. The official one comes first, and is the reference. It is expected to
/// be accepted, in each language that it comes in, and nothing is yet expected of the others.
pub fn add_solutions(problem: &mut Problem, task: &Path) -> Result<()> {
    let mut official = programs::files_called(task, OFFICIAL_SOLUTION);
    if official.iter().any(|path| programs::is_program_text(path)) {
        official.retain(|path| programs::is_program_text(path));
    }
    let graders = programs::files_called(task, &[GRADER, STUB].concat());
    let mut others = files::list(&task.join("sol"));
    others.retain(|it| {
        programs::is_program_text(it) && !graders.contains(it) && !official.contains(it)
    });

    for path in official.iter().chain(&others) {
        let name = files::file_name(path);
        if !path.exists() {
            problem
                .warnings
                .push(format!("sol/{name} is a link that leads nowhere, and is not run"));
            continue;
        }
        let mut solution = Solution::new(name, programs::program_at(path)?);
        solution.optional = true;
        if official.contains(path) {
            problem.authoring.reference.get_or_insert(solution.name.clone());
        } else {
            solution.expectation = Expectation::default();
        }
        problem.solutions.push(solution);
    }
    Ok(())
}

/// Holds each solution to the checks in its text.
pub fn add_checks(problem: &mut Problem, subtasks: &[Subtask], reader: &Reader) {
    for solution in &mut problem.solutions {
        let Some(path) = solution.source.path() else { continue };
        // A source that cannot be read says so when it is built.
        let Ok(code) = reader.bytes(path) else { continue };
        match read_checks(&String::from_utf8_lossy(&code), subtasks) {
            Ok(checks) => {
                for pattern in &checks.idle_patterns {
                    let name = &solution.name;
                    problem.warnings.push(format!("no subtask matches {pattern:?} in sol/{name}"));
                }
                if !checks.expectation.is_empty() {
                    solution.expectation = checks.expectation;
                }
            }
            Err(error) => {
                let reason = format!("sol/{}: {error:#}", solution.name);
                problem.omissions.push(Omission::of_problem(reason));
            }
        }
    }
    // Otherwise a run would pass whatever happened.
    if problem.solutions.iter().all(|solution| solution.expectation.is_empty()) {
        for solution in &mut problem.solutions {
            solution.expectation = Expectation::accepted();
        }
    }
}

#[derive(Default)]
struct Checks {
    expectation: Expectation,
    /// The patterns that match no subtask.
    idle_patterns: Vec<String>,
}

fn read_checks(code: &str, subtasks: &[Subtask]) -> Result<Checks> {
    let mut checks = Checks::default();
    let mut accepted = Vec::new();
    for (_, check) in code.lines().filter_map(|line| line.split_once(CHECK_MARK)) {
        let (name, patterns) = check.split_once(':').unwrap_or((check, ""));
        let declared = parse_check(name)?;
        for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
            let matching = subtasks_matching(pattern, subtasks)?;
            if matching.is_empty() {
                checks.idle_patterns.push(pattern.to_owned());
            }
            for subtask in matching {
                checks.expectation.requirements.push(declared.in_subtask(subtask));
                if declared == Declared::Accepted {
                    accepted.push(subtask);
                }
            }
        }
    }
    let is_only_acceptance = checks.expectation.requirements.len() == accepted.len();
    if is_only_acceptance && subtasks.iter().all(|subtask| accepted.contains(&subtask)) {
        checks.expectation = Expectation::accepted();
    }
    Ok(checks)
}

fn parse_check(name: &str) -> Result<Declared> {
    let known = CHECKS.iter().find(|(known, _)| *known == name);
    known.map(|&(_, declared)| declared).with_context(|| {
        let advice = text::suggest(name, &CHECKS.map(|(known, _)| known));
        format!("{CHECK_MARK}{} is unknown; {advice}", text::visible(name))
    })
}

/// Only `*` and `?` are special in a `pattern`, since subtasks have names such as `a[i]<=10`.
fn subtasks_matching<'a>(pattern: &str, subtasks: &'a [Subtask]) -> Result<Vec<&'a Subtask>> {
    let mut glob = String::new();
    for character in pattern.chars() {
        if "[]{}\\".contains(character) {
            glob.push('\\');
        }
        glob.push(character);
    }
    let glob = Pattern::new(&glob)?;
    Ok(subtasks.iter().filter(|subtask| glob.matches_exactly(&subtask.name)).collect())
}
