//! Asks the solution's interpreter which packages are installed.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::syntax::build_alone;
use crate::bundle::job::Job;
use crate::compile::Built;
use crate::process::Limits;
use crate::units::{GIB, MIB};

/// A program that prints those of its arguments that name no module. It imports none of them.
const PRINT_MISSING: &str = "\
import importlib.util, sys
print(*[name for name in sys.argv[1:] if not importlib.util.find_spec(name)])
";
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(10),
    memory_bytes: GIB,
    output_bytes: MIB,
};

/// Those of the top-level `packages` that an export would not find on this machine. There are none
/// if the interpreter does not answer.
pub fn missing(job: &Job, packages: &BTreeSet<&str>) -> Result<BTreeSet<String>> {
    if packages.is_empty() {
        return Ok(BTreeSet::new());
    }
    let built = build_alone(job, "print-missing.py", PRINT_MISSING.as_bytes())?;
    let Built::Ready(program) = built else { return Ok(BTreeSet::new()) };
    let command = program.command(packages, LIMITS);
    let mut printed = Vec::new();
    job.session.with_builder(|it| it.launcher.run(&command, None, &mut printed, it.cancel))?;
    Ok(String::from_utf8_lossy(&printed).split_whitespace().map(str::to_owned).collect())
}
