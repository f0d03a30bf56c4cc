//! Decides whether a score is surely worse or better, and runs cases again where that is in doubt.
//!
//! There are two kinds of doubt. Many noisy cases may lean toward a loss, and more runs then shrink
//! the noise. Or only a few cases have moved, and more runs then show whether that was chance.

use std::time::Instant;

use anyhow::Result;

use super::scored_case::ScoredCase;
use crate::compile::Program;
use crate::model::Objective;
use crate::results::{Mean, ScoreBasis, ScoreFinding, ScorePair, ScoreStatistics};
use crate::run::{Activity, BuiltSubmission, Session, Worker};

/// A case is run at most this many times more.
const REPEATS: usize = 3;
/// Student's t for a one-sided chance of 1%, with as many degrees of freedom as there are repeats.
const SURE_T: f64 = 4.541;
/// So many cases are enough to tell whether a solution is randomised.
const PROBED_CASES: usize = 6;
/// A mean loss of this many standard errors is too large to ignore, and too small to rely on. Luck
/// passes the lower bound in one run of six, and the upper one in fewer than one of a thousand.
const DOUBTFUL_T: std::ops::Range<f64> = 1.0..3.3;

pub struct ScoreTrial<'a> {
    pub session: &'a Session<'a>,
    pub built: &'a BuiltSubmission<'a>,
    /// A saved report has no old program, so only the new one is run again.
    pub old: Option<&'a Program>,
    pub objective: Objective,
    /// No round after the first begins once this has passed.
    pub deadline: Instant,
}

pub fn statistics_of(cases: &[ScoredCase], objective: Objective) -> ScoreStatistics {
    ScoreStatistics::of(&Vec::from_iter(cases.iter().map(ScoredCase::pair)), objective)
}

impl ScoreTrial<'_> {
    /// The finding, and what it rests on. There is a `total` where these cases are all that counts, as
    /// with subtasks. Otherwise they stand for many others, as those of a heuristic contest do.
    pub fn decide(
        &self,
        cases: &mut [ScoredCase],
        total: Option<ScorePair>,
    ) -> Result<(ScoreFinding, ScoreBasis)> {
        let statistics = statistics_of(cases, self.objective);
        if let Some(direction) = statistics.unanimous_direction() {
            if statistics.finding(self.objective) == direction
                || cases.iter().any(ScoredCase::has_flipped)
            {
                return Ok((direction, ScoreBasis::Cases));
            }
            let is_sure = self.are_moves_beyond_noise(cases)?;
            return Ok((
                if is_sure { direction } else { ScoreFinding::Unclear },
                ScoreBasis::Repeats,
            ));
        }
        if let Some(total) = total
            && total.has_moved()
            && (!cases.iter().any(ScoredCase::has_partial_score) || self.are_moves_exact(cases)?)
        {
            let has_gained = total.gain(self.objective) > 0.0;
            return Ok((
                if has_gained { ScoreFinding::Better } else { ScoreFinding::Worse },
                ScoreBasis::Total,
            ));
        }
        self.reduce_noise(cases)?;
        Ok((statistics_of(cases, self.objective).finding(self.objective), ScoreBasis::Cases))
    }

    /// Runs all the cases again for as long as they lean toward a loss without showing one.
    fn reduce_noise(&self, cases: &mut [ScoredCase]) -> Result<()> {
        for round in 0..REPEATS {
            if !self.is_doubtful(cases) || (round > 0 && Instant::now() > self.deadline) {
                break;
            }
            let (mut probed, mut others) = split_off_probes(cases);
            self.repeat(&mut probed, self.old)?;
            if !probed.iter().any(|case| case.has_varied()) {
                break;
            }
            self.repeat(&mut others, self.old)?;
        }
        Ok(())
    }

    fn is_doubtful(&self, cases: &[ScoredCase]) -> bool {
        let gains: Vec<f64> = cases.iter().map(|case| case.pair().gain(self.objective)).collect();
        let mean = Mean::of(&gains);
        DOUBTFUL_T.contains(&(-mean.value / mean.standard_error))
    }

    /// Whether a few of the cases that have moved get the very same scores again.
    fn are_moves_exact(&self, cases: &mut [ScoredCase]) -> Result<bool> {
        let probed = self.repeat_probes(cases)?;
        Ok(!probed.iter().any(|case| case.has_varied()))
    }

    /// Whether the cases that have moved, all in one direction, have moved further than the new
    /// version's own scores vary. The old scores are taken for one more sample of as noisy a solution.
    fn are_moves_beyond_noise(&self, cases: &mut [ScoredCase]) -> Result<bool> {
        let probed = self.repeat_probes(cases)?;
        if probed.iter().any(|case| case.after.len() <= REPEATS) {
            return Ok(false);
        }
        let gains: Vec<f64> = (0..=REPEATS).map(|round| self.gain_in(&probed, round)).collect();
        let mean = Mean::of(&gains);
        // The mean of n new samples has the variance v / n, and the one old sample has v.
        let error = mean.standard_error * (gains.len() as f64 + 1.0).sqrt();
        Ok(mean.value * gains[0].signum() > SURE_T * error)
    }

    /// The sum of the gains of `cases`, by the new version's scores in one `round`.
    fn gain_in(&self, cases: &[&mut ScoredCase], round: usize) -> f64 {
        let pairs =
            cases.iter().map(|it| ScorePair { before: it.before[0], after: it.after[round] });
        pairs.map(|pair| pair.gain(self.objective)).sum()
    }

    fn repeat_probes<'c, 'r>(
        &self,
        cases: &'c mut [ScoredCase<'r>],
    ) -> Result<Vec<&'c mut ScoredCase<'r>>> {
        let (mut probed, _) = split_off_probes(cases);
        for _ in 0..REPEATS {
            self.repeat(&mut probed, None)?;
        }
        Ok(probed)
    }

    /// Runs the new version once more on each case, and the `old` one too if it is given.
    fn repeat(&self, cases: &mut [&mut ScoredCase], old: Option<&Program>) -> Result<()> {
        let new = self.built.runnable().map(|runnable| &runnable.program);
        self.session.begin(Activity::RepeatingScores, Some(cases.len()));
        let scores = self.session.workers.map(cases, |worker, case| {
            let scores = (self.score(worker, old, case)?, self.score(worker, new, case)?);
            self.session.step();
            Ok(scores)
        })?;
        for (case, (before, after)) in cases.iter_mut().zip(scores) {
            case.before.extend(before);
            case.after.extend(after);
        }
        Ok(())
    }

    fn score(
        &self,
        worker: &mut Worker,
        program: Option<&Program>,
        case: &ScoredCase,
    ) -> Result<Option<f64>> {
        let (Some(program), Some(runnable)) = (program, self.built.runnable()) else {
            return Ok(None);
        };
        let run = self.built.case_run(program, case.result.position, self.session.cancel);
        Ok(case.scale.number(runnable.judge.judge(worker, run)?.measurement()))
    }
}

/// The first few cases that have moved, and the others.
fn split_off_probes<'c, 'r>(
    cases: &'c mut [ScoredCase<'r>],
) -> (Vec<&'c mut ScoredCase<'r>>, Vec<&'c mut ScoredCase<'r>>) {
    let (mut probed, mut others) = (Vec::new(), Vec::new());
    for case in cases {
        if probed.len() < PROBED_CASES && case.pair().has_moved() {
            probed.push(case);
        } else {
            others.push(case);
        }
    }
    (probed, others)
}
