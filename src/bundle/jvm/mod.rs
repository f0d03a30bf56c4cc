//! The bundler for Java and Kotlin, which merges the top-level declarations that a solution uses into
//! one file in the default package. [`crate::language::jvm`] finds those declarations.
//!
//! | File | Its job |
//! |---|---|
//! | `start.rs` | Chooses the class that starts a Java export, and the name of its file. |
//! | `families.rs` | Groups the declarations that must share a name. |
//! | `captures.rs` | Finds the Kotlin calls that would go to another function. |
//! | `names.rs` | Renames what would clash. |
//! | `access.rs` | Keeps Java's package-private members from other packages. |
//! | `doubts.rs`, `initialisers.rs` | Warn of names and of Kotlin properties that may behave differently. |
//! | `place.rs` | Names a place in those warnings. |
//! | `merge.rs` | Writes the declarations and the imports. |
//! | `tighten.rs` | Writes code in each style. |
//! | `provided.rs` | Handles the libraries that are not merged. |

mod access;
mod captures;
mod doubts;
mod families;
mod initialisers;
mod merge;
mod names;
mod place;
mod provided;
mod start;
mod tighten;

use anyhow::{Result, anyhow};

use super::candidate::Candidate;
use super::export::Export;
use super::job::Job;
use super::sources::read_source;
use super::style::Style;
use crate::language::jvm::{Code, Dialect, Grain, Places, SOLUTION, Unit, Usage};
use crate::model::Source;
use access::Privacy;
use doubts::Doubts;
use merge::{Merger, Piece};
use names::{Captors, Names};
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
    let job_alone = Job { source: &source, path: job.path.clone(), ..*job };
    let bundler = Bundler { job: &job_alone, usage: &usage, start: start.as_ref(), original };
    bundler.export()
}

struct Bundler<'a> {
    job: &'a Job<'a>,
    usage: &'a Usage,
    start: Option<&'a Start>,
    /// The bytes of the solution's file.
    original: Vec<u8>,
}

impl Bundler<'_> {
    fn export(&self) -> Result<Export> {
        let renamed = Merged::of(self.usage, self.start, Captors::Rename);
        let error = match self.job.finish(self.candidate(&renamed)) {
            Ok(export) => return Ok(export),
            Err(error) => error,
        };
        // A file may call both its own function and a standard one by the name that was changed.
        let kept = Merged::of(self.usage, self.start, Captors::Keep);
        if kept.text() != renamed.text()
            && let Ok(export) = self.job.finish(self.candidate(&kept))
        {
            return Ok(export);
        }
        provided::explain(self.job, self.usage, with_doubts(error, &renamed.doubts))
    }

    fn candidate(&self, merged: &Merged) -> Candidate {
        let lookup = &self.usage.lookup;
        let solution = lookup.unit(SOLUTION);
        let mut candidate = Candidate {
            inputs: self.usage.units.iter().map(|&id| lookup.unit(id).path.clone()).collect(),
            file_name: self.start.map(|start| start.file_name.clone().into()),
            warnings: merged.doubts.warnings.clone(),
            ..Candidate::default()
        };
        if let (Some(start), Some(judge)) = (self.start, self.job.destination.judge) {
            candidate.refusals.extend(start::refusal(&solution, start, judge));
        }
        for Piece { file_name, owner, text } in &merged.pieces {
            let code = Code::new(text.clone(), solution.code.dialect);
            candidate.draft.push(file_name, *owner, |style| {
                // A file that needs no change keeps even the bytes that are not UTF-8.
                let is_unchanged = style == Style::Readable && code.text == solution.code.text;
                if is_unchanged {
                    self.original.clone()
                } else {
                    tighten(&code, style).into_bytes()
                }
            });
        }
        candidate
    }
}

/// The error of an export that does not compile, followed by what may have caused it.
fn with_doubts(error: anyhow::Error, doubts: &Doubts) -> anyhow::Error {
    let causes = [doubts.hints.as_slice(), doubts.warnings.as_slice()].concat();
    if causes.is_empty() {
        return error;
    }
    anyhow!("{}\n{}", format!("{error:#}").trim_end(), causes.join("\n"))
}

/// The text of an export, and what may differ between it and its sources.
struct Merged {
    pieces: Vec<Piece>,
    doubts: Doubts,
}

impl Merged {
    fn of(usage: &Usage, start: Option<&Start>, captors: Captors) -> Self {
        let order = usage.units_in_order();
        let required = start.map(|start| (start.class, start.name.as_str()));
        let names = Names::choose(usage, &order, required, captors);
        let privacy = Privacy::of(usage);
        let public_class = start.and_then(|start| start.public_class);
        let merger =
            Merger { usage, names: &names, order: &order, public_class, privacy: &privacy };
        let pieces = merger.pieces();

        let mut doubts = Doubts::of(usage, &names);
        doubts.warnings.extend(privacy.warnings);
        doubts.warnings.extend(initialisers::warnings(usage, &order));
        Self { pieces, doubts }
    }

    fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }
}

#[cfg(test)]
mod tests;
