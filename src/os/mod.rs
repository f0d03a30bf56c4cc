//! What differs between operating systems, apart from running programs under limits.
//!
//! Each system has a folder that provides everything in the `pub use system` list below. The rest of
//! the crate uses those, and never asks which system it is on.

mod folders;
mod identity;
mod installed;
#[cfg_attr(target_os = "linux", path = "protection/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "protection/portable.rs")]
mod protection;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::ffi::OsStr;
use std::path::PathBuf;

pub use folders::{caches_folder, settings_folder};
pub use identity::{FileIdentity, now_ns};
pub use installed::INSTALLED;
pub use protection::{WriteBarrier, private_copy};
#[cfg(windows)]
pub use system::win32;
pub use system::{
    ABORT_STATUS, DEFAULT_EDITOR, END_OF_INPUT_KEY, LINKED_STACK_BYTES, LINKS_ARE_COPIES,
    MAX_TYPED_LINE_BYTES, NULL_DEVICE, PRINTS_CRLF, READS_SHEBANG, STDIN_PATH,
    argument_for_c_program, ascii_path, copy_to_clipboard, file_identity, find_programs, host_name,
    is_executable, is_in_use, is_plain_name, lock_folder, make_executable, make_link,
    make_private_folder, open_plain_file, ordinary_file_builder, os_string_from_bytes,
    prepare_process, processor_name, program_file, read_at, real_path, shell, touch_folder,
    unbuffered_stdin, user_id, variable_name, with_slashes, with_true_spelling,
};

/// The program that `name` stands for, as a path or on the search path.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    find_programs(name.as_ref()).into_iter().next()
}
