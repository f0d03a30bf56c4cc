//! Tells inputs from answers by their names, in all the conventions that judges use, and pairs them.
//!
//! `file_name.rs` reads one path by the words of `words.rs`, `listing.rs` reads a list of them, and
//! `pairing.rs` pairs them. `other_files.rs` tells what the remaining files are. `answer_path.rs`
//! goes the other way, and names an answer that is yet to be written.

mod answer_path;
mod file_name;
mod listing;
mod other_files;
mod pairing;
mod words;

pub use answer_path::answer_path;
pub use file_name::TestFileName;
pub use other_files::{OtherFile, archive_stem, is_source_name};
pub use pairing::{PairedCase, Pairing, pair};
pub use words::{is_folder_of_inputs, is_number, is_role_folder};
