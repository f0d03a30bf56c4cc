//! Opens the files of a case in the form that its problem's way of judging needs.

use std::path::Path;

use anyhow::Result;

use super::problem_programs::PassFiles;
use super::protection::Handout;
use super::test_file::TestFile;
use crate::model::{Case, Comparison, Judging};
use crate::process::Launcher;
use crate::{files, os};

pub struct CaseFiles<'a> {
    pub case: &'a Case,
    pub judging: &'a Judging,
}

impl CaseFiles<'_> {
    /// The originals that a program would be handed, and so could write to.
    pub fn exposed(&self) -> Vec<&Path> {
        if !self.has_programs() {
            return self.exposed_to_solution();
        }
        let mut exposed = vec![self.case.input.as_path()];
        exposed.extend(self.case.answer.as_deref());
        exposed
    }

    /// The originals that the solution itself would be handed.
    pub fn exposed_to_solution(&self) -> Vec<&Path> {
        if TestFile::is_too_large_to_copy(&self.case.input) {
            vec![self.case.input.as_path()]
        } else {
            Vec::new()
        }
    }

    /// Opens the files of the first pass.
    pub fn open(&self, handout: Handout, launcher: &Launcher) -> Result<PassFiles> {
        let input = self.open_one(&self.case.input, "input", handout, launcher)?;
        // A built-in comparison need not spend the time to copy an answer or to make a folder.
        let handout = if self.has_programs() { handout } else { Handout::Originals };
        let mut feedback_folder = None;
        if self.judging.programs().any(|program| !program.protocol.prints_score()) {
            feedback_folder = Some(launcher.empty_folder("feedback")?);
        }
        let answer = match &self.case.answer {
            Some(path) => Some(self.open_printed(path, "answer", handout, launcher)?),
            None => None,
        };
        Ok(PassFiles { input, answer, feedback_folder })
    }

    /// Like [`Self::open_one`], for an answer or an output. A checker program gets it with the line ends
    /// that a solution's output has.
    pub fn open_printed(
        &self,
        path: &Path,
        copy_name: &str,
        handout: Handout,
        launcher: &Launcher,
    ) -> Result<TestFile> {
        if !os::PRINTS_CRLF || !self.has_programs() {
            return self.open_one(path, copy_name, handout, launcher);
        }
        let text = files::as_printed(files::without_bom(files::open(path)?));
        TestFile::with_content(text, copy_name, launcher)
    }

    /// Opens a file of the case, or an output for it. Any copy of it is called `copy_name`.
    pub fn open_one(
        &self,
        path: &Path,
        copy_name: &str,
        handout: Handout,
        launcher: &Launcher,
    ) -> Result<TestFile> {
        let file = if self.is_binary()? {
            TestFile::open_verbatim(path)?
        } else {
            TestFile::open(path, copy_name, launcher)?
        };
        file.handed_out(handout, copy_name, launcher)
    }

    /// Whether the files are mere bytes, in which nothing is a byte-order mark. That is so if the
    /// answer seems to have one and yet has to be matched exactly.
    fn is_binary(&self) -> Result<bool> {
        match (self.judging.checker().comparison(), &self.case.answer) {
            (Some(Comparison::Exact), Some(answer)) => TestFile::open_verbatim(answer)?.has_mark(),
            _ => Ok(false),
        }
    }

    /// Whether a checker program or an interactor is told of the files.
    fn has_programs(&self) -> bool {
        self.judging.sources().next().is_some()
    }
}
