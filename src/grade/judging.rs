//! Judges the students' programs for one problem, on the cases that they have no result for yet.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::private_copy::StudentProgram;
use super::sheet::{Cell, Graded, Obstacle};
use super::stored_results::StoredResults;
use crate::digest::Digest;
use crate::model::{Expectation, LimitOverrides, Problem, Solution, Submission, Verdict};
use crate::results::{CaseResult, Coverage, Cutoffs, summarise};
use crate::run::{self, CaseJudge, RunOptions, Session};
use crate::{files, text};

/// The score of a right solution, in a problem that has no points.
pub const FULL_PERCENTAGE: f64 = 100.0;

/// Grades programs on one problem.
pub struct ProblemGrader<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    limits: LimitOverrides,
    /// For each case, a digest of all but the program that bears on its verdict.
    case_keys: Vec<Digest>,
}

/// What has come of one program.
#[derive(Clone)]
pub struct Outcome {
    pub cell: Cell,
    /// Whether all its results are from an earlier run.
    pub is_unchanged: bool,
}

/// One program on its way to a grade.
struct Contender<'a> {
    program: &'a StudentProgram<'a>,
    solution: Solution,
    results: StoredResults<'a>,
    has_run: bool,
    /// Why this machine cannot run it, if it cannot.
    hindrance: Option<String>,
}

impl<'a> ProblemGrader<'a> {
    /// Fails if no program could get a fair grade on `problem`.
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        mut limits: LimitOverrides,
    ) -> Result<Self> {
        if let Some(omission) = problem.omissions.first() {
            bail!("{}", omission.reason);
        }
        let place = text::path(problem.location.of_cases());
        ensure!(!problem.cases.is_empty(), "no cases found in {place}");
        let unanswered = problem.cases.iter().filter(|case| case.answer.is_none());
        let unanswered: Vec<&String> = unanswered.map(|case| &case.name).collect();
        ensure!(
            problem.answer_optional || unanswered.is_empty(),
            "some cases have no answer: {}; record those with `judge accept`",
            text::some_of(&unanswered)
        );

        if limits.time.is_none() {
            limits.time = run::derived_time_limit(session, problem)?;
        }
        let rules = digest_of_rules(session, problem, limits)?;
        let mut case_keys = Vec::new();
        for case in &problem.cases {
            let fingerprint = run::fingerprint_of_case(case);
            case_keys.push(Digest::of(&(rules, &case.name, case.is_sample(), fingerprint)));
        }
        Ok(Self { session, problem, limits, case_keys })
    }

    /// An outcome for each of `programs`. Those that are alike are judged once. Unless it is to
    /// `rejudge`, it keeps the results of earlier runs that still hold.
    pub fn grade(&self, programs: &[&StudentProgram], rejudge: bool) -> Result<Vec<Outcome>> {
        let mut contenders = Vec::new();
        let mut index_by_digest = HashMap::new();
        let mut indices = Vec::new();
        for (program, digest) in programs.iter().zip(self.digests_with_compilers(programs)?) {
            let index = *index_by_digest.entry(digest).or_insert(contenders.len());
            if index == contenders.len() {
                contenders.push(self.contender(program, digest, index, rejudge)?);
            }
            indices.push(index);
        }
        self.judge_missing_cases(&mut contenders)?;
        let outcomes: Vec<Outcome> =
            contenders.iter().map(|it| self.outcome_of(it)).collect::<Result<_>>()?;
        Ok(indices.into_iter().map(|index| outcomes[index].clone()).collect())
    }

    /// A digest of each program's sources, its language's settings and its compiler.
    fn digests_with_compilers(&self, programs: &[&StudentProgram]) -> Result<Vec<Digest>> {
        self.session.with_builder(|builder| {
            let mut by_language = HashMap::new();
            let mut digests = Vec::new();
            for StudentProgram { language, source, digest, .. } in programs {
                let of_language = *by_language.entry(&language.name).or_insert_with(|| {
                    builder.digest_of_language(language, source.path().unwrap_or(Path::new("")))
                });
                digests.push(Digest::of(&(digest, of_language)));
            }
            Ok(digests)
        })
    }

    fn contender<'b>(
        &'b self,
        program: &'b StudentProgram,
        digest: Digest,
        index: usize,
        rejudge: bool,
    ) -> Result<Contender<'b>> {
        let mut results =
            StoredResults::new(self.session.cache, self.problem, digest, &self.case_keys)?;
        if !rejudge {
            results.load();
        }
        let solution = Solution {
            expectation: Expectation::default(),
            optional: true,
            ..Solution::new(index.to_string(), program.source.clone())
        };
        Ok(Contender { program, solution, results, has_run: false, hindrance: None })
    }

    fn judge_missing_cases(&self, contenders: &mut [Contender]) -> Result<()> {
        let mut submissions = Vec::new();
        for (position, contender) in contenders.iter().enumerate() {
            let cases = self.missing_cases(&contender.results);
            if !cases.is_empty() {
                let solution = &contender.solution;
                submissions.push(Submission { problem: self.problem, solution, cases, position });
            }
        }
        if submissions.is_empty() {
            return Ok(());
        }
        let options = RunOptions {
            exhaustive: !self.problem.scoring.has_scores,
            keeps_going: true,
            ..RunOptions::with_limits(self.limits)
        };
        let built = run::prepare(self.session, &submissions, &options)?;
        let report = run::execute(self.session, &built, &options)?;
        for judged in report.by_solution() {
            let contender = &mut contenders[judged.summary.position];
            contender.has_run = true;
            contender.hindrance.clone_from(&judged.summary.skipped);
            for result in judged.results {
                contender.results.by_case.insert(result.position, self.as_stored(result));
            }
            contender.results.save();
        }
        Ok(())
    }

    /// The indices of the cases that have no result, and that could change the score.
    fn missing_cases(&self, stored: &StoredResults) -> Vec<usize> {
        let Problem { cases, scoring, .. } = self.problem;
        let mut missing: Vec<usize> = (0..cases.len()).collect();
        missing.retain(|index| !stored.by_case.contains_key(index));
        if let (Some(root), true) = (&scoring.root, scoring.has_scores) {
            let cutoffs = Cutoffs::new(root, cases.len());
            for result in stored.by_case.values().filter(|it| it.verdict == Verdict::TimeLimit) {
                missing.retain(|&index| !cutoffs.cuts_off(result.position, index));
            }
        }
        missing
    }

    /// `result` with excerpts only if its case is a sample, and with no paths of this machine.
    fn as_stored(&self, result: &CaseResult) -> CaseResult {
        let mut stored = result.clone();
        match &mut stored.details {
            Some(details) if self.problem.cases[result.position].is_sample() => {
                details.files.clear();
            }
            details => *details = None,
        }
        stored
    }

    fn outcome_of(&self, contender: &Contender) -> Result<Outcome> {
        let file = text::name(&contender.program.name);
        let cell = match self.graded(contender, &file)? {
            Ok(graded) => Cell::Graded(graded),
            Err(reason) => Cell::Ungraded(Obstacle::Judging(format!("{file}: {reason}"))),
        };
        Ok(Outcome { cell, is_unchanged: !contender.has_run })
    }

    /// The contender's grade, or else why it has none.
    fn graded(&self, contender: &Contender, file: &str) -> Result<Result<Graded, String>> {
        if let Some(hindrance) = &contender.hindrance {
            return Ok(Err(hindrance.clone()));
        }
        let results: Vec<&CaseResult> = contender.results.by_case.values().collect();
        if let Some(result) = results.iter().find(|it| it.verdict == Verdict::JudgeError) {
            return Ok(Err(format!("JE on {}: {}", result.case, result.message)));
        }
        let submission = Submission::new(self.problem, &contender.solution);
        let summary = self.session.workers.with_one(|worker| {
            Ok(summarise(&submission, &results, Coverage::Whole, &mut |grader, grades| {
                run::run_custom_grader(self.session, worker, self.problem, grader, grades)
            }))
        })?;
        if summary.verdict == Some(Verdict::JudgeError) {
            return Ok(Err(summary.faults.join("; ")));
        }
        let score = if self.problem.scoring.has_scores {
            summary.score.unwrap_or(0.0)
        } else {
            let passed = results.iter().filter(|it| it.verdict == Verdict::Accepted).count();
            FULL_PERCENTAGE * passed as f64 / self.problem.cases.len() as f64
        };
        Ok(Ok(Graded {
            file: file.to_owned(),
            score: (score * 100.0).round() / 100.0,
            subtasks: summary.groups,
            results: results.into_iter().cloned().collect(),
        }))
    }
}

/// A digest of all that bears on every verdict of `problem`. Its points do not.
fn digest_of_rules(session: &Session, problem: &Problem, limits: LimitOverrides) -> Result<Digest> {
    let Problem { interface, limits: own_limits, .. } = problem;
    let mut paths: Vec<&Path> = Vec::new();
    paths.extend(interface.graders.files.iter().chain(interface.includes.values()).map(Path::new));
    let all_files = paths.into_iter().flat_map(|path| files::walk(path, usize::MAX).flatten());
    let mut contents: Vec<String> =
        all_files.filter_map(|file| Some(Digest::of_file(&file).ok()?.hex())).collect();
    contents.sort();
    // Their debugging form has every field, also one that is added later.
    let settings = format!("{interface:?} {own_limits:?} {limits:?} {:?}", session.time_factor);
    Ok(Digest::of(&(CaseJudge::new(session, problem)?.digest, settings, contents)))
}
