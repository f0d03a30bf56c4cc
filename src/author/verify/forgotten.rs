//! Warns of files that the problem's settings have lost track of.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::author::written_inputs::WrittenInputs;
use crate::language::entry_points;
use crate::model::{Problem, Source};
use crate::run::Session;
use crate::{files, formats, text};

/// Programs are looked for this deep in a problem's folder.
const SEARCH_DEPTH: usize = 8;
/// These hold what contestants are given, and what tools have made.
const FOLDERS_OF_NO_SOLUTIONS: [&str; 5] =
    ["attachments", "statement", "target", "node_modules", "venv"];

/// Warns of programs in the problem's folder that nothing runs. All others must have been built.
pub fn check_programs(session: &Session, problem: &Problem, findings: &mut Findings) {
    if !problem.authoring.names_all_programs {
        return;
    }
    let home = &problem.location.home;
    let known = known_paths(session, problem);
    let mut unlisted = Vec::new();
    for file in files::walk(home, SEARCH_DEPTH).flatten() {
        let inside = file.strip_prefix(home).unwrap_or(&file);
        let is_elsewhere = FOLDERS_OF_NO_SOLUTIONS.iter().any(|folder| inside.starts_with(folder));
        let real = files::resolve(&file).unwrap_or_default();
        let is_known = real.ancestors().any(|path| known.contains(path));
        if !is_known && !is_elsewhere && is_program(session, &file) {
            unlisted.push(text::name(inside));
        }
    }
    if !unlisted.is_empty() {
        findings.warn(format!(
            "list these programs under [[solutions]], or remove them, since nothing runs them: {}",
            text::some_of(&unlisted)
        ));
    }
}

fn is_program(session: &Session, file: &Path) -> bool {
    match session.languages.of_path(file) {
        Some(language) => entry_points::can_start(file, language),
        None => formats::is_source_name(&files::file_name(file)),
    }
}

/// The real paths of the problem's programs, and of the files that those use.
fn known_paths(session: &Session, problem: &Problem) -> HashSet<PathBuf> {
    let solutions = problem.solutions.iter().map(|solution| &solution.source);
    let generators = problem.cases.iter().filter_map(|case| case.recipe()?.generator());
    let sources = solutions.chain(generators).chain(problem.judging.sources());
    let named = sources.chain(problem.authoring.sources()).filter_map(Source::path);
    let mut paths: HashSet<PathBuf> = named.map(Path::to_owned).collect();
    paths.extend(problem.interface.graders.files.iter().cloned());
    paths.extend(session.source_files().into_iter().filter(|path| path.is_file()));
    paths.iter().flat_map(|path| files::resolve(path)).collect()
}

/// Warns of cases that no recipe makes, though `judge gen` has written them, or they are numbered like a
/// series of generated ones.
pub fn check_cases(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let written = WrittenInputs::load(session.cache, problem)?;
    let generated =
        problem.cases.iter().filter(|it| it.recipe().is_some_and(|it| it.generator().is_some()));
    let series: HashSet<&str> = generated.map(|case| series_of(&case.name)).collect();
    let mut left_over = FaultyCases::default();
    for case in &problem.cases {
        let own_series = series_of(&case.name);
        let is_in_series = own_series != case.name && series.contains(own_series);
        if case.generation.is_none() && (is_in_series || written.has(&case.input)) {
            left_over.add(&case.name, "");
        }
    }
    findings
        .warn_of_cases("remove or rename the cases left over from an earlier recipe", left_over);
    Ok(())
}

/// The name of a case without the number that it has in a series, as `random` is for `random-3`.
fn series_of(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((series, number)) if number.parse::<u64>().is_ok() => series,
        _ => name,
    }
}
