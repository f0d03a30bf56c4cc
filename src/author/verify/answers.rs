//! Checks that the answer validators accept every answer, except for those that are there to be rejected.

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::model::{Case, Problem, SelfTest};
use crate::run::{Activity, Session, Validators};

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let validators = Validators::of_answers(session, problem)?;
    if validators.is_empty() {
        return Ok(());
    }
    // Each comes with whether its answer should be valid.
    let mut cases: Vec<(&Case, bool)> = problem.cases.iter().map(|case| (case, true)).collect();
    for test in &problem.authoring.self_tests {
        if let SelfTest::InvalidAnswer(case) = test {
            cases.push((case, false));
        }
    }
    cases.retain(|(case, _)| !case.is_pending);
    session.begin(Activity::Validating, Some(cases.len()));
    let objections = session.workers.map(&cases, |worker, (case, _)| {
        session.step();
        let Some(answer) = &case.answer else { return Ok(None) };
        validators.objection_to_answer(&mut worker.launcher, case, answer, session.cancel)
    })?;

    let mut rejected = FaultyCases::default();
    let mut let_through = FaultyCases::default();
    for ((case, should_be_valid), objection) in cases.into_iter().zip(objections) {
        match objection {
            Some(objection) if should_be_valid => rejected.add(&case.name, &objection),
            None if !should_be_valid => let_through.add(&case.name, ""),
            Some(_) | None => {}
        }
    }
    findings.add_for_cases("correct the answers that the answer validator rejects", rejected);
    findings
        .add_for_cases("tighten the answer validator, which accepts invalid answers", let_through);
    Ok(())
}
