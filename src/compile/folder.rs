//! Tells whether a folder is one program, and which of its files starts it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::built::Built;
use super::layout::{has_grader, included_folder};
use crate::language::entry_points::{self, has_usual_name};
use crate::language::{Language, Languages};
use crate::model::Source;
use crate::{files, formats, text};

/// The files of `folder` that could each start `source`. A program has at most one. There are none if
/// `source` is a single file, or if its package decides where it starts.
pub fn entry_points(
    source: &Source,
    folder: &Path,
    language: &Language,
    languages: &Languages,
) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() || source.entry.is_some() || has_driver(source, language) {
        return Ok(Vec::new());
    }
    let mut own_sources = Vec::new();
    let mut of_unknown_languages = Vec::new();
    let mut others_by_language: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
    for file in files::walk(folder, usize::MAX) {
        let file = file?;
        if language.compiles(&file) {
            own_sources.push(file);
        } else if let Some(other) = languages.of_path(&file) {
            others_by_language.entry(&other.name).or_default().push(file);
        } else if formats::is_source_name(&files::file_name(&file)) {
            of_unknown_languages.push(file);
        }
    }
    let mut starts = entry_points::entry_points(folder, &own_sources, language);
    if source.isolated {
        return Ok(by_rules_of_packages(starts, folder, language));
    }
    // Such a source cannot be read, so only a `main` beside it shows that it starts nothing.
    if !starts.iter().any(|file| has_usual_name(file, folder)) {
        starts.extend(of_unknown_languages);
    }
    for (name, sources) in others_by_language {
        starts.extend(entry_points::entry_points(folder, &sources, languages.named(name)?));
    }
    starts.sort();
    Ok(starts)
}

/// Whether the files that a package includes with `source` have one that starts the program.
fn has_driver(source: &Source, language: &Language) -> bool {
    if has_grader(source, language) {
        return true;
    }
    let Some(included) = included_folder(source, language) else { return false };
    let mut sources = files::list(&included).into_iter().filter(|file| language.compiles(file));
    sources.any(|file| has_usual_name(&file, &included))
}

/// A package has said that the folder is one program, and its format has a default entry point.
fn by_rules_of_packages(
    mut starts: Vec<PathBuf>,
    folder: &Path,
    language: &Language,
) -> Vec<PathBuf> {
    if starts.iter().any(|file| has_usual_name(file, folder)) {
        return Vec::new();
    }
    if language.is_script() {
        starts.retain(|file| entry_points::acts(file));
    }
    starts.sort();
    starts
}

/// Says that `folder` has several `starts`, and what to do about it. In a package that is a compile
/// error, so that the package's other programs are still judged.
pub fn refuse(source: &Source, folder: &Path, starts: Vec<PathBuf>) -> Result<Built> {
    let names = starts.iter().map(|file| text::name(file.strip_prefix(folder).unwrap_or(file)));
    let names = text::some_of(&names.collect::<Vec<_>>());
    let mut shown = text::path(folder);
    if shown.is_empty() {
        shown.push('.');
    }
    let fault = format!("{shown} is not one program, as it has several entry points ({names})");
    if !source.isolated {
        let quoted = text::command_line([shown]);
        bail!("{fault}; name one of them, or judge each by itself with `judge run {quoted}/*`");
    }
    let advice = "call one of them `main`, or name it as the `entrypoint` in submissions.yaml";
    Ok(Built::Failed { message: format!("{fault}; {advice}"), files: starts })
}
