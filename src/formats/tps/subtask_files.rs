//! Reads a task's `subtasks.json` or an export's `subtasks/`, and gives each case its validators.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::cases::TESTS_FOLDER;
use super::data::Testset;
use super::task::Task;
use crate::formats::fields::shell_words;
use crate::formats::subtasks::Subtask;
use crate::model::{Problem, ProblemProgram, Protocol, Source, ValidatorArgs, ValidatorRun};
use crate::{files, text};

pub const SUBTASKS: &str = "subtasks.json";
const VALIDATORS_FOLDER: &str = "validator";

#[derive(Default, Deserialize)]
#[serde(default)]
struct SubtasksFile {
    /// Each validator is a command line, which starts with the name of a file.
    global_validators: Vec<String>,
    /// These run once for each subtask of a case, with its name in place of `{subtask}`.
    subtask_sensitive_validators: Vec<String>,
    subtasks: HashMap<String, SubtaskEntry>,
}

#[derive(Deserialize)]
struct SubtaskEntry {
    index: Option<i64>,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

#[derive(Deserialize)]
struct ExportedSubtask {
    score: f64,
    testcases: Vec<String>,
}

/// The task's subtasks, if it has any. Their cases come from the `testsets` of `gen/data`, or else from
/// the record that TPS keeps beside the cases.
pub fn read_subtasks(
    problem: &mut Problem,
    task: &Task,
    testsets: Option<Vec<Testset>>,
) -> Result<Vec<Subtask>> {
    let path = task.folder.join(SUBTASKS);
    if !path.is_file() {
        return read_exported_subtasks(task);
    }
    let file: SubtasksFile = task.reader.json(&path)?;
    let mut members = match testsets {
        Some(testsets) => members_of_subtasks(testsets),
        None => read_mapping(task)?,
    };
    let mut entries: Vec<(&String, &SubtaskEntry)> = file.subtasks.iter().collect();
    entries.sort_by_key(|(name, entry)| (entry.index, *name));
    let mut subtasks = Vec::new();
    for (name, entry) in entries {
        let cases = members.remove(name).unwrap_or_default();
        subtasks.push(Subtask { name: name.clone(), points: entry.score, cases });
    }
    let mut unknown: Vec<String> = members.into_keys().collect();
    if !unknown.is_empty() {
        unknown.sort();
        let names = text::some_of(&unknown);
        problem.authoring.flaws.push(format!("add the subtasks that {SUBTASKS} lacks: {names}"));
    }
    add_validators(problem, task, &file, &subtasks)
        .with_context(|| format!("cannot use {}", text::path(&path)))?;
    Ok(subtasks)
}

fn members_of_subtasks(testsets: Vec<Testset>) -> HashMap<String, Vec<String>> {
    let subtasks = testsets.into_iter().filter(|testset| testset.is_subtask);
    subtasks.map(|subtask| (subtask.name, subtask.cases)).collect()
}

/// Each line of `tests/mapping` names a subtask and one of its cases.
fn read_mapping(task: &Task) -> Result<HashMap<String, Vec<String>>> {
    let mapping = task.reader.optional_text(&task.folder.join(TESTS_FOLDER).join("mapping"))?;
    let mut members: HashMap<String, Vec<String>> = HashMap::new();
    for line in mapping.unwrap_or_default().lines() {
        if let [subtask, case] = line.split_whitespace().collect::<Vec<_>>()[..] {
            members.entry(subtask.to_owned()).or_default().push(case.to_owned());
        }
    }
    Ok(members)
}

/// An export has a file such as `01-small.json` for each subtask.
fn read_exported_subtasks(task: &Task) -> Result<Vec<Subtask>> {
    let mut subtasks: Vec<Subtask> = Vec::new();
    for path in files::list(&task.folder.join("subtasks")) {
        let ExportedSubtask { score, testcases } = task.reader.json(&path)?;
        let mut name = files::stem(&path);
        if let Some((index, bare)) = name.split_once('-')
            && index.parse::<u32>().is_ok()
            && subtasks.iter().all(|earlier| earlier.name != bare)
        {
            name = bare.to_owned();
        }
        subtasks.push(Subtask { name, points: score, cases: testcases });
    }
    Ok(subtasks)
}

fn add_validators(
    problem: &mut Problem,
    task: &Task,
    file: &SubtasksFile,
    subtasks: &[Subtask],
) -> Result<()> {
    let mut validators = Validators { task, sources: Vec::new(), missing: Vec::new() };
    let global = validators.runs(file.global_validators.iter().cloned())?;
    let mut runs_by_case: HashMap<&str, Vec<ValidatorRun>> = HashMap::new();
    for Subtask { name, cases, .. } in subtasks {
        let sensitive = file.subtask_sensitive_validators.iter();
        let commands = sensitive.map(|command| command.replace("{subtask}", name));
        let runs = validators.runs(commands.chain(file.subtasks[name].validators.clone()))?;
        for case in cases {
            let of_case = runs_by_case.entry(case).or_insert_with(|| global.clone());
            for run in &runs {
                if !of_case.contains(run) {
                    of_case.push(run.clone());
                }
            }
        }
    }
    for case in &mut problem.cases {
        let runs = runs_by_case.remove(case.name.as_str()).unwrap_or_else(|| global.clone());
        case.settings_mut().validator_args = ValidatorArgs::Listed(runs);
    }
    for source in validators.sources {
        problem.authoring.validators.push(ProblemProgram { source, protocol: Protocol::Testlib });
    }
    if !validators.missing.is_empty() {
        let names = text::some_of(&text::distinct(&validators.missing));
        problem.authoring.flaws.push(format!(
            "add the validators that {SUBTASKS} names to {VALIDATORS_FOLDER}/: {names}"
        ));
    }
    Ok(())
}

/// The validators that have been named so far.
struct Validators<'a> {
    task: &'a Task<'a>,
    sources: Vec<Source>,
    /// The names for which there is no file.
    missing: Vec<String>,
}

impl Validators<'_> {
    fn runs(&mut self, commands: impl Iterator<Item = String>) -> Result<Vec<ValidatorRun>> {
        let mut runs = Vec::new();
        for command in commands {
            let words = shell_words(&command)?;
            let Some((name, args)) = words.split_first() else { continue };
            let Some(source) = self.task.program(VALIDATORS_FOLDER, name)? else {
                self.missing.push(name.clone());
                continue;
            };
            runs.push(ValidatorRun::new(source.path().unwrap_or(Path::new(name)), args));
            if !self.sources.contains(&source) {
                self.sources.push(source);
            }
        }
        Ok(runs)
    }
}
