//! Makes an optimisation problem of a problem, by the keys of `problem.toml` or by options.

use std::path::PathBuf;

use anyhow::Result;

use super::programs::program_at;
use super::test_files::take_unknown_files_as_inputs;
use crate::model::{Checker, Judging, Objective, Problem, Protocol, ScorePattern};

/// Any of these makes a problem an optimisation problem.
#[derive(Clone, Default, PartialEq)]
pub struct OptimisationRules {
    pub objective: Option<Objective>,
    pub scorer: Option<PathBuf>,
    pub tester: Option<PathBuf>,
    pub score_pattern: Option<ScorePattern>,
}

impl OptimisationRules {
    /// Unless the user `has_named_checker`, a built-in comparison goes, since no output is the right one.
    pub fn apply(&self, problem: &mut Problem, has_named_checker: bool) -> Result<()> {
        if *self == Self::default() {
            return Ok(());
        }
        let objective = self.objective.or(problem.scoring.objective);
        problem.scoring.objective = Some(objective.unwrap_or_default());
        if let Some(pattern) = &self.score_pattern {
            problem.interface.score_pattern = pattern.clone();
        }
        problem.judging = self.judging(problem, has_named_checker)?;
        if problem.cases.is_empty() {
            take_unknown_files_as_inputs(problem);
        }
        if problem.judging.reads_no_answers() {
            problem.answer_optional = true;
            problem.location.bundled_checker = None;
            // A contest's `out/` holds the outputs of some earlier run.
            for case in &mut problem.cases {
                case.answer = None;
            }
        }
        Ok(())
    }

    fn judging(&self, problem: &Problem, has_named_checker: bool) -> Result<Judging> {
        let own = &problem.judging;
        let mut checker = own.checker().clone();
        let mut interactor = own.interactor().cloned();
        let keeps_comparison = has_named_checker || problem.scoring.has_scores;
        if checker.is_builtin() && !keeps_comparison {
            checker = Checker::NONE;
        }
        if let Some(path) = &self.tester {
            interactor = Some(program_at(path, Protocol::Tester)?);
            checker = Checker::NONE;
        }
        if let Some(path) = &self.scorer {
            checker = Checker::Programs(vec![program_at(path, Protocol::Scorer)?]);
        }
        Ok(own.with_programs(checker, interactor))
    }
}
