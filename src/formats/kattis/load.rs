//! Recognises a package, and loads its parts in turn.

use std::path::Path;

use anyhow::{Context, Result};

use super::constants::{quote_numbers, read_constants};
use super::data::add_cases;
use super::domjudge;
use super::gaps::check_secret_cases;
use super::generators::PlannedData;
use super::limits::set_limits;
use super::manifest::{MANIFEST, Manifest};
use super::package::{Package, Version};
use super::programs::add_programs;
use super::submissions::add_submissions;
use crate::formats::format::{Evidence, Format};
use crate::formats::plain;
use crate::formats::reader::{Reader, parse_strict_yaml};
use crate::model::{Objective, Problem};
use crate::{files, text};

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

const TOP_FOLDERS: [&str; 5] =
    ["data", "submissions", "generators", "problem_statement", "statement"];
/// The limit on the size of a submission, unless the package sets one.
const DEFAULT_CODE_KIB: f64 = 128.0;
/// Only the legacy format has these keys in `testdata.yaml`.
const LEGACY_GRADING_KEYS: [&str; 4] = ["on_reject:", "grader_flags:", "accept_score:", "range:"];

/// Every key of a legacy manifest has a default, so some packages have no manifest at all. Other
/// judges have a `problem.yaml` too, but none of the format's folders.
fn detect(folder: &Path) -> Evidence {
    if files::find(folder, MANIFEST).is_none() {
        let has_cases = folder.join("data/secret").is_dir();
        let has_more =
            folder.join("submissions").is_dir() || folder.join(domjudge::INI_FILE).is_file();
        return Evidence::package_if(has_cases && has_more);
    }
    Evidence::package_if(TOP_FOLDERS.iter().any(|name| folder.join(name).is_dir()))
}

fn load(home: &Path, reader: &Reader) -> Result<Problem> {
    let manifest_path = files::find(home, MANIFEST);
    let manifest = match &manifest_path {
        Some(path) => parse_strict_yaml(path, &quote_numbers(&reader.text(path)?))?,
        None => Manifest::default(),
    };
    let mut problem = plain::empty_problem(home);
    let mut package = configure(&mut problem, home, &manifest, reader)
        .with_context(|| text::path(manifest_path.as_deref().unwrap_or(home)))?;
    let data = PlannedData::of(&package, &mut problem.warnings)?;
    if !package.is_legacy() && has_legacy_grading(&data.folder, reader) {
        package.version = Version::Legacy;
    }
    package.has_domjudge_scoring =
        problem.scoring.has_scores && package.is_legacy() && domjudge::has_its_scoring(&package);
    add_cases(&mut problem, &package, &data.folder)?;
    data.attach_to(&mut problem);
    check_secret_cases(&mut problem, home);
    add_submissions(&mut problem, &package)?;
    domjudge::apply_submission_details(&mut problem, &package)?;
    domjudge::note_special_scripts(&mut problem, home, reader)?;
    Ok(problem)
}

/// Applies the manifest to `problem`, and returns what the rest of the package is to be read with.
fn configure<'a>(
    problem: &mut Problem,
    home: &'a Path,
    manifest: &Manifest,
    reader: &'a Reader,
) -> Result<Package<'a>> {
    let version = manifest.version()?;
    let kind = manifest.kind()?;
    problem.title = manifest.title().map(str::to_owned);
    for key in manifest.unknown_keys() {
        problem.warnings.push(format!("{MANIFEST} has the unknown key {key:?}, which is ignored"));
    }
    problem.scoring.has_scores = kind.is_scoring;
    if kind.is_scoring && manifest.least_score_is_best() {
        problem.scoring.objective = Some(Objective::Min);
    }
    problem.interface.stderr_is_output = version != Version::Legacy;
    problem.interface.checker_sees_solution = version != Version::Legacy;

    let limits = manifest.limits.unwrap_or_default();
    let validator_flags = manifest.validator_flags.as_deref().unwrap_or_default();
    let package = Package {
        home,
        reader,
        version,
        answers_are_outputs: !kind.is_interactive && !kind.is_multi_pass,
        least_score_is_best: manifest.least_score_is_best(),
        has_domjudge_scoring: false,
        settings_of_all_groups: manifest.settings_of_all_groups(),
        max_code_bytes: (limits.code.unwrap_or(DEFAULT_CODE_KIB) * 1024.0) as u64,
        constants: read_constants(manifest.constants.iter().flatten()),
        checker_args: validator_flags.split_whitespace().map(str::to_owned).collect(),
    };
    set_limits(problem, &package, kind, &limits)?;
    add_programs(problem, &package, kind, &limits)?;
    Ok(package)
}

/// A package that was written for a draft of 2025-09 may still be graded in the legacy way.
/// problemtools then reads its data and its submissions as legacy ones.
fn has_legacy_grading(data: &Path, reader: &Reader) -> bool {
    let found = files::walk(data, 3).flatten();
    let settings_files = found.filter(|file| file.ends_with("testdata.yaml"));
    let mut texts = settings_files.filter_map(|file| reader.text(&file).ok());
    texts.any(|text| text.lines().any(sets_legacy_grading))
}

fn sets_legacy_grading(line: &str) -> bool {
    // The settings that come from `generators.yaml` have their keys in quotes.
    let line = line.trim_start().replace('"', "");
    LEGACY_GRADING_KEYS.iter().any(|key| line.starts_with(key))
}
