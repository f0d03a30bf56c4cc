//! A package's limits. Where it gives none, those of the specification apply.

use anyhow::{Result, ensure};

use super::domjudge;
use super::manifest::{LimitEntries, ProblemKind};
use super::package::{Package, Version};
use crate::model::{LimitOverrides, Limits, Problem, SuggestedLimit, Timing};
use crate::units::{mebibytes, seconds};

const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_OUTPUT_MIB: f64 = 8.0;
/// The usual output limit is for a file, and not for what an interactor is sent. This only stops a flood.
const INTERACTIVE_OUTPUT_MIB: f64 = 256.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;
const DEFAULT_RESOLUTION_SECONDS: f64 = 1.0;

pub fn set_limits(
    problem: &mut Problem,
    package: &Package,
    kind: ProblemKind,
    entries: &LimitEntries,
) -> Result<()> {
    let default_output =
        if kind.is_interactive { INTERACTIVE_OUTPUT_MIB } else { DEFAULT_OUTPUT_MIB };
    let stated_time = entries.time_limit.map(seconds).transpose()?;
    let domjudge_time = domjudge::time_limit(package.home, package.reader)?;
    let limits = &mut problem.limits;
    limits.solution = Limits {
        time: stated_time.or(domjudge_time).unwrap_or(limits.solution.time),
        memory_bytes: mebibytes(entries.memory.unwrap_or(DEFAULT_MEMORY_MIB))?,
        output_bytes: mebibytes(entries.output.unwrap_or(default_output))?,
    };
    limits.timing = read_timing(package.version, entries)?;
    limits.timing.suggested = domjudge_time.map(|time| SuggestedLimit { time, system: "DOMjudge" });
    limits.problem_programs = LimitOverrides {
        time: Some(seconds(entries.validation_time.unwrap_or(DEFAULT_VALIDATION_SECONDS))?),
        memory_bytes: Some(mebibytes(entries.validation_memory.unwrap_or(DEFAULT_MEMORY_MIB))?),
        output_bytes: None,
    };
    Ok(())
}

fn read_timing(version: Version, entries: &LimitEntries) -> Result<Timing> {
    let mut timing = match version {
        Version::Legacy => {
            Timing { accepted_factor: 5.0, too_slow_factor: 2.0, ..Timing::default() }
        }
        Version::Current => {
            Timing { accepted_factor: 2.0, too_slow_factor: 1.5, ..Timing::default() }
        }
    };
    let multipliers = entries.time_multipliers.unwrap_or_default();
    if let Some(factor) = multipliers.ac_to_time_limit.or(entries.time_multiplier) {
        timing.accepted_factor = factor;
    }
    if let Some(factor) = multipliers.time_limit_to_tle.or(entries.time_safety_margin) {
        timing.too_slow_factor = factor;
    }
    if entries.time_limit.is_none() {
        let step = seconds(entries.time_resolution.unwrap_or(DEFAULT_RESOLUTION_SECONDS))?;
        timing.derive_in_steps_of = Some(step);
    }
    for factor in [timing.accepted_factor, timing.too_slow_factor] {
        ensure!((1.0..=1000.0).contains(&factor), "time multipliers must be from 1 to 1000");
    }
    Ok(timing)
}
