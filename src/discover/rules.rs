//! Changes that the command line makes to a problem's rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::target::Target;
use crate::formats::{self, OptimisationRules};
use crate::model::{Checker, Judging, Problem, ProblemProgram, Protocol};

/// Each of these replaces the problem's own rule, if it is set.
#[derive(Clone, Default, PartialEq)]
pub struct RuleOverrides {
    /// The name of a built-in checker, or the path of a program.
    pub checker: Option<String>,
    pub interactor: Option<PathBuf>,
    /// The protocol of the checker and interactor above. If neither is given, it is that of the
    /// problem's own.
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub optimisation: OptimisationRules,
}

impl RuleOverrides {
    /// Applies them to the problem of each target. Targets that shared a problem still do.
    pub fn apply_to_all(&self, targets: &mut [Target]) -> Result<()> {
        if *self == Self::default() {
            return Ok(());
        }
        for sharing in
            targets.chunk_by_mut(|first, next| Arc::ptr_eq(&first.problem, &next.problem))
        {
            let mut problem = Problem::clone(&sharing[0].problem);
            self.apply(&mut problem)?;
            let problem = Arc::new(problem);
            for target in sharing {
                target.problem = problem.clone();
            }
        }
        Ok(())
    }

    fn apply(&self, problem: &mut Problem) -> Result<()> {
        problem.judging = self.judging(&problem.judging)?;
        if self.interactor.is_some() {
            problem.answer_optional = true;
        }
        if self.checker.is_some() {
            adapt_to_new_checker(problem);
        }
        self.optimisation.apply(problem, self.checker.is_some())?;
        if self.input_file.is_some() {
            problem.interface.input_file.clone_from(&self.input_file);
        }
        if self.output_file.is_some() {
            problem.interface.output_file.clone_from(&self.output_file);
        }
        problem.warnings.extend(warning_of_wide_tolerance(problem));
        Ok(())
    }

    fn judging(&self, own: &Judging) -> Result<Judging> {
        let protocol = self.protocol.unwrap_or_default();
        let mut checker = own.checker().clone();
        let mut interactor = own.interactor().cloned();
        if let Some(path) = &self.interactor {
            interactor = Some(formats::program_at(path, protocol)?);
            checker = Checker::NONE;
        }
        if let Some(spec) = &self.checker {
            checker = formats::parse_checker(spec, Path::new(""), protocol)?;
            if self.protocol.is_none() && is_same_program(&checker, own.checker()) {
                checker = own.checker().clone();
            }
        }
        if self.protocol.is_some() && self.checker.is_none() && self.interactor.is_none() {
            set_protocol(&mut checker, interactor.as_mut(), protocol);
        }
        Ok(own.with_programs(checker, interactor))
    }
}

/// Whether both checkers are made from one file. Naming a problem's own does not change its protocol.
fn is_same_program(first: &Checker, second: &Checker) -> bool {
    match (first.programs(), second.programs()) {
        ([first], [second]) => first.source.origin == second.source.origin,
        _ => false,
    }
}

/// The warning for the first case whose comparison has a tolerance of 1 or more.
fn warning_of_wide_tolerance(problem: &Problem) -> Option<String> {
    let comparison = problem.judging.checker().comparison()?;
    if problem.cases.is_empty() {
        return comparison.warning_of_wide_tolerance();
    }
    let mut arguments = problem.cases.iter().map(|case| &case.settings.checker_args);
    arguments.find_map(|args| comparison.with_args(args).ok()?.warning_of_wide_tolerance())
}

fn set_protocol(checker: &mut Checker, interactor: Option<&mut ProblemProgram>, new: Protocol) {
    let mut all = Vec::from_iter(interactor);
    if let Checker::Programs(programs) = checker {
        all.extend(programs);
    }
    for program in all.into_iter().filter(|program| !program.protocol.prints_score()) {
        program.protocol = new;
    }
}

fn adapt_to_new_checker(problem: &mut Problem) {
    problem.location.bundled_checker = None;
    if problem.judging.checker().is_builtin() {
        problem.answer_optional = false;
    }
    for case in problem.cases.iter_mut().filter(|case| case.settings.comparison.is_some()) {
        case.settings_mut().comparison = None;
    }
    // The cases' arguments were meant for the old checker, unless an interactor gets them too.
    if !problem.judging.is_interactive() {
        for case in problem.cases.iter_mut().filter(|case| !case.settings.checker_args.is_empty()) {
            case.settings_mut().checker_args.clear();
        }
    }
}
