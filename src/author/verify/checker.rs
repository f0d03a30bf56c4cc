//! Checks the checker, by giving it outputs whose verdicts are known.

use std::path::Path;

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::model::{Case, Problem, SelfTest, Verdict};
use crate::run::{Activity, CaseJudge, Session};
use crate::{files, os};

/// A larger answer than this is taken not to be blank.
const MAX_BLANK_BYTES: u64 = 64;

/// Outputs of one kind, which should all get the same verdict.
struct Probe<'a> {
    expected: Verdict,
    /// What to tell the setter if one of them does not.
    fault: &'static str,
    /// Whether the problem's format allows that, so that it is only a warning.
    is_allowed: bool,
    outputs: Vec<Output<'a>>,
}

struct Output<'a> {
    case: &'a Case,
    file: &'a Path,
}

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let judge = CaseJudge::new(session, problem)?;
    if !problem.judging.is_batch() {
        return Ok(());
    }
    let probes = list_probes(problem);
    let output_count = probes.iter().map(|probe| probe.outputs.len()).sum();
    session.begin(Activity::TryingChecker, Some(output_count));
    for probe in probes {
        let judgements = session.workers.map(&probe.outputs, |worker, Output { case, file }| {
            session.step();
            judge.judge_output(&mut worker.launcher, case, file, session.cancel)
        })?;
        let mut misjudged = FaultyCases::default();
        for (output, judgement) in probe.outputs.iter().zip(judgements) {
            if judgement.verdict != probe.expected {
                misjudged.add(&output.case.name, &judgement.message);
            }
        }
        if probe.is_allowed {
            findings.warn_of_cases(probe.fault, misjudged);
        } else {
            findings.add_for_cases(probe.fault, misjudged);
        }
    }
    Ok(())
}

fn list_probes(problem: &Problem) -> [Probe<'_>; 5] {
    [
        Probe {
            expected: Verdict::Accepted,
            fault: "correct the checker or the answers, since it rejects the answer file",
            is_allowed: false,
            outputs: answers(problem, false),
        },
        Probe {
            expected: Verdict::Accepted,
            fault: "the checker rejects the answer file as an output, which may be meant",
            is_allowed: true,
            outputs: answers(problem, true),
        },
        Probe {
            expected: Verdict::WrongAnswer,
            fault: "tighten the checker, which does not reject empty output",
            is_allowed: false,
            outputs: empty_outputs(problem),
        },
        Probe {
            expected: Verdict::Accepted,
            fault: "correct the checker, which rejects valid output",
            is_allowed: false,
            outputs: right_outputs(problem),
        },
        Probe {
            expected: Verdict::WrongAnswer,
            fault: "tighten the checker, which does not reject invalid output",
            is_allowed: false,
            outputs: outputs_of_self_tests(problem, false),
        },
    ]
}

/// The answers that may `have_any_form`, or the others. A blank one may be only a placeholder.
fn answers(problem: &Problem, have_any_form: bool) -> Vec<Output<'_>> {
    let mut outputs = Vec::new();
    for case in problem.ready_cases() {
        if let Some(file) = &case.answer
            && case.settings.answer_has_any_form == have_any_form
            && !is_blank(file)
        {
            outputs.push(Output { case, file });
        }
    }
    outputs
}

/// An empty output for each case where that cannot be right.
fn empty_outputs(problem: &Problem) -> Vec<Output<'_>> {
    let cases = problem.ready_cases().filter(|case| match &case.answer {
        Some(answer) => !is_blank(answer),
        None => problem.answer_optional,
    });
    cases.map(|case| Output { case, file: Path::new(os::NULL_DEVICE) }).collect()
}

fn right_outputs(problem: &Problem) -> Vec<Output<'_>> {
    let mut outputs = outputs_of_self_tests(problem, true);
    for case in problem.ready_cases() {
        outputs.extend(case.settings.right_output.as_deref().map(|file| Output { case, file }));
    }
    outputs
}

fn outputs_of_self_tests(problem: &Problem, are_valid: bool) -> Vec<Output<'_>> {
    let mut outputs = Vec::new();
    for test in &problem.authoring.self_tests {
        if let SelfTest::Output { case, output, valid } = test
            && !case.is_pending
            && *valid == are_valid
        {
            outputs.push(Output { case, file: output });
        }
    }
    outputs
}

fn is_blank(answer: &Path) -> bool {
    files::read_text_within(answer, MAX_BLANK_BYTES).is_ok_and(|text| text.trim().is_empty())
}
