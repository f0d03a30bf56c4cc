//! Checks that the validators accept every input, except for those that are there to be rejected.

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::model::{Case, Problem, SelfTest};
use crate::run::{Activity, Session, Validators};

struct Input<'a> {
    case: &'a Case,
    should_be_valid: bool,
}

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let validators = Validators::new(session, problem)?;
    if validators.is_empty() {
        findings
            .warnings
            .push("there is no input validator, so the inputs are unchecked".to_owned());
        return Ok(());
    }
    let inputs = list_inputs(problem);
    session.begin(Activity::Validating, Some(inputs.len()));
    let objections = session.workers.map(&inputs, |worker, input| {
        session.step();
        validators.objection(&mut worker.launcher, input.case, session.cancel)
    })?;

    let mut rejected = FaultyCases::default();
    let mut let_through = FaultyCases::default();
    for (Input { case, should_be_valid }, objection) in inputs.into_iter().zip(objections) {
        match objection {
            Some(objection) if should_be_valid => rejected.add(&case.name, &objection),
            None if !should_be_valid => let_through.add(&case.name, ""),
            Some(_) | None => {}
        }
    }
    findings.add_for_cases("correct the inputs that the validator rejects", rejected);
    findings.add_for_cases("tighten the validator, which accepts invalid inputs", let_through);
    Ok(())
}

fn list_inputs(problem: &Problem) -> Vec<Input<'_>> {
    let cases = problem.cases.iter();
    let mut inputs: Vec<Input> = cases.map(|case| Input { case, should_be_valid: true }).collect();
    for test in &problem.authoring.self_tests {
        inputs.push(match test {
            SelfTest::InvalidInput(case) => Input { case, should_be_valid: false },
            SelfTest::ValidInput(case)
            | SelfTest::InvalidAnswer(case)
            | SelfTest::Output { case, .. } => Input { case, should_be_valid: true },
        });
    }
    inputs.retain(|input| !input.case.is_pending);
    inputs
}
