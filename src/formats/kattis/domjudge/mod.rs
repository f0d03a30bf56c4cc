//! What DOMjudge adds to the format, and where it differs.
//!
//! This follows `ImportProblemService.php` and `SubmissionService.php` in DOMjudge/domjudge.
//!
//! | File | What it reads |
//! |---|---|
//! | `settings.rs` | `domjudge-problem.ini`, `.timelimit` and `submissions.json`. |
//! | `tags.rs` | `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@` in the text of a submission. |
//! | `scoring.rs` | The settings of a group, as DOMjudge adds it up. |
//! | `flat.rs` | The older layout, which has no `data/`. |

mod flat;
mod scoring;
mod settings;
mod tags;

pub use flat::FLAT_FORMAT;
pub use scoring::{configure_group, has_its_scoring};
pub use settings::{INI_FILE, apply_submission_details, note_special_scripts, time_limit};
pub use tags::{Tags, verdicts_called};
