//! The arguments that the package's validators get for each case.

use anyhow::Result;

use super::validators::{OutputCheck, Validators, default_validator_flags};
use crate::model::{Case, ScoreRule, ValidatorRun};

/// What a case can earn in one of the folders that it lies in.
#[derive(Clone, Copy)]
pub struct Stake {
    /// Whether a partial score counts there.
    pub is_partial: bool,
    /// What the case is worth in the problem.
    pub worth: f64,
    /// The score of a right output, where the output validator has to write one.
    pub written_score: Option<f64>,
}

impl Stake {
    pub const NONE: Self = Self { is_partial: false, worth: 0.0, written_score: None };
}

/// The arguments of the output validator. `scripts/check_output.py` describes those of the adapter.
pub fn for_output(validators: &Validators, case: &Case, stake: Stake) -> Result<Vec<String>> {
    let own_args = &case.settings.checker_args;
    match validators.output {
        OutputCheck::Default(usual) => {
            Ok(default_validator_flags(case.comparison(usual)?).unwrap_or_default())
        }
        OutputCheck::Own(_) => Ok(own_args.clone()),
        OutputCheck::Adapted(_) => {
            let mut args = Vec::new();
            if validators.may_score {
                args = score_options(case.settings.score_rule, stake);
            }
            if !own_args.is_empty() {
                args.push("--".to_owned());
                args.extend_from_slice(own_args);
            }
            Ok(args)
        }
    }
}

fn score_options(rule: ScoreRule, stake: Stake) -> Vec<String> {
    let (full_points, is_lenient) = match rule {
        ScoreRule::ShareOrPoints | ScoreRule::Share => (1.0, false),
        ScoreRule::OutOf(points) => (points, false),
        _ if stake.is_partial => (stake.worth, true),
        _ => (1.0, true),
    };
    let mut options = Vec::new();
    if stake.is_partial && rule != ScoreRule::Ignored {
        options.push("partial".to_owned());
    }
    options.extend(stake.written_score.map(|score| format!("worth={score}")));
    if full_points != 1.0 && full_points > 0.0 {
        options.push(format!("out_of={full_points}"));
    }
    if is_lenient {
        options.push("lenient".to_owned());
    }
    options
}

/// Every run of an input validator that the problem asks for on `case`.
pub fn runs_on(validators: &Validators, case: &Case) -> Vec<ValidatorRun> {
    let args = &case.settings.validator_args;
    validators.inputs.iter().flat_map(|input| args.for_validator(&input.path)).collect()
}

/// The arguments that make the input validators do just these `runs`. `scripts/check_input.py`
/// describes them.
pub fn for_input(validators: &Validators, runs: &[ValidatorRun]) -> Vec<String> {
    if let Some(args) = validators.args_for_all(runs) {
        return args.to_vec();
    }
    let mut args = vec!["--runs".to_owned()];
    for input in &validators.inputs {
        for run in runs.iter().filter(|run| run.validator == input.path) {
            args.push(format!("--run={}", input.name));
            args.extend(run.variables.iter().map(|(name, value)| format!("--env={name}={value}")));
            args.extend_from_slice(&run.args);
        }
    }
    args
}

/// Whether `arg` can be one of the legacy flags, which are split at whitespace and have no quotes.
pub fn is_one_word(arg: &str) -> bool {
    !arg.is_empty() && !arg.contains(char::is_whitespace)
}
