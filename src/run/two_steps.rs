//! Runs a solution twice. The first run reads the input and leaves a message, and the second reads
//! only that message and prints the output.

use std::io::{self, Seek, Write};

use anyhow::Result;

use super::case_run::CaseRun;
use super::judgement::Judgement;
use super::test_file::TestFile;
use crate::model::Interface;
use crate::process::{Command, Launcher};
use crate::{files, os};

/// The name of the file that carries the message, in the folder where the solution runs.
const MESSAGE_FILE: &str = "message";

/// Both runs of a solution on one input.
pub struct TwoSteps<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    pub input: &'a TestFile,
}

impl TwoSteps<'_> {
    /// Runs both steps, and copies the output of the second to `output`. The judgement is only on how
    /// they ended.
    pub fn run(&self, launcher: &mut Launcher, output: &mut dyn Write) -> Result<Judgement> {
        let CaseRun { limits, cancel, .. } = self.run;
        let message_path = launcher.folder().join(MESSAGE_FILE);

        let mut command = self.set_up_step("0", launcher)?;
        command.access.read.push(self.input.path.clone());
        // The one byte more shows that the limit was passed, and not just reached.
        command.file_bytes = Some(limits.output_bytes + 1);
        let stdin = self.input.as_stdin()?;
        let mut first = launcher.run_in_place(&command, Some(&stdin), &mut io::sink(), cancel)?;
        let mut message = tempfile::tempfile()?;
        if let Some(mut written) = os::open_plain_file(&message_path) {
            first.stdout_bytes = first.stdout_bytes.max(io::copy(&mut written, &mut message)?);
        }
        let mut judgement = Judgement::of_end(self.run, self.interface, &mut first);
        if !judgement.is_accepted() {
            judgement.message = format!("in the first step: {}", judgement.message);
            return Ok(judgement);
        }

        let command = self.set_up_step("1", launcher)?;
        message.rewind()?;
        io::copy(&mut message, &mut files::create(&message_path)?)?;
        let mut second = launcher.run_in_place(&command, None, output, cancel)?;
        let mut judgement = Judgement::of_end(self.run, self.interface, &mut second);
        judgement.usage = judgement.usage.max(first.usage);
        if !judgement.is_accepted() {
            judgement.message = format!("in the second step: {}", judgement.message);
        }
        Ok(judgement)
    }

    /// Cleans the launcher's folder, and returns the command of the step with this `number`.
    fn set_up_step(&self, number: &str, launcher: &Launcher) -> Result<Command> {
        let mut command = self.run.set_up(launcher)?;
        command.argv.extend([number.into(), launcher.folder().join(MESSAGE_FILE).into()]);
        Ok(command)
    }
}
