//! judge's own format: `problems/<id>/problem.toml`, with the cases in `testdata/<id>/`.
//!
//! docs/problems.md describes every key.

mod groups;
mod load;
mod manifest;
mod recipes;
mod solutions;
mod task_type;

pub use load::{DATA_FOLDER, FORMAT, MANIFEST, PROBLEMS_FOLDER, usual_data_folder};
