//! DOMjudge's older layout, in which the cases and the jury's solutions lie beside the settings.

use std::path::Path;

use anyhow::{Context, Result};

use super::settings::{INI_FILE, note_special_scripts, time_limit};
use super::tags::Tags;
use crate::formats::format::{Evidence, Format};
use crate::formats::naming::is_source_name;
use crate::formats::plain;
use crate::formats::programs::source_at;
use crate::formats::reader::Reader;
use crate::formats::test_files::Contents;
use crate::model::{Expectation, Problem, Solution};
use crate::{files, text};

pub const FLAT_FORMAT: Format = Format { detect, load, saved_for_sources: None };

fn detect(folder: &Path) -> Evidence {
    if !folder.join(INI_FILE).is_file() {
        return Evidence::None;
    }
    let has_inputs = files::list(folder).iter().any(|file| files::extension(file) == "in");
    if has_inputs { Evidence::SettingsAndInputs } else { Evidence::None }
}

fn load(folder: &Path, reader: &Reader) -> Result<Problem> {
    let limit = time_limit(folder, reader).with_context(|| text::path(&folder.join(INI_FILE)))?;
    let mut problem = plain::of_folder(folder, Contents::Mixed, reader)?;
    if let Some(limit) = limit {
        problem.limits.solution.time = limit;
    }
    note_special_scripts(&mut problem, folder, reader)?;
    add_tagged_solutions(&mut problem, folder, reader)?;
    Ok(problem)
}

/// Only a tag tells one of the jury's solutions from a generator or the like. If no source has one,
/// the folder is left to be searched as any other is.
fn add_tagged_solutions(problem: &mut Problem, folder: &Path, reader: &Reader) -> Result<()> {
    let mut untagged = Vec::new();
    for path in files::list(folder) {
        let name = files::file_name(&path);
        if !is_source_name(&name) || !path.is_file() {
            continue;
        }
        let tags = Tags::of_submission(&path, reader).with_context(|| text::path(&path))?;
        if tags == Tags::default() {
            untagged.push(name);
            continue;
        }
        let mut expectation = Expectation::default();
        tags.apply(&mut expectation, &name, &[], problem);
        let solution = Solution::new(name, source_at(&path)?);
        problem.solutions.push(Solution { expectation, optional: true, ..solution });
    }
    if !problem.solutions.is_empty() && !untagged.is_empty() {
        problem.warnings.push(format!(
            "a source without @EXPECTED_RESULTS@ is run only if you name it: {}",
            text::some_of(&untagged)
        ));
    }
    Ok(())
}
