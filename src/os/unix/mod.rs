//! Linux and macOS.

mod clipboard;
pub mod shell;

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::Access;

pub use clipboard::copy_to_clipboard;

use super::identity::FileIdentity;

/// The path of a file that is always empty.
pub const NULL_DEVICE: &str = "/dev/null";

/// A terminal drops whatever is typed or pasted into a line beyond this.
pub const MAX_TYPED_LINE_BYTES: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };
/// The editor of a user who has named none.
pub const DEFAULT_EDITOR: &str = "vi";
/// The key that ends what is typed.
pub const END_OF_INPUT_KEY: &str = "Ctrl-D";

/// The exit status that `abort()` gives, where it raises no signal.
pub const ABORT_STATUS: Option<i32> = None;
/// Whether a program's `\n` comes out as `\r\n`.
pub const PRINTS_CRLF: bool = false;
/// Whether the system starts a script by its `#!` line.
pub const READS_SHEBANG: bool = true;
/// Whether [`make_link`] makes a copy, which does not follow its original.
pub const LINKS_ARE_COPIES: bool = false;
/// The path by which a program can open its standard input anew, and so perhaps write to it.
pub const STDIN_PATH: Option<&str> = Some("/dev/stdin");
/// The stack of a program that judge has built, where that is set in its executable.
pub const LINKED_STACK_BYTES: Option<u64> =
    if cfg!(target_os = "macos") { Some(512 << 20) } else { None };

/// There is nothing to prepare.
pub fn prepare_process() {}

/// The absolute path of something that exists, with links resolved.
#[expect(clippy::disallowed_methods, reason = "this is the function to use in its place")]
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// A `path` that a compiler has named, which is spelled as the file system has it.
pub fn with_true_spelling(path: PathBuf) -> PathBuf {
    path
}

/// Whether `name` in a folder's path means an entry of that folder, as every name does.
pub fn is_plain_name(_name: &OsStr) -> bool {
    true
}

/// A path's text with `/` between its parts, which it has already.
pub fn with_slashes(path: &str) -> Cow<'_, str> {
    path.into()
}

/// `path` itself, since no file has a second name in ASCII.
pub fn ascii_path(path: PathBuf) -> PathBuf {
    path
}

/// What to give a C program that runs in `folder`, for it to open the file `name`.
pub fn argument_for_c_program(_folder: &Path, name: &Path) -> PathBuf {
    name.to_owned()
}

/// The file that is meant by `path` as the name of a program.
pub fn program_file(path: &Path) -> PathBuf {
    path.to_owned()
}

/// The programs that `name` may stand for. There is at most one.
pub fn find_programs(name: &OsStr) -> Vec<PathBuf> {
    Vec::from_iter(which::which(name))
}

/// The one spelling of an environment variable's name.
pub fn variable_name(name: &str) -> String {
    name.to_owned()
}

/// The identity of the file or folder at `path`, if there is one. Links are followed.
pub fn file_identity(path: &Path) -> Option<FileIdentity> {
    let metadata = fs::metadata(path).ok()?;
    Some(FileIdentity {
        size: metadata.len(),
        number: metadata.ino(),
        changed_ns: metadata.ctime() * 1_000_000_000 + metadata.ctime_nsec(),
    })
}

/// Whether `path` is a file that this user may run.
pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// Whether `error` may mean that another program has a file open. That never stands in the way here.
pub fn is_in_use(_error: &io::Error) -> bool {
    false
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Opens a plain file that an untrusted program has left behind.
///
/// A link is not followed and a pipe is not waited for, because a confined program could use
/// either to reach what only the harness may reach.
pub fn open_plain_file(path: &Path) -> Option<File> {
    let mut options = File::options();
    options.read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.open(path).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Reads from `offset`, and leaves the file's own position alone for a program that shares it.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// A builder of temporary files that get the permissions of any new file, not private ones.
pub fn ordinary_file_builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(0o666));
    builder
}

/// Makes a folder that other users cannot enter, unless it exists. Returns whether there is now a
/// folder at `path` that this user owns and can write to.
pub fn make_private_folder(path: &Path) -> bool {
    _ = DirBuilder::new().recursive(true).mode(0o700).create(path);
    let Ok(metadata) = fs::metadata(path) else { return false };
    metadata.is_dir()
        && metadata.uid() == user_id()
        && rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

/// Waits until no other process holds the lock on `folder`. The lock lasts as long as the result.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    lock.lock()?;
    Ok(lock)
}

/// Sets a folder's modification time to the present.
pub fn touch_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.set_modified(SystemTime::now())
}

/// A path or an argument from the bytes that another program printed for it.
pub fn os_string_from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// Standard input without a buffer, so that what is not read stays there for another program.
pub fn unbuffered_stdin() -> io::Result<File> {
    Ok(File::from(io::stdin().as_fd().try_clone_to_owned()?))
}

/// A number that tells this user from the machine's other users.
pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// The processor's name, as its maker gives it.
#[cfg(not(target_os = "macos"))]
pub fn processor_name() -> Option<String> {
    use std::io::{BufRead, BufReader};

    let lines = BufReader::new(File::open("/proc/cpuinfo").ok()?).lines();
    let line = lines.map_while(Result::ok).find(|line| line.starts_with("model name"))?;
    let (_, name) = line.split_once(':')?;
    Some(name.trim().to_owned())
}

/// The processor's name, as its maker gives it.
#[cfg(target_os = "macos")]
pub fn processor_name() -> Option<String> {
    use std::ffi::CStr;
    use std::ptr::null_mut;

    let key = c"machdep.cpu.brand_string";
    let mut name = [0u8; 256];
    let mut size = name.len() - 1;
    // SAFETY: `key` ends in a NUL, and the call writes at most `size` bytes to `name`.
    let status = unsafe {
        libc::sysctlbyname(key.as_ptr(), name.as_mut_ptr().cast(), &mut size, null_mut(), 0)
    };
    if status != 0 {
        return None;
    }
    Some(CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into_owned())
}
