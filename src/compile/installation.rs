//! Finds the files that make up a compiler or an interpreter, which are what a sandbox has to open.
//!
//! A program at `PREFIX/bin/NAME` may need more of `PREFIX`. But anybody can make a `bin` and put a
//! link or a wrapper in it, so where a program is found says nothing. Only where it really is does.

use std::path::{Path, PathBuf};

use super::wrapper;
use crate::{files, os};

/// Prefixes that hold many programs, and so are not one program's installation.
const SYSTEM_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];
/// A prefix with one of these holds nothing but a toolchain: Go, a JDK, Kotlin, Rust or conda.
const TOOLCHAIN_MARKS: [&str; 6] =
    ["pkg/tool", "lib/modules", "jre/lib", "lib/kotlin-compiler.jar", "lib/rustlib", "conda-meta"];
/// The parts of any other prefix in which a program keeps its own files.
const USUAL_PARTS: [&str; 8] =
    ["bin", "include", "lib", "lib64", "libexec", "share", "lib-python", "lib_pypy"];
/// This file marks a virtual environment of Python, whose `bin` has a link to the interpreter.
const VENV_SETTINGS: &str = "pyvenv.cfg";

/// What a sandboxed program has to read to use `programs`, which may be links.
pub fn installations_of<'a>(programs: impl IntoIterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let home = dirs::home_dir().and_then(|home| os::real_path(&home).ok()).unwrap_or_default();
    let mut paths = Vec::new();
    for program in programs {
        let Ok(real) = os::real_path(program) else { continue };
        paths.extend(virtual_environment_of(program, &home));
        paths.extend(own_folders(&real, &home));
        paths.push(real);
    }
    paths.sort();
    paths.dedup();
    paths
}

/// The `PREFIX` of a program at `PREFIX/bin/NAME`.
fn prefix_of(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

/// The folders that belong to the program at `real`, a path with no links in it.
fn own_folders(real: &Path, home: &Path) -> Vec<PathBuf> {
    let Some(prefix) = prefix_of(real) else { return Vec::new() };
    if home.starts_with(prefix) {
        return Vec::new();
    }
    let is_shared =
        SYSTEM_PREFIXES.map(Path::new).contains(&prefix) || prefix == home.join(".local");
    if !is_shared && TOOLCHAIN_MARKS.iter().any(|mark| prefix.join(mark).exists()) {
        return vec![prefix.to_owned()];
    }
    if let Some(script) = wrapper::script_text(real) {
        // A wrapper has no files of its own, but a launcher has its archives.
        let has_archives = script.contains(".jar");
        return if has_archives { vec![prefix.join("lib")] } else { Vec::new() };
    }
    if is_shared || prefix.parent() == Some(home) {
        return vec![prefix.join("lib")];
    }
    let mut parts = files::list(prefix);
    // A cross-compiler keeps its own system in a folder such as `x86_64-linux-gnu`.
    parts.retain(|part| {
        let name = files::file_name(part);
        USUAL_PARTS.contains(&name.as_str())
            || name.contains("-linux-")
            || name.ends_with("mingw32")
    });
    parts
}

/// The packages of the virtual environment that `program` is in, and the Python that it was made from.
fn virtual_environment_of(program: &Path, home: &Path) -> Vec<PathBuf> {
    let Some(prefix) = prefix_of(program) else { return Vec::new() };
    let settings_file = prefix.join(VENV_SETTINGS);
    let Ok(settings) = files::read_text(&settings_file) else { return Vec::new() };

    let mut paths = vec![settings_file];
    // The environment may have been made right in a project's folder, which has a `lib` of its own.
    for version in [files::list(&prefix.join("lib")), files::list(&prefix.join("lib64"))].concat() {
        paths.extend(files::find(&version, "site-packages"));
    }
    if let Some(bin) = settings.lines().find_map(|line| line.strip_prefix("home = "))
        && let Ok(original) = os::real_path(&Path::new(bin).join("python3"))
    {
        paths.extend(own_folders(&original, home));
    }
    paths
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_installation_never_takes_in_a_shared_folder() {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("home");
        // Each case is a program, its content, the other files of its prefix, and what is opened.
        let cases: [(&str, &str, &[&str], &[&str]); 7] = [
            ("go/bin/go", "", &["pkg/tool", "src"], &["go"]),
            ("py/bin/python", "", &["lib", "notes", "src"], &["py/bin", "py/lib"]),
            ("mine/bin/g++", "#!/bin/sh", &["lib", "notes"], &[]),
            ("scala/bin/scala", "#!/bin/sh\njava -jar a.jar", &["lib"], &["scala/lib"]),
            ("home/.local/bin/node", "", &["lib/rustlib", "share"], &["home/.local/lib"]),
            ("home/bin/cc", "", &["lib"], &[]),
            ("tools/cc", "", &[], &[]),
        ];
        for (name, content, others, expected) in cases {
            let program = root.path().join(name);
            fs::create_dir_all(files::folder_of(&program)).unwrap();
            fs::write(&program, content).unwrap();
            for other in others {
                fs::create_dir_all(prefix_of(&program).unwrap().join(other)).unwrap();
            }
            let expected: Vec<PathBuf> = expected.iter().map(|it| root.path().join(it)).collect();
            assert_eq!(own_folders(&program, &home), expected, "{name}");
        }
    }
}
