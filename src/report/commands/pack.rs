//! What `judge pack` prints.

use std::path::Path;

use crate::pack::{Job, Package, Version};
use crate::report::console::Console;
use crate::report::style::SEPARATOR;
use crate::text;
use crate::units::show_size;

pub fn packed(console: &Console, job: &Job, package: &Package, path: &Path, size_bytes: u64) {
    console.clear_progress();
    console.warn_of_all(&package.warnings);
    let facts = [
        format!("Wrote {}", text::path(path)),
        job.version.name().to_owned(),
        text::count_of(job.problem().cases.len(), "case"),
        text::count_of(package.submission_count, "submission"),
        show_size(size_bytes),
    ];
    console.say(facts.join(SEPARATOR));
    let has_fixed_limit = job.problem().limits.timing.derive_in_steps_of.is_none();
    match job.version {
        Version::Current => console.note(
            "Kattis's verifyproblem 1.20260907 does not read 2025-09; for it, add --format \
             2023-07-draft",
        ),
        Version::Legacy if has_fixed_limit => console.note(
            "DOMjudge reads the time limit from .timelimit, but Kattis derives its own; to set it for \
             Kattis too, use --format 2023-07-draft",
        ),
        Version::Legacy | Version::Draft => {}
    }
}
