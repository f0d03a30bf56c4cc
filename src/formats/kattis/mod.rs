//! Kattis and ICPC problem packages, in the legacy format and in 2025-09.
//!
//! The specification is the repository Kattis/problem-package-format. Where it is silent, this
//! module follows Kattis/problemtools.
//!
//! | File | What it reads |
//! |---|---|
//! | `load.rs` | The whole package, by calling the others in turn. |
//! | `manifest.rs`, `constants.rs` | `problem.yaml`. |
//! | `limits.rs` | The limits in `problem.yaml`. |
//! | `programs.rs`, `includes.rs` | The validators, and `include/`. |
//! | `data.rs` | The cases in `data/`, and the tree of groups that they lie in. |
//! | `compressed.rs`, `gaps.rs` | The cases that are compressed, and those that are missing. |
//! | `settings.rs`, `scoring.rs` | The settings of a group, and how they make it add up. |
//! | `submissions.rs`, `expectations.rs` | `submissions/`, and what each one is meant to get. |
//! | `domjudge/` | What DOMjudge adds to the format. |
//! | `package.rs` | Nothing by itself. It holds what all the others need to know. |

mod compressed;
mod constants;
mod data;
mod domjudge;
mod expectations;
mod gaps;
mod generators;
mod includes;
mod limits;
mod load;
mod manifest;
mod package;
mod programs;
mod scoring;
mod settings;
mod submissions;

pub use domjudge::FLAT_FORMAT;
pub use load::FORMAT;
