//! Runs a solution that reads an input and writes an output, with nobody to talk to.

use std::io::{self, Read, Write};

use anyhow::Result;

use super::case_run::CaseRun;
use super::explain;
use super::judgement::Judgement;
use super::test_file::TestFile;
use crate::model::Interface;
use crate::process::{Command, Launcher};
use crate::{files, os};

/// One run of a solution, with its input.
pub struct BatchRun<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    pub input: &'a TestFile,
}

impl BatchRun<'_> {
    /// Runs the solution, and copies its output to `output`. The judgement is only on how it ended.
    pub fn run(&self, launcher: &mut Launcher, output: &mut dyn Write) -> Result<Judgement> {
        let mut command = self.run.set_up(launcher)?;
        // A solution that opens `/dev/stdin` opens the input's file anew.
        command.access.read.push(self.input.path.clone());
        if let Some(name) = &self.interface.input_file {
            io::copy(&mut self.input.reader(), &mut files::create(&launcher.folder().join(name))?)?;
        }
        match &self.interface.output_file {
            Some(name) => self.run_for_file(launcher, command, name, output),
            None => self.run_for_stdout(launcher, &command, output),
        }
    }

    fn run_for_stdout(
        &self,
        launcher: &mut Launcher,
        command: &Command,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let stdin = self.input.as_stdin()?;
        let mut finished = launcher.run_in_place(command, Some(&stdin), output, self.run.cancel)?;
        let mut judgement = Judgement::of_end(self.run, self.interface, &mut finished);
        if self.run.explain && finished.stdout_bytes == 0 {
            judgement.details.hints.extend(explain::hint_of_output_file(launcher.folder()));
        }
        Ok(judgement)
    }

    /// Runs a solution whose output is the file called `name`. What it prints is thrown away.
    fn run_for_file(
        &self,
        launcher: &mut Launcher,
        mut command: Command,
        name: &str,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        // The one byte more shows that the limit was passed, and not just reached.
        let max_bytes = self.run.limits.output_bytes + 1;
        command.file_bytes = Some(max_bytes);
        let stdin = self.input.as_stdin()?;
        let mut finished =
            launcher.run_in_place(&command, Some(&stdin), &mut io::sink(), self.run.cancel)?;
        let Some(written) = os::open_plain_file(&launcher.folder().join(name)) else {
            let mut judgement = Judgement::of_end(self.run, self.interface, &mut finished);
            judgement.details.hints.push(format!(
                "the output belongs in the file {name}, which the solution did not write"
            ));
            return Ok(judgement);
        };
        finished.stdout_bytes = written.metadata()?.len().min(max_bytes);
        io::copy(&mut files::as_printed(written.take(max_bytes)), output)?;
        Ok(Judgement::of_end(self.run, self.interface, &mut finished))
    }
}
