//! Tries generated inputs until one fails.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, bail, ensure};

use super::generator::{Draw, Generator};
use super::sizes::Sizes;
use super::stress_test::{Culprit, Failure, StressTest, TestResult};
use super::tally::Tally;
use crate::model::Verdict;
use crate::run::{Activity, Event, Worker, continue_if};
use crate::sync::lock;

/// A generator's first inputs all go through the validator. Later ones do only if they fail.
const VALIDATED_INPUTS: usize = 16;
/// A generator that prints nothing this many times, and never anything else, is broken.
const MAX_BLANK_INPUTS: usize = 50;

/// Which inputs to try, and for how long.
pub struct Plan {
    /// Each input takes the next seed.
    pub first_seed: u64,
    pub min_size: u64,
    pub max_size: u64,
    pub max_count: usize,
    pub max_time: Option<Duration>,
}

pub struct SearchResult {
    pub passed: Tally,
    pub found: Option<Found>,
}

/// The first input that failed.
pub struct Found {
    pub failure: Failure,
    pub draw: Draw,
    /// Its place among all the inputs, from 0.
    pub number: usize,
}

pub fn search(test: &StressTest, generator: &Generator, plan: &Plan) -> Result<SearchResult> {
    let search = Search {
        test,
        generator,
        plan,
        started: Instant::now(),
        sizes: Mutex::new(Sizes::new(plan.min_size, plan.max_size, plan.max_count)),
        result: Mutex::new(SearchResult { passed: Tally::default(), found: None }),
        fault: Mutex::default(),
    };
    test.session.begin(Activity::StressTesting, None);
    test.session.workers.for_each(plan.max_count, &|worker, number| {
        let flow = search.try_input(worker, number).unwrap_or_else(|error| {
            search.record_fault(number, error);
            ControlFlow::Break(())
        });
        let is_over = search.share_of_time() >= 1.0 && lock(&search.sizes).has_reached_top();
        Ok(continue_if(flow.is_continue() && !is_over))
    })?;
    let result = search.result.into_inner().expect("a worker's panic has been passed on");
    // A fault in a later input would not have been met by a single worker.
    if let Some((number, error)) = lock(&search.fault).take()
        && result.found.as_ref().is_none_or(|found| number < found.number)
    {
        return Err(error);
    }
    ensure!(
        result.passed.inputs > 0 || result.found.is_some(),
        "the generator prints nothing; it must write each input to standard output"
    );
    Ok(result)
}

/// What the workers of a search share.
struct Search<'a> {
    test: &'a StressTest<'a>,
    generator: &'a Generator,
    plan: &'a Plan,
    started: Instant,
    /// These are lowered whenever the reference turns out to be too slow.
    sizes: Mutex<Sizes>,
    result: Mutex<SearchResult>,
    /// The earliest input that could not be tried, by its number, and why.
    fault: Mutex<Option<(usize, Error)>>,
}

impl Search<'_> {
    fn share_of_time(&self) -> f64 {
        self.plan.max_time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time))
    }

    /// Generates and tries the input with this number. It breaks if the search is to end.
    fn try_input(&self, worker: &mut Worker, number: usize) -> Result<ControlFlow<()>> {
        let session = self.test.session;
        let seed = self.plan.first_seed.wrapping_add(number as u64);
        let draw = Draw { seed, size: lock(&self.sizes).size_for(number, self.share_of_time()) };
        let case = self.test.new_case(worker);
        self.generator.run(worker, draw, &case.input, session.cancel)?;
        let input = fs::read(&case.input)?;
        // A blank input is believed only of a generator that has printed others.
        if input.trim_ascii().is_empty() && !self.has_passed_any() {
            return Ok(continue_if(number < MAX_BLANK_INPUTS));
        }

        let tested = self.test.test(worker, case.clone())?;
        if (number < VALIDATED_INPUTS || !matches!(tested, TestResult::Passed { .. }))
            && let Some(objection) = self.test.objection(worker, &case)?
        {
            bail!("the generator's input for {draw} is not valid: {objection}");
        }
        match tested.unless_misjudged(&draw)? {
            TestResult::Passed { usage, .. } => {
                session.step();
                lock(&self.result).passed.add(draw, &input, usage);
            }
            TestResult::Failed(failure) if self.is_too_large(&failure, draw.size) => {
                self.stay_below(draw.size);
            }
            TestResult::Failed(failure) => {
                self.record_failure(Found { failure: *failure, draw, number });
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn has_passed_any(&self) -> bool {
        lock(&self.result).passed.inputs > 0
    }

    /// A reference that has managed smaller inputs is not broken if it times out on a larger one.
    fn is_too_large(&self, failure: &Failure, size: u64) -> bool {
        failure.culprit == Culprit::Reference
            && failure.judgement.verdict == Verdict::TimeLimit
            && size > self.plan.min_size
            && self.has_passed_any()
    }

    fn stay_below(&self, size: u64) {
        // Sizes may have risen in leaps, and each time-out costs seconds.
        let halfway = size.midpoint(lock(&self.result).passed.largest_size);
        let max_size = (size - size.div_ceil(4)).min(halfway).max(self.plan.min_size);
        let mut sizes = lock(&self.sizes);
        if max_size < sizes.max() {
            *sizes = Sizes::new(self.plan.min_size, max_size, self.plan.max_count);
            self.test.session.emit(Event::ReferenceTooSlow { size, max_size });
        }
    }

    fn record_fault(&self, number: usize, error: Error) {
        let mut earlier = lock(&self.fault);
        if earlier.as_ref().is_none_or(|(earlier_number, _)| number < *earlier_number) {
            *earlier = Some((number, error));
        }
    }

    /// Of the failures that several workers find at once, the earliest input is kept.
    fn record_failure(&self, found: Found) {
        let earlier = &mut lock(&self.result).found;
        if earlier.as_ref().is_none_or(|earlier| found.number < earlier.number) {
            *earlier = Some(found);
        }
    }
}
