//! Tells the libraries that the online judge provides from those that an export would lack.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::bundle::job::Job;
use crate::bundle::sources::location;
use crate::bundle::stage;
use crate::language::jvm::{Meaning, Usage, jdk};
use crate::{files, text};

/// The class path of an export: the part of the user's `entries` that the online judge provides.
pub fn class_path(job: &Job, entries: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut class_path = Vec::new();
    let mut links = Vec::new();
    for package in job.destination.judge.iter().flat_map(|judge| &judge.java_packages) {
        let folder = package.replace('.', "/");
        for entry in entries {
            if entry.join(&folder).is_dir() {
                links.push((PathBuf::from(&folder), entry.join(&folder)));
            }
            let mut archives = archives_of(entry);
            archives
                .retain(|archive| holds_folder(archive, &folder) && !class_path.contains(archive));
            class_path.extend(archives);
        }
    }
    class_path.extend(stage::library_folder(job.session.cache, &links)?);
    Ok(class_path)
}

/// The archives that an entry of a class path stands for. `lib/*` stands for all that are in `lib`.
fn archives_of(entry: &Path) -> Vec<PathBuf> {
    let mut archives = if entry.ends_with("*") {
        files::list(files::folder_of(entry))
    } else {
        vec![entry.to_owned()]
    };
    archives.retain(|archive| archive.is_file());
    archives
}

fn holds_folder(archive: &Path, folder: &str) -> bool {
    let Ok(file) = files::open(archive) else { return false };
    let Ok(mut archive) = zip::ZipArchive::new(file) else { return false };
    let prefix = format!("{folder}/");
    (0..archive.len()).any(|index| {
        archive
            .by_index_raw(index)
            .is_ok_and(|entry| entry.name_raw().starts_with(prefix.as_bytes()))
    })
}

/// Explains the `error` of an export that does not compile by an import that has no source, if the
/// compiler complains of one.
pub fn explain<T>(job: &Job, usage: &Usage, error: anyhow::Error) -> Result<T> {
    let message = format!("{error:#}");
    for &id in &usage.units {
        let unit = usage.lookup.unit(id);
        for (import, meaning) in unit.imports.iter().zip(usage.imports_of(id)) {
            let is_provided =
                job.destination.judge.is_some_and(|it| it.provides_java_name(&import.path));
            let is_missing =
                matches!(meaning, Meaning::Outside(_)) && !jdk::is_standard(&import.path);
            if is_missing && !is_provided && message.contains(&import.path) {
                bail!(
                    "{}: `{}` has no source to merge; put its source on the source path, or add its \
                     package to `java_packages` if the online judge has it",
                    location(&unit.path, unit.code.line_number(import.tokens.start)),
                    text::visible(&import.path)
                );
            }
        }
    }
    Err(error)
}
