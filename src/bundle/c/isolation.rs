//! Sees to it that the compile check has the headers that the online judge has, and no others.
//!
//! An export is compiled in an empty folder, but with the user's flags and variables. So the
//! compiler may miss the user's copy of a header that the online judge provides, and is then given
//! one. It may also find a header that should have been inlined, which its list of inputs shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

use super::include::Include;
use super::scan;
use super::search::HeaderSearch;
use super::unit::Unit;
use crate::bundle::candidate::Candidate;
use crate::bundle::export::Export;
use crate::bundle::job::Job;
use crate::bundle::sources::read_source;
use crate::compile::Built;
use crate::online_judge::OnlineJudge;
use crate::{files, text};

/// The extensions of the compiler's inputs that are no headers.
const BINARY_EXTENSIONS: [&str; 6] = ["a", "o", "so", "dylib", "tbd", "gch"];
/// The flags that make the compiler read a header which no source asks for.
const FORCING_FLAGS: [&str; 2] = ["-include", "-imacros"];

/// Maps the name of each header to its text.
type Headers = BTreeMap<String, Vec<u8>>;

/// Turns the `candidate` that was made of `unit` into an export that needs none of the user's files.
pub fn finish(
    job: &Job,
    search: &HeaderSearch,
    unit: &Unit,
    candidate: Candidate,
) -> Result<Export> {
    let mut source = job.source.clone();
    if let Some(judge) = job.destination.judge {
        let headers = provided_headers(unit, search, judge)?;
        if !headers.is_empty() && source.includes.is_empty() {
            source.includes.insert("default".to_owned(), store(job, &headers)?);
        }
    }
    let mut export = Job { source: &source, path: job.path.clone(), ..*job }.finish(candidate)?;

    let Some(header) = first_outside_header(job, &export)? else { return Ok(export) };
    let header = text::path(&header);
    if !has_forced_header(job) {
        bail!(
            "the export still reads {header}, which the online judge will not have; \
             name that header in a plain #include, so that it is inlined"
        );
    }
    export.warnings.push(format!(
        "it was checked with {header}, which the online judge will not have; \
         use #include in place of the flag -include"
    ));
    Ok(export)
}

/// The user's copies of the headers that `unit` leaves to `judge`, and of those that they include.
/// The ones that the compiler finds by itself are left out.
fn provided_headers(unit: &Unit, search: &HeaderSearch, judge: &OnlineJudge) -> Result<Headers> {
    let mut unread = Vec::new();
    for line in &unit.lines {
        if Include::of_line(&line.line).is_some() {
            unread.push((line.line.clone(), unit.files[line.file].path.clone()));
        }
    }
    let mut headers = Headers::new();
    while let Some((line, includer)) = unread.pop() {
        if let Some(include) = Include::of_line(&line)
            && judge.provides_header(include.name)
            && !headers.contains_key(include.name)
            && stays_in_its_folder(include.name)
            && !search.is_found_anywhere(include.name)
            && let Some(path) = search.find(&include, &includer)
        {
            let text = read_source(&path)?;
            let directives = scan::lines(&text).into_iter().filter(scan::Line::is_directive);
            unread.extend(directives.map(|directive| (directive, path.clone())));
            headers.insert(include.name.to_owned(), text);
        }
    }
    Ok(headers)
}

fn stays_in_its_folder(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Writes `headers` to a folder in the cache, and returns that folder.
fn store(job: &Job, headers: &Headers) -> Result<PathBuf> {
    job.session.cache.folder("exports", headers, |folder| {
        for (name, text) in headers {
            let path = folder.join(name);
            fs::create_dir_all(files::folder_of(&path))?;
            fs::write(path, text)?;
        }
        Ok(())
    })
}

/// A header of the user's that the compiler has read for `export`, and that the online judge lacks.
fn first_outside_header(job: &Job, export: &Export) -> Result<Option<PathBuf>> {
    let Built::Ready(program) = job.session.build_solution(&export.source)? else {
        return Ok(None);
    };
    for file in program.files {
        let path = file.path;
        let is_given = export.source.path() == Some(&path)
            || export.source.includes.values().any(|folder| path.starts_with(folder));
        if !is_given && !is_binary(&path) && !is_at_judge(&path, job.destination.judge) {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

fn is_binary(path: &Path) -> bool {
    BINARY_EXTENSIONS.contains(&files::extension(path).as_str())
        || files::file_name(path).contains(".so.")
}

/// Whether the file at `path` stands in for a header of the online judge. A `bits/stdc++.h` of the
/// user's own does so for every judge.
fn is_at_judge(path: &Path, judge: Option<&OnlineJudge>) -> bool {
    for folder in path.ancestors() {
        let name = text::name(path.strip_prefix(folder).unwrap_or(path));
        if name.starts_with("bits/") || judge.is_some_and(|judge| judge.provides_header(&name)) {
            return true;
        }
    }
    false
}

fn has_forced_header(job: &Job) -> bool {
    let flags = job.language.all_flags(&job.session.settings.build);
    let mut words = flags.0.iter().chain(&job.language.compile.0);
    words.any(|word| FORCING_FLAGS.iter().any(|flag| word.starts_with(flag)))
}
