//! The one reader of Cargo projects, for both building and bundling.
//!
//! A [`Project`] is what the file system shows around a file, and costs no process. A [`Workspace`]
//! is what Cargo says of that project. Nothing here starts Cargo: `compile/` does, since it knows
//! the toolchain and the sandbox.

mod dependency;
mod project;
mod workspace;

pub use dependency::{dependencies_of, key_of, manifest_entry_of};
pub use project::{
    DISCOVERED_FILES, MANIFEST, Project, files_of_package, places_of_settings, settings_above,
};
pub use workspace::{
    BuildMessages, METADATA_ARGS, ProgramTarget, RESOLVING_ARGS, Workspace, library_name_of,
    library_of,
};
