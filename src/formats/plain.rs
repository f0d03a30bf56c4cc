//! A plain folder of test files, with no settings.

use std::path::Path;

use anyhow::Result;

use super::format::{Evidence, Format};
use super::naming::{is_folder_of_inputs, is_role_folder};
use super::reader::Reader;
use super::test_files::{Contents, TestFiles, add_cases_below, take_unknown_files_as_inputs};
use crate::cache::Cache;
use crate::files;
use crate::model::Problem;

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

/// Beside a source, a folder such as `in/` is searched this deep.
pub const ROLE_FOLDER_DEPTH: usize = 2;

fn detect(path: &Path) -> Evidence {
    if path.is_dir() { Evidence::Folder } else { Evidence::None }
}

fn load(folder: &Path, reader: &Reader) -> Result<Problem> {
    let mut problem = of_folder(folder, Contents::OnlyTests, reader)?;
    if problem.cases.is_empty() && is_folder_of_inputs(&files::file_name(folder)) {
        take_unknown_files_as_inputs(&mut problem);
    }
    Ok(problem)
}

/// A problem with no cases and the default rules, named after its folder or file.
pub fn empty_problem(home: &Path) -> Problem {
    let id = if home.is_dir() { files::file_name(home) } else { files::stem(home) };
    let mut problem = Problem { id, ..Problem::default() };
    problem.location.home = home.to_owned();
    problem
}

/// A problem with the default rules, and with every case below `folder`.
pub fn of_folder(folder: &Path, contents: Contents, reader: &Reader) -> Result<Problem> {
    let mut problem = empty_problem(folder);
    add_cases_below(&mut problem, folder, contents, reader)?;
    Ok(problem)
}

/// A problem with the default rules, and with the cases that lie loose in `folder`, or in its
/// subfolders with names such as `in` and `out`.
pub fn of_loose_files(folder: &Path, cache: &Cache) -> Result<Problem> {
    let mut problem = empty_problem(folder);
    let test_files =
        TestFiles { folder, entries: loose_entries(folder), contents: Contents::Mixed };
    test_files.add_to(&mut problem, &Reader::new(cache))?;
    Ok(problem)
}

/// The files in `folder`, and those in its subfolders with names such as `in` and `out`.
pub fn loose_entries(folder: &Path) -> Vec<files::Entry> {
    let mut entries: Vec<files::Entry> = files::entries_below(folder, 1).collect();
    for inner in files::list(folder) {
        if is_role_folder(&files::file_name(&inner)) && inner.is_dir() {
            entries.extend(files::entries_below(&inner, ROLE_FOLDER_DEPTH));
        }
    }
    entries
}
