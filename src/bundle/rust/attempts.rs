//! Bundles a solution, and tries again more cautiously if the result does not compile.

use anyhow::Result;

use super::assemble::{UnusedCode, bundle};
use super::manifest::Packages;
use crate::bundle::export::Export;
use crate::bundle::job::Job;

/// Which Rust code is unused is decided by names, and macros can hide names. So if the solution
/// does not compile without that code, it is tried again with it.
pub fn export(job: &Job) -> Result<Export> {
    let path = &job.path;
    let packages = job.session.with_builder(|it| Packages::around(path, job.language, it))?;
    let pruned = bundle(path, &packages, UnusedCode::Dropped)?;
    let first_error = match job.finish(pruned) {
        Ok(export) => return Ok(export),
        Err(error) => error,
    };
    let whole = bundle(path, &packages, UnusedCode::Kept);
    let Ok(mut export) = whole.and_then(|whole| job.finish(whole)) else {
        return Err(first_error);
    };
    export.warnings.push("unused code was kept, as it did not compile without".to_owned());
    Ok(export)
}
