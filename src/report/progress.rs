//! The line at the foot of a terminal that shows what judge is busy with.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::run::Activity;

const COUNTED_LAYOUT: &str = "{spinner} {prefix} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}";
const OPEN_ENDED_LAYOUT: &str = "{spinner} {prefix} {elapsed} {wide_msg}";
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// A progress line that is on the screen. Dropping it takes it off.
pub struct ProgressLine {
    bar: ProgressBar,
    failures: usize,
}

impl ProgressLine {
    pub fn new(activity: Activity, steps: Option<usize>) -> Self {
        let (bar, layout) = match steps {
            Some(steps) => (ProgressBar::new(steps as u64), COUNTED_LAYOUT),
            None => (ProgressBar::no_length(), OPEN_ENDED_LAYOUT),
        };
        let style = ProgressStyle::with_template(layout).expect("both layouts are valid");
        let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(name_of(activity));
        bar.enable_steady_tick(REDRAW_INTERVAL);
        Self { bar, failures: 0 }
    }

    pub fn step(&mut self, failed: bool) {
        let bar = &self.bar;
        bar.inc(1);
        if bar.length().is_none() {
            bar.set_message(format!("{} done, {:.0} a second", bar.position(), bar.per_sec()));
        } else if failed {
            self.failures += 1;
            bar.set_message(format!("{} failed", self.failures));
        }
    }

    pub fn show_compiler(&self, source: &str, header: Option<&str>) {
        self.bar.set_message(match header {
            Some(header) => format!("{source}: precompiling <{header}>, only this once"),
            None => source.to_owned(),
        });
    }

    /// Takes the line off the screen while `write` writes other text there.
    pub fn hidden_during<R>(&self, write: impl FnOnce() -> R) -> R {
        self.bar.suspend(write)
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub fn name_of(activity: Activity) -> &'static str {
    match activity {
        Activity::Building => "building",
        Activity::TimingAcceptedSolutions => "timing the accepted solutions",
        Activity::Judging => "judging",
        Activity::RunningOldVersion => "running the old version",
        Activity::TimingOldAgainstNew => "timing old against new",
        Activity::RepeatingScores => "telling scores from luck",
        Activity::ScoringBestOutputs => "scoring the best outputs again",
        Activity::StressTesting => "stress testing",
        Activity::Sampling => "sampling the generator",
        Activity::Shrinking => "shrinking",
        Activity::MeasuringGrowth => "measuring growing sizes",
        Activity::Generating => "generating",
        Activity::RecordingAnswers => "running",
        Activity::Validating => "validating",
        Activity::TryingChecker => "trying the checker",
        Activity::TimingSlowSolution => "timing a solution that is too slow",
    }
}
