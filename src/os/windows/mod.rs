//! Windows 10 and 11.
//!
//! | File | Its job |
//! |---|---|
//! | `files.rs` | Identities, links and locks. |
//! | `paths.rs` | Paths in the forms that users and compilers understand. |
//! | `programs.rs` | Which files are programs, and where the usual ones are. |
//! | `shell.rs`, `quoting.rs` | Command lines, for programs, cmd and PowerShell. |
//! | `win32.rs` | The conventions of system calls, which `process/` uses too. |

mod files;
mod paths;
mod programs;
mod quoting;
pub mod shell;
pub mod win32;

use std::env;
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};

pub use files::{
    file_identity, is_in_use, lock_folder, make_executable, make_link, make_private_folder,
    open_plain_file, ordinary_file_builder, read_at, touch_folder, unbuffered_stdin,
};
pub use paths::{
    argument_for_c_program, ascii_path, is_plain_name, os_string_from_bytes, real_path,
    with_slashes, with_true_spelling,
};
pub use programs::{find_programs, is_executable, program_file};

use self::win32::{from_wide, wide};

/// The path of a file that is always empty.
pub const NULL_DEVICE: &str = "NUL";

/// A console drops whatever is typed or pasted into a line beyond this.
pub const MAX_TYPED_LINE_BYTES: usize = 4094;
/// The editor of a user who has named none.
pub const DEFAULT_EDITOR: &str = "notepad";
/// The keys that end what is typed.
pub const END_OF_INPUT_KEY: &str = "Ctrl-Z and Enter";

/// The exit status that `abort()` gives, where it raises no signal.
pub const ABORT_STATUS: Option<i32> = Some(3);
/// Whether a program's `\n` comes out as `\r\n`, as the system's C library has it.
pub const PRINTS_CRLF: bool = true;
/// Whether the system starts a script by its `#!` line.
pub const READS_SHEBANG: bool = false;
/// Whether [`make_link`] makes a copy, which does not follow its original.
pub const LINKS_ARE_COPIES: bool = true;
/// The path by which a program can open its standard input anew, and so perhaps write to it.
pub const STDIN_PATH: Option<&str> = None;
/// The stack of a program that judge has built, where that is set in its executable.
pub const LINKED_STACK_BYTES: Option<u64> = Some(2047 << 20);

/// Puts this process's current folder and temporary folder in the forms that the rest of judge expects.
pub fn prepare_process() {
    // A shell keeps the current folder as it was typed, in any letter case and through any link.
    if let Ok(folder) = real_path(Path::new(".")) {
        _ = env::set_current_dir(folder);
    }
    let temporary = ascii_path(env::temp_dir());
    if temporary != env::temp_dir() {
        for name in ["TMP", "TEMP"] {
            // SAFETY: on Windows, any thread may set a variable at any time.
            unsafe { env::set_var(name, &temporary) };
        }
    }
}

/// The one spelling of an environment variable's name. Letter case does not tell names apart.
pub fn variable_name(name: &str) -> String {
    name.to_ascii_uppercase()
}

/// Copies the text of a file to the clipboard, and says whether that worked.
pub fn copy_to_clipboard(path: &Path) -> bool {
    let Ok(content) = std::fs::read(path) else { return false };
    clipboard_win::set_clipboard_string(&String::from_utf8_lossy(&content)).is_ok()
}

/// Each user has a temporary folder of their own, so no number has to tell them apart there.
pub fn user_id() -> u32 {
    0
}

pub fn host_name() -> String {
    env::var("COMPUTERNAME").unwrap_or_default()
}

/// The processor's name, as its maker gives it.
pub fn processor_name() -> Option<String> {
    let key = wide(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0");
    let value = wide("ProcessorNameString");
    let mut name = [0u16; 256];
    let mut size = size_of_val(&name) as u32;
    // SAFETY: both texts end in a NUL, and the call writes at most `size` bytes to `name`.
    let status = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            key.as_ptr(),
            value.as_ptr(),
            RRF_RT_REG_SZ,
            null_mut(),
            name.as_mut_ptr().cast(),
            &mut size,
        )
    };
    if status != 0 {
        return None;
    }
    Some(from_wide(&name).to_string_lossy().trim().to_owned())
}
