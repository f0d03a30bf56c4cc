//! Writes a problem's solutions into `submissions/`.

use std::collections::HashSet;
use std::mem;
use std::path::Path;

use anyhow::{Result, ensure};

use super::expectations::{self, ACCEPTED, Placement};
use super::job::Job;
use super::layout::Layout;
use super::measuring::{FAILS_FOR_NO_POINTS, measure};
use super::obstacles::sets_any;
use super::package::Package;
use super::sources::Standalone;
use super::version::Version;
use super::yaml::Yaml;
use super::{graders, legacy_categories, names};
use crate::model::{Solution, Verdict};
use crate::{files, text};

pub fn add(package: &mut Package, job: &Job, layout: &Layout) {
    let mut rules = Yaml::default();
    let mut taken = HashSet::new();
    let mut weakened = Vec::new();
    let mut has_accepted = false;
    for solution in &job.target.solutions {
        let (program, placement) = match convert(job, solution, layout) {
            Ok(converted) => converted,
            Err(reason) => {
                package.leave_out(&[&solution.name], &format!("{reason:#}"));
                continue;
            }
        };
        let path = add_files(package, placement.folder, solution, program, &mut taken);
        rules.map(&path, &placement.rules);
        has_accepted |= placement.folder == ACCEPTED;
        if placement.is_weakened {
            weakened.push(&solution.name);
        }
    }
    if !rules.is_empty() {
        package.write("submissions/submissions.yaml", rules);
    }
    if !weakened.is_empty() {
        package.warnings.push(format!(
            "the {} format can say only a part of what is expected of {}",
            job.version.name(),
            text::some_of(&weakened)
        ));
    }
    warn_of_short_limit(package, job);
    if !has_accepted {
        let warning = "the package has no accepted submission, which Kattis demands; give one with \
                       --solution";
        package.warnings.push(warning.to_owned());
    }
}

/// Kattis derives the limit of a legacy package itself, in whole seconds.
fn warn_of_short_limit(package: &mut Package, job: &Job) {
    let has_slow =
        package.files.keys().any(|it| it.starts_with("submissions/time_limit_exceeded/"));
    if job.version == Version::Legacy
        && has_slow
        && job.problem().limits.solution.time.as_secs() == 0
    {
        let warning = "Kattis gives a legacy package at least 1 s, in which the submissions that \
                       should be too slow may pass; use --format 2023-07-draft";
        package.warnings.push(warning.to_owned());
    }
}

/// Fails with the reason if the solution cannot be a submission.
fn convert<'a>(
    job: &Job<'a>,
    solution: &Solution,
    layout: &Layout,
) -> Result<(Standalone<'a>, Placement)> {
    let Solution { source, expectation, .. } = solution;
    ensure!(!sets_any(solution.limits), "a submission cannot have limits of its own");
    ensure!(source.args.is_empty(), "a submission cannot have arguments of its own");
    ensure!(source.includes.is_empty(), "a submission cannot have a grader of its own");
    let required = expectation.requirements.iter().map(|rule| &rule.required);
    ensure!(
        !required.chain([&expectation.overall]).any(|it| *it == [Verdict::CompileError]),
        "a submission has to compile"
    );
    let mut program = Standalone::of_solution(job, solution)?;
    ensure!(!graders::is_left_out(job, Path::new(&program.main)), "its grader is left out");
    if let Some(language) = program.language {
        for code in program.files.values_mut() {
            *code =
                graders::with_defines(mem::take(code), language, &job.problem().interface.defines);
        }
        if language.is_called("python2")
            && let Some(code) = program.files.get_mut(&program.main)
            && !code.starts_with(b"#!")
        {
            code.splice(..0, *b"#!/usr/bin/env python2\n");
        }
    }
    if program.files.len() == 1 && graders::would_replace(job, &program.main) {
        program.rename_main("solution");
    }
    if expectations::is_fully_correct(solution, layout) && !solution.is_correct_everywhere() {
        let has_failure = measure(job, solution)?.values().any(|it| it.verdict.is_failure());
        ensure!(!has_failure, FAILS_FOR_NO_POINTS);
    }
    if job.version.has_legacy_grading() {
        ensure!(source.entry.is_none(), "only 2025-09 can name its entry point");
        return Ok((program, legacy_categories::place(job, solution, layout)?));
    }
    let mut placement = expectations::place(job.problem(), solution, layout);
    if let Some(entry) = &source.entry {
        placement.rules.text("entrypoint", entry);
    }
    Ok((program, placement))
}

/// Adds a submission to the `category`, and returns its path from `submissions/`.
fn add_files(
    package: &mut Package,
    category: &str,
    solution: &Solution,
    mut program: Standalone,
    taken: &mut HashSet<String>,
) -> String {
    package.submission_count += 1;
    package.code_bytes = package.code_bytes.max(program.files.values().map(Vec::len).sum());
    let is_folder = solution.source.path().is_some_and(Path::is_dir);
    if program.files.len() == 1 && !is_folder {
        let path = format!("{category}/{}", program.main);
        if taken.insert(path.to_lowercase()) {
            package.write_all(&format!("submissions/{category}"), &program.files);
            return path;
        }
    } else if !is_folder && program.language.is_some_and(|language| language.is_script()) {
        program.rename_main("main");
    }
    let own_name = Path::new(&solution.name);
    let name = if is_folder { files::file_name(own_name) } else { files::stem(own_name) };
    let path = format!("{category}/{}", names::unused(&name, taken));
    package.write_all(&format!("submissions/{path}"), &program.files);
    path
}
