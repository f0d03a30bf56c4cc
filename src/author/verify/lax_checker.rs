//! Gives a checker program outputs that are most unlikely to be right, and warns if it accepts them.

use std::fs;

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use super::small_cases::small_cases;
use crate::files;
use crate::model::{Case, Problem, Verdict};
use crate::run::{CaseJudge, Judgement, Session};

const CASES_TRIED: usize = 6;
const GARBAGE: &[u8] = b"garbage ?!\n";

/// These pass a checker that forgets `abs`, or that compares in a way that `nan` never fails.
const WILD_NUMBERS: [&str; 3] = ["nan", "987654321", "-987654321"];

/// A case, and an output for it.
type Output<'a> = (&'a Case, Vec<u8>);

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    if !problem.judging.is_batch() || problem.judging.checker().programs().is_empty() {
        return Ok(());
    }
    let trial = Trial { session, judge: CaseJudge::new(session, problem)? };
    let mut cases = small_cases(problem);
    cases.retain(|case| case.answer.is_some() || problem.answer_optional);
    let garbage = Vec::from_iter(cases.iter().take(CASES_TRIED).map(|&it| (it, GARBAGE.to_vec())));
    let [accepted, failed] = trial.judge_all(&garbage)?;
    let accepts_garbage = !accepted.is_empty();
    findings.warn_of_cases("tighten the checker, which accepts garbage", accepted);
    findings.warn_of_cases("correct the checker, which fails on garbage and so gives JE", failed);
    if accepts_garbage {
        return Ok(());
    }

    let answers = distinct_answers(&cases)?;
    let mut extended = answers.clone();
    for (_, answer) in &mut extended {
        answer.extend([b"\n", GARBAGE].concat());
    }
    let [accepted, _] = trial.judge_all(&extended)?;
    findings.warn_of_cases("tighten the checker, which accepts garbage after an answer", accepted);

    // Where outputs are ranked by their scores, a poor one is still valid.
    if answers.len() > 1 && problem.scoring.objective.is_none() {
        for wild in WILD_NUMBERS {
            let altered: Vec<Output> =
                answers.iter().filter_map(|it| with_last_number(it, wild)).collect();
            let [accepted, _] = trial.judge_all(&altered)?;
            if accepted.len() == answers.len() {
                let warning = format!(
                    "tighten the checker, which accepts {wild} for an answer's last number"
                );
                findings.warn_of_cases(&warning, accepted);
            }
        }
        let others = answers.iter().cycle().skip(1).map(|(_, answer)| answer.clone());
        let swapped = Vec::from_iter(answers.iter().map(|&(case, _)| case).zip(others));
        let [accepted, _] = trial.judge_all(&swapped)?;
        // Now and then, the answer of one case is right for another too.
        if accepted.len() * 2 > swapped.len() {
            findings.warn_of_cases(
                "tighten the checker, which accepts another case's answer",
                accepted,
            );
        }
    }
    Ok(())
}

/// The answer with `number` in place of its last token, if that is a number too.
fn with_last_number<'a>((case, answer): &Output<'a>, number: &str) -> Option<Output<'a>> {
    let text = str::from_utf8(answer).ok()?.trim_end();
    let last = text.split_whitespace().next_back()?;
    last.parse::<f64>().ok()?;
    Some((case, format!("{}{number}\n", text.strip_suffix(last)?).into_bytes()))
}

/// The first few `cases` whose answers are not blank, and differ in more than spacing and letter case.
fn distinct_answers<'a>(cases: &[&'a Case]) -> Result<Vec<Output<'a>>> {
    let mut answers = Vec::new();
    let mut seen = vec![Vec::new()];
    for &case in cases {
        let Some(path) = &case.answer else { continue };
        let answer = files::read_bytes(path)?;
        let text = String::from_utf8_lossy(&answer).to_lowercase();
        let tokens: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        if !seen.contains(&tokens) {
            seen.push(tokens);
            answers.push((case, answer));
        }
        if answers.len() == CASES_TRIED {
            break;
        }
    }
    Ok(answers)
}

struct Trial<'a> {
    session: &'a Session<'a>,
    judge: CaseJudge<'a>,
}

impl Trial<'_> {
    /// The cases whose `outputs` are accepted, and those on which the checker fails.
    fn judge_all(&self, outputs: &[Output]) -> Result<[FaultyCases; 2]> {
        let judgements = self.session.workers.map(outputs, |worker, (case, output)| {
            let path = worker.launcher.fresh_path("unlikely-output");
            fs::write(&path, output)?;
            self.judge.judge_output(&mut worker.launcher, case, &path, self.session.cancel)
        })?;
        let (mut accepted, mut failed) = (FaultyCases::default(), FaultyCases::default());
        for ((case, _), Judgement { verdict, message, .. }) in outputs.iter().zip(judgements) {
            match verdict {
                Verdict::Accepted => accepted.add(&case.name, ""),
                Verdict::JudgeError => failed.add(&case.name, &message),
                _ => {}
            }
        }
        Ok([accepted, failed])
    }
}
