//! Runs a problem's input validators.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use anyhow::Result;

use super::case_run::fill_work_folder;
use super::problem_programs::BuiltProgram;
use super::session::Session;
use super::test_file::TestFile;
use crate::model::{Case, Problem, ProblemProgram, ValidatorArgs, ValidatorRun};
use crate::process::{Cancel, Command, End, Launcher};
use crate::{files, os, text};

/// This many lines of a validator's message are kept.
const MESSAGE_LINES: usize = 4;
/// The name of the input in the folder of a validator that is given its path.
const INPUT_COPY: &str = "input.txt";
/// How a package may name the input among the arguments. Not every system has such a path.
const POSIX_STDIN: &str = "/dev/stdin";

/// All the input validators of a problem, built.
pub struct Validators<'a>(Vec<Validator<'a>>);

struct Validator<'a> {
    /// The path of its source, by which cases address arguments to it.
    path: &'a Path,
    built: BuiltProgram,
}

impl<'a> Validators<'a> {
    pub fn new(session: &Session, problem: &'a Problem) -> Result<Self> {
        Self::of_programs(session, problem, &problem.authoring.validators)
    }

    /// The validators of answers, for [`Self::objection_to_answer`].
    pub fn of_answers(session: &Session, problem: &'a Problem) -> Result<Self> {
        Self::of_programs(session, problem, &problem.authoring.answer_validators)
    }

    fn of_programs(
        session: &Session,
        problem: &Problem,
        programs: &'a [ProblemProgram],
    ) -> Result<Self> {
        session.build_ahead([], programs.iter().map(|program| &program.source))?;
        let mut validators = Vec::new();
        for program in programs {
            validators.push(Validator {
                path: program.source.path().unwrap_or(Path::new("")),
                built: BuiltProgram::new(session, problem, "validator", program)?,
            });
        }
        Ok(Self(validators))
    }

    /// The different arguments that a problem's validators get, with those of each subtask apart.
    /// There is always at least one.
    pub fn args_of_each_subtask(problem: &Problem) -> Vec<ValidatorArgs> {
        let mut different = Vec::new();
        for settings in problem.cases.iter().map(|case| &case.settings) {
            let subtasks = match &settings.validator_args {
                ValidatorArgs::ForAll(lists) => {
                    lists.iter().map(|list| ValidatorArgs::ForAll(vec![list.clone()])).collect()
                }
                other => vec![other.clone()],
            };
            for args in subtasks {
                if !different.contains(&args) {
                    different.push(args);
                }
            }
        }
        if different.is_empty() { vec![ValidatorArgs::None] } else { different }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them is run on the input of `case`.
    pub fn see(&self, case: &Case) -> bool {
        let args = &case.settings.validator_args;
        self.0.iter().any(|validator| !args.for_validator(validator.path).is_empty())
    }

    /// Why the case's input is invalid, in the words of the first validator that rejects it.
    pub fn objection(
        &self,
        launcher: &mut Launcher,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        for validator in &self.0 {
            let runs = case.settings.validator_args.for_validator(validator.path);
            for run in &runs {
                let Some(objection) = validator.objection(launcher, case, run, cancel)? else {
                    continue;
                };
                if runs.len() == 1 || run.args.is_empty() {
                    return Ok(Some(objection));
                }
                return Ok(Some(format!("with {}: {objection}", text::command_line(&run.args))));
            }
        }
        Ok(None)
    }

    /// Why the `answer` of `case` is invalid. Each validator gets the input's path and the checker's
    /// arguments, and reads the answer.
    pub fn objection_to_answer(
        &self,
        launcher: &mut Launcher,
        case: &Case,
        answer: &Path,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let input = TestFile::with_content(files::open(&case.input)?, "question", launcher)?;
        for validator in &self.0 {
            let args = case.settings.checker_args.iter().map(OsStr::new);
            let BuiltProgram { program, limits, .. } = &validator.built;
            let mut command =
                program.command([input.path.as_os_str()].into_iter().chain(args), *limits);
            command.access.read.push(input.path.clone());
            if let Some(objection) = validator.run(launcher, &command, case, answer, cancel)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }
}

impl Validator<'_> {
    fn objection(
        &self,
        launcher: &mut Launcher,
        case: &Case,
        run: &ValidatorRun,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let BuiltProgram { program, limits, .. } = &self.built;
        let mut args = [run.args.as_slice(), &case.settings.solution_args].concat();
        if self.built.rules().gives_validator_a_path() {
            args.insert(0, INPUT_COPY.to_owned());
        }
        if os::STDIN_PATH.is_none() {
            for arg in args.iter_mut().filter(|arg| *arg == POSIX_STDIN) {
                *arg = INPUT_COPY.to_owned();
            }
        }
        let mut command = program.command(args, *limits);
        for (name, value) in &run.variables {
            command.env.push(((*name).to_owned(), value.into()));
        }
        self.run(launcher, &command, case, &case.input, cancel)
    }

    /// Gives one `file` of `case` to the validator, and returns any objection.
    fn run(
        &self,
        launcher: &mut Launcher,
        command: &Command,
        case: &Case,
        file: &Path,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let program = &self.built.program;
        let input = TestFile::open(file, "input", launcher)?;
        // A copy keeps the validator from changing the case, and costs little beside validating it.
        let stdin = os::private_copy(input.as_printed())?;
        fill_work_folder(launcher, program, case)?;
        if self.built.rules().gives_validator_a_path() || os::STDIN_PATH.is_none() {
            io::copy(
                &mut input.as_printed(),
                &mut files::create(&launcher.folder().join(INPUT_COPY))?,
            )?;
        }
        let mut stdout = Vec::new();
        let finished = launcher.run_in_place(command, Some(&stdin), &mut stdout, cancel)?;
        if self.built.rules().is_valid_input(finished.end) {
            return Ok(None);
        }
        Ok(Some(self.describe_rejection(finished.end, &[finished.stderr, stdout].concat())))
    }

    fn describe_rejection(&self, end: End, printed: &[u8]) -> String {
        if let Some(advice) = self.built.rules().advice_on_validator(end) {
            return advice.to_owned();
        }
        let message = match uncaught_exception(&String::from_utf8_lossy(printed)) {
            Some(exception) => text::head(exception.as_bytes(), MESSAGE_LINES),
            None => text::head(printed, MESSAGE_LINES),
        };
        if matches!(end, End::Exited(_)) && !message.is_empty() {
            return message;
        }
        format!("the validator {} {end}", files::file_name(self.path))
    }
}

/// The reason that lies buried in a crash report of Python or Node.js, if `printed` is one.
///
/// Many validators reject by a bare `assert`, and then only the line of code says what is wrong.
fn uncaught_exception(printed: &str) -> Option<String> {
    let lines: Vec<&str> = printed.lines().collect();
    if lines.last()?.starts_with("Node.js v") {
        return lines.into_iter().find(|line| names_error(line)).map(str::to_owned);
    }
    let start = lines.iter().rposition(|line| line.starts_with("Traceback (most recent call"))?;
    let frames = &lines[start + 1..];
    let frame_lines = frames.iter().position(|line| !line.starts_with(' '))?;
    let exception = frames[frame_lines];
    let last_frame = frames[..frame_lines].iter().rposition(|line| line.starts_with("  File "))?;
    match frames[last_frame + 1..frame_lines].first() {
        Some(code) if !exception.contains(':') => Some(format!("{exception}: {}", code.trim())),
        _ => Some(exception.to_owned()),
    }
}

/// Whether a line starts with a word such as `RangeError`.
fn names_error(line: &str) -> bool {
    line.split([':', ' ']).next().is_some_and(|word| word.ends_with("Error"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_report_is_cut_down_to_its_reason() {
        let frames = "Traceback (most recent call last):\n  File \"v.py\", line 2, in <module>\n    \
                      assert n <= 3\n           ^^^^^^\n";
        let node =
            "v.js:1\nthrow new Error('big');\n^\n\nError: big\n    at v.js\n\nNode.js v22.0.0";
        let table = [
            (format!("{frames}AssertionError\n"), Some("AssertionError: assert n <= 3")),
            (format!("read 4\n{frames}ValueError: n is big\n"), Some("ValueError: n is big")),
            (node.to_owned(), Some("Error: big")),
            ("FAIL n is too large\n".to_owned(), None),
        ];
        for (printed, reason) in table {
            assert_eq!(uncaught_exception(&printed).as_deref(), reason);
        }
    }
}
