//! Runs a solution twice, as Polygon does. What comes of the first run is the input of the second.

use std::io::Write;

use anyhow::Result;

use super::batch::BatchRun;
use super::case_run::CaseRun;
use super::interactive::Interaction;
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use super::test_file::TestFile;
use crate::files;
use crate::model::Interface;
use crate::process::Launcher;

/// Both runs of a solution on one case.
pub struct RunTwice<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    /// What the solution talks with in its first run, and the launcher for that.
    pub interactor: Option<(&'a BuiltProgram, &'a mut Launcher)>,
    /// Whether it talks with that in its second run too.
    pub interacts_again: bool,
    pub pass: &'a PassFiles,
}

impl RunTwice<'_> {
    /// Does both runs, and copies what comes of the second to `output`.
    pub fn run(mut self, launcher: &mut Launcher, output: &mut dyn Write) -> Result<Judgement> {
        let handed_on = launcher.fresh_path("second-input");
        let mut first = self.run_once(launcher, self.pass, &mut files::create(&handed_on)?)?;
        if !first.is_accepted() {
            first.message = format!("in the first run: {}", first.message);
            return Ok(first);
        }

        let answer = self.pass.answer.as_ref().map(|it| TestFile::open_verbatim(&it.path));
        let pass = PassFiles {
            input: TestFile::open_verbatim(&handed_on)?,
            answer: answer.transpose()?,
            feedback_folder: Some(launcher.empty_folder("second-feedback")?),
        };
        if !self.interacts_again {
            self.interactor = None;
        }
        let mut second = self.run_once(launcher, &pass, output)?;
        second.usage = second.usage.max(first.usage);
        second.score = second.score.or(first.score);
        if !second.is_accepted() {
            second.message = format!("in the second run: {}", second.message);
        }
        Ok(second)
    }

    fn run_once(
        &mut self,
        launcher: &mut Launcher,
        pass: &PassFiles,
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let Self { run, interface, .. } = *self;
        match &mut self.interactor {
            Some((interactor, its_launcher)) => Interaction { run, interface, interactor, pass }
                .run((launcher, its_launcher), output),
            None => BatchRun { run, interface, input: &pass.input }.run(launcher, output),
        }
    }
}
