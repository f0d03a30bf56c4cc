//! The bundler for C and C++, which puts local headers in the place of their `#include` lines.
//!
//! It expands no macros and decides no conditions: those are left to the online judge's compiler.
//!
//! | File | Its job |
//! |---|---|
//! | `scan.rs` | Splits a file into the lines that the preprocessor sees, and writes them in a style. |
//! | `guard.rs` | Recognises an include guard. |
//! | `search.rs` | Finds the local file that an `#include` means. |
//! | `inline.rs` | Copies the headers in, and leaves out repeats where that is safe. |

mod guard;
mod inline;
mod scan;
mod search;

use anyhow::Result;

use super::export::Export;
use super::job::Job;

pub fn export(job: &Job) -> Result<Export> {
    job.finish(inline::bundle(&job.path, job.language)?)
}
