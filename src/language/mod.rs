//! What judge knows about each language, short of running its compiler.
//!
//! A language is a row of `languages.toml`, which the user's `judge.toml` can change or add to. The
//! row holds the language's commands as [`Template`]s, and names by keys whatever takes code:
//!
//! | Key | Chooses | To add a kind |
//! |---|---|---|
//! | `dependency_finder` | How the files that a source uses are found. | Add a [`DependencyFinder`], and its row in `dependencies/finder.rs`. |
//! | `bundler` | How a solution becomes one file. | Add a [`BundlerKind`], and its code in `bundle/`. |
//! | `cargo` | Whether Cargo builds the programs of its projects, which [`cargo`] reads. | |
//! | `go_modules` | Whether a source is built within its Go module, which [`go`] finds. | |
//! | `named_by_class` | Whether files are laid out by [`java`], and started as [`class_file`] finds. | |
//!
//! [`BuildOptions`] are what the command line adds to a row, such as `--debug`.
//! `library_path.rs` reads and replaces the places in which a row's commands look for libraries.
//! [`jvm`] finds the files of a language whose `bundler` is `java` or `kotlin`.
//!
//! No code tests a language's name, so a language that is `like` another behaves like it.

mod build_options;
pub mod cargo;
pub mod class_file;
mod definition;
pub mod dependencies;
pub mod entry_points;
pub mod environment;
pub mod go;
pub mod java;
pub mod jvm;
mod library_path;
mod table;
mod template;
mod tokens;

pub use build_options::{BuildOptions, Define};
pub use definition::{BundlerKind, DependencyFinder, Language, Locate, Precompile};
pub use table::Languages;
pub use template::{Template, Values, fill_inside};
