//! The Go module around a source.

use std::path::{Path, PathBuf};

use crate::{files, os};

pub const MODULE_FILE: &str = "go.mod";
const WORKSPACE_FILE: &str = "go.work";
/// The extensions of the files that `go build` reads, apart from embedded ones.
const BUILD_EXTENSIONS: [&str; 7] = ["go", "mod", "sum", "work", "s", "c", "h"];

/// The nearest folder at or above `path` that has a `go.mod`.
pub fn module_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(MODULE_FILE).is_file())
}

/// Whether the file or folder at `path` has to be built where it is, and can be. It has to if it is
/// in a module, or embeds the files beside it.
pub fn builds_in_place(path: &Path) -> bool {
    if path.is_dir() {
        return module_around(path).is_some();
    }
    let embeds = files::read_text(path).is_ok_and(|text| text.contains("//go:embed"));
    is_buildable_name(path) && (embeds || module_around(path).is_some())
}

/// Whether `go build` takes a file of this name for a part of a program.
pub fn is_buildable_name(file: &Path) -> bool {
    let name = files::file_name(file);
    name.starts_with(char::is_alphanumeric) && name.ends_with(".go") && !name.ends_with("_test.go")
}

/// Whether `file` is a Go source that seems to import `"C"`.
pub fn uses_cgo(file: &Path) -> bool {
    if files::extension(file) != "go" {
        return false;
    }
    let text = files::read_text(file).unwrap_or_default();
    text.lines().any(|line| {
        let code = line.split("//").next().unwrap_or_default().trim();
        code == "\"C\"" || (code.contains("import") && code.contains("\"C\""))
    })
}

/// The files that `go build` may read in the [`project_folders`] of `path`.
pub fn project_files(path: &Path) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for folder in project_folders(path) {
        all.extend(files::walk(&folder, usize::MAX).flatten());
    }
    // A link could lead a sandboxed compiler anywhere.
    all.retain(|file| BUILD_EXTENSIONS.contains(&&*files::extension(file)) && !file.is_symlink());
    all
}

/// The folder of the workspace around `path` or else of the module, and those of the modules that
/// its manifests name by a path, as `replace lib => ../lib` does.
pub fn project_folders(path: &Path) -> Vec<PathBuf> {
    let workspace = path.ancestors().find(|folder| folder.join(WORKSPACE_FILE).is_file());
    let module = module_around(path);
    let mut folders = Vec::from_iter(workspace.or(module).map(Path::to_owned));
    for (folder, manifest) in [(workspace, WORKSPACE_FILE), (module, MODULE_FILE)] {
        let Some(folder) = folder else { continue };
        let text = files::read_text(&folder.join(manifest)).unwrap_or_default();
        let words = text.split_whitespace().map(|word| word.trim_matches('"'));
        let names = words.filter(|word| word.starts_with(['.', '/']));
        let named = names.filter_map(|name| os::real_path(&folder.join(name)).ok());
        folders.extend(named.filter(|named| named.join(MODULE_FILE).is_file()));
    }
    folders
}

/// The name of the module around `path`, with which the imports of its packages start.
pub fn module_name(path: &Path) -> Option<String> {
    let text = files::read_text(&module_around(path)?.join(MODULE_FILE)).ok()?;
    let name = text.lines().find_map(|line| line.trim().strip_prefix("module"))?;
    Some(name.split_whitespace().next()?.trim_matches('"').to_owned())
}
