//! Writes `problem.yaml`, and the time limit for DOMjudge.

use super::job::{Job, USUAL_CODE_BYTES};
use super::layout::Layout;
use super::package::Package;
use super::statements::Titles;
use super::validators::{OutputCheck, Validators};
use super::version::Version;
use super::yaml::Yaml;
use crate::digest::Digest;
use crate::model::{Problem, Publication};
use crate::units::{KIB, MIB};

pub fn add(
    package: &mut Package,
    job: &Job,
    publication: &Publication,
    titles: &Titles,
    validators: &Validators,
    layout: &Layout,
) {
    let problem = job.problem();
    let mut manifest = Yaml::default();
    if job.version == Version::Legacy {
        set_legacy_keys(&mut manifest, problem, titles, validators);
        if !layout.common_output_args.is_empty() {
            manifest.text("validator_flags", &layout.common_output_args.join(" "));
        }
    } else {
        manifest.text("problem_format_version", job.version.name());
        set_current_keys(&mut manifest, problem, titles);
    }
    manifest.text("uuid", &publication.uuid.clone().unwrap_or_else(|| stable_uuid(problem)));
    set_credits(&mut manifest, publication, job.version);
    manifest.map("limits", &limits(problem, job.version, package.code_bytes));
    package.write("problem.yaml", manifest);
    add_time_limit_file(package, problem, job.version);
}

fn set_legacy_keys(
    manifest: &mut Yaml,
    problem: &Problem,
    titles: &Titles,
    validators: &Validators,
) {
    if let Some(title) = titles.get("en").or(titles.values().next()) {
        manifest.text("name", title);
    }
    let has_scores = problem.scoring.has_scores;
    if has_scores {
        manifest.plain("type", "scoring");
        let mut grading = Yaml::default();
        grading.plain("show_test_data_groups", true);
        manifest.map("grading", &grading);
    }
    if !matches!(validators.output, OutputCheck::Default(_)) {
        let interactive = if problem.judging.is_interactive() { " interactive" } else { "" };
        let score = if has_scores && validators.may_score { " score" } else { "" };
        manifest.plain("validation", format!("custom{interactive}{score}"));
    }
}

/// The words that the key `type` has after the legacy format.
pub fn types_of(problem: &Problem) -> Vec<&'static str> {
    let all = [
        ("scoring", problem.scoring.has_scores),
        ("interactive", problem.judging.is_interactive()),
        ("multi-pass", problem.judging.max_passes() > 1),
    ];
    all.into_iter().filter(|(_, applies)| *applies).map(|(word, _)| word).collect()
}

fn set_current_keys(manifest: &mut Yaml, problem: &Problem, titles: &Titles) {
    // DOMjudge takes no list here.
    match types_of(problem)[..] {
        [] => manifest.plain("type", "pass-fail"),
        [only] => manifest.plain("type", only),
        ref several => manifest.list("type", several),
    }
    let mut names = Yaml::default();
    for (language, title) in titles {
        names.text(language, title);
    }
    manifest.map("name", &names);
}

fn set_credits(manifest: &mut Yaml, publication: &Publication, version: Version) {
    let Publication { authors, source, license, rights_owner, .. } = publication;
    if version != Version::Legacy {
        let mut credits = Yaml::default();
        credits.list("authors", authors);
        manifest.map("credits", &credits);
    } else if !authors.is_empty() {
        manifest.text("author", &authors.join(", "));
    }
    for (key, value) in [("source", source), ("license", license), ("rights_owner", rights_owner)] {
        if let Some(value) = value {
            manifest.text(key, value);
        }
    }
}

/// A UUID of version 8 that depends only on what the problem is called, so that edits keep it.
fn stable_uuid(problem: &Problem) -> String {
    let hex = Digest::of(&(&problem.id, &problem.title, &problem.url)).hex();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn limits(problem: &Problem, version: Version, code_bytes: usize) -> Yaml {
    let timing = problem.limits.timing;
    let solution = problem.limits.solution;
    let mut limits = Yaml::default();
    if version == Version::Legacy {
        limits.plain("time_multiplier", timing.accepted_factor);
        limits.plain("time_safety_margin", timing.too_slow_factor);
    } else {
        let seconds = solution.time.as_secs_f64();
        match timing.derive_in_steps_of {
            Some(step) => limits.plain("time_resolution", step.as_secs_f64()),
            None => limits.plain("time_limit", seconds),
        }
        // The limit has to be a multiple of the resolution.
        if timing.derive_in_steps_of.is_none() && seconds.fract() != 0.0 {
            limits.plain("time_resolution", seconds);
        }
        let mut multipliers = Yaml::default();
        multipliers.plain("ac_to_time_limit", timing.accepted_factor);
        multipliers.plain("time_limit_to_tle", timing.too_slow_factor);
        limits.map("time_multipliers", &multipliers);
    }
    limits.plain("memory", solution.memory_bytes.div_ceil(MIB));
    limits.plain("output", solution.output_bytes.div_ceil(MIB));
    if code_bytes > USUAL_CODE_BYTES {
        limits.plain("code", (code_bytes as u64).div_ceil(KIB));
    }
    let programs = problem.limits.problem_programs;
    if let Some(time) = programs.time {
        limits.plain("validation_time", time.as_secs_f64().ceil());
    }
    if let Some(bytes) = programs.memory_bytes {
        limits.plain("validation_memory", bytes.div_ceil(MIB));
    }
    if problem.judging.max_passes() > 1 {
        limits.plain("validation_passes", problem.judging.max_passes());
    }
    limits
}

/// Adds DOMjudge's `.timelimit`, where `problem.yaml` does not state the limit.
fn add_time_limit_file(package: &mut Package, problem: &Problem, version: Version) {
    let timing = problem.limits.timing;
    let time = match timing.derive_in_steps_of {
        None if version != Version::Legacy => return,
        None => Some(problem.limits.solution.time),
        Some(_) => timing.suggested.map(|suggested| suggested.time),
    };
    match time {
        Some(time) => package.write(".timelimit", format!("{}\n", time.as_secs_f64())),
        None => {
            let warning = "the problem states no time limit, and DOMjudge derives none; give one \
                           with --time-limit";
            package.warnings.push(warning.to_owned());
        }
    }
}
