//! Reads problems from disk, in whichever layout they are kept.
//!
//! Each layout is a row of the table in `table.rs`, and has a file or a folder of its own here.
//! Every loader gives a [`Problem`](crate::model::Problem), so nothing outside this module has to
//! know a format's name.
//!
//! # Adding a format
//!
//! 1. Write a file that defines a `Format`: see `format.rs`. `luogu.rs` is a short one to follow.
//! 2. Read its settings through the `Reader`, which lists the files that the problem depends on.
//! 3. Add it to `FORMATS` in `table.rs`.

// The table, and the way in to it.
mod format;
mod load;
mod table;

// The formats.
mod cargo_compete;
mod cms;
mod competitest;
mod cph;
mod kattis;
mod library_checker;
mod luogu;
mod native;
mod plain;
mod polygon;
mod sublime;
mod tps;

// What several formats share.
mod archive;
mod companion;
mod declared;
mod fields;
mod glance;
mod gzip;
mod naming;
mod optimisation;
mod pipe_use;
mod programs;
mod publication;
mod reader;
mod recipes;
mod saved_cases;
mod subtasks;
mod test_files;

pub use archive::{is_zip, unpack, unpack_whole};
pub use companion::ProblemPage;
pub use format::SavedProblems;
pub use glance::{
    Glance, has_loose_cases, is_closed_archive, is_named_like_a_test_file, is_part_of_a_case,
};
pub use load::{Loaded, load, load_workspace_problem};
pub use naming::{answer_path, archive_stem, is_number, is_role_folder, is_source_name};
pub use native::{DATA_FOLDER, MANIFEST, PROBLEMS_FOLDER, usual_data_folder};
pub use optimisation::OptimisationRules;
pub use plain::{empty_problem, of_loose_files};
pub use programs::{parse_checker, program_at, source_at};
pub use publication::read_publication;
pub use saved_cases::hidden_test_folders;
pub use table::{
    describes_problem, is_package, load_best_format, saved_for_sources, warning_of_unused_settings,
};
