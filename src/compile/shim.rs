//! Finds the real compiler behind a version manager's shim.
//!
//! The shims of rustup and pyenv never change when the compiler does, and pyenv's takes longer than
//! most solutions. So a shim is asked once for the real program, and its answer is remembered until
//! anything changes that a manager chooses by.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::wrapper::Wrapped;
use crate::cache::{self, Cache};
use crate::language::{Locate, environment};
use crate::os::{self, FileIdentity};

/// The environment variables that managers choose by.
const CHOOSING_VARIABLES: [&str; 9] = [
    "PATH",
    "PY_PYTHON*",
    "VIRTUAL_ENV",
    "RUSTUP_*",
    "PYENV_VERSION",
    "NODENV_VERSION",
    "ASDF_*",
    "GOROOT",
    "GOTOOLCHAIN",
];
/// The files that managers look for, in the source's folder and all above it.
const CHOOSING_FILES: [&str; 7] = [
    "go.mod",
    ".node-version",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".tool-versions",
    "mise.toml",
];

/// The file in which a manager keeps its default version.
struct DefaultSetting {
    /// The variable that names the manager's folder.
    variable: &'static str,
    /// That folder's name in the user's home, if the variable is not set.
    usual_folder: &'static str,
    file: &'static str,
}

const DEFAULT_SETTINGS: [DefaultSetting; 2] = [
    DefaultSetting { variable: "RUSTUP_HOME", usual_folder: ".rustup", file: "settings.toml" },
    DefaultSetting { variable: "PYENV_ROOT", usual_folder: ".pyenv", file: "version" },
];

/// The program that `shim` runs when it is started in `folder`, if there is one behind it.
pub fn real_program(shim: &Path, locate: &Locate, folder: &Path, cache: &Cache) -> Option<PathBuf> {
    let variables = environment::matching(&CHOOSING_VARIABLES);
    let manager = Wrapped::follow([shim.to_owned()], 1).digest();
    let key = (manager, locate, variables, choosing_files(folder));
    let Ok(place) = cache.place("tools", &key) else { return ask(shim, locate, folder) };

    if let Some(remembered) = cache::load::<OsString>(&place)
        && Path::new(&remembered).is_file()
    {
        return Some(remembered.into());
    }
    let real = ask(shim, locate, folder)?;
    cache::store(&place, &real.as_os_str());
    Some(real)
}

/// The identities of the files that bear on what a shim chooses in `folder`.
fn choosing_files(folder: &Path) -> Vec<FileIdentity> {
    let mut files = Vec::new();
    for above in folder.ancestors() {
        files.extend(CHOOSING_FILES.map(|name| above.join(name)));
    }
    let home = dirs::home_dir().unwrap_or_default();
    for setting in &DEFAULT_SETTINGS {
        let named = env::var_os(setting.variable).map(PathBuf::from);
        files.push(named.unwrap_or(home.join(setting.usual_folder)).join(setting.file));
    }
    files.push(home.join(".tool-versions"));
    files.iter().filter_map(|file| os::file_identity(file)).collect()
}

/// Runs `shim` to ask it for the real program. A shim that fails has none behind it.
fn ask(shim: &Path, locate: &Locate, folder: &Path) -> Option<PathBuf> {
    let mut command = Command::new(shim);
    command.args(locate.args.words()).current_dir(folder).stdin(Stdio::null());
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    let mut real = PathBuf::from(os::os_string_from_bytes(output.stdout.trim_ascii().to_vec()));
    if let Some(rest_of_path) = &locate.then {
        real = os::program_file(&real.join(rest_of_path));
    }
    // A user's own wrapper that does not know the question is used as it is.
    Some(if real.is_absolute() && real.is_file() { real } else { shim.to_owned() })
}
