//! Decides from pairs of timings whether one version is slower than another.
//!
//! Each pair gives the logarithm of new over old, which cancels whatever slowed both runs. Noise has
//! a long tail, so the estimate is a trimmed mean with Yuen's standard error. Every case is looked
//! at again after each round, and the bar for a change is raised to allow for all those looks.

use crate::run::Kind;

/// A change has to be estimated at this ratio or more, and be surely above [`SURELY`].
const ESTIMATED: f64 = 1.10;
const SURELY: f64 = 1.03;
/// No change needs an estimate below [`ESTIMATED`], and to be surely below this.
const RULED_OUT: f64 = 1.20;
/// The standard errors that "surely" means for no change.
const RULING_OUT_ERRORS: f64 = 3.0;
const FALSE_ALARM_RATE: f64 = 0.02;
/// Differences below this are the cost of starting a process, whatever their ratio.
const NOTICEABLE_MS: f64 = 2.0;
/// A few pairs can agree by luck, so noise is never taken to be less than this.
const LEAST_NOISE: f64 = 0.02;
const TRIMMED_SHARE: f64 = 0.2;
const PAIRS_FOR_NO_CHANGE: usize = 4;
const PAIRS_FOR_A_CHANGE: usize = 8;
pub const MAX_PAIRS: usize = 100;

/// CPU times in milliseconds: old, then new.
#[derive(Default)]
pub struct Timings(pub Vec<(f64, f64)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Same,
    Changed(Kind),
    Open,
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

impl Timings {
    /// The mean logarithm of the ratio, its standard error, and how many pairs were kept for them.
    /// There must be a pair.
    fn estimate(&self) -> (f64, f64, f64) {
        let mut logs: Vec<f64> =
            self.0.iter().map(|(old, new)| (new.max(0.01) / old.max(0.01)).ln()).collect();
        logs.sort_by(f64::total_cmp);
        let cut = (logs.len() as f64 * TRIMMED_SHARE) as usize;
        let kept = &logs[cut..logs.len() - cut];
        let count = kept.len() as f64;
        let winsorised = || logs.iter().map(|log| log.clamp(kept[0], kept[kept.len() - 1]));
        let centre = winsorised().sum::<f64>() / logs.len() as f64;
        let variance =
            winsorised().map(|log| (log - centre).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        (kept.iter().sum::<f64>() / count, variance.sqrt().max(LEAST_NOISE) / count.sqrt(), count)
    }

    pub fn ratio(&self) -> f64 {
        self.estimate().0.exp()
    }

    /// What the pairs so far show, when `cases` cases are being compared in all.
    pub fn finding(&self, cases: usize) -> Finding {
        let (old, new) =
            (median(self.0.iter().map(|pair| pair.0)), median(self.0.iter().map(|pair| pair.1)));
        let is_noticeable = (new - old).abs() >= NOTICEABLE_MS;
        if !is_noticeable && old.max(new) * (RULED_OUT - 1.0) < NOTICEABLE_MS {
            return Finding::Same;
        }
        let (mean, error, kept) = self.estimate();
        // A normal tail bound, shared among the cases and their looks, then widened as Student's t is.
        let normal = (2.0 * (cases as f64 * 10.0 / FALSE_ALARM_RATE).ln()).sqrt();
        let errors = normal * (1.0 + (normal * normal + 1.0) / (4.0 * (kept - 1.0).max(1.0)));
        let (size, pairs) = (mean.abs(), self.0.len());
        if pairs >= PAIRS_FOR_A_CHANGE
            && is_noticeable
            && size >= ESTIMATED.ln()
            && size - errors * error > SURELY.ln()
        {
            Finding::Changed(if mean > 0.0 { Kind::Slower } else { Kind::Faster })
        } else if pairs >= PAIRS_FOR_NO_CHANGE
            && size < ESTIMATED.ln()
            && size + RULING_OUT_ERRORS * error < RULED_OUT.ln()
        {
            Finding::Same
        } else {
            Finding::Open
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The finding for one of 20 cases, with times that scatter by 20% and now and then double.
    fn simulate(random: &mut fastrand::Rng, ratio: f64) -> Finding {
        let mut time = |base: f64| {
            base * (1.0 + 0.2 * random.f64())
                * if random.f64() < 0.08 { 1.0 + random.f64() } else { 1.0 }
        };
        let mut timings = Timings::default();
        while timings.0.len() < MAX_PAIRS {
            timings.0.push((time(100.0), time(100.0 * ratio)));
            if timings.finding(20) != Finding::Open {
                break;
            }
        }
        timings.finding(20)
    }

    #[test]
    fn noise_is_told_from_a_quarter_more_time() {
        let random = &mut fastrand::Rng::with_seed(1);
        let mut count =
            |ratio, wanted| (0..1000).filter(|_| simulate(random, ratio) == wanted).count();
        assert!(count(1.25, Finding::Changed(Kind::Slower)) >= 970);
        assert!(count(0.8, Finding::Changed(Kind::Faster)) >= 970);
        assert!(count(1.0, Finding::Same) >= 998);
    }
}
