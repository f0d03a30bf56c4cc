//! Bundles a solution, and tries again more cautiously if the result does not compile.
//!
//! Names are followed and replaced without knowing types, and macros can hide them. So the compiler
//! has the last word on whether code could be dropped and names could be shortened.

use anyhow::Result;

use super::assemble::{Assembly, Plan, bundle};
use super::manifest::packages_around;
use crate::bundle::export::Export;
use crate::bundle::job::Job;

pub fn export(job: &Job) -> Result<Export> {
    let judge = job.destination.judge;
    let packages =
        job.session.with_builder(|it| packages_around(&job.path, job.language, judge, it))?;
    let own_edition = packages.own_edition();
    let plan = Plan {
        path: &job.path,
        packages: &packages,
        destination: job.destination,
        edition: own_edition.nearest_at(judge),
        drops_unused_code: true,
        may_shorten_names: true,
    };
    let error = match export_cautiously(job, plan) {
        Ok(export) => return Ok(export),
        Err(error) => error,
    };
    // If only the edition is at fault, the user may know better than the table of online judges.
    if let Some(judge) = judge
        && plan.edition != own_edition
        && let Ok(mut export) = export_cautiously(job, Plan { edition: own_edition, ..plan })
    {
        let (title, edition) = (&judge.title, plan.edition);
        let refusal = format!("it needs edition {own_edition}, and {title} has {edition}");
        export.warnings.push(format!("{refusal}: {error:#}"));
        export.refusals.push(refusal);
        return Ok(export);
    }
    Err(error)
}

/// Follows `plan`, and gives up first on short names and then on dropping unused code if that is
/// what it takes for the export to compile.
fn export_cautiously(job: &Job, plan: Plan) -> Result<Export> {
    let Assembly { candidate, has_short_names } = bundle(plan)?;
    let error = match job.finish(candidate) {
        Ok(export) if has_short_names => {
            return Ok(with_warning(export, "names were shortened, as minifying was not enough"));
        }
        Ok(export) => return Ok(export),
        Err(error) => error,
    };
    if has_short_names {
        let export = export_cautiously(job, Plan { may_shorten_names: false, ..plan })?;
        return Ok(with_warning(
            export,
            "names were kept, as the export does not compile with short ones",
        ));
    }
    let whole = bundle(Plan { drops_unused_code: false, may_shorten_names: false, ..plan });
    match whole.and_then(|whole| job.finish(whole.candidate)) {
        Ok(export) => Ok(with_warning(
            export,
            "unused code was kept, as the export does not compile without it",
        )),
        Err(_) => Err(error),
    }
}

fn with_warning(mut export: Export, warning: &str) -> Export {
    export.warnings.push(warning.to_owned());
    export
}
