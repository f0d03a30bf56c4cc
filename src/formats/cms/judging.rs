//! A task's type, with its checker, its manager and its graders.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::programs::{self, CHECKER, CONTROLLER, MANAGER};
use super::settings::Settings;
use crate::files;
use crate::formats::fields::{cms_channel, process_count, stream_file_name};
use crate::formats::pipe_use::directed;
use crate::model::{
    Channel, Checker, Comparison, Graders, Judging, Manager, Problem, ProblemProgram, Protocol,
};

pub const GRADER: &[&str] = &["sol/grader"];
pub const STUB: &[&str] = &["sol/stub"];
const HEADER_EXTENSIONS: [&str; 3] = ["h", "hpp", "hh"];
/// An output-only task often states no time limit, and a program that solves it then gets this one.
const OUTPUT_ONLY_TIME: Duration = Duration::from_secs(120);

pub fn set_judging(problem: &mut Problem, task: &Path, settings: &Settings) -> Result<()> {
    ensure!(
        programs::files_called(task, CONTROLLER).is_empty(),
        "tasks with a controller are not supported; judge runs those with a manager"
    );
    let interface = &mut problem.interface;
    interface.defines.push("EVAL".to_owned());
    interface.graders = find_graders(task, settings);

    if !settings.output_only
        && let Some(source) = programs::find(task, MANAGER)?
    {
        let channel = match &settings.user_io {
            Some(name) => cms_channel(name)?,
            None if interface.graders.files.is_empty() => Channel::Stdio,
            None => Channel::Fifo,
        };
        let channel = directed(channel, &source, &interface.graders.files);
        let processes = process_count(settings.num_processes)?;
        let manager = Manager { source, processes, channel };
        problem.judging = Judging::Communication { manager, checker: Checker::NONE };
        problem.answer_optional = true;
        return Ok(());
    }

    interface.input_file = stream_file(&settings.infile, "input.txt")?;
    interface.output_file = stream_file(&settings.outfile, "output.txt")?;
    let checker = match programs::find(task, CHECKER)? {
        Some(source) => Checker::Programs(vec![ProblemProgram { source, protocol: Protocol::Cms }]),
        None => Checker::Builtin(Comparison::WhiteDiff),
    };
    let takes_outputs = settings.output_only
        || settings.output_only_testcases.is_some()
        || settings.output_optional_testcases.is_some();
    problem.judging =
        if takes_outputs { Judging::OutputOnly { checker } } else { Judging::Batch { checker } };
    if settings.output_only && settings.time_limit.is_none() {
        problem.limits.solution.time = OUTPUT_ONLY_TIME;
    }
    Ok(())
}

/// The file that a `setting` puts in place of a stream. Without the setting, it is the `usual` one.
fn stream_file(setting: &Option<Option<String>>, usual: &str) -> Result<Option<String>> {
    match setting {
        Some(name) => stream_file_name(name.as_deref()),
        None => Ok(Some(usual.to_owned())),
    }
}

/// The graders or stubs of all languages, with the headers beside them.
fn find_graders(task: &Path, settings: &Settings) -> Graders {
    let has_manager = !programs::files_called(task, MANAGER).is_empty();
    let kinds = if has_manager { [STUB, GRADER] } else { [GRADER, STUB] };
    for names in kinds {
        let mut sources = programs::files_called(task, names);
        sources.retain(|file| programs::is_program_text(file));
        if sources.is_empty() {
            continue;
        }
        let mut headers: Vec<PathBuf> = files::list(&task.join("sol"));
        headers.retain(|file| HEADER_EXTENSIONS.contains(&files::extension(file).as_str()));
        // CMS names a solution after its task, and task-maker calls it `solution`.
        let name = settings.name.clone().unwrap_or_else(|| files::file_name(task));
        let mut module_names = vec![name, "solution".to_owned()];
        module_names.retain(|name| stream_file_name(Some(name)).is_ok_and(|it| it.is_some()));
        return Graders { files: [sources, headers].concat(), module_names };
    }
    Graders::default()
}
