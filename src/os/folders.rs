//! The folders in which a user's programs keep their settings and their caches.
//!
//! The variables of the XDG specification count on every system. Without them, macOS has the folders
//! of Linux, as it does for most command-line tools, and Windows has its own.

use std::env;
use std::path::PathBuf;

/// The folder of settings, such as `~/.config` or `%APPDATA%`.
pub fn settings_folder() -> Option<PathBuf> {
    named_by("XDG_CONFIG_HOME").or_else(|| usual(".config", dirs::config_dir))
}

/// The folder of caches, such as `~/.cache` or `%LOCALAPPDATA%`.
pub fn caches_folder() -> Option<PathBuf> {
    named_by("XDG_CACHE_HOME").or_else(|| usual(".cache", dirs::cache_dir))
}

/// The specification has a relative path ignored.
fn named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}

fn usual(name_in_home: &str, on_windows: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    if cfg!(windows) { on_windows() } else { Some(dirs::home_dir()?.join(name_in_home)) }
}
