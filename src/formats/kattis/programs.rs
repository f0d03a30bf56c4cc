//! A package's own programs. What Kattis calls an output validator is a checker or an interactor.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::includes::included_folders;
use super::manifest::{LimitEntries, ProblemKind};
use super::package::{Package, entries, programs_in};
use crate::files;
use crate::model::{Checker, Comparison, Judging, Problem, ProblemProgram, TokenRules};

/// A multi-pass problem has at most this many passes, unless it says otherwise.
const DEFAULT_MAX_PASSES: u32 = 2;
/// The second name is the one that older packages use.
const INPUT_VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

pub fn add_programs(
    problem: &mut Problem,
    package: &Package,
    kind: ProblemKind,
    limits: &LimitEntries,
) -> Result<()> {
    let output_validators = used_output_validators(package, kind, &mut problem.warnings)?;
    let max_passes =
        if kind.is_multi_pass { limits.validation_passes.unwrap_or(DEFAULT_MAX_PASSES) } else { 1 };
    problem.judging = read_judging(package, kind, &output_validators, max_passes)?;
    if kind.is_submit_answer {
        ensure!(
            problem.judging.is_batch(),
            "a submit-answer problem has one pass and no interaction"
        );
        problem.judging = Judging::OutputOnly { checker: problem.judging.checker().clone() };
    }
    problem.authoring.validators =
        validators_in(&INPUT_VALIDATOR_FOLDERS, package, &mut problem.warnings)?;
    for folder in INPUT_VALIDATOR_FOLDERS {
        let scripts = entries(&package.home.join(folder)).into_iter().filter(|it| is_script(it));
        problem.authoring.validator_scripts.extend(scripts);
    }
    problem.authoring.answer_validators =
        validators_in(&["answer_validators"], package, &mut problem.warnings)?;
    ensure!(
        !package.home.join("static_validator").exists(),
        "static validators are not supported, and one could change any verdict"
    );
    problem.interface.includes = included_folders(package)?;
    Ok(())
}

/// The output validators that apply. A legacy package has to ask for its own in the manifest.
fn used_output_validators(
    package: &Package,
    kind: ProblemKind,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let found = find_output_validators(package.home);
    let is_asked_for = kind.has_custom_validation || kind.is_interactive || kind.is_multi_pass;
    if is_asked_for {
        ensure!(
            !found.is_empty(),
            "the problem needs an output validator, and the package has none"
        );
    } else if package.is_legacy() && !found.is_empty() {
        let warning = "the output validator is not used, because `validation` is not `custom`";
        warnings.push(warning.to_owned());
        return Ok(Vec::new());
    }
    Ok(found)
}

fn find_output_validators(home: &Path) -> Vec<PathBuf> {
    let folder = home.join("output_validator");
    if !folder.is_dir() {
        let folder = home.join("output_validators");
        // DOMjudge lets the files of a program lie loose in this folder.
        let has_scripts = ["build", "run"].iter().any(|name| folder.join(name).is_file());
        return if has_scripts { vec![folder] } else { programs_in(&folder) };
    }
    // This folder is itself the program, though drafts of the format put the program inside it.
    match entries(&folder).as_slice() {
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![folder],
    }
}

fn read_judging(
    package: &Package,
    kind: ProblemKind,
    output_validators: &[PathBuf],
    max_passes: u32,
) -> Result<Judging> {
    if output_validators.is_empty() {
        let default_validator = Comparison::Tokens(TokenRules::default());
        return Ok(Judging::Batch { checker: Checker::Builtin(default_validator) });
    }
    let mut programs = Vec::new();
    for path in output_validators {
        programs.push(package.validator(path)?);
    }
    if !kind.is_interactive {
        return Ok(Judging::new(Checker::Programs(programs), None, max_passes));
    }
    ensure!(programs.len() == 1, "an interactive problem has exactly one output validator");
    Ok(Judging::new(Checker::NONE, programs.pop(), max_passes))
}

fn validators_in(
    folders: &[&str],
    package: &Package,
    warnings: &mut Vec<String>,
) -> Result<Vec<ProblemProgram>> {
    let mut validators = Vec::new();
    for folder in folders {
        for path in package.without_ignored(programs_in(&package.home.join(folder)), warnings) {
            if is_script(&path) {
                let name = files::file_name(&path);
                let warning =
                    format!("{name} is not run: Checktestdata and VIVA are not supported");
                warnings.push(warning);
            } else {
                validators.push(package.validator(&path)?);
            }
        }
    }
    Ok(validators)
}

/// Whether a validator is written for Checktestdata or VIVA.
fn is_script(validator: &Path) -> bool {
    ["ctd", "viva"].contains(&files::extension(validator).as_str())
}
