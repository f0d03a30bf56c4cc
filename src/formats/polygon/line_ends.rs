//! Test files whose lines end in CR LF. Programs get copies of them in the cache, with LF alone.
//!
//! Polygon runs on Windows, where a program that reads text never sees the CR.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::model::{Case, Content, InputRecipe, Problem, SelfTest};
use crate::{files, os};

/// The copy of each file that has one.
type Copies = HashMap<PathBuf, PathBuf>;

pub fn use_copies_with_unix_line_ends(problem: &mut Problem, cache: &Cache) -> Result<()> {
    let mut originals = BTreeSet::new();
    for case in &problem.cases {
        originals.extend([&case.input].into_iter().chain(&case.answer).cloned());
    }
    for test in &problem.authoring.self_tests {
        originals.extend(test.files().into_iter().map(Path::to_owned));
    }
    originals.retain(|file| file.is_file() && starts_with_windows_line(file).unwrap_or(false));
    if originals.is_empty() {
        return Ok(());
    }
    let copies = make_copies(&originals, cache)?;
    for case in &mut problem.cases {
        redirect_case(case, &copies);
    }
    for test in &mut problem.authoring.self_tests {
        redirect_case(test.case_mut(), &copies);
        if let SelfTest::Output { output, .. } = test {
            redirect(output, &copies);
        }
    }
    let originals_by_copy = copies.into_iter().map(|(original, copy)| (copy, original));
    problem.location.compressed_originals = Arc::new(originals_by_copy.collect());
    Ok(())
}

fn starts_with_windows_line(path: &Path) -> io::Result<bool> {
    let mut line = Vec::new();
    BufReader::new(File::open(path)?).read_until(b'\n', &mut line)?;
    Ok(line.ends_with(b"\r\n"))
}

fn make_copies(originals: &BTreeSet<PathBuf>, cache: &Cache) -> Result<Copies> {
    let key: Vec<_> = originals.iter().map(|it| (it.as_os_str(), os::file_identity(it))).collect();
    let folder = cache.folder("line-ends", &key, |folder| {
        for (original, copy) in places_in(folder, originals) {
            convert(files::open(&original)?, files::create(&copy)?)
                .with_context(|| files::cannot_write(&copy))?;
        }
        Ok(())
    })?;
    Ok(places_in(&folder, originals))
}

/// Each copy's name starts with a number, since files in different folders may share a name.
fn places_in(folder: &Path, originals: &BTreeSet<PathBuf>) -> Copies {
    let mut places = Copies::new();
    for (number, original) in originals.iter().enumerate() {
        let name = format!("{number}-{}", files::file_name(original));
        places.insert(original.clone(), folder.join(name));
    }
    places
}

fn convert(original: File, copy: File) -> io::Result<()> {
    let mut reader = BufReader::new(original);
    let mut writer = BufWriter::new(copy);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        writer.write_all(&line)?;
        line.clear();
    }
    writer.flush()
}

fn redirect_case(case: &mut Case, copies: &Copies) {
    for file in [&mut case.input].into_iter().chain(&mut case.answer) {
        redirect(file, copies);
    }
    if let Some(generation) = &mut case.generation
        && let InputRecipe::Given(Content::CopyOf(file)) =
            &mut Arc::make_mut(generation).recipe.input
    {
        redirect(file, copies);
    }
}

fn redirect(file: &mut PathBuf, copies: &Copies) {
    if let Some(copy) = copies.get(file) {
        file.clone_from(copy);
    }
}
