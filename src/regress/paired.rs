//! Compares a run with its solutions as they were at a git revision, by running old and new in turn.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::change::{BeforeAndAfter, ComparedSolution};
use super::paired_case::PairedCase;
use super::revision::{Age, Revision};
use super::scores::compare_scores;
use crate::compile::{Built, Program};
use crate::model::{Source, Submission, Verdict};
use crate::results::{CaseChange, CaseResult, RunComparison, ScoreFinding, ScorePair};
use crate::run::{Activity, BuiltSubmission, CaseJudge, Session, continue_if};
use crate::{files, text};

/// This many lines of a compiler's message about an old version are shown.
const MESSAGE_LINES: usize = 6;
/// One in this many of the open cases is a suspect, and gets extra turns.
const CASES_PER_SUSPECT: usize = 8;

/// A solution of today's run, and its old version if that compiles.
struct Versions<'a> {
    new: &'a ComparedSolution<'a>,
    old: Option<Program>,
    /// Whether the old version was built, and without any file that has changed since.
    is_wholly_old: bool,
}

pub fn against_revision(
    session: &Session,
    solutions: &[ComparedSolution],
    revision: &Revision,
    budget: Duration,
) -> Result<RunComparison> {
    let against = revision.name.clone();
    let mut comparison = RunComparison { against, ..RunComparison::default() };
    let versions = build_old_versions(session, solutions, revision, &mut comparison.warnings)?;
    let mut cases = Vec::new();
    for Versions { new: solution, old, .. } in &versions {
        let built = solution.built;
        for &result in &solution.results {
            let old = old.as_ref();
            if let Some(new) = built.runnable()
                && old.is_none_or(|old| old.digest != new.program.digest)
            {
                cases.push(PairedCase { solution, result, old, new, pairs: Mutex::default() });
            } else if let Some(old) = old {
                comparison.cases.extend(compare_without_timing(session, built, result, old)?);
            }
        }
    }
    session.begin(Activity::RunningOldVersion, Some(cases.len()));
    session.workers.map(&cases, |worker, case| case.run_pair(session, worker))?;
    repeat_open_cases(session, &cases, budget)?;
    comparison.cases.extend(cases.iter().map(|case| case.change(cases.len())));
    let deadline = Instant::now() + budget;
    for Versions { new, old, is_wholly_old } in &versions {
        compare_scores(session, new, old.as_ref(), deadline, &mut comparison)?;
        if !is_wholly_old {
            keep_only_changes(&mut comparison, &new.built.submission);
        }
    }
    Ok(comparison)
}

/// For a submission whose old version has a file of today. A change that is found is real, but one
/// in that file would not be found, so nothing may be called unchanged.
fn keep_only_changes(comparison: &mut RunComparison, submission: &Submission) {
    let own = (&submission.problem.id, &submission.solution.name);
    comparison.cases.retain(|case| {
        let has_changed = !case.changes.is_empty() || case.score.is_some_and(ScorePair::has_moved);
        has_changed || (&case.problem, &case.solution) != own
    });
    comparison.scores.retain(|change| {
        change.finding != ScoreFinding::Same || (&change.problem, &change.solution) != own
    });
}

/// Builds the old version of each solution that the revision has, and warns of the others.
fn build_old_versions<'a>(
    session: &Session,
    solutions: &'a [ComparedSolution],
    revision: &Revision,
    warnings: &mut Vec<String>,
) -> Result<Vec<Versions<'a>>> {
    let mut found: Vec<(&ComparedSolution, Source)> = Vec::new();
    for solution in solutions {
        let source = solution.built.submission.source();
        match revision.old_version_of(&source) {
            Some(old) => found.push((solution, old)),
            None => warnings.push(format!(
                "{} is not in {}, so it was not compared",
                source.label(),
                revision.name
            )),
        }
    }
    ensure!(
        !found.is_empty() || solutions.is_empty(),
        "there is nothing to compare: {}",
        warnings.join("; ")
    );
    let session = session.with_languages(&revision.settings.languages);
    session.begin(Activity::Building, None);
    session.build_ahead(found.iter().map(|(_, source)| source), [])?;
    let mut versions = Vec::new();
    for (new, source) in found {
        let built = session.build_solution(&source)?;
        let warning = warning_of_build(&built, &new.built.submission.solution.name, revision);
        let is_wholly_old = warning.is_none();
        warnings.extend(warning);
        let old = if let Built::Ready(program) = built { Some(program) } else { None };
        versions.push(Versions { new, old, is_wholly_old });
    }
    warnings.extend(warning_of_shared_files(&versions, revision));
    Ok(versions)
}

/// Says so if an old version did not build, or did but is not wholly old.
fn warning_of_build(old: &Built, solution: &str, revision: &Revision) -> Option<String> {
    match old {
        Built::Ready(program) => {
            let file =
                text::path(code_of(program).find(|it| revision.age_of(it) == Age::ChangedSince)?);
            Some(format!(
                "the old version was built with today's {file}, which it names by an absolute path"
            ))
        }
        Built::Failed { message, .. } | Built::Unavailable(message) => {
            let message = text::head(message.as_bytes(), MESSAGE_LINES);
            Some(format!("{solution} does not build at {}:\n{message}", revision.name))
        }
    }
}

/// Names the files that both versions use, because their old state cannot be known.
fn warning_of_shared_files(versions: &[Versions], revision: &Revision) -> Option<String> {
    let code = versions.iter().flat_map(|versions| &versions.old).flat_map(code_of);
    let mut shared: BTreeSet<&Path> = code.collect();
    shared.retain(|file| revision.age_of(file) == Age::Unknown);
    shared.extend(revision.settings.shared_file.as_deref());
    if shared.is_empty() {
        return None;
    }
    let names = text::some_of_many(shared.iter().map(|file| text::path(file)), shared.len());
    Some(format!(
        "both versions use today's {names}, which {} does not have; an edit there would not show",
        revision.name
    ))
}

/// A program's files without Cargo's project files. In a workspace the cache lies inside the working
/// tree, so Cargo reads today's project files too on its way up from the old copy.
fn code_of(program: &Program) -> impl Iterator<Item = &Path> {
    let sources = program.source_files();
    sources.filter(|file| files::extension(file) != "toml" && !file.ends_with("Cargo.lock"))
}

/// Compares a case for which today's version is the very program that `old` is, or cannot be run.
fn compare_without_timing(
    session: &Session,
    built: &BuiltSubmission,
    result: &CaseResult,
    old: &Program,
) -> Result<Option<CaseChange>> {
    let after = result.measurement();
    let before = if built.runnable().is_some() {
        after
    } else if after.verdict == Verdict::CompileError {
        let judge = CaseJudge::new(session, built.submission.problem)?;
        let run = built.case_run(old, result.position, session.cancel);
        session.workers.with_one(|worker| judge.judge(worker, run))?.measurement()
    } else {
        return Ok(None);
    };
    Ok(Some(BeforeAndAfter { before, after }.record(result, None)))
}

/// Runs more pairs of the cases that are still open, until none is or the budget is spent.
fn repeat_open_cases(session: &Session, cases: &[PairedCase], budget: Duration) -> Result<()> {
    session.begin(Activity::TimingOldAgainstNew, None);
    let rounds = Rounds { session, deadline: Instant::now() + budget, case_count: cases.len() };
    let mut open: Vec<&PairedCase> = cases.iter().collect();
    while rounds.has_time() && !open.is_empty() {
        open.retain(|case| case.needs_more_pairs(cases.len()));
        // There may not be time for all, so those that look worst go first, and get more turns.
        open.sort_by(|first, second| second.timings().ratio().total_cmp(&first.timings().ratio()));
        let suspects = &open[..open.len() / CASES_PER_SUSPECT];
        rounds.run(suspects)?;
        rounds.run(suspects)?;
        rounds.run(&open)?;
    }
    Ok(())
}

/// Rounds of repeats, which end at a deadline.
struct Rounds<'a> {
    session: &'a Session<'a>,
    deadline: Instant,
    /// How many cases are being compared in all.
    case_count: usize,
}

impl Rounds<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline && !self.session.is_cancelled()
    }

    /// Runs one more pair of each of `cases` that needs it.
    fn run(&self, cases: &[&PairedCase]) -> Result<()> {
        self.session.workers.for_each(cases.len(), &|worker, index| {
            if self.has_time() && cases[index].needs_more_pairs(self.case_count) {
                cases[index].run_pair(self.session, worker)?;
            }
            Ok(continue_if(self.has_time()))
        })
    }
}
