//! One case, on which the old and the new version of a solution are run in turn.

use std::sync::Mutex;

use anyhow::Result;

use super::change::{BeforeAndAfter, ComparedSolution};
use super::statistics::{Finding, MAX_PAIRS, Timings, median};
use crate::compile::Program;
use crate::model::Verdict;
use crate::results::{CaseChange, CaseResult, ChangeKind, Measurement};
use crate::run::{Runnable, Session, Worker};
use crate::sync::lock;

/// Memory that seems to have grown is measured this many times, and its least counts.
const MEMORY_RUNS: usize = 3;
const NOT_COMPILED: Measurement = Measurement {
    verdict: Verdict::CompileError,
    cpu_ms: 0.0,
    wall_ms: 0.0,
    memory_kib: 0,
    score: None,
};

pub struct PairedCase<'a> {
    pub solution: &'a ComparedSolution<'a>,
    /// What the new version got in the run that is being compared.
    pub result: &'a CaseResult,
    /// There is no old program if the old version does not compile.
    pub old: Option<&'a Program>,
    pub new: &'a Runnable<'a>,
    /// The measurements so far. The methods that look at them need there to be at least one.
    pub pairs: Mutex<Vec<BeforeAndAfter>>,
}

impl PairedCase<'_> {
    /// Runs both versions once more. They take turns to go first, since that may be a disadvantage.
    pub fn run_pair(&self, session: &Session, worker: &mut Worker) -> Result<()> {
        let mut pairs = lock(&self.pairs);
        let new = Some(&self.new.program);
        if pairs.len() % 2 == 1 {
            let after = self.measure(new, session, worker)?;
            let before = self.measure(self.old, session, worker)?;
            pairs.push(BeforeAndAfter { before, after });
        } else {
            let before = self.measure(self.old, session, worker)?;
            let mut pair = BeforeAndAfter { before, after: self.result.measurement() };
            // If either version has failed, there is nothing to time, and the first pair is the last.
            let is_timed =
                pair.are_comparable() && !self.solution.runs_to_a_timer(self.result, before);
            if !pairs.is_empty() || is_timed {
                pair.after = self.measure(new, session, worker)?;
            }
            pairs.push(pair);
        }
        session.step();
        Ok(())
    }

    fn measure(
        &self,
        program: Option<&Program>,
        session: &Session,
        worker: &mut Worker,
    ) -> Result<Measurement> {
        let Some(program) = program else { return Ok(NOT_COMPILED) };
        let run = self.solution.built.case_run(program, self.result.position, session.cancel);
        Ok(self.new.judge.judge(worker, run)?.measurement())
    }

    pub fn timings(&self) -> Timings {
        let mut timings = Timings::default();
        for pair in lock(&self.pairs).iter() {
            timings.push(pair.before.cpu_ms, pair.after.cpu_ms);
        }
        timings
    }

    /// Each version's first verdict and score, with its median time and its least memory.
    fn typical(&self) -> BeforeAndAfter {
        let pairs = lock(&self.pairs);
        let before: Vec<Measurement> = pairs.iter().map(|pair| pair.before).collect();
        let after: Vec<Measurement> = pairs.iter().map(|pair| pair.after).collect();
        BeforeAndAfter {
            before: typical_of(before[0], &before),
            after: typical_of(self.result.measurement(), &after),
        }
    }

    /// Whether more pairs could change what is found, when `case_count` cases are compared in all.
    pub fn needs_more_pairs(&self, case_count: usize) -> bool {
        let typical = self.typical();
        let timings = self.timings();
        if !typical.are_comparable() || timings.pair_count() >= MAX_PAIRS {
            return false;
        }
        let doubts_memory = typical.is_hungrier() && timings.pair_count() < MEMORY_RUNS;
        doubts_memory || self.finding(case_count) == Finding::Open
    }

    fn finding(&self, case_count: usize) -> Finding {
        let first_before = lock(&self.pairs)[0].before;
        if self.solution.runs_to_a_timer(self.result, first_before) {
            return Finding::Same;
        }
        self.timings().finding(case_count)
    }

    pub fn change(&self, case_count: usize) -> CaseChange {
        let timings = self.timings();
        let in_time = match self.finding(case_count) {
            Finding::Same => None,
            Finding::Slower => Some(ChangeKind::Slower),
            Finding::Faster => Some(ChangeKind::Faster),
            Finding::Open => Some(ChangeKind::Unclear),
        };
        let change = self.typical().record(self.result, in_time);
        CaseChange { ratio: timings.ratio(), runs: timings.pair_count(), ..change }
    }
}

fn typical_of(first: Measurement, runs: &[Measurement]) -> Measurement {
    Measurement {
        verdict: first.verdict,
        score: first.score,
        wall_ms: median(runs.iter().map(|run| run.wall_ms).collect()),
        cpu_ms: median(runs.iter().map(|run| run.cpu_ms).collect()),
        memory_kib: runs.iter().map(|run| run.memory_kib).min().unwrap_or(0),
    }
}
