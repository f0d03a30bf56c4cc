//! Turns a solution into one file to submit, and proves that the file compiles alone.
//!
//! The bundler for the solution's language makes a candidate. That is fitted to the size limit,
//! stored where no other source is in sight, and compiled. The result is called an export.
//!
//! | File | Its job |
//! |---|---|
//! | `exporter.rs` | Chooses the bundler for each solution. |
//! | `job.rs` | What a bundler is given, and the steps that turn its candidate into an export. |
//! | `export.rs` | The result. |
//! | `rust/`, `c/` | The bundlers for Rust, and for C and C++. |
//! | `python/`, `jvm/` | The bundlers for Python, and for Java and Kotlin. |
//! | `pass_through.rs` | Passes a single file of any other language through. |
//! | `sources.rs` | Reads source files for the bundlers. |
//! | `candidate.rs` | What a bundler returns. |
//! | `style.rs`, `fit.rs` | How tightly code can be written, and how tightly it has to be. |
//! | `stage.rs` | Stores an export where it can be compiled alone. |
//! | `trace.rs` | Finds the line of the sources that a compiler's error in an export is about. |

mod c;
mod candidate;
mod export;
mod exporter;
mod fit;
mod job;
mod jvm;
mod pass_through;
mod python;
mod rust;
mod sources;
mod stage;
mod style;
mod trace;

pub use export::Export;
pub use exporter::Exporter;
