//! Chooses the package's input and output validators.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::adapter::{Adapter, CHECK_INPUT, CHECK_OUTPUT, COMPARE, PROTOCOLS};
use super::code::read_code;
use super::job::Job;
use super::names;
use super::package::Package;
use super::sources::Standalone;
use crate::files;
use crate::language::BundlerKind;
use crate::model::{Comparison, Problem, ProblemProgram, Protocol, TokenRules, ValidatorRun};

const ACCEPT_ANY_INPUT: &str = include_str!("scripts/accept_any_input.py");

/// A program can give a partial score only if it has one of these in its text. An adapter that is
/// given a score which nobody expected reports a judge error.
const TESTLIB_SCORE_WORDS: [&str; 6] =
    ["quitp", "_pc", "_points", "partially correct", "\"points", "'points"];
/// A program that does without `testlib.h` has to print one of these itself.
const PRINTED_SCORE_WORDS: [&str; 2] = ["points", "partially correct"];
const KATTIS_SCORE_WORDS: [&str; 3] = ["score.txt", "score_multiplier", "accept_with_score"];

pub struct Validators<'a> {
    pub inputs: Vec<InputValidator<'a>>,
    pub output: OutputCheck<'a>,
    /// Whether a checker or the interactor may give a partial score.
    pub may_score: bool,
}

pub struct InputValidator<'a> {
    /// The path of its source, by which cases address arguments to it.
    pub path: PathBuf,
    pub name: String,
    program: PackedProgram<'a>,
}

/// One of the problem's programs that accept or reject.
pub struct PackedProgram<'a> {
    files: Standalone<'a>,
    protocol: Protocol,
}

pub enum OutputCheck<'a> {
    /// The format's default validator, with flags that make it this comparison.
    Default(Comparison),
    /// The problem's own program, which can go into the package as it is.
    Own(Box<PackedProgram<'a>>),
    Adapted(Box<OutputParts<'a>>),
}

pub struct OutputParts<'a> {
    interactor: Option<PackedProgram<'a>>,
    checkers: Vec<PackedProgram<'a>>,
    comparison: Option<Comparison>,
}

impl<'a> Validators<'a> {
    pub fn of(job: &Job<'a>) -> Result<Self> {
        let problem = job.problem();
        let mut taken = HashSet::from(["build", "run"].map(str::to_owned));
        let mut inputs = Vec::new();
        for validator in &problem.authoring.validators {
            let program = PackedProgram::of(job, validator)?;
            let path = validator.source.path().map(PathBuf::from).unwrap_or_default();
            let name = names::unused(&files::stem(&path).replace('.', "_"), &mut taken);
            inputs.push(InputValidator { path, name, program });
        }
        let interactor =
            problem.judging.interactor().map(|it| PackedProgram::of(job, it)).transpose()?;
        let checkers =
            problem.judging.checker().programs().iter().map(|it| PackedProgram::of(job, it));
        let checkers: Vec<PackedProgram> = checkers.collect::<Result<_>>()?;
        let may_score = checkers.iter().chain(&interactor).any(PackedProgram::may_score);
        let output = choose_output_check(problem, interactor, checkers, may_score)?;
        Ok(Self { inputs, output, may_score })
    }

    /// The arguments, if `runs` just gives each validator the same ones.
    pub fn args_for_all<'r>(&self, runs: &'r [ValidatorRun]) -> Option<&'r [String]> {
        let args = runs.first().map_or(&[][..], |run| &run.args);
        let expected = self.inputs.iter().map(|input| ValidatorRun::new(&input.path, args));
        expected.eq(runs.iter().cloned()).then_some(args)
    }

    /// Adds the validators to a package that has its cases already.
    pub fn add_to(&self, package: &mut Package, job: &Job) -> Result<()> {
        self.add_inputs(package, job)?;
        let folder = job.version.output_validator_folder();
        match &self.output {
            OutputCheck::Default(_) => {}
            OutputCheck::Own(program) => package.write_all(folder, &program.files.files),
            OutputCheck::Adapted(parts) => {
                let (adapter, settings) = parts.adapter(self.may_score)?;
                let files =
                    adapter.finish(job, "output validator", &settings, &mut package.warnings)?;
                package.write_all(folder, &files);
            }
        }
        let others = &job.problem().authoring.answer_validators;
        let names = Vec::from_iter(others.iter().map(|validator| validator.source.label()));
        package.leave_out(&names, "the format has no validators of answers");
        Ok(())
    }

    fn add_inputs(&self, package: &mut Package, job: &Job) -> Result<()> {
        let scripts = &job.problem().authoring.validator_scripts;
        for script in scripts {
            let name = names::legal(&files::file_name(script));
            let code = read_code(script, &job.constants())?;
            package.write(format!("input_validators/{name}"), code);
        }
        if self.inputs.is_empty() && scripts.is_empty() {
            package.write("input_validators/accept_any_input.py", ACCEPT_ANY_INPUT);
            let warning = "the package needs an input validator, so it has one that accepts \
                           anything; give the problem a `validator`";
            package.warnings.push(warning.to_owned());
        }
        if self.can_do_without_adapter(job.problem()) {
            for InputValidator { name, program, .. } in &self.inputs {
                package.write_all(&format!("input_validators/{name}"), &program.files.files);
            }
            return Ok(());
        }
        let mut adapter = Adapter::new(CHECK_INPUT, &[]);
        let mut entries = Vec::new();
        for InputValidator { name, program, .. } in &self.inputs {
            entries.push(program.add_to(&mut adapter, name)?);
        }
        let settings = json!({ "validators": entries });
        let files = adapter.finish(job, "input validator", &settings, &mut package.warnings)?;
        package.write_all("input_validators/validator", &files);
        Ok(())
    }

    /// Whether the input validators are in the format's form, and get the same arguments within
    /// `sample` and on each other case.
    fn can_do_without_adapter(&self, problem: &Problem) -> bool {
        let mut sample_runs = None;
        for case in problem.cases_and_self_tests() {
            let args = &case.settings.validator_args;
            let runs =
                Vec::from_iter(self.inputs.iter().flat_map(|it| args.for_validator(&it.path)));
            if self.args_for_all(&runs).is_none()
                || (case.is_sample() && *sample_runs.get_or_insert(runs.clone()) != runs)
            {
                return false;
            }
        }
        self.inputs.iter().all(|input| input.program.is_in_standard_form())
    }
}

fn choose_output_check<'a>(
    problem: &Problem,
    mut interactor: Option<PackedProgram<'a>>,
    mut checkers: Vec<PackedProgram<'a>>,
    may_score: bool,
) -> Result<OutputCheck<'a>> {
    let mut comparison = None;
    if let Some(usual) = problem.judging.checker().comparison() {
        let of_cases = problem.cases.iter().map(|case| case.comparison(usual));
        let of_cases: Vec<Comparison> = of_cases.collect::<Result<_>>()?;
        if interactor.is_none() && of_cases.iter().all(|&it| default_validator_flags(it).is_some())
        {
            return Ok(OutputCheck::Default(usual));
        }
        ensure!(
            of_cases.iter().all(|other| *other == of_cases[0]),
            "the cases are compared in different ways, which judge cannot convert; write a checker"
        );
        comparison = Some(of_cases[0]);
    }
    let programs = Vec::from_iter(checkers.iter().chain(&interactor));
    if matches!(programs[..], [only] if only.is_in_standard_form())
        && comparison.is_none()
        && !may_score
        && let Some(only) = checkers.pop().or(interactor.take())
    {
        return Ok(OutputCheck::Own(Box::new(only)));
    }
    Ok(OutputCheck::Adapted(Box::new(OutputParts { interactor, checkers, comparison })))
}

/// The flags with which the default validator accepts what `comparison` does, if there are any. With a
/// tolerance, problemtools' validator also reads hexadecimal numbers, which judge does not.
pub fn default_validator_flags(comparison: Comparison) -> Option<Vec<String>> {
    let rules = match comparison {
        Comparison::Tokens(rules) if !rules.exact_integers => rules,
        Comparison::Exact => {
            TokenRules { case_sensitive: true, space_sensitive: true, ..TokenRules::default() }
        }
        _ => return None,
    };
    let mut flags = Vec::new();
    if rules.case_sensitive {
        flags.push("case_sensitive".to_owned());
    }
    if rules.space_sensitive {
        flags.push("space_change_sensitive".to_owned());
    }
    for (kind, error) in [("absolute", rules.absolute_error), ("relative", rules.relative_error)] {
        if let Some(error) = error {
            flags.extend([format!("float_{kind}_tolerance"), format!("{error:e}")]);
        }
    }
    Some(flags)
}

impl OutputParts<'_> {
    /// The adapter, and its `settings.json`.
    fn adapter(&self, may_score: bool) -> Result<(Adapter, Value)> {
        let mut modules = vec![PROTOCOLS];
        if self.comparison.is_some() {
            modules.push(COMPARE);
        }
        let mut adapter = Adapter::new(CHECK_OUTPUT, &modules);
        let interactor = match &self.interactor {
            Some(program) => program.add_to(&mut adapter, "interactor")?,
            None => Value::Null,
        };
        let mut taken = HashSet::new();
        let mut checkers = Vec::new();
        for program in &self.checkers {
            checkers.push(program.add_to(&mut adapter, &names::unused("checker", &mut taken))?);
        }
        let settings = json!({
            "interactor": interactor,
            "checkers": checkers,
            "comparison": self.comparison,
            "expects_scores": may_score,
        });
        Ok((adapter, settings))
    }
}

impl<'a> PackedProgram<'a> {
    fn of(job: &Job<'a>, program: &ProblemProgram) -> Result<Self> {
        Ok(Self {
            files: Standalone::of_program(job, &program.source)?,
            protocol: program.protocol,
        })
    }

    fn add_to(&self, adapter: &mut Adapter, name: &str) -> Result<Value> {
        adapter.add(name, &self.files, self.protocol)
    }

    fn may_score(&self) -> bool {
        match self.protocol {
            Protocol::Testlib if self.files.mentions_any(&["testlib.h"]) => {
                self.files.mentions_any(&TESTLIB_SCORE_WORDS)
            }
            Protocol::Testlib => self.files.mentions_any(&PRINTED_SCORE_WORDS),
            Protocol::Kattis => self.files.mentions_any(&KATTIS_SCORE_WORDS),
            Protocol::Cph => false,
            Protocol::Cms | Protocol::Scorer | Protocol::Tester => true,
        }
    }

    /// Whether every judge can build and call it as it is.
    fn is_in_standard_form(&self) -> bool {
        let Standalone { files, language, source, .. } = &self.files;
        let is_buildable = match language {
            None => files.contains_key("build"),
            // Kattis runs Python under PyPy, which only a program from a package is sure to suit.
            Some(language) if language.is_called("python3") => files.len() == 1 && source.isolated,
            Some(language) => language.bundler() == BundlerKind::C,
        };
        self.protocol == Protocol::Kattis
            && is_buildable
            && source.args.is_empty()
            && files.keys().all(|name| !name.contains('/'))
    }
}
