//! The bundler for Java and Kotlin, which merges the top-level declarations that a solution uses into
//! one file in the default package. [`crate::language::jvm`] finds those declarations.
//!
//! | File | Its job |
//! |---|---|
//! | `start.rs` | Chooses the class that starts a Java export, and the name of its file. |
//! | `names.rs` | Renames what would clash. |
//! | `merge.rs` | Writes the declarations and the imports. |
//! | `tighten.rs` | Writes code in each style. |
//! | `provided.rs` | Handles the libraries that are not merged. |

mod merge;
mod names;
mod provided;
mod start;
mod tighten;

use anyhow::Result;

use super::candidate::Candidate;
use super::export::Export;
use super::job::Job;
use super::sources::read_source;
use super::style::Style;
use crate::language::jvm::{Code, Dialect, Grain, Places, SOLUTION, Unit, Usage};
use crate::model::Source;
use merge::{Merger, Piece};
use names::Names;
use start::Start;
use tighten::tighten;

pub fn export(job: &Job, dialect: Dialect) -> Result<Export> {
    let original = read_source(&job.path)?;
    let solution = Unit::new(&job.path, String::from_utf8_lossy(&original).into_owned(), dialect);
    let mut entries =
        job.language.class_path_entries(&job.language.all_flags(&job.session.settings.build));
    entries.extend(job.source.path().filter(|path| path.is_dir()).map(ToOwned::to_owned));
    let places = Places {
        is_near: job.source.sees_its_folder(),
        libraries: entries.clone(),
        provided: job
            .destination
            .judge
            .map(|judge| judge.java_packages.clone())
            .unwrap_or_default(),
    };
    let mut start = None;
    if dialect == Dialect::Java {
        start = Start::of(&solution, job.source.entry.as_deref(), job.destination.judge);
    }
    let usage = Usage::of(solution, places, Grain::Declaration);
    let solution = usage.lookup.unit(SOLUTION);

    let mut candidate = Candidate {
        inputs: usage.units.iter().map(|&id| usage.lookup.unit(id).path.clone()).collect(),
        file_name: start.as_ref().map(|start| start.file_name.clone().into()),
        ..Candidate::default()
    };
    if let (Some(start), Some(judge)) = (&start, job.destination.judge) {
        candidate.refusals.extend(start::refusal(&solution, start, judge));
    }
    for Piece { file_name, owner, text } in merged(&usage, start.as_ref()) {
        let code = Code::new(text, dialect);
        candidate.draft.push(&file_name, owner, |style| {
            // A file that needs no change keeps even the bytes that are not UTF-8.
            let is_unchanged = style == Style::Readable && code.text == solution.code.text;
            if is_unchanged { original.clone() } else { tighten(&code, style).into_bytes() }
        });
    }

    let entry = job.source.entry.as_ref().map(|entry| match &start {
        Some(start)
            if entry.rsplit('.').next() == Some(&usage.lookup.declaration(start.class).name) =>
        {
            start.name.clone()
        }
        _ => entry.strip_prefix(&format!("{}.", solution.package)).unwrap_or(entry).to_owned(),
    });
    entries.push(solution.root().to_owned());
    let only_libraries = Some(provided::class_path(job, &entries)?);
    let source = Source { entry, only_libraries, ..job.source.clone() };
    let export = Job { source: &source, path: job.path.clone(), ..*job }.finish(candidate);
    export.or_else(|error| provided::explain(job, &usage, error))
}

fn merged(usage: &Usage, start: Option<&Start>) -> Vec<Piece> {
    let order = usage.units_in_order();
    let names = Names::choose(usage, &order, start.map(|it| (it.class, it.name.as_str())));
    let public_class = start.and_then(|start| start.public_class);
    Merger { usage, names: &names, order: &order, public_class }.pieces()
}

#[cfg(test)]
mod tests;
