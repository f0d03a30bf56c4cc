//! The step that several commands take before they use cases: generating those that are not there.

use std::sync::Arc;

use anyhow::Result;

use crate::author::generate::has_recipes;
use crate::discover::{self, Target};
use crate::generation;
use crate::report::{Console, commands};
use crate::run::Session;

/// Whether any case of `targets` may have to be generated.
pub fn have_recipes(targets: &[Target]) -> bool {
    targets.iter().any(|target| has_recipes(&target.problem))
}

/// Gives files to the cases of `targets` that any of `globs` matches, or to all if there are none.
pub fn provide(
    session: &Session,
    targets: &mut [Target],
    globs: &[String],
    console: &Console,
) -> Result<()> {
    generation::list_cases_of_targets(session, targets);
    let patterns = discover::case_patterns(globs, targets)?;
    for provided in generation::provide_for_targets(session, targets, &patterns)? {
        commands::generate::provided(console, &provided);
    }
    Ok(())
}

/// Gives files to all the cases of the problem of `target`, whatever solutions it has.
pub fn provide_all(session: &Session, target: &mut Target, console: &Console) -> Result<()> {
    if has_recipes(&target.problem) {
        let provided = generation::provide_cases(session, Arc::make_mut(&mut target.problem))?;
        commands::generate::provided(console, &provided);
    }
    Ok(())
}
