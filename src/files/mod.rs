//! Reads files as people save them, and writes them so that a crash loses nothing.

mod draft;
mod folders;
mod line_ends;
mod paths;
mod read;
mod write;

pub use draft::{draft, remove_drafts_for_good};
pub use folders::{Entry, EntryKind, entries_below, find, is_litter, is_worth_walking, list, walk};
pub use line_ends::{LineEnds, as_printed, has_crlf, without_crlf};
pub use paths::{
    entry_path, extension, file_name, folder_of, is_same_file, resolve, start_of_absolute_path,
    stem,
};
pub use read::{
    cannot_read, check_is_fetched, open, read_bytes, read_start, read_text, read_text_within,
    read_toml, without_bom,
};
pub use write::{cannot_write, copy_tree, create, replace, replace_entry, write_new};
