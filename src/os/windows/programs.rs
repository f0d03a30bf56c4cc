//! Which files are programs, and where the usual ones are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const EXECUTABLE_EXTENSIONS: [&str; 2] = ["exe", "com"];
const BATCH_EXTENSIONS: [&str; 2] = ["bat", "cmd"];

/// The names to try, in order, for a program that goes by another name here. `python` comes first,
/// since that is what a virtual environment provides.
const OTHER_NAMES: [(&str, &[&str]); 3] = [
    ("python3", &["python", "py", "python3"]),
    ("python", &["python", "py", "python3"]),
    ("pypy3", &["pypy3", "pypy"]),
];
/// The Store puts its programs here, and also stand-ins for Python that only offer to install it.
const STORE_FOLDER: &str = "WindowsApps";
/// The `bash` in one of these starts WSL, where no path of Windows leads anywhere.
const WSL_FOLDERS: [&str; 2] = ["System32", STORE_FOLDER];
/// Git for Windows has these, but leaves them off the search path.
const SHELLS: [&str; 2] = ["sh", "bash"];

/// Whether `path` is a file that the system can start.
pub fn is_executable(path: &Path) -> bool {
    (has_extension(path, EXECUTABLE_EXTENSIONS) || is_batch_file(path)) && path.is_file()
}

/// Whether `path` is a script for cmd.
pub(super) fn is_batch_file(path: &Path) -> bool {
    has_extension(path, BATCH_EXTENSIONS)
}

fn has_extension(path: &Path, extensions: [&str; 2]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The file that is meant by `path` as the name of a program: `check` may stand for `check.exe`.
pub fn program_file(path: &Path) -> PathBuf {
    let executable = path.with_added_extension("exe");
    if !path.is_dir() && executable.is_file() { executable } else { path.to_owned() }
}

/// The programs that `name` may stand for, the likeliest first.
pub fn find_programs(name: &OsStr) -> Vec<PathBuf> {
    let names = match OTHER_NAMES.iter().find(|(usual, _)| name == *usual) {
        Some((_, others)) => others.iter().map(OsStr::new).collect(),
        None => vec![name],
    };
    let mut found: Vec<PathBuf> = names.into_iter().flat_map(on_search_path).collect();
    if SHELLS.iter().any(|shell| name == *shell) {
        found.retain(|path| !WSL_FOLDERS.iter().any(|folder| lies_in(path, folder)));
        found.extend(shell_of_git(name));
    }
    found.sort_by_key(|path| lies_in(path, STORE_FOLDER));
    found
}

fn on_search_path(name: &OsStr) -> impl Iterator<Item = PathBuf> {
    let found = which::which_all(name).into_iter().flatten();
    // What the Store installs is no ordinary file, so only the name can be asked.
    found.filter(|path| has_extension(path, EXECUTABLE_EXTENSIONS) || is_batch_file(path))
}

fn lies_in(path: &Path, folder: &str) -> bool {
    path.parent().and_then(Path::file_name).is_some_and(|own| own.eq_ignore_ascii_case(folder))
}

/// `GIT/bin/NAME.exe`, where the search path has `GIT/cmd/git.exe`.
fn shell_of_git(name: &OsStr) -> Option<PathBuf> {
    let git = which::which("git").ok()?;
    let shell = git.parent()?.with_file_name("bin").join(name).with_extension("exe");
    shell.is_file().then_some(shell)
}
