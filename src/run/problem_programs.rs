//! A problem's checkers, interactor and validators once they are built, and how they are started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::session::Session;
use super::test_file::TestFile;
use crate::check::{self, CheckerFiles, ProtocolRules};
use crate::compile::Program;
use crate::model::{Case, Problem, ProblemProgram, Protocol};
use crate::os;
use crate::process::{Command, Limits};
use crate::units::{GIB, MIB};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_BYTES: u64 = 4 * GIB;
const OUTPUT_BYTES: u64 = 64 * MIB;

/// The limits of a problem's own programs.
pub fn limits_of_programs(problem: &Problem) -> Limits {
    let own = problem.limits.problem_programs;
    let time = own.time.unwrap_or(DEFAULT_TIME);
    let memory_bytes = own.memory_bytes.unwrap_or(DEFAULT_MEMORY_BYTES);
    Limits { cpu: time, wall: time, memory_bytes, output_bytes: OUTPUT_BYTES }
}

/// The files of one pass of a case. Most problems have a single pass.
pub struct PassFiles {
    pub input: TestFile,
    pub answer: Option<TestFile>,
    /// A folder for the problem's programs to write in. There is none if none of them is told of one.
    pub feedback_folder: Option<PathBuf>,
}

impl PassFiles {
    /// The feedback folder, or else a path at which nothing can be kept.
    pub fn feedback(&self) -> &Path {
        self.feedback_folder.as_deref().unwrap_or(Path::new(os::NULL_DEVICE))
    }
}

/// A [`ProblemProgram`] that is ready to run.
pub struct BuiltProgram {
    pub program: Program,
    pub protocol: Protocol,
    pub limits: Limits,
}

impl BuiltProgram {
    /// Builds one of the programs of `problem`. Its `role`, such as "checker", is for messages.
    pub fn new(
        session: &Session,
        problem: &Problem,
        role: &'static str,
        program: &ProblemProgram,
    ) -> Result<Self> {
        let role = program.protocol.role(role);
        Ok(Self {
            program: session.build_required(role, &program.source)?,
            protocol: program.protocol,
            limits: limits_of_programs(problem),
        })
    }

    pub fn rules(&self) -> &'static dyn ProtocolRules {
        check::rules_of(self.protocol)
    }

    /// The command that starts it as a checker. See [`CheckerFiles::output`].
    pub fn command(&self, case: &Case, pass: &PassFiles, output: &Path) -> Command {
        self.command_with(&case.settings.checker_args, pass, output)
    }

    /// The command that starts it as an interactor. It gets the checker's arguments too, unless it
    /// is written with `testlib.h`, which refuses them.
    pub fn command_as_interactor(&self, case: &Case, pass: &PassFiles, output: &Path) -> Command {
        if self.protocol == Protocol::Testlib {
            return self.command_with(&[], pass, output);
        }
        self.command(case, pass, output)
    }

    fn command_with(&self, args: &[String], pass: &PassFiles, output: &Path) -> Command {
        let files = CheckerFiles {
            input: &pass.input.path,
            output,
            answer: pass.answer.as_ref().map_or(Path::new(os::NULL_DEVICE), |answer| &answer.path),
            feedback: pass.feedback(),
        };
        let paths = self.rules().arguments(&files).into_iter().map(OsString::from);
        let case_args = args.iter().map(OsString::from);
        let mut command = self.program.command(paths.chain(case_args), self.limits);
        command.access.read.extend([files.input, files.output, files.answer].map(PathBuf::from));
        command.access.write.push(files.feedback.to_owned());
        command
    }
}
