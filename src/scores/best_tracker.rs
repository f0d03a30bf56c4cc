//! One problem's best scores during a run: takes in better outputs, and knows the best of earlier runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::best_scores::{BestScores, Journal};
use super::folder::{Board, objective_of_board};
use super::input::InputFacts;
use super::input_scores::ScoredOutput;
use crate::digest::Digest;
use crate::files;
use crate::model::{Objective, Problem, Score, Verdict};
use crate::run::{Activity, CaseJudge, Judgement, Session};

const HEX_DIGITS: usize = 16;

pub struct BestTracker<'a> {
    pub board: Board,
    pub objective: Objective,
    judge: &'a CaseJudge<'a>,
    /// The best scores as they were before this run.
    earlier: BestScores,
    /// Whether better scores are stored.
    is_recording: bool,
    /// This is opened with the first score that is stored.
    journal: OnceLock<Result<Journal>>,
    /// A digest of the scorer's files. There is none if a stored output cannot be scored again.
    scorer_digest: Option<Digest>,
    /// There is one of these for each of the problem's cases, which is filled when it is needed.
    cases: Vec<OnceLock<Option<KnownCase>>>,
}

pub struct KnownCase {
    pub input: InputFacts,
    /// See [`ScoredOutput::rules`].
    pub rules: String,
}

/// An earlier output that has no score under today's rules.
struct Unscored<'a> {
    index: usize,
    entry: &'a ScoredOutput,
    output: PathBuf,
    is_from_other_board: bool,
}

impl<'a> BestTracker<'a> {
    pub fn open(board: Board, judge: &'a CaseJudge<'a>, is_recording: bool) -> Result<Self> {
        let objective = judge.problem.scoring.objective.unwrap_or_default();
        Ok(Self {
            earlier: BestScores::read(board.path(), objective)?,
            board,
            objective,
            judge,
            is_recording,
            journal: OnceLock::new(),
            scorer_digest: digest_of_scorer(judge),
            cases: judge.problem.cases.iter().map(|_| OnceLock::new()).collect(),
        })
    }

    fn problem(&self) -> &'a Problem {
        self.judge.problem
    }

    /// What is known of the case at `index`, unless its input cannot be read.
    pub fn case(&self, index: usize) -> Option<&KnownCase> {
        self.cases[index].get_or_init(|| self.read_case(index)).as_ref()
    }

    fn read_case(&self, index: usize) -> Option<KnownCase> {
        let case = &self.problem().cases[index];
        let mut rules = String::new();
        if let Some(scorer) = self.scorer_digest {
            let answer = case.answer.as_deref().and_then(|path| Digest::of_file(path).ok());
            rules = Digest::of(&(scorer, answer, &case.settings.checker_args)).hex();
        } else if let Some(pattern) = self.problem().interface.score_pattern.custom_text() {
            rules = Digest::of(&pattern).hex();
        }
        rules.truncate(HEX_DIGITS);
        Some(KnownCase { input: InputFacts::of_file(&case.input).ok()?, rules })
    }

    fn earlier_best(&self, index: usize) -> Option<f64> {
        let KnownCase { input, rules } = self.case(index)?;
        self.earlier.of_input(&input.digest).best_under(&[rules])?.score
    }

    /// Stores the `score` and the `output` for the case at `index`, if they beat earlier runs.
    pub fn offer(&self, index: usize, score: f64, output: &Path) -> Result<()> {
        let is_best = self.earlier_best(index).is_none_or(|it| self.objective.is_better(score, it));
        match self.entry_for(index, Some(score)) {
            Some(entry) if is_best && self.is_recording => {
                self.journal()?.add_with_output(entry, output)
            }
            _ => Ok(()),
        }
    }

    fn entry_for(&self, index: usize, score: Option<f64>) -> Option<ScoredOutput> {
        let KnownCase { input, rules } = self.case(index)?;
        Some(ScoredOutput::new(&self.problem().cases[index].name, &input.digest, rules, score))
    }

    fn journal(&self) -> Result<&Journal> {
        let journal = self.journal.get_or_init(|| {
            self.board.create()?;
            Journal::open(self.board.path())
        });
        journal.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// The best score of earlier runs for each of the cases at `indices` that has one.
    ///
    /// Outputs that were scored by another version of the scorer are scored again for this. So are
    /// those of other boards, for an input that is new here.
    pub fn earlier_bests(
        &self,
        session: &Session,
        indices: &[usize],
    ) -> Result<HashMap<usize, f64>> {
        let known = indices.iter().filter_map(|&index| Some((index, self.earlier_best(index)?)));
        let mut bests: HashMap<usize, f64> = known.collect();
        if self.scorer_digest.is_none() {
            return Ok(bests);
        }
        let has_new_input = indices.iter().any(|&index| self.is_new_input(index));
        let other_boards = if has_new_input { self.other_boards() } else { Vec::new() };
        let unscored = self.list_unscored(indices, &other_boards);
        for (output, judgement) in unscored.iter().zip(self.score_again(session, &unscored)?) {
            let score = match judgement.verdict {
                Verdict::Accepted => judgement.score.map(Score::number),
                Verdict::WrongAnswer => None,
                // The scorer itself has failed, so nothing has been learnt about the output.
                _ => continue,
            };
            if let Some(score) = score
                && bests
                    .get(&output.index)
                    .is_none_or(|&best| self.objective.is_better(score, best))
            {
                bests.insert(output.index, score);
            }
            self.store_new_score(output, score)?;
        }
        Ok(bests)
    }

    /// Whether the board has nothing for the input of the case at `index`.
    fn is_new_input(&self, index: usize) -> bool {
        self.case(index)
            .is_some_and(|case| self.earlier.of_input(&case.input.digest).lines.is_empty())
    }

    fn other_boards(&self) -> Vec<BestScores> {
        let mut folders = files::list(&self.board.folder.boards());
        folders.retain(|folder| *folder != self.board.path());
        folders
            .into_iter()
            .filter_map(|it| BestScores::read(it.clone(), objective_of_board(&it)).ok())
            .collect()
    }

    fn list_unscored<'s>(
        &'s self,
        indices: &[usize],
        other_boards: &'s [BestScores],
    ) -> Vec<Unscored<'s>> {
        let mut unscored = Vec::new();
        for &index in indices {
            let Some(case) = self.case(index) else { continue };
            let is_from_other_board = self.is_new_input(index);
            let boards =
                if is_from_other_board { other_boards } else { slice::from_ref(&self.earlier) };
            for scores in boards {
                let known = scores.of_input(&case.input.digest);
                for entry in known.worth_keeping() {
                    if is_from_other_board || known.line_of(&entry.output, &case.rules).is_none() {
                        let output = scores.output_of(entry);
                        unscored.push(Unscored { index, entry, output, is_from_other_board });
                    }
                }
            }
        }
        unscored
    }

    /// The judgement of today's scorer on each output.
    fn score_again(&self, session: &Session, outputs: &[Unscored]) -> Result<Vec<Judgement>> {
        if outputs.is_empty() {
            return Ok(Vec::new());
        }
        session.begin(Activity::ScoringBestOutputs, Some(outputs.len()));
        session.workers.map(outputs, |worker, Unscored { index, output, .. }| {
            let case = &self.problem().cases[*index];
            let judged =
                self.judge.judge_output(&mut worker.launcher, case, output, session.cancel);
            worker.recover()?;
            session.step();
            Ok(judged
                .unwrap_or_else(|_| Judgement::without_run(Verdict::JudgeError, String::new())))
        })
    }

    fn store_new_score(&self, unscored: &Unscored, score: Option<f64>) -> Result<()> {
        if unscored.is_from_other_board {
            return score
                .map_or(Ok(()), |score| self.offer(unscored.index, score, &unscored.output));
        }
        match self.entry_for(unscored.index, score) {
            Some(line) if self.is_recording => {
                self.journal()?.add(&ScoredOutput { output: unscored.entry.output.clone(), ..line })
            }
            _ => Ok(()),
        }
    }

    /// Deletes the outputs that this run has beaten.
    pub fn tidy(&mut self) -> Result<()> {
        if self.journal.get().is_some() { self.earlier.tidy() } else { Ok(()) }
    }
}

/// It depends only on the text of the scorer's files, so a new compiler changes nothing.
fn digest_of_scorer(judge: &CaseJudge) -> Option<Digest> {
    let problem = judge.problem;
    if !problem.judging.is_batch() || problem.judging.checker().programs().is_empty() {
        return None;
    }
    let contents: Vec<_> = judge.source_files().map(|file| Digest::of_file(file).ok()).collect();
    Some(Digest::of(&(contents, problem.interface.score_pattern.custom_text())))
}
