//! Finds a task's cases, and gives them recipes and validators.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::plan::{INPUT_VARIABLE, Plan, PlannedInput, ValidatorCall, case_name};
use super::programs::{self, GENERATOR, VALIDATOR};
use crate::files;
use crate::formats::reader::Reader;
use crate::formats::recipes::add_generated_cases;
use crate::formats::test_files::{Contents, TestFiles, UnreadableCases};
use crate::model::{
    AnswerRecipe, Case, Content, GeneratorCall, InputRecipe, Problem, ProblemProgram, Protocol,
    Recipe, Source, ValidatorArgs, ValidatorRun,
};

pub const INPUT_FOLDER: &str = "input";
const OUTPUT_FOLDER: &str = "output";

/// Gives `problem` the cases whose inputs are there. Other folders hold copies of the samples.
pub fn add_present_cases(problem: &mut Problem, task: &Path, reader: &Reader) -> Result<()> {
    let mut entries = Vec::new();
    for folder in [INPUT_FOLDER, OUTPUT_FOLDER].map(|name| task.join(name)) {
        if folder.is_dir() {
            entries.extend(files::entries_below(&folder, usize::MAX));
        }
    }
    TestFiles { folder: task, entries, contents: Contents::Mixed }.add_to(problem, reader)
}

/// Adds the cases of `plan`, and has an answer made for any other case that lacks one.
pub fn add_recipes(problem: &mut Problem, task: &Path, plan: &Plan, answer: &AnswerRecipe) {
    let mut inputs = Inputs { task, generators: HashMap::new() };
    let mut cases = Vec::new();
    let mut impossible = UnreadableCases::default();
    for (number, planned) in plan.cases.iter().enumerate() {
        match inputs.recipe(planned) {
            Ok(input) => cases.push(numbered_case(task, number, input, answer)),
            Err(_) if input_place(task, number).is_file() => {}
            Err(error) => impossible.add(case_name(number), format!("{error:#}")),
        }
    }
    add_generated_cases(problem, cases);
    problem.omissions.extend(impossible.into_omission());

    let mut unanswered = Vec::new();
    for case in problem.cases.iter().filter(|it| it.answer.is_none() && it.generation.is_none()) {
        if let Some(number) = case.name.strip_prefix("input").and_then(|it| it.parse().ok())
            && case.input == input_place(task, number)
            && !matches!(answer, AnswerRecipe::None)
        {
            let input = InputRecipe::Given(Content::CopyOf(case.input.clone()));
            unanswered.push(numbered_case(task, number, input, answer));
        }
    }
    add_generated_cases(problem, unanswered);
}

fn input_place(task: &Path, number: usize) -> PathBuf {
    task.join(INPUT_FOLDER).join(format!("input{number}.txt"))
}

fn numbered_case(task: &Path, number: usize, input: InputRecipe, answer: &AnswerRecipe) -> Case {
    let recipe = Recipe { may_repeat: true, ..Recipe::new(input, answer.clone()) };
    let answer_place = task.join(OUTPUT_FOLDER).join(format!("output{number}.txt"));
    Case::generated(case_name(number), input_place(task, number), answer_place, recipe)
}

/// Makes the recipes of inputs, and looks for each generator once.
struct Inputs<'a> {
    task: &'a Path,
    generators: HashMap<Option<String>, Source>,
}

impl Inputs<'_> {
    fn recipe(&mut self, planned: &PlannedInput) -> Result<InputRecipe> {
        match planned {
            PlannedInput::CopyOf(path) => {
                Ok(InputRecipe::Given(Content::CopyOf(self.task.join(path))))
            }
            PlannedInput::Generated { generator, args } => {
                Ok(GeneratorCall::new(self.generator(generator)?, args.clone()).into())
            }
        }
    }

    fn generator(&mut self, named: &Option<String>) -> Result<Source> {
        if let Some(known) = self.generators.get(named) {
            return Ok(known.clone());
        }
        let path = match named {
            Some(path) => programs::file_at(self.task, path),
            None => programs::files_called(self.task, GENERATOR).into_iter().next().context(
                "there is no such file in input/, and no generator; add one such as gen/generator.py",
            )?,
        };
        let generator = programs::tool_at(self.task, &path)?;
        self.generators.insert(named.clone(), generator.clone());
        Ok(generator)
    }
}

/// Has each case validated once for each subtask that it is in, as task-maker does.
pub fn add_validators(problem: &mut Problem, task: &Path, plan: &Plan) -> Result<()> {
    let usual = programs::files_called(task, VALIDATOR).into_iter().next();
    let mut runs_by_case: HashMap<String, Vec<ValidatorRun>> = HashMap::new();
    for (index, subtask) in plan.subtasks.iter().enumerate() {
        let name = subtask.name.as_deref();
        let run = match (&subtask.validator, &usual) {
            (Some(call), _) if !programs::file_at(task, &call.path).exists() => {
                let flaw = format!("add the validator {}, which is missing", call.path);
                if !problem.authoring.flaws.contains(&flaw) {
                    problem.authoring.flaws.push(flaw);
                }
                continue;
            }
            (Some(call), _) => named_run(problem, task, call, index, name)?,
            (None, Some(path)) => usual_run(problem, task, path, index, name)?,
            (None, None) => continue,
        };
        for number in plan.all_cases_of(index)? {
            runs_by_case.entry(case_name(number)).or_default().push(run.clone());
        }
    }
    // To task-maker, a task without subtasks has one.
    let mut of_other_cases = Vec::new();
    if let Some(path) = &usual
        && plan.subtasks.is_empty()
    {
        of_other_cases.push(usual_run(problem, task, path, 0, None)?);
    }
    for case in &mut problem.cases {
        let runs = runs_by_case.remove(&case.name).unwrap_or_else(|| of_other_cases.clone());
        case.settings_mut().validator_args = ValidatorArgs::Listed(runs);
    }
    Ok(())
}

/// The usual validator gets the input's path, and the number of the subtask counted from 1.
fn usual_run(
    problem: &mut Problem,
    task: &Path,
    path: &Path,
    index: usize,
    name: Option<&str>,
) -> Result<ValidatorRun> {
    let validator = add_validator(problem, programs::tool_at(task, path)?, Protocol::Cms);
    Ok(ValidatorRun {
        validator,
        args: vec![(index + 1).to_string()],
        variables: variables(index, name),
    })
}

fn named_run(
    problem: &mut Problem,
    task: &Path,
    call: &ValidatorCall,
    index: usize,
    name: Option<&str>,
) -> Result<ValidatorRun> {
    // CMS's protocol puts the input's path first by itself.
    let (protocol, written) = match call.args.split_first() {
        Some((first, rest)) if first == INPUT_VARIABLE => (Protocol::Cms, rest),
        _ => (Protocol::Testlib, call.args.as_slice()),
    };
    let mut args = Vec::new();
    for arg in written {
        args.push(match arg.as_str() {
            INPUT_VARIABLE => "/dev/stdin".to_owned(),
            "$ST_NUM" => index.to_string(),
            "$ST_NAME" => name.unwrap_or_default().to_owned(),
            _ => arg.clone(),
        });
    }
    let source = programs::tool_at(task, &programs::file_at(task, &call.path))?;
    let validator = add_validator(problem, source, protocol);
    Ok(ValidatorRun { validator, args, variables: variables(index, name) })
}

/// What task-maker tells a validator about the subtask at `index`, through its environment.
fn variables(index: usize, name: Option<&str>) -> Vec<(&'static str, String)> {
    let mut variables = vec![("TM_SUBTASK", index.to_string())];
    variables.extend(name.map(|name| ("TM_SUBTASK_NAME", name.to_owned())));
    variables
}

/// Gives `problem` this validator unless it has it, and returns the path that runs name it by.
fn add_validator(problem: &mut Problem, source: Source, protocol: Protocol) -> PathBuf {
    let path = source.path().map(Path::to_owned).unwrap_or_default();
    let validators = &mut problem.authoring.validators;
    if validators.iter().all(|known| known.source != source) {
        validators.push(ProblemProgram { source, protocol });
    }
    path
}
