//! Bundles a solution, and tries again more cautiously if the result does not compile.
//!
//! Names are followed and replaced without knowing types, and macros can hide them. So the compiler
//! has the last word on whether code could be dropped and names could be shortened.

use anyhow::{Result, bail};

use super::assemble::{Assembly, Plan, bundle};
use super::manifest::packages_around;
use crate::bundle::export::Export;
use crate::bundle::job::Job;
use crate::online_judge::Destination;
use crate::units::show_with_commas;

/// An export with published crates that is over this many times the limit is not even compiled.
/// Large crates take long to compile, and no small edit would make it fit.
const HOPELESS_FACTOR: usize = 2;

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
    let Assembly { candidate, has_short_names, published_crates } = bundle(plan)?;
    let fewest_bytes = candidate.draft.fewest_bytes();
    if let Some(advice) = advice_on_large_crates(&published_crates, fewest_bytes, &plan.destination)
    {
        bail!(advice);
    }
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

/// What to tell the user if an export with these published `crates` is far over a known limit.
fn advice_on_large_crates(
    crates: &[String],
    fewest_bytes: usize,
    destination: &Destination,
) -> Option<String> {
    let limit = destination.known_limit()?;
    if crates.is_empty() || fewest_bytes <= limit.saturating_mul(HOPELESS_FACTOR) {
        return None;
    }
    let example = if crates.iter().any(|name| name == "rand") {
        "; for rand, add `features = [\"small_rng\"]` and use `SmallRng`"
    } else {
        ""
    };
    Some(format!(
        "it has {} bytes even when minified, and {} {}\n  inlined crates: {}\n  \
         use fewer crates, or give them `default-features = false` in Cargo.toml{example}",
        show_with_commas(fewest_bytes),
        destination.who_allows(),
        show_with_commas(limit),
        crates.join(", "),
    ))
}

fn with_warning(mut export: Export, warning: &str) -> Export {
    export.warnings.push(warning.to_owned());
    export
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crates_are_blamed_only_if_they_are_inlined_and_a_known_limit_is_far_exceeded() {
        let limited = Destination { given_limit: Some(1000), ..Destination::default() };
        let crates = ["rand".to_owned(), "zerocopy".to_owned()];
        let advice = advice_on_large_crates(&crates, 2001, &limited).unwrap();
        for part in ["2,001 bytes", "rand, zerocopy", "default-features = false", "small_rng"] {
            assert!(advice.contains(part), "{advice}");
        }
        assert_eq!(advice_on_large_crates(&crates, 2000, &limited), None);
        assert_eq!(advice_on_large_crates(&[], 2001, &limited), None);
        assert_eq!(advice_on_large_crates(&crates, 500_000, &Destination::default()), None);
    }
}
