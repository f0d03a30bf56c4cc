//! Writes any problem as a Kattis package. It works from the loaded model, and so converts formats.
//!
//! | Files | Job |
//! |---|---|
//! | `job.rs`, `version.rs` | What every step is given, and how the versions of the format differ. |
//! | `obstacles.rs` | Names what the format cannot express. |
//! | `subtasks.rs`, `layout.rs`, `arguments.rs`, `data.rs` | Flatten the scoring, lay the cases out in folders, and write `data/`. |
//! | `sources.rs`, `headers.rs`, `code.rs` | Make a program stand alone. |
//! | `validators.rs`, `adapter.rs`, `scripts/` | The input and output validators, and the adapters that run programs of other protocols. |
//! | `graders.rs` | `include/`. |
//! | `submissions.rs`, `expectations.rs`, `legacy_categories.rs`, `measuring.rs` | `submissions/`, and what each one is meant to get. |
//! | `statements.rs`, `markdown.rs`, `latex.rs`, `formulas.rs` | The statements and attachments. |
//! | `manifest.rs` | `problem.yaml`. |
//! | `domjudge.rs` | Warns of what DOMjudge would not read. |
//! | `package.rs`, `names.rs`, `yaml.rs` | The files and their zip, legal names, and YAML. |

mod adapter;
mod arguments;
mod code;
mod data;
mod domjudge;
mod expectations;
mod formulas;
mod graders;
mod headers;
mod job;
mod latex;
mod layout;
mod legacy_categories;
mod manifest;
mod markdown;
mod measuring;
mod names;
mod obstacles;
mod package;
mod sources;
mod statements;
mod submissions;
mod subtasks;
mod validators;
mod version;
mod yaml;

use anyhow::Result;

pub use job::{Job, USUAL_CODE_BYTES};
pub use obstacles::check_kind;
pub use package::{Package, check_destination, warning_of_short_name};
pub use version::Version;

use crate::formats;
use layout::Layout;
use validators::Validators;

/// Makes the package of a problem whose cases are all there.
pub fn pack(job: &Job) -> Result<Package> {
    let problem = job.problem();
    let mut package = Package { warnings: problem.all_warnings(), ..Package::default() };
    obstacles::check_cases(job)?;
    let publication = formats::read_publication(problem)?;
    let validators = Validators::of(job)?;
    let layout = Layout::of(job, &validators, &mut package.warnings)?;

    data::add(&mut package, job, &layout, &validators)?;
    graders::add(&mut package, job)?;
    validators.add_to(&mut package, job)?;
    let titles = statements::add(&mut package, job, &publication)?;
    submissions::add(&mut package, job, &layout);
    manifest::add(&mut package, job, &publication, &titles, &validators, &layout);
    domjudge::warn_of_gaps(&mut package, job, &layout);
    Ok(package)
}
