//! Follows a run to keep its best outputs. Afterwards it ranks the run's scores, and records them.
//!
//! Trouble with the stored data is worth a warning, but changes no verdict.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use anyhow::Result;
use chrono::{Local, SubsecRound};

use super::best_tracker::BestTracker;
use super::folder::Board;
use super::history::History;
use super::recorded_run::{RecordedCase, RecordedRun};
use super::sources::Snapshot;
use crate::config::Config;
use crate::model::{Problem, Verdict};
use crate::results::{self, CaseResult, Report, SolutionResults, Standing};
use crate::run::{self, BuiltSubmission, CaseJudge, OutputKeeper, Session};
use crate::sync::lock;

/// A report has this many of the latest runs on each problem.
const RUNS_IN_REPORT: usize = 50;

/// What is stored of a run.
#[derive(Default)]
pub struct Recording {
    pub keeps_best_scores: bool,
    pub keeps_history: bool,
    pub note: String,
    /// The options that the solutions were built with, as they would be typed.
    pub options: String,
}

pub struct ScoreKeeper<'a> {
    config: &'a Config,
    recording: Recording,
    /// The problems whose solutions may turn out to be ranked, by their ids.
    problems: HashMap<&'a str, ScoredProblem<'a>>,
    /// The sources of those solutions, by their positions.
    snapshots: HashMap<usize, Snapshot>,
    /// For each thing that has been lost, the first cause.
    losses: Mutex<BTreeMap<&'static str, String>>,
}

struct ScoredProblem<'a> {
    judge: &'a CaseJudge<'a>,
    /// Most checkers give no points, so this is opened with the first. It is empty if that has failed.
    best_tracker: OnceLock<Option<BestTracker<'a>>>,
}

impl<'a> ScoreKeeper<'a> {
    pub fn new(
        config: &'a Config,
        submissions: &'a [BuiltSubmission<'a>],
        recording: Recording,
    ) -> Self {
        let mut problems = HashMap::new();
        let mut snapshots = HashMap::new();
        for built in submissions.iter().filter(|it| may_be_ranked(it.submission.problem)) {
            let Some(runnable) = built.runnable() else { continue };
            let problem = ScoredProblem { judge: &runnable.judge, best_tracker: OnceLock::new() };
            problems.insert(built.submission.problem.id.as_str(), problem);
            if recording.keeps_history {
                snapshots.insert(built.submission.position, Snapshot::take(built));
            }
        }
        Self { config, recording, problems, snapshots, losses: Mutex::default() }
    }

    fn best_tracker(&self, problem: &str) -> Option<&BestTracker<'a>> {
        let ScoredProblem { judge, best_tracker } = self.problems.get(problem)?;
        let best_tracker = best_tracker.get_or_init(|| {
            let board = Board::of(judge.problem, self.config);
            let opened = BestTracker::open(board, judge, self.recording.keeps_best_scores);
            self.or_warn("the best scores cannot be read", opened)
        });
        best_tracker.as_ref()
    }

    /// The value of `result`. An error becomes a warning that says what has been `lost`.
    fn or_warn<T>(&self, lost: &'static str, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            lock(&self.losses).entry(lost).or_insert_with(|| format!("{error:#}"));
        }
        result.ok()
    }

    /// Gives the ranked solutions of `report` their standings and records them. `with_history` adds the
    /// latest runs to the report too. This returns the warnings for the user.
    pub fn finish(
        mut self,
        session: &Session,
        report: &mut Report,
        with_history: bool,
    ) -> Vec<String> {
        let ranked = report.solutions.iter().filter(|summary| summary.objective.is_some());
        let problems: BTreeSet<String> = ranked.map(|summary| summary.problem.clone()).collect();
        for problem in &problems {
            self.rank(session, report, problem);
        }
        self.sum_up(report);
        let mut opened =
            self.problems.values_mut().filter_map(|it| it.best_tracker.get_mut()?.as_mut());
        let tidied = opened.try_for_each(BestTracker::tidy);
        self.or_warn("beaten outputs were not deleted", tidied);
        if with_history {
            for problem in &problems {
                self.add_history(report, problem);
            }
        }
        lock(&self.losses).iter().map(|(lost, cause)| format!("{lost}: {cause}")).collect()
    }

    /// Gives each result on `problem` its standing, and counts each solution's new best scores.
    fn rank(&self, session: &Session, report: &mut Report, problem: &str) {
        let Some(best_tracker) = self.best_tracker(problem) else { return };
        let objective = best_tracker.objective;
        let mut results: Vec<&mut CaseResult> =
            report.results.iter_mut().filter(|result| result.problem == problem).collect();
        let indices: BTreeSet<usize> = results.iter().map(|result| result.position).collect();
        let earlier = best_tracker.earlier_bests(session, &Vec::from_iter(indices));
        let earlier =
            self.or_warn("the best scores were not all stored", earlier).unwrap_or_default();

        let mut bests = earlier.clone();
        for result in &results {
            if let Some(score) = result.accepted_score()
                && bests.get(&result.position).is_none_or(|&best| objective.is_better(score, best))
            {
                bests.insert(result.position, score);
            }
        }
        let mut new_bests: HashMap<String, usize> = HashMap::new();
        for result in results.iter_mut().filter(|result| counts_in_ranking(result)) {
            let (score, best) = (result.accepted_score(), bests.get(&result.position).copied());
            let relative = score.zip(best).map_or(0.0, |(own, best)| objective.relative(own, best));
            let known = best_tracker.case(result.position);
            let parameters = known.map(|case| case.input.parameters.clone()).unwrap_or_default();
            result.standing = Some(Standing { best, relative, parameters });
            if score == best && earlier.get(&result.position).is_some_and(|&old| Some(old) != best)
            {
                *new_bests.entry(result.solution.clone()).or_default() += 1;
            }
        }
        for summary in report.solutions.iter_mut().filter(|summary| summary.problem == problem) {
            summary.new_bests = new_bests.get(&summary.solution).copied().unwrap_or(0);
        }
    }

    /// Gives each solution its mean relative score, and its number in the history.
    fn sum_up(&self, report: &mut Report) {
        let mut sums = Vec::new();
        for solution in report.by_solution() {
            let relative = solution.mean_relative_score();
            let is_recorded = relative.is_some() && self.recording.keeps_history;
            sums.push((relative, if is_recorded { self.record(&solution) } else { None }));
        }
        for (summary, (relative, run)) in report.solutions.iter_mut().zip(sums) {
            summary.relative = relative;
            summary.run = run;
        }
    }

    fn record(&self, solution: &SolutionResults) -> Option<u64> {
        let best_tracker = self.best_tracker(&solution.summary.problem)?;
        self.or_warn("the run was not recorded", self.try_to_record(solution, best_tracker))
    }

    fn try_to_record(&self, solution: &SolutionResults, best_tracker: &BestTracker) -> Result<u64> {
        let (summary, board) = (solution.summary, &best_tracker.board);
        board.create()?;
        let mut cases = Vec::new();
        for result in solution.results.iter().filter(|result| result.standing.is_some()) {
            let known = best_tracker.case(result.position);
            cases.extend(known.map(|case| RecordedCase::new(result, case)));
        }
        let snapshot = self.snapshots.get(&summary.position);
        let run = RecordedRun {
            format: RecordedRun::FORMAT,
            number: 0,
            time: Local::now().fixed_offset().trunc_subsecs(0),
            problem: summary.problem.clone(),
            solution: summary.solution.clone(),
            note: self.recording.note.clone(),
            options: self.recording.options.clone(),
            objective: best_tracker.objective,
            board: board.name.clone(),
            machine: run::this_machine(),
            scorer: summary.scorer.clone(),
            sources: snapshot.map_or(Ok(Vec::new()), |it| it.store(&board.folder))?,
            score: summary.score.unwrap_or_else(|| results::total_score(&solution.results)),
            cases,
        };
        History { folder: board.folder.clone() }.add(&run)
    }

    fn add_history(&self, report: &mut Report, problem: &str) {
        let Some(BestTracker { board, .. }) = self.best_tracker(problem) else { return };
        let history = History { folder: board.folder.clone() };
        let listing = history.list(RUNS_IN_REPORT, |run| run.board == board.name);
        for mut run in self.or_warn("the history cannot be read", listing).unwrap_or_default().runs
        {
            // Its inputs may have been in another folder, and its problem then had another name.
            run.problem = problem.to_owned();
            report.history.push(run);
        }
    }
}

impl OutputKeeper for ScoreKeeper<'_> {
    fn wants_outputs_of(&self, built: &BuiltSubmission) -> bool {
        self.problems.contains_key(built.submission.problem.id.as_str())
    }

    fn keep(&self, built: &BuiltSubmission, result: &CaseResult, output: &Path) {
        let scoring = &built.submission.problem.scoring;
        if let Some(score) = result.accepted_score()
            && scoring.ranking_objective(result.has_points()).is_some()
            && let Some(best_tracker) = self.best_tracker(&result.problem)
        {
            let stored = best_tracker.offer(result.position, score, output);
            self.or_warn("the best scores were not all stored", stored);
        }
    }
}

/// Whether `problem` has an objective, or a program that could give points without bound.
fn may_be_ranked(problem: &Problem) -> bool {
    let has_programs = problem.judging.sources().next().is_some();
    problem.scoring.ranking_objective(has_programs).is_some()
}

/// A case counts unless it was not judged, or is accepted with no score, as a sample may be.
fn counts_in_ranking(result: &CaseResult) -> bool {
    match result.verdict {
        Verdict::Accepted => result.score.is_some(),
        Verdict::CompileError | Verdict::JudgeError => false,
        _ => true,
    }
}
