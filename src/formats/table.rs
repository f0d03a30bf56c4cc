//! The table of formats, and the questions that are put to all its rows.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::format::{Evidence, Format, SavedProblems};
use super::naming::OtherFile;
use super::reader::Reader;
use super::test_files::warning_of_settings;
use super::{
    cargo_compete, cms, competitest, cph, kattis, library_checker, luogu, native, plain, polygon,
    sublime, tps,
};
use crate::cache::Cache;
use crate::model::Problem;
use crate::{files, text};

/// Every format. Where two have equally strong evidence, the earlier one is taken.
const FORMATS: &[Format] = &[
    native::FORMAT,
    polygon::FORMAT,
    kattis::FORMAT,
    cph::FORMAT,
    cargo_compete::FORMAT,
    sublime::FORMAT,
    competitest::FORMAT,
    tps::FORMAT,
    cms::FORMAT,
    library_checker::FORMAT,
    luogu::FORMAT,
    kattis::FLAT_FORMAT,
    plain::FORMAT,
];

/// Whether `path` describes a whole problem, and is not just a place with test files.
pub fn is_package(path: &Path) -> bool {
    has_evidence(path, Evidence::Package)
}

/// Whether the sources in `folder` can be taken for solutions of a problem that it describes.
pub fn describes_problem(folder: &Path) -> bool {
    has_evidence(folder, Evidence::SettingsAndInputs)
}

/// Names the settings of a known format in `folder`, for a run that takes its cases from elsewhere.
pub fn warning_of_unused_settings(folder: &Path) -> Option<String> {
    if !has_evidence(folder, Evidence::SettingsFile) {
        return None;
    }
    let mut paths = files::list(folder);
    paths.retain(|path| OtherFile::called(&files::file_name(path)) == OtherFile::Settings);
    let names: Vec<String> = paths.iter().map(|path| text::path(path)).collect();
    if names.is_empty() { None } else { Some(warning_of_settings(&text::some_of(&names))) }
}

fn has_evidence(path: &Path, least: Evidence) -> bool {
    FORMATS.iter().any(|format| (format.detect)(path) >= least)
}

/// The problems that each editor has saved for the `sources` in `folder`.
pub fn saved_for_sources(folder: &Path, sources: &[PathBuf]) -> Vec<SavedProblems> {
    let finders = FORMATS.iter().filter_map(|format| format.saved_for_sources);
    finders.map(|find| find(folder, sources)).collect()
}

/// Loads the one problem at `path`, in the format for which there is the strongest evidence.
pub fn load_best_format(path: &Path, cache: &Cache) -> Result<Problem> {
    match best_format(path) {
        Some(format) => load_as(format, path, cache),
        None => bail!(
            "{} is not a folder or a zip of tests; give the folder that holds them",
            text::path(path)
        ),
    }
}

fn best_format(path: &Path) -> Option<&'static Format> {
    let mut best = None;
    let mut strongest = Evidence::None;
    for format in FORMATS {
        let evidence = (format.detect)(path);
        if evidence == Evidence::Package {
            return Some(format);
        }
        if evidence > strongest {
            strongest = evidence;
            best = Some(format);
        }
    }
    best
}

/// Loads the problem at `path` in one format, and lists the files that its loader read.
pub fn load_as(format: &Format, path: &Path, cache: &Cache) -> Result<Problem> {
    let reader = Reader::new(cache);
    let mut problem = (format.load)(path, &reader)?;
    problem.location.root = path.to_owned();
    problem.location.files_read = reader.into_files_read();
    Ok(problem)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const POLYGON_XML: &str = "<problem><judging><testset><time-limit>1000</time-limit>\
        <memory-limit>268435456</memory-limit><test-count>0</test-count>\
        <input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>\
        </testset></judging></problem>";

    #[test]
    fn every_format_lists_the_settings_files_that_it_read() {
        let layouts: [&[(&str, &str)]; 6] = [
            &[("problem.toml", "time_limit = 1")],
            &[("problem.xml", POLYGON_XML)],
            &[("problem.yaml", "name: Sum"), ("data/secret/testdata.yaml", "on_reject: break")],
            &[("task.yaml", "time_limit: 1")],
            &[("info.toml", "timelimit = 1.0")],
            &[("config.yml", "1.in: {timeLimit: 1000}")],
        ];
        for layout in layouts {
            let folder = tempfile::tempdir().unwrap();
            for (name, content) in layout {
                let path = folder.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, content).unwrap();
            }
            let problem = load_best_format(folder.path(), &Cache::new(None)).unwrap();
            for (name, _) in layout {
                assert!(problem.location.files_read.contains(&folder.path().join(name)), "{name}");
            }
        }
    }
}
