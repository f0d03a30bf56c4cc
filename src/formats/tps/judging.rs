//! A task's type, with its checker, its manager and its graders.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::settings::{Parameters, TaskType};
use super::task::Task;
use crate::files;
use crate::formats::fields::{cms_channel, process_count, stream_file_name};
use crate::formats::naming::is_source_name;
use crate::formats::pipe_use::{directed, takes_paths_of_pipes};
use crate::model::{
    Channel, Checker, Comparison, Graders, Judging, Manager, Problem, ProblemProgram, Protocol,
};

/// A task keeps its graders and its manager in the first of these folders, and an export in the second.
const GRADER_FOLDERS: [&str; 2] = ["grader", "graders"];
const HEADER_EXTENSIONS: [&str; 3] = ["h", "hpp", "hh"];

pub fn set_judging(problem: &mut Problem, task: &Task) -> Result<()> {
    let task_type = task.settings.task_type()?;
    let parameters = task.settings.parameters()?;
    let interface = &mut problem.interface;
    interface.defines.push("EVAL".to_owned());
    interface.graders = find_graders(task, &parameters)?;

    if task.settings.has_manager.unwrap_or(task_type == TaskType::Communication) {
        let manager = find_manager(task, &parameters, &interface.graders)?;
        let has_checker = checks_output_of_manager(task)?;
        let checker = if has_checker { find_checker(task)? } else { Checker::NONE };
        problem.judging = Judging::Communication { manager, checker };
        problem.answer_optional = !has_checker;
        return Ok(());
    }
    interface.input_file = stream_file_name(parameters.input_file.as_deref())?;
    interface.output_file = stream_file_name(parameters.output_file.as_deref())?;
    let checker = find_checker(task)?;
    problem.judging = match task_type {
        TaskType::Batch | TaskType::Communication => Judging::Batch { checker },
        TaskType::TwoSteps => Judging::TwoSteps { checker },
        TaskType::OutputOnly => Judging::OutputOnly { checker },
    };
    Ok(())
}

/// Whether a communication task has a checker. Without the setting, newer versions of TPS say no, while
/// the older ones and the exports use any checker that is there.
fn checks_output_of_manager(task: &Task) -> Result<bool> {
    match task.settings.has_checker {
        Some(has_checker) => Ok(has_checker),
        None if task.has_scripts_with_optional_checker() => Ok(false),
        None => Ok(task.program("checker", "checker")?.is_some()),
    }
}

fn find_checker(task: &Task) -> Result<Checker> {
    let has_checker = task.settings.has_checker;
    if has_checker != Some(false)
        && let Some(source) = task.program("checker", "checker")?
    {
        task.check_headers("checker")?;
        return Ok(Checker::Programs(vec![ProblemProgram { source, protocol: Protocol::Cms }]));
    }
    ensure!(has_checker != Some(true), "it has `has_checker`, but no checker/checker.cpp; add one");
    Ok(Checker::Builtin(Comparison::WhiteDiff))
}

fn find_manager(task: &Task, parameters: &Parameters, graders: &Graders) -> Result<Manager> {
    let mut source = None;
    for folder in GRADER_FOLDERS {
        task.check_headers(folder)?;
        source = source.or(task.program(folder, "manager")?);
    }
    let source = source.context("a communication task needs grader/manager.cpp; add one")?;
    let channel = match &parameters.user_io {
        Some(name) => cms_channel(name)?,
        // Versions of TPS and CMS differ in how they connect a stub.
        None if graders.files.iter().any(|stub| takes_paths_of_pipes(stub)) => Channel::Fifo,
        None => Channel::Stdio,
    };
    let channel = directed(channel, &source, &graders.files);
    Ok(Manager { source, processes: process_count(parameters.processes)?, channel })
}

/// The graders of all languages, with their headers.
fn find_graders(task: &Task, parameters: &Parameters) -> Result<Graders> {
    let settings = &task.settings;
    let is_alone = parameters.compilation.as_deref() == Some("alone");
    if !settings.has_grader.unwrap_or(!is_alone) {
        return Ok(Graders::default());
    }
    let mut found = Vec::new();
    for folder in GRADER_FOLDERS {
        found.extend(files::walk(&task.folder.join(folder), 2).flatten());
    }
    found.sort();
    let (mut sources, mut headers): (Vec<PathBuf>, _) =
        found.into_iter().partition(|file| is_source_name(&files::file_name(file)));
    headers.retain(|file| HEADER_EXTENSIONS.contains(&files::extension(file).as_str()));

    let names = [settings.grader_name.as_deref().unwrap_or("grader"), "stub"];
    let name = names.into_iter().find(|name| sources.iter().any(|it| files::stem(it) == *name));
    let Some(name) = name else {
        ensure!(
            settings.has_grader != Some(true),
            "it has `has_grader`, but no grader such as grader/cpp/{}.cpp; add one",
            names[0]
        );
        return Ok(Graders::default());
    };
    sources.retain(|file| files::stem(file) == name);
    Ok(Graders { files: [sources, headers].concat(), module_names: settings.module_names() })
}
