//! Warns of bounds that no case reaches, where a validator can say which those are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use memchr::memmem;

use super::bounds_log::{Bound, CONVENTIONS, Convention, Side};
use super::findings::Findings;
use crate::compile::Program;
use crate::model::{Case, Problem, ValidatorArgs, ValidatorRun};
use crate::run::{Activity, Session, Validators, Worker};
use crate::{files, text};

/// The name of the log in the validator's folder.
const LOG_NAME: &str = "bounds.log";

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let validators = Validators::new(session, problem)?;
    let mut unreached = Vec::new();
    for validator in &problem.authoring.validators {
        let program = session.build_required("validator", &validator.source)?;
        if let (Some(path), Some(convention)) = (validator.source.path(), convention_of(&program)) {
            let inquiry = Inquiry { session, validators: &validators, convention };
            unreached.extend(inquiry.tally(problem, path)?.unreached());
        }
    }
    if !unreached.is_empty() {
        findings.warn(format!("add cases, since none reaches {}", text::some_of(&unreached)));
    }
    Ok(())
}

fn convention_of(validator: &Program) -> Option<&'static Convention> {
    let contents: Vec<Vec<u8>> = validator.source_files().flat_map(files::read_bytes).collect();
    CONVENTIONS.iter().find(|convention| convention.signs.iter().any(|it| is_in(&contents, it)))
}

fn is_in(contents: &[Vec<u8>], sign: &str) -> bool {
    contents.iter().any(|content| memmem::find(content, sign.as_bytes()).is_some())
}

/// Asks one validator for its logs. These runs are apart from those that decide whether an input is
/// valid, since a validator may take the option for one of its own arguments.
struct Inquiry<'a> {
    session: &'a Session<'a>,
    validators: &'a Validators<'a>,
    convention: &'a Convention,
}

impl Inquiry<'_> {
    fn tally(&self, problem: &Problem, validator: &Path) -> Result<Tally> {
        let mut runs = Vec::new();
        for case in problem.ready_cases() {
            let of_case = case.settings.validator_args.for_validator(validator);
            runs.extend(of_case.into_iter().map(|run| (case, run)));
        }
        let mut tally = Tally::default();
        let Some((case, run)) = runs.first() else { return Ok(tally) };
        if self.session.workers.with_one(|worker| self.log_of(case, run, worker))?.is_none() {
            return Ok(tally);
        }
        self.session.begin(Activity::Validating, Some(runs.len()));
        let logs = self.session.workers.map(&runs, |worker, (case, run)| {
            self.session.step();
            self.log_of(case, run, worker)
        })?;
        for ((_, run), log) in runs.iter().zip(logs) {
            // A case that has left no log may reach any bound.
            let Some(bounds) = log else { return Ok(Tally::default()) };
            tally.add(&run.args, bounds);
        }
        Ok(tally)
    }

    fn log_of(
        &self,
        case: &Case,
        run: &ValidatorRun,
        worker: &mut Worker,
    ) -> Result<Option<Vec<Bound>>> {
        let mut run = run.clone();
        run.args.extend([self.convention.option, LOG_NAME].map(String::from));
        let mut case = case.clone();
        case.settings_mut().validator_args = ValidatorArgs::Listed(vec![run]);
        if self.validators.objection(&mut worker.launcher, &case, self.session.cancel)?.is_some() {
            return Ok(None);
        }
        let log = files::read_text(&worker.launcher.folder().join(LOG_NAME));
        Ok(log.ok().map(|log| (self.convention.parse)(&log)))
    }
}

/// What all the logs of one validator say, by variable and side.
#[derive(Default)]
struct Tally(BTreeMap<(String, Side), Sightings>);

#[derive(Default)]
struct Sightings {
    /// The values that the bound has under each list of arguments, and so in each subtask.
    values_by_args: BTreeMap<Vec<String>, BTreeSet<Option<String>>>,
    reached: BTreeSet<Option<String>>,
}

impl Tally {
    fn add(&mut self, args: &[String], bounds: Vec<Bound>) {
        for Bound { variable, side, value, is_reached } in bounds {
            let sightings = self.0.entry((variable, side)).or_default();
            sightings.values_by_args.entry(args.to_vec()).or_default().insert(value.clone());
            if is_reached {
                sightings.reached.insert(value);
            }
        }
    }

    fn unreached(&self) -> Vec<String> {
        let mut descriptions = Vec::new();
        for ((variable, side), sightings) in &self.0 {
            for value in sightings.unreached_values() {
                let mut description = match side {
                    Side::Feature => format!("the feature {variable:?}"),
                    Side::Lower => format!("the lower bound of {variable}"),
                    Side::Upper => format!("the upper bound of {variable}"),
                };
                description.extend(value.map(|value| format!(" ({value})")));
                descriptions.push(description);
            }
        }
        descriptions
    }
}

impl Sightings {
    /// Each subtask's value counts by itself. A bound that follows the input, as in `k ≤ n`, has no
    /// value, and has to be reached only once.
    fn unreached_values(&self) -> BTreeSet<Option<&String>> {
        let mut per_subtask = self.values_by_args.values();
        if per_subtask.any(|values| values.len() > 1 || values.contains(&None)) {
            return if self.reached.is_empty() { BTreeSet::from([None]) } else { BTreeSet::new() };
        }
        let values = self.values_by_args.values().flatten();
        values.filter(|value| !self.reached.contains(value)).map(Option::as_ref).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each log is given as its subtask, the upper bound of `n` in it, and whether that is reached.
    fn unreached(logs: &[(&str, &str, bool)]) -> String {
        let mut tally = Tally::default();
        for &(subtask, value, is_reached) in logs {
            let (variable, value) = ("n".to_owned(), Some(value.to_owned()));
            tally.add(
                &[subtask.to_owned()],
                vec![Bound { variable, side: Side::Upper, value, is_reached }],
            );
        }
        tally.unreached().join(", ")
    }

    #[test]
    fn a_subtasks_own_bound_must_be_reached_and_a_moving_bound_only_once() {
        assert_eq!(
            unreached(&[("small", "9", true), ("large", "99", false)]),
            "the upper bound of n (99)"
        );
        assert_eq!(unreached(&[("small", "9", true), ("large", "9", false)]), "");
        assert_eq!(unreached(&[("all", "3", true), ("all", "4", false)]), "");
        assert_eq!(unreached(&[("all", "3", false), ("all", "4", false)]), "the upper bound of n");
    }
}
