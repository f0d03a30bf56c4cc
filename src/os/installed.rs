//! Where the system, or its C compiler, keeps headers and libraries.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// These hold headers and libraries on Linux or on macOS.
const UNIX_FOLDERS: [&str; 11] = [
    "/lib",
    "/lib64",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share",
    "/usr/local/include",
    "/usr/local/lib",
    "/Applications",
    "/Library",
    "/System",
];

pub static INSTALLED: LazyLock<Installed> =
    LazyLock::new(if cfg!(windows) { Installed::with_mingw } else { Installed::on_unix });

#[derive(Default)]
pub struct Installed {
    /// The folders of the system's own headers.
    pub system_headers: Vec<PathBuf>,
    /// Those, and any others where the compiler finds an installed library, in the order of its search.
    pub all_headers: Vec<PathBuf>,
    /// Every folder that holds headers or libraries, and none of the user's files.
    pub folders: Vec<PathBuf>,
}

impl Installed {
    fn on_unix() -> Self {
        Self {
            system_headers: vec!["/usr/include".into()],
            all_headers: vec!["/usr/local/include".into(), "/usr/include".into()],
            folders: UNIX_FOLDERS.map(PathBuf::from).into(),
        }
    }

    /// Windows has no such folders of its own, so they are those around the `PREFIX/bin/gcc.exe` that is
    /// on the search path.
    fn with_mingw() -> Self {
        let compiler = which::which("gcc").ok().and_then(|it| super::system::real_path(&it).ok());
        let bin = compiler.as_deref().and_then(Path::parent).filter(|it| it.ends_with("bin"));
        let Some(prefix) = bin.and_then(Path::parent) else { return Self::default() };
        let roots =
            ["", "x86_64-w64-mingw32", "i686-w64-mingw32", "mingw32"].map(|it| prefix.join(it));
        let headers = Vec::from(roots.clone().map(|root| root.join("include")));
        let libraries = Vec::from(roots.map(|root| root.join("lib")));
        Self {
            folders: [headers.clone(), libraries].concat(),
            system_headers: headers.clone(),
            all_headers: headers,
        }
    }
}
