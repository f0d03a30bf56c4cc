//! Bundles a solution, and tries again with every header if the result does not compile.

use anyhow::Result;

use super::inline::inline_headers;
use super::search::HeaderSearch;
use super::unit::Unit;
use super::{isolation, libraries, prune, write};
use crate::bundle::candidate::Candidate;
use crate::bundle::export::Export;
use crate::bundle::job::Job;

/// Which headers are unused is decided by names, and macros can hide names. So if the solution does
/// not compile without those headers, it is tried again with them.
pub fn export(job: &Job) -> Result<Export> {
    let search = HeaderSearch::new(&job.path, job.language, &job.session.settings.build);
    let whole = inline_headers(&job.path, &search, job.destination.judge)?;
    let Some(pruned) = prune::without_unused_headers(&whole) else {
        return export_unit(job, &search, &whole);
    };
    if let Ok(export) = export_unit(job, &search, &pruned) {
        return Ok(export);
    }
    let mut export = export_unit(job, &search, &whole)?;
    export
        .warnings
        .push("unused headers were kept, as the export does not compile without them".to_owned());
    Ok(export)
}

fn export_unit(job: &Job, search: &HeaderSearch, unit: &Unit) -> Result<Export> {
    let mut candidate = Candidate {
        draft: write::draft_of(unit),
        inputs: unit.files.iter().map(|file| file.path.clone()).collect(),
        ..Candidate::default()
    };
    if let Some(judge) = job.destination.judge {
        candidate.refusals = libraries::refusals(unit, judge);
    }
    isolation::finish(job, search, unit, candidate)
}
