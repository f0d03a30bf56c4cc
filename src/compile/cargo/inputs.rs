//! What a build by Cargo depends on.

use std::path::{Path, PathBuf};

use super::command::{Cargo, cargo_home};
use crate::compile::stamp::input_digest;
use crate::digest::Digest;
use crate::language::cargo::{self, BuildMessages, DISCOVERED_FILES, Project};
use crate::language::dependencies::{self, Inputs};
use crate::language::environment::{self, Variables};
use crate::{files, os};

/// The variables that Cargo obeys, or hands on to a compiler.
const CARGO_VARIABLES: [&str; 9] = [
    "RUSTFLAGS",
    "RUSTC_*",
    "CARGO_HOME",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_*",
    "CARGO_BUILD_*",
    "CARGO_TARGET_*",
    "CARGO_UNSTABLE_*",
    "LIBRARY_PATH",
];
/// How far below the target folder the compiler's lists lie, as in `TRIPLE/release/deps/a.d`.
const LIST_DEPTH: usize = 4;

/// The variables that call for a target folder of their own. Cargo does not notice those that a build
/// script reads without saying so.
pub fn variables(project: Project) -> Variables<'static> {
    let build_script = files::read_text(&project.package_folder.join("build.rs"));
    let mut variables = environment::mentioned_in(&build_script.unwrap_or_default());
    variables.extend(environment::matching(&CARGO_VARIABLES));
    variables
}

/// The user's files that the compiler's flags name, such as a library. Cargo ignores those too. The
/// flags are judge's own `flags`, and those of Cargo's variables and settings.
pub fn named_files(flags: &[String], project: Project) -> Inputs {
    let mut texts = Vec::new();
    for (name, value) in environment::matching(&CARGO_VARIABLES) {
        if name.ends_with("RUSTFLAGS") || name == "LIBRARY_PATH" {
            texts.push(value.to_string_lossy().into_owned());
        }
    }
    for file in project.users_settings().into_iter().chain(settings_in_home()) {
        if let Ok(settings) = files::read_toml(&file) {
            collect_rustflags(&settings, &mut texts);
        }
    }
    let mut words = flags.to_vec();
    for text in texts {
        // `CARGO_ENCODED_RUSTFLAGS` has the unit separator between its flags.
        words.extend(text.split([' ', '\x1f']).map(String::from));
        words.push(text);
    }
    let mut named = Inputs::default();
    for path in dependencies::named_paths(&words, project.root) {
        if !dependencies::is_system_file(&path) {
            named.add_tree(&path);
        }
    }
    named
}

/// Adds to `texts` the values of each key `rustflags`, at any depth of `settings`.
fn collect_rustflags(settings: &toml::Table, texts: &mut Vec<String>) {
    for (key, value) in settings {
        if let Some(table) = value.as_table() {
            collect_rustflags(table, texts);
        } else if key == "rustflags" {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            texts.extend(items.iter().filter_map(toml::Value::as_str).map(String::from));
        }
    }
}

fn settings_in_home() -> [PathBuf; 2] {
    ["config.toml", "config"].map(|name| cargo_home().join(name))
}

/// A digest of the `named` files. It is new each time if they are too many to follow.
pub fn digest_of_named_files(named: &Inputs) -> Digest {
    let digests: Vec<Digest> = named.consulted.iter().filter_map(|it| input_digest(it)).collect();
    Digest::of(&(digests, named.is_incomplete.then(os::now_ns)))
}

/// What the build of `executable` has read or looked for.
pub fn inputs_of_build(executable: &Path, messages: &BuildMessages, cargo: &Cargo) -> Inputs {
    let mut inputs = Inputs::of_files(sources_of(executable, cargo));
    let settings = cargo::places_of_settings(inputs.read.iter().map(PathBuf::as_path));
    inputs.read.extend(settings.iter().filter(|file| file.is_file()).cloned());
    inputs.consulted.extend(settings);
    inputs.consulted.extend(settings_in_home());
    for package in messages.local_packages() {
        inputs.consulted.extend(DISCOVERED_FILES.map(|name| package.join(name)));
    }
    // Only Cargo knows when a build script has to run again, so it is asked every time.
    for package in messages.local_packages_that_run() {
        inputs.is_incomplete = true;
        inputs.consulted.extend(cargo::files_of_package(package));
    }
    // Cargo's own list leaves out what `env!` has read, but the compiler's lists have it.
    for file in files::walk(cargo.target_folder, LIST_DEPTH).flatten() {
        if files::extension(&file) == "d" {
            inputs
                .variables
                .extend(dependencies::read_dep_info(&file, cargo.project.root).variables);
        }
    }
    inputs
}

/// The user's sources of `executable`, which Cargo lists in a file beside it.
fn sources_of(executable: &Path, cargo: &Cargo) -> Vec<PathBuf> {
    let list = executable.with_extension("d");
    let mut sources = Vec::new();
    for listed in dependencies::read_dep_info(&list, cargo.project.root).read {
        // A build script may depend on a whole folder.
        sources.extend(files::walk(&listed, usize::MAX).flatten());
    }
    sources.retain(|source| !source.starts_with(cargo.target_folder));
    sources.push(cargo.project.file.to_owned());
    sources
}
