//! One run of a solution on a case, before it is started.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

use super::whole_texts::CaseTexts;
use crate::compile::Program;
use crate::files;
use crate::model::{Case, Limits};
use crate::process::{self, Cancel, Command, Launcher};

/// A solution may use this many times its time limit before it is stopped, so that a near miss can
/// be told from a clear one.
const OVERRUN_FACTOR: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    /// Whether a failure should come with details, such as a diff. They take time to gather.
    pub explain: bool,
    /// With this, those details are completed for a user who may look at this very case.
    pub whole_texts: Option<CaseTexts<'a>>,
    /// Whether the judgement must come with a file that has the output.
    pub keeps_output: bool,
    pub cancel: &'a Cancel<'a>,
}

impl CaseRun<'_> {
    /// This run, with details for any failure.
    pub fn explained(self) -> Self {
        Self { explain: true, ..self }
    }

    /// Prepares the launcher's folder for the solution, and returns the command that starts it.
    pub(super) fn set_up(&self, launcher: &Launcher) -> Result<Command> {
        fill_work_folder(launcher, self.program, self.case)?;
        let limits = process::Limits {
            cpu: self.limits.time.mul_f64(OVERRUN_FACTOR),
            wall: 2 * self.limits.time + Duration::from_secs(1),
            memory_bytes: self.limits.memory_bytes,
            output_bytes: self.limits.output_bytes,
        };
        Ok(self.program.command(&self.case.settings.solution_args, limits))
    }
}

/// Leaves in the launcher's folder just the files of the `solution`, for a checker to find there.
pub fn show_solution(launcher: &Launcher, solution: &Program) -> Result<()> {
    launcher.clean()?;
    for file in solution.source_files().filter(|file| file.is_file()) {
        if !solution.included.iter().any(|folder| file.starts_with(folder)) {
            let copy = launcher.folder().join(file.file_name().unwrap_or_default());
            fs::copy(file, &copy).with_context(|| files::cannot_write(&copy))?;
        }
    }
    for folder in &solution.included {
        files::copy_tree(folder, launcher.folder())?;
    }
    Ok(())
}

/// Leaves in the launcher's folder just the files that `program` and `case` expect to find there.
pub fn fill_work_folder(launcher: &Launcher, program: &Program, case: &Case) -> Result<()> {
    launcher.clean()?;
    for folder in program.included.iter().chain(&case.settings.files) {
        files::copy_tree(folder, launcher.folder())?;
    }
    copy_data_files(launcher, program)
}

/// Adds to the launcher's folder the data that `program` reads from there.
pub fn copy_data_files(launcher: &Launcher, program: &Program) -> Result<()> {
    for data in &program.data_files {
        let copy = launcher.folder().join(files::file_name(data));
        if data.is_dir() {
            files::copy_tree(data, &copy)?;
        } else {
            files::replace(&copy, files::open(data)?)?;
        }
    }
    Ok(())
}
