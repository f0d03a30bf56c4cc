//! A task's solutions, and what is declared of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::task::Task;
use crate::formats::declared::Declared;
use crate::formats::naming::is_source_name;
use crate::formats::programs::source_at;
use crate::formats::subtasks::Subtask;
use crate::model::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{
    Expectation, Omission, Pattern, Problem, Requirement, ScoreRange, Solution, Source,
};
use crate::{files, text};

pub const SOLUTIONS: &str = "solutions.json";
const MODEL: &str = "model_solution";
/// The folder of an export for solutions of which nothing was declared.
const NO_VERDICT: &str = "unknown_verdict";

/// TPS cannot tell a lack of memory from a crash, and does not limit the output.
const VERDICTS: [(&str, Declared); 10] = [
    (MODEL, Declared::Accepted),
    ("correct", Declared::Accepted),
    ("partially_correct", Declared::Partial),
    ("incorrect", Declared::Rejected(&[WrongAnswer])),
    ("protocol_violation", Declared::Rejected(&[WrongAnswer])),
    ("time_limit", Declared::Rejected(&[TimeLimit])),
    ("memory_limit", Declared::Rejected(&[MemoryLimit, RuntimeError])),
    ("runtime_error", Declared::Rejected(&[RuntimeError, MemoryLimit, OutputLimit])),
    ("time_limit_and_runtime_error", Declared::Rejected(&[TimeLimit, RuntimeError, MemoryLimit])),
    ("failed", Declared::NotAccepted),
];

#[derive(Default, Deserialize)]
struct Entry {
    verdict: Option<String>,
    /// The verdicts of the subtasks in which it gets another, by their names.
    #[serde(default)]
    except: BTreeMap<String, String>,
}

/// A solution whose expectation has to wait for the subtasks, since those wait for the model solution.
pub struct Listed {
    pub solution: Solution,
    entry: Entry,
    /// An export does not record the exceptions.
    is_exported: bool,
}

impl Listed {
    pub fn is_model(&self) -> bool {
        self.entry.verdict.as_deref() == Some(MODEL)
    }
}

/// The solutions of a task or an export, with the model solution first.
pub fn list_solutions(problem: &mut Problem, task: &Task) -> Result<Vec<Listed>> {
    let mut all = list_own_solutions(problem, task)?;
    for folder in files::list(&task.folder.join("solutions")) {
        let verdict = files::file_name(&folder);
        if !folder.is_dir() {
            let advice = "move it to a folder such as correct/";
            problem.warnings.push(format!("solutions/{verdict} is not run; {advice}"));
        }
        for path in files::list(&folder) {
            let name = format!("{verdict}/{}", files::file_name(&path));
            let entry = Entry { verdict: Some(verdict.clone()), ..Entry::default() };
            all.push(Listed {
                solution: solution_at(&path, name, task)?,
                entry,
                is_exported: true,
            });
        }
    }
    all.sort_by_key(|listed| !listed.is_model());
    Ok(all)
}

fn list_own_solutions(problem: &mut Problem, task: &Task) -> Result<Vec<Listed>> {
    let (path, folder) = (task.folder.join(SOLUTIONS), task.folder.join("solution"));
    let entries: BTreeMap<String, Entry> =
        if path.is_file() { task.reader.json(&path)? } else { BTreeMap::new() };
    let mut unlisted: Vec<PathBuf> = files::walk(&folder, 2).flatten().collect();
    unlisted.retain(|file| is_source_name(&files::file_name(file)));

    let mut all = Vec::new();
    for (name, entry) in entries {
        let path = folder.join(&name);
        unlisted.retain(|file| !file.starts_with(&path));
        if path.exists() {
            let solution = solution_at(&path, name, task)?;
            all.push(Listed { solution, entry, is_exported: false });
        } else {
            let flaw = format!("{SOLUTIONS} lists solution/{name}, which is missing; add it");
            problem.authoring.flaws.push(flaw);
        }
    }
    if !unlisted.is_empty() {
        let mut names: Vec<String> = unlisted.iter().map(|file| files::file_name(file)).collect();
        names.sort();
        let names = text::some_of(&names);
        problem
            .warnings
            .push(format!("solutions that {SOLUTIONS} does not list are not run: {names}"));
    }
    Ok(all)
}

fn solution_at(path: &Path, name: String, task: &Task) -> Result<Solution> {
    let source = Source { cpp_standard: task.cpp_standard_of_solutions(), ..source_at(path)? };
    Ok(Solution { optional: true, ..Solution::new(name, source) })
}

/// Gives `problem` these solutions, each with what is expected of it in the `subtasks`.
pub fn add_solutions(problem: &mut Problem, all: Vec<Listed>, subtasks: &[Subtask]) {
    for listed in all {
        let name = &listed.solution.name;
        if listed.is_model() {
            problem.authoring.reference.get_or_insert(name.clone());
        }
        note_idle_exceptions(problem, &listed, subtasks);
        let expectation = expectation_of(&listed, subtasks).unwrap_or_else(|error| {
            problem.omissions.push(Omission::of_problem(format!("{name}: {error}")));
            Expectation::default()
        });
        problem.solutions.push(Solution { expectation, ..listed.solution });
    }
}

fn note_idle_exceptions(problem: &mut Problem, listed: &Listed, subtasks: &[Subtask]) {
    let names: Vec<&String> = subtasks.iter().map(|subtask| &subtask.name).collect();
    for unknown in listed.entry.except.keys().filter(|name| !names.contains(name)) {
        problem.warnings.push(format!(
            "{SOLUTIONS} has an exception for {} in {unknown:?}, which is no subtask; {}",
            listed.solution.name,
            text::suggest(unknown, &names)
        ));
    }
}

fn parse_verdict(verdict: &str) -> Result<Declared> {
    match VERDICTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(verdict)) {
        Some(&(_, declared)) => Ok(declared),
        None => {
            let advice = text::suggest(verdict, &VERDICTS.map(|(known, _)| known));
            bail!("its verdict {verdict:?} is unknown; {advice}")
        }
    }
}

fn expectation_of(listed: &Listed, subtasks: &[Subtask]) -> Result<Expectation> {
    let Entry { verdict, except } = &listed.entry;
    let main = match verdict.as_deref() {
        None | Some(NO_VERDICT) => None,
        Some(verdict) => Some(parse_verdict(verdict)?),
    };
    if listed.is_exported && main == Some(Declared::Accepted) && !listed.is_model() {
        return Ok(solving_some_subtask(subtasks));
    }
    let mut expectation = Expectation::default();
    let mut others = Vec::new();
    for subtask in subtasks.iter().filter(|subtask| !subtask.cases.is_empty()) {
        match except.get(&subtask.name).map(|verdict| parse_verdict(verdict)).transpose()? {
            Some(own) if own != Declared::Accepted || main != Some(own) => {
                expectation.requirements.push(own.in_subtask(subtask));
            }
            _ => others.push(subtask),
        }
    }
    let Some(main) = main else { return Ok(expectation) };
    if expectation.requirements.is_empty() {
        expectation.requirements.push(main.loosely(None));
    } else {
        expectation.requirements.extend(requirements_on_others(main, &others));
    }
    Ok(expectation)
}

/// What the `main` verdict says of the subtasks that have no exception. A failure is often declared by
/// its commonest kind, so that kind has to show in only one of them.
fn requirements_on_others(main: Declared, others: &[&Subtask]) -> Vec<Requirement> {
    if main == Declared::Accepted {
        return others.iter().map(|subtask| main.in_subtask(subtask)).collect();
    }
    if others.iter().all(|subtask| subtask.points == 0.0) {
        return Vec::new();
    }
    let cases = others.iter().flat_map(|subtask| subtask.cases.iter().cloned());
    let title = "the subtasks without an exception".to_owned();
    vec![main.loosely(Some(Pattern::of_names(title, cases.collect())))]
}

/// All that is known of a `correct` solution whose exceptions are lost.
fn solving_some_subtask(subtasks: &[Subtask]) -> Expectation {
    let points: Vec<f64> = subtasks.iter().map(|it| it.points).filter(|it| *it > 0.0).collect();
    if points.len() < 2 {
        return Expectation::accepted();
    }
    let least = points.iter().copied().fold(f64::INFINITY, f64::min);
    let score = Some(ScoreRange { least, greatest: points.iter().sum() });
    Expectation::requiring(Requirement { score, ..Requirement::default() })
}
